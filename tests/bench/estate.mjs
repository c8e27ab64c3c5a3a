// Seeded environments of any size and of several shapes, as the files that an admin would import.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SCRATCH = join(ROOT, "target/bench");
export const ROLECALL = join(ROOT, "target/release/rolecall");
/** The roles that see every DAG. */
export const WIDE = ["Viewer", "Op", "Admin"];

export const SHAPES = {
  teams: { label: "Teams", teamsEach: [1, 3], readersEach: 0 },
  distinct: { label: "All role sets differ", teamsEach: [8, 8], readersEach: 0 },
  declared: { label: "`access_control` everywhere", teamsEach: [1, 3], readersEach: 2 },
  huge: { label: "One folder", teamsEach: [1, 1], readersEach: 0, folders: 1 },
};

const padded = (number, width) => String(number).padStart(width, "0");
const times = (count, make) => Array.from({ length: count }, (_, number) => make(number));

/** As many people as DAGs. 2% of the people see every DAG, and a folder has ten DAGs on average. */
export function estate(shape, size, seed = 1) {
  const { teamsEach: [least, most], readersEach, folders = size / 10 } = SHAPES[shape];
  let state = seed;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  const teams = times(folders, (number) => `team_${padded(number, 4)}`);
  const someTeams = (count) => [...new Set(times(count, () => teams[below(folders)]))];
  const users = times(size, (number) => ({
    email: `person${padded(number, 6)}@example.com`,
    roles: [below(50) ? "UserNoDags" : WIDE[below(3)], ...someTeams(least + below(most - least + 1))],
  }));
  const dags = times(size, (number) => ({
    id: `dag_${padded(number, 6)}`,
    folder: teams[number < folders ? number : below(folders)],
    readers: someTeams(readersEach),
  }));
  return { users, dags, teams };
}

/** The same with 20 DAGs moved, and 20 people in another team. */
export function changed({ users, dags, teams }) {
  const isPicked = (number) => number % (users.length / 20) === 0;
  const team = (number) => teams[(number * 7 + 1) % teams.length];
  return {
    users: users.map((user, at) => (isPicked(at) ? { ...user, roles: ["UserNoDags", team(at)] } : user)),
    dags: dags.map((dag, at) => (isPicked(at) ? { ...dag, folder: team(at) } : dag)),
  };
}

const DESCRIPTION = {
  name: "projects/example-project/locations/us-central1/environments/prod",
  config: {
    dagGcsPrefix: "gs://example-bucket/dags",
    softwareConfig: {
      imageVersion: "composer-3-airflow-2.10.5-build.9",
      airflowConfigOverrides: {
        "webserver-rbac_autoregister_per_folder_roles": "True",
        "webserver-rbac_user_registration_role": "UserNoDags",
      },
    },
  },
};

/** Writes the exports, and the source of each DAG that has an `access_control`. Gives the folder. */
export function writeExports(name, { users, dags }) {
  const write = (path, text) => {
    mkdirSync(dirname(join(SCRATCH, name, path)), { recursive: true });
    writeFileSync(join(SCRATCH, name, path), text);
  };
  const userRow = ({ email, roles }, at) => {
    const username = `accounts.google.com:1${padded(at, 20)}`;
    return { id: String(at + 1), username, email, first_name: email, last_name: "-", roles };
  };
  const dagRow = ({ id, folder }) => {
    return { dag_id: id, fileloc: `/home/airflow/gcs/dags/${folder}/${id}.py`, owners: "airflow", is_paused: "False" };
  };
  write("environment.json", JSON.stringify(DESCRIPTION));
  write("users.json", JSON.stringify(users.map(userRow)));
  write("dags.json", JSON.stringify(dags.map(dagRow)));
  for (const { id, folder, readers } of dags.filter((dag) => dag.readers.length)) {
    const grants = readers.map((role) => `"${role}": {"can_read"}`).join(", ");
    write(`dags/${folder}/${id}.py`, `from airflow import DAG\n\ndag = DAG("${id}", access_control={${grants}})\n`);
  }
  return join(SCRATCH, name);
}

/** Imports an estate with the command line, and gives the workspace's name in the scratch folder. */
export function writeWorkspace(name, environment) {
  const path = join(SCRATCH, `${name}.json`);
  rmSync(path, { force: true });
  execFileSync(ROLECALL, ["import", writeExports(name, environment), "-o", path], { stdio: "pipe" });
  return `${name}.json`;
}
