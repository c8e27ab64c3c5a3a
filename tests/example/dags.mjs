// The made-up company's repository: Python DAGs, dag-factory's YAML, and a cluster policy.
const SUBJECTS = {
  finance: "payroll ledger invoices tax treasury expenses budget revenue",
  risk: "fraud exposure credit limits sanctions",
  marketing: "campaigns attribution email ads segments seo web",
  sales: "pipeline quotas crm leads",
  logistics: "shipments inventory routes returns carriers depots",
  ml: "churn ranking features embeddings forecast pricing anomalies labels",
  analytics: "kpis cohorts funnels dashboards sessions",
  platform: "backups costs lineage",
};
const JOBS = ["daily", "export", "ingest", "report", "quality", "backfill"];

const POLICY = `from airflow.exceptions import AirflowClusterPolicyViolation
from airflow.policies import hookimpl

@hookimpl
def dag_policy(dag):
    if not dag.tags:
        raise AirflowClusterPolicyViolation("Every DAG needs its team's tag")
`;

const factory = (team) => `from airflow import DAG
import dagfactory

dagfactory.load_yaml_dags(globals_dict=globals(), dags_folder="/home/airflow/gcs/dags/${team}/config")
`;

const yaml = (id, team) => `${id}:
  start_date: 2026-01-01
  tags: [${team}]
  tasks:
    run:
      operator: airflow.operators.empty.EmptyOperator
`;

function python(id, team, more) {
  return `from airflow import DAG, Dataset\nfrom airflow.models import Variable\n\ndag = DAG("${id}", tags=["${team}"]${more})\n`;
}

/** A third of each team's DAGs come from YAML. A few others run on a dataset, or compute their readers. */
export function dagFiles(teams, below) {
  const [dags, files] = [[], { "plugins/policy.py": POLICY }];
  for (const [team, { dags: count }] of Object.entries(teams).filter(([name]) => name in SUBJECTS)) {
    const ids = SUBJECTS[team].split(" ").flatMap((subject) => JOBS.map((job) => `${subject}_${job}`));
    files[`dags/${team}/factory.py`] = factory(team);
    for (let place = 0; place < count; place++) {
      const [id] = ids.splice(below(ids.length), 1);
      const isYaml = place % 3 === 2;
      const file = `${team}/${isYaml ? "factory" : id}.py`;
      let more = "";
      if (team === "finance" && place < 2) more = `, schedule=[Dataset("gs://example-lake/${id}")]`;
      if (team === "risk" && place < 2) more = ', access_control=Variable.get("risk_readers", None, deserialize_json=True)';
      files[isYaml ? `dags/${team}/config/${id}.yaml` : `dags/${file}`] = isYaml ? yaml(id, team) : python(id, team, more);
      dags.push({ id, team, file });
    }
  }
  return { dags, files };
}
