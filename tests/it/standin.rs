//! The real gcloud and a real Airflow, through `tests/airflow/standin`.

use rolecall::export::source;
use rolecall::import::{self, Files, Options};
use rolecall::model::*;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct StandIn {
    process: Child,
    replies: BufReader<ChildStdout>,
}

#[derive(Debug, Deserialize)]
pub struct Run {
    pub status: i32,
    /// Standard output and standard error together.
    pub output: String,
    /// Each as `METHOD /api/path`.
    pub requests: Vec<String>,
    /// Airflow's, each as `users list`.
    pub commands: Vec<String>,
}

impl Run {
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}\n{:#?}", self.output, self.requests);
        self
    }

    pub fn airflow_commands(&self) -> usize {
        self.commands.len()
    }

    pub fn only_reads(&self) -> bool {
        let reads = ["AirflowCommand", ":getIamPolicy", ":getAncestry", ":testIamPermissions"];
        let is_read = |request: &String| {
            request.starts_with("GET ") || reads.iter().any(|verb| request.ends_with(verb))
        };
        self.requests.iter().all(is_read)
            && self
                .commands
                .iter()
                .all(|command| command.ends_with(" list") || command == "version")
    }

    #[track_caller]
    pub fn assert_says(&self, phrases: &[&str]) {
        for phrase in phrases {
            assert!(self.output.contains(phrase), "no {phrase:?} in:\n{}", self.output);
        }
    }
}

impl StandIn {
    pub fn start(release: Release) -> Self {
        let mut process = Command::new("python3")
            .args(["-m", "standin", &release.version().to_string()])
            .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/airflow"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self { replies: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn ask(&mut self, request: &Value) -> Value {
        writeln!(self.process.stdin.as_ref().unwrap(), "{request}").unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).expect("the stand-in has stopped")
    }

    /// Sets up the like of this environment. What counts afterwards is what Airflow then exports.
    pub fn reset(&mut self, environment: &Environment) {
        let catalog = rolecall::catalog::Catalog::of(environment.release);
        let mut roles = BTreeMap::<&RoleName, Vec<Permission>>::new();
        for role in environment.roles.iter() {
            roles.insert(&role.name, role.permissions.iter().cloned().collect());
        }
        for grants in environment.grants.iter() {
            for grant in &grants.roles {
                let held = grant.rights.iter().map(|right| catalog.spell(right, &grants.dag));
                roles.entry(&grant.role).or_default().extend(held);
            }
        }
        let spelled = |held: Vec<Permission>| -> Vec<_> {
            held.iter().map(|it| format!("{} {}", it.action, it.resource)).collect()
        };
        let policy = |scope: Scope| -> Vec<_> {
            let bindings = environment.iam.bindings.iter().filter(|it| it.scope == scope);
            bindings
                .map(|it| json!({"role": it.role, "members": [it.member], "condition": it.condition}))
                .collect()
        };
        self.ask(&json!({"reset": {
            "overrides": environment.overrides,
            "roles": roles.into_iter().map(|(role, held)| (role, spelled(held))).collect::<BTreeMap<_, _>>(),
            "users": environment.users,
            "objects": objects(environment),
            "project_policy": policy(Scope::Project),
            "bucket_policy": policy(Scope::Bucket),
            "groups": environment.iam.groups,
            "role_bindings": environment.role_bindings,
        }}));
    }

    /// `change` may have `objects` to write, REST `calls` by username, and `dags` to delete.
    pub fn change(&mut self, change: Value) {
        self.ask(&json!({"change": change}));
    }

    /// `job` has a `script`. How it is run: `arguments`, `directory`, `answer`, `pasted`, `by_hand`.
    /// What it meets: `caller`, `name`, `state`, `image`, `denied`, `failing`, `replies`.
    pub fn run(&mut self, job: Value) -> Run {
        serde_json::from_value(self.ask(&json!({"run": job}))).unwrap()
    }

    /// The listings, the policies and every object of the bucket, by name.
    pub fn export(&mut self) -> BTreeMap<String, String> {
        serde_json::from_value(self.ask(&json!({"export": null}))).unwrap()
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        _ = self.process.wait();
    }
}

pub fn imported(exports: &BTreeMap<String, String>) -> Environment {
    let mut files = Files::default();
    exports.iter().for_each(|(name, text)| files.add(name, text.clone().into_bytes()));
    let workspace = import::read(files, Options::default(), &mut |_, _| {}).workspace.unwrap();
    Environment::clone(workspace.current())
}

/// The DAG folder, with each `access_control` pasted as Rolecall writes it.
pub fn objects(environment: &Environment) -> BTreeMap<String, String> {
    let module = if environment.airflow.major < 3 { "airflow" } else { "airflow.sdk" };
    let mut objects = BTreeMap::new();
    for dag in environment.dags.iter() {
        let text: &mut String =
            objects.entry(format!("dags/{}", dag.file.as_ref().unwrap())).or_default();
        let argument = source::access_control(&dag.access_control).unwrap();
        *text += &format!(
            "from {module} import DAG\n\nwith DAG(\n\"{}\",\nschedule=None,\n{argument}\n):\n    pass\n",
            dag.id
        );
    }
    objects
}
