//! `rolecall check` on a repository whose DAG folder has changed since its workspace was saved.

mod chance;
mod harmless;
mod manifest;
mod opens;
mod refresh;

use crate::command::{Run, rolecall};
use rolecall::engine;
use rolecall::model::Release;
use serde_json::{Value, json};
use std::fs;

const OPEN: &str = r#"{"marketing": {"can_read"}}"#;
const PAYROLL: &str = "dags/finance/payroll.py";
const DAGS: [(&str, &str); 3] =
    [("payroll", "finance/payroll.py"), ("close", "finance/close.py"), ("ads", "marketing/ads.py")];

const POLICY: &str = r#"from airflow.policies import hookimpl
@hookimpl
def dag_policy(dag):
    if "shared" in dag.tags:
        dag.access_control = {"marketing": {"can_read"}}
"#;

/// An `access_control` for finance, for a role from the environment, and for any `more`.
fn computed(more: &str) -> String {
    format!(
        "import os\nfrom airflow import DAG\nreaders = ['finance', {more} os.environ.get('AUDIT', 'finance')]\ndag = DAG('payroll', access_control={{role: {{'can_read'}} for role in readers}})\n"
    )
}

fn dag(id: &str, more: &str) -> String {
    format!("from airflow import DAG\ndag = DAG({id:?}, {more})\n")
}

fn only_finance() -> Value {
    json!({"who": [{"role": "finance"}, {"role": "Admin"}], "claim": "only", "ability": "view", "dags": {"folder": "finance"}})
}

fn newcomers_see_nothing() -> Value {
    json!({"who": ["someone_new"], "claim": "cannot", "ability": "view", "dags": "all"})
}

/// Airflow 2.11 with per-folder roles: ana is in finance, ben in marketing, and omar is Admin.
struct Repository {
    folder: tempfile::TempDir,
    release: Release,
    /// What `dags list` shows.
    listed: Vec<(String, String)>,
    /// Role, action and DAG, besides what the folders give.
    grants: Vec<[String; 3]>,
}

impl Repository {
    fn empty() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            release: Release::V2_11,
            listed: Vec::new(),
            grants: Vec::new(),
        }
    }

    fn new() -> Self {
        let mut repository = Self::empty();
        for (id, file) in DAGS {
            repository.put(&format!("dags/{file}"), dag(id, ""));
            repository.listed.push((id.into(), file.into()));
        }
        repository
    }

    fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn remove(&self, path: &str) {
        fs::remove_file(self.folder.path().join(path)).unwrap();
    }

    fn run(&self, arguments: &[&str]) -> Run {
        rolecall(self.folder.path(), arguments)
    }

    fn workspace(&self) -> Value {
        serde_json::from_slice(&fs::read(self.folder.path().join("w.json")).unwrap()).unwrap()
    }

    fn set(&self, key: &str, value: Value) {
        let mut workspace = self.workspace();
        workspace[key] = value;
        self.put("w.json", workspace.to_string());
    }

    fn export(&self) {
        let overrides = json!({
            "webserver-rbac_autoregister_per_folder_roles": "True",
            "webserver-rbac_user_registration_role": "UserNoDags",
            "api-composer_auth_user_registration_role": "UserNoDags",
        });
        let software = json!({"imageVersion": format!("composer-3-airflow-{}-build.9", self.release.version()), "airflowConfigOverrides": overrides});
        let description = json!({"name": "projects/p/locations/l/environments/prod", "config": {"softwareConfig": software}});
        self.put("exports/environment.json", description.to_string());

        let user = |name: &str, roles: Value| json!({"id": "1", "username": format!("accounts.google.com:{}", name.as_bytes()[0]), "email": format!("{name}@example.com"), "first_name": name, "last_name": "-", "roles": roles});
        let users = [
            user("omar", json!(["Admin"])),
            user("ana", json!(["UserNoDags", "finance"])),
            user("ben", json!(["UserNoDags", "marketing"])),
        ];
        self.put("exports/users.json", json!(users).to_string());

        let row = |role: &str, action: &str, resource: &str| json!({"name": role, "action": action, "resource": resource});
        let fresh = engine::fresh(self.release);
        let mut rows = Vec::new();
        for role in fresh.roles.iter() {
            rows.extend(
                role.permissions.iter().map(|held| row(&role.name, &held.action, &held.resource)),
            );
        }
        let base = engine::Settings::of(&fresh).catalog.no_dags_permissions();
        rows.extend(base.iter().map(|held| row("UserNoDags", &held.action, &held.resource)));
        rows.extend(["finance", "marketing"].map(|team| row(team, "can_read", "Website")));
        for (id, file) in &self.listed {
            rows.push(row(
                file.split('/').next().unwrap(),
                "can_read,can_edit",
                &format!("DAG:{id}"),
            ));
        }
        rows.extend(
            self.grants.iter().map(|[role, action, id]| row(role, action, &format!("DAG:{id}"))),
        );
        self.put("exports/permissions.json", json!(rows).to_string());

        let listed = |(id, file): &(String, String)| json!({"dag_id": id, "fileloc": format!("/home/airflow/gcs/dags/{file}")});
        self.put("exports/dags.json", Value::from_iter(self.listed.iter().map(listed)).to_string());
    }

    /// Imports the exports with these sources, and adds one expectation.
    fn save_with(&self, sources: &[&str], expectation: Value) {
        self.export();
        self.run(&[&["import", "exports", "-o", "w.json"], sources].concat()).ok();
        self.set("expectations", json!([expectation]));
    }

    /// The check must pass on the folder as it is now.
    fn save(&self) {
        let has_plugins = self.folder.path().join("plugins").exists();
        self.save_with(if has_plugins { &["dags", "plugins"] } else { &["dags"] }, only_finance());
        self.passes(&["dags"]);
    }

    fn check(&self, sources: &[&str]) -> Run {
        self.run(&[&["check", "w.json"], sources].concat())
    }

    #[track_caller]
    fn passes(&self, sources: &[&str]) {
        let run = self.check(sources);
        assert_eq!(run.code, 0, "{}{}", run.out, run.err);
    }

    #[track_caller]
    fn fails(&self, sources: &[&str], saying: &str) {
        let run = self.check(sources);
        assert!(run.code == 1 && run.out.contains(saying), "{}: {}{}", run.code, run.out, run.err);
    }
}
