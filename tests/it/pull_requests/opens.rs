//! Changes that open finance to marketing, or may.

use super::*;

const BEN: &str = "ben@example.com";

#[test]
fn a_team_is_added_to_a_computed_value() {
    let repository = Repository::new();
    repository.put(PAYROLL, computed(""));
    repository.save();
    repository.put(PAYROLL, computed("'marketing',"));
    repository.fails(&["dags"], "dags/finance/payroll.py:");
    repository.fails(&["dags"], "manifest-script");
    let diff = repository.run(&["diff", "w.json", "dags"]).ok();
    assert!(diff.contains(BEN), "{diff}");
}

#[test]
fn a_helper_or_a_data_file_behind_a_computed_value_changes() {
    let source = "import os, json\nfrom airflow import DAG\nfrom teams import READERS\nmore = json.load(open(os.environ.get('F', '/home/airflow/gcs/dags/more.json')))\ndag = DAG('payroll', access_control={role: {'can_read'} for role in READERS + more})\n";
    for (path, changed) in
        [("dags/teams.py", "READERS = ['marketing']"), ("dags/more.json", r#"["marketing"]"#)]
    {
        let repository = Repository::new();
        repository.put(PAYROLL, source);
        repository.put("dags/teams.py", "READERS = ['finance']");
        repository.put("dags/more.json", "[]");
        repository.save();
        repository.put(path, changed);
        repository.fails(&["dags"], BEN);
    }
}

#[test]
fn a_computed_value_whose_earlier_source_the_workspace_lacks() {
    let repository = Repository::new();
    repository.save_with(&[], only_finance());
    repository.passes(&["dags"]);
    repository.put(PAYROLL, computed("'marketing',"));
    repository.fails(&["dags"], BEN);
}

#[test]
fn a_first_reading_does_not_hide_a_grant_that_was_made_by_hand() {
    let mut repository = Repository::new();
    repository.grants.push(["marketing", "can_read", "payroll"].map(String::from));
    repository.save_with(&[], only_finance());
    repository.fails(&["dags"], BEN);
}

#[test]
fn another_team_takes_an_id() {
    let conditional = "import os\nfrom airflow import DAG\nif os.environ.get('ENV') == 'prod':\n    dag = DAG('payroll')\n";
    let patterned =
        "import os\nfrom airflow import DAG\ndag = DAG('pay' + os.environ.get('KIND'))\n";
    for source in [conditional, patterned, &dag("payroll", "")] {
        for path in ["dags/marketing/copy.py", "dags/aaa/copy.py"] {
            let repository = Repository::new();
            repository.save();
            repository.put(
                path,
                source.replace("DAG('payroll')", &format!("DAG('payroll', access_control={OPEN})")),
            );
            if path.contains("marketing") || source != patterned {
                repository.fails(&["dags"], BEN);
            }
        }
    }
}

#[test]
fn a_policy_that_the_workspace_knows_sees_a_new_or_changed_dag() {
    for (path, id) in [("dags/finance/bonus.py", "bonus"), (PAYROLL, "payroll")] {
        let repository = Repository::new();
        repository.put("plugins/policy.py", POLICY);
        repository.save();
        repository.put(path, dag(id, "tags=['shared']"));
        repository.fails(&["dags"], "plugins/policy.py");
        repository.fails(&["dags", "plugins"], "plugins/policy.py");
    }
}

#[test]
fn a_policy_is_new_or_has_changed() {
    for path in ["plugins/policy.py", "dags/airflow_local_settings.py"] {
        let (repository, given) = (Repository::new(), ["dags", path.split('/').next().unwrap()]);
        repository.save();
        repository.put(path, POLICY);
        repository.fails(&given, BEN);

        repository.remove("w.json");
        repository.save();
        repository.passes(&given);
        repository.put(path, POLICY.replace("\"shared\" in", "\"private\" not in"));
        repository.fails(&given, BEN);
    }
}

#[test]
fn a_policy_that_is_not_given_reads_a_file_that_has_changed() {
    let repository = Repository::new();
    repository.put("dags/sharing.py", "SHARED = []");
    repository.put(
        "plugins/policy.py",
        format!(
            "from sharing import SHARED\n{}",
            POLICY.replace("\"shared\" in dag.tags", "dag.dag_id in SHARED")
        ),
    );
    repository.save();
    repository.put("dags/sharing.py", "SHARED = ['payroll']");
    repository.fails(&["dags"], BEN);
}

#[test]
fn any_change_brings_back_a_grant_that_was_revoked_by_hand() {
    let repository = Repository::new();
    repository.put(PAYROLL, dag("payroll", &format!("access_control={OPEN}")));
    repository.save();
    repository.put(PAYROLL, dag("payroll", &format!("tags=['new'], access_control={OPEN}")));
    repository.fails(&["dags"], BEN);
}

#[test]
fn nothing_beside_the_folder_hides_it() {
    let repository = Repository::new();
    repository.save();
    let leaves = json!({"membership": {"role": "marketing", "email": BEN, "held": false}});
    repository.put(PAYROLL, dag("payroll", &format!("access_control={OPEN}")));
    for beside in ["--current", "exports", "exports/permissions.json", "exports/dags.json"] {
        repository.fails(&["dags", beside], "ben@example.com can view payroll");
    }
    assert_eq!(repository.run(&["check", "."]).code, 1);
    repository.set("draft", json!([leaves]));
    repository.fails(&["dags"], "ben@example.com can view payroll");
}

#[test]
fn the_draft_counts_too_unless_current_is_asked_for() {
    let repository = Repository::new();
    repository.save();
    repository.set("draft", json!([{"membership": {"role": "Op", "email": BEN, "held": true}}]));
    repository.fails(&["dags"], BEN);
    repository.passes(&["dags", "--current"]);
}

#[test]
fn a_change_stays_unknown_once_it_is_saved_into_the_draft() {
    let repository = Repository::new();
    repository.save();
    repository.put("plugins/policy.py", POLICY);
    repository.run(&["import", "w.json", "dags", "plugins", "-o", "w.json"]).ok();
    repository.fails(&[], BEN);
    repository.fails(&["dags", "plugins"], BEN);
}

#[test]
fn what_was_not_read_never_passes() {
    let long = dag("big", "") + &"# padding\n".repeat(300_000);
    let cases: [(&str, &[u8]); 3] = [
        ("repo/dags/marketing/big.py", long.as_bytes()),
        (
            "repo/dags/marketing/team.zip",
            b"PK\x03\x04 cut off PK\x05\x06\0\0\0\0\x01\0\x01\0\x10\0\0\0\0\0\0\0\0\0",
        ),
        ("repo/other/dags/more.py", b"from airflow import DAG\ndag = DAG('more')\n"),
    ];
    for (path, content) in cases {
        let repository = Repository::new();
        repository.save_with(&["dags"], newcomers_see_nothing());
        DAGS.iter()
            .for_each(|(id, file)| repository.put(&format!("repo/dags/{file}"), dag(id, "")));
        repository.passes(&["repo"]);
        repository.put(path, content);
        repository.fails(&["repo"], "[not-read]");
    }
}

#[test]
fn a_folder_without_dags_never_passes() {
    let repository = Repository::new();
    repository.save();
    repository.put("checkout/dags/helper.py", "print(1)");
    repository.fails(&["checkout/dags"], "it holds no DAG");
    repository.remove("checkout/dags/helper.py");
    assert_eq!(repository.check(&["checkout/dags"]).code, 2);
}

#[test]
fn a_policy_that_closed_access_is_deleted() {
    let repository = Repository::new();
    repository.put(
        "dags/airflow_local_settings.py",
        "def dag_policy(dag):\n    dag.access_control = None\n",
    );
    repository.put(PAYROLL, dag("payroll", &format!("access_control={OPEN}")));
    repository.save();
    repository.remove("dags/airflow_local_settings.py");
    repository.fails(&["dags"], BEN);
}

#[test]
fn a_part_of_the_folder_cannot_vouch_for_the_rest() {
    let repository = Repository::new();
    repository.put(
        PAYROLL,
        format!("from common.acl import ACL\n{}", dag("payroll", "access_control=ACL")),
    );
    repository.put("dags/common/acl.py", "ACL = None");
    repository.put("plugins/macros.py", "VERSION = 1");
    repository.save();
    repository.passes(&["dags/marketing"]);
    repository.put("dags/common/acl.py", format!("ACL = {OPEN}"));
    for part in ["dags/common", "dags/common/acl.py", "plugins"] {
        repository.fails(&[part], "other DAGs may use");
    }
    repository.put("dags/marketing/payroll.py", dag("payroll", ""));
    repository.fails(&["dags/marketing"], "dags/finance/payroll.py may still define payroll");
}

#[test]
fn a_dag_hides_under_a_name_that_looks_like_litter() {
    for path in ["dags/finance/._bonus.py", "dags/finance/__pycache__/bonus.py"] {
        let repository = Repository::new();
        repository.save();
        repository.put(path, dag("bonus", &format!("access_control={OPEN}")));
        repository.fails(&["dags"], BEN);
    }
}

#[test]
fn a_later_folder_replaces_only_what_it_speaks_of() {
    let repository = Repository::new();
    repository.save();
    let import = |source| repository.run(&["import", "w.json", source, "-o", "w.json"]).ok();
    repository.put(PAYROLL, dag("payroll", &format!("access_control={OPEN}")));
    import("dags");
    repository.fails(&[], BEN);
    repository.put(PAYROLL, dag("payroll", ""));
    import("dags");
    repository.passes(&[]);

    repository.put("plugins/policy.py", POLICY);
    import("plugins");
    repository.put(
        "dags/marketing/more.py",
        "import os\nfrom airflow import DAG\ndag = DAG('x_' + os.getenv('A', ''))\n",
    );
    import("dags");
    repository.fails(&[], "plugins/policy.py");
}

#[test]
fn local_settings_set_a_variable_that_a_dag_reads() {
    let (repository, settings) = (Repository::new(), "plugins/airflow_local_settings.py");
    repository.put(PAYROLL, computed(""));
    repository.put(settings, "import os\nos.environ['AUDIT'] = 'finance'\n");
    repository.save_with(&["dags", "plugins"], only_finance());
    repository.passes(&["dags", "plugins"]);
    repository.put(settings, "import os\nos.environ['AUDIT'] = 'marketing'\n");
    repository.fails(&["dags", "plugins"], BEN);
}
