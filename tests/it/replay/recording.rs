//! Reads the files that `tests/airflow/README.md` describes.

use crate::build;
use rolecall::catalog::keys;
use rolecall::engine::{self, Settings};
use rolecall::model::*;
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, MapAccess, Visitor};
use std::collections::{BTreeMap, BTreeSet};
use std::{
    env, fmt, fs,
    marker::PhantomData,
    path::{Path, PathBuf},
};

/// Permissions by role, each as "ACTION RESOURCE".
pub type Held = BTreeMap<RoleName, Vec<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    pub seed: u64,
    pub airflow: Version,
    per_folder: bool,
    roles: Held,
    users: BTreeMap<Email, BTreeSet<RoleName>>,
    dags: Vec<Source>,
    pub steps: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    edit: Option<Change>,
    added: Held,
    removed: Held,
    pub import_errors: Vec<DagFile>,
    pub answers: BTreeMap<Email, Answers>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answers {
    /// One digit for each of the first abilities of [`DagAbility::ALL`].
    pub dags: BTreeMap<DagId, String>,
    pub abilities: Vec<Ability>,
    pub menus: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Change {
    PerFolder(bool),
    CreateRole(String),
    Grant { role: RoleName, permission: String },
    Revoke { role: RoleName, permission: String },
    Add(Source),
    Move { dag: DagId, file: DagFile },
    AccessControl { dag: DagId, value: Option<InOrder<Entry>> },
    Delete { dag: DagId },
}

#[derive(Deserialize)]
struct Source {
    id: DagId,
    file: DagFile,
    access_control: Option<InOrder<Entry>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Entry {
    Flat(Vec<Text>),
    Nested(InOrder<Vec<Text>>),
}

/// The recordings in `$ROLECALL_RECORDINGS`, if it is set.
pub fn fresh_folder() -> Option<PathBuf> {
    env::var_os("ROLECALL_RECORDINGS").map(PathBuf::from)
}

pub fn kept_folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/airflow/recordings")
}

pub fn folder() -> PathBuf {
    fresh_folder().unwrap_or_else(kept_folder)
}

/// Each line of each `.jsonl` file in a folder. A folder that is not there has none.
pub fn read_lines<T: DeserializeOwned>(folder: &Path) -> Vec<T> {
    let mut lines = Vec::new();
    let files = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    for file in files.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl")) {
        let text = fs::read_to_string(file).unwrap();
        lines.extend(text.lines().map(|line| serde_json::from_str(line).unwrap()));
    }
    lines
}

pub fn read_all() -> Vec<Recording> {
    let mut recordings: Vec<Recording> = read_lines(&folder());
    assert!(!recordings.is_empty(), "there are no recordings");
    recordings.sort_by_key(|recording| (recording.airflow.release(), recording.seed));
    recordings
}

impl Recording {
    /// What was stored before the first parse.
    pub fn start(&self) -> Environment {
        let release = self.airflow.release().expect("a release that has a catalog");
        let mut environment = Environment { airflow: self.airflow, ..engine::fresh(release) };
        if Settings::of(&environment).composer.has_rbac_switch {
            environment.overrides.insert(keys::RBAC.into(), "True".into());
        }
        environment.overrides.insert(keys::PER_FOLDER.into(), self.per_folder.to_string().into());
        store(&mut environment, &self.roles, true);
        for (email, roles) in &self.users {
            let user = User::pre_registered(email.clone());
            environment.users.insert(User { roles: roles.clone(), ..user });
        }
        environment
    }

    /// The first step has no edit of its own: it adds every DAG, and the web server starts.
    pub fn edits(&self, step: &Step, before: &Environment) -> Vec<Edit> {
        let Some(change) = &step.edit else {
            let dags = self.dags.iter().map(Source::edit);
            let restart = rolecall::change::settings::switch(keys::SAFE_MODE, true);
            return dags.chain([restart]).collect();
        };
        vec![match change {
            Change::PerFolder(on) => build::per_folder(*on),
            Change::CreateRole(role) => build::role(role),
            Change::Grant { role, permission } => {
                Edit::permission(role.clone(), parse(permission), true)
            }
            Change::Revoke { role, permission } => {
                Edit::permission(role.clone(), parse(permission), false)
            }
            Change::Add(source) => source.edit(),
            Change::Move { dag, file } => {
                let from = before.dags.get(dag).unwrap().file.clone().unwrap();
                Edit::MoveFile { from, to: file.clone() }
            }
            Change::AccessControl { dag, value } => {
                Edit::AccessControl { dag: dag.clone(), value: access_control(value) }
            }
            Change::Delete { dag } => Edit::RemoveDag { dag: dag.clone() },
        }]
    }
}

impl Step {
    /// What Airflow stored after this step. The engine has no part in it.
    pub fn after(&self, before: &Environment, edits: &[Edit]) -> Environment {
        let mut after = before.clone();
        for edit in edits.iter().cloned() {
            match edit {
                Edit::Override { key, value } => after.overrides.extend(value.map(|on| (key, on))),
                Edit::AddDag { dag } => after.dags.insert(dag),
                Edit::RemoveDag { dag } => after.dags.retain(|each| each.id != dag),
                Edit::AccessControl { dag, value } => {
                    after.dags.get_mut(&dag).unwrap().access_control = value;
                }
                Edit::MoveFile { from, to } => after.dags.update(
                    |dag| dag.file.as_ref() == Some(&from),
                    |dag| dag.file = Some(to.clone()),
                ),
                _ => {}
            }
        }
        store(&mut after, &self.added, true);
        store(&mut after, &self.removed, false);
        after
    }
}

impl Source {
    fn edit(&self) -> Edit {
        let value = access_control(&self.access_control);
        Edit::AddDag { dag: Dag::new(self.id.clone(), self.file.clone(), value) }
    }
}

fn parse(permission: &str) -> Permission {
    let (action, resource) = permission.split_once(' ').unwrap();
    Permission::new(action, resource)
}

pub fn store(environment: &mut Environment, permissions: &Held, held: bool) {
    for (name, permissions) in permissions {
        let existing = environment.roles.get(name).cloned();
        let mut role = existing.unwrap_or_else(|| Role::empty(name.clone(), Basis::Known));
        for permission in permissions.iter().map(|text| parse(text)) {
            if let Some((dag, right)) = permission.on_dag() {
                let mut grants = environment.grants_on(&dag.into());
                match held {
                    true => grants.add(name, right.into(), DagRights::NONE),
                    false => grants.revoke(name, right.into()),
                }
                environment.store_grants(grants);
            } else if held {
                role.permissions.insert(permission);
            } else {
                role.permissions.remove(&permission);
            }
        }
        environment.roles.insert(role);
    }
}

fn access_control(value: &Option<InOrder<Entry>>) -> AccessControl {
    let Some(InOrder(entries)) = value else { return AccessControl::Absent };
    let entries = entries.iter().map(|(role, entry)| AccessEntry {
        role: (**role).into(),
        actions: match entry {
            Entry::Flat(actions) => Actions::Flat(actions.clone()),
            Entry::Nested(InOrder(resources)) => Actions::Nested(resources.clone()),
        },
        line: None,
    });
    AccessControl::Map(entries.collect())
}

/// A JSON object in its written order, which decides what a faulty `access_control` grants.
struct InOrder<T>(Vec<(Text, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for InOrder<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(InOrderVisitor(PhantomData))
    }
}

struct InOrderVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for InOrderVisitor<T> {
    type Value = InOrder<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(InOrder)
    }
}
