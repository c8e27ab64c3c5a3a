//! DAG files in many styles, against what each release's own DagBag found in them.

use crate::command::folder;
use rolecall::model::{AccessControl, Release};
use rolecall::python::{self, Reading, Skip};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use walkdir::WalkDir;

#[derive(Deserialize)]
struct Bag {
    dags: BTreeMap<String, Loaded>,
    import_errors: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Loaded {
    file: String,
    access_control: Option<BTreeMap<String, Value>>,
}

/// Role, resource and action. Some releases rewrite the flat form and the old names, and some not.
type Grants = Option<BTreeSet<[String; 3]>>;

fn grant(role: &str, resource: &str, action: &str) -> [String; 3] {
    [role.into(), resource.into(), action.replace("can_dag_", "can_")]
}

fn theirs(dag: &Loaded) -> Grants {
    let mut grants = BTreeSet::new();
    for (role, entry) in dag.access_control.as_ref()? {
        let nested =
            if entry.is_array() { serde_json::json!({ "DAGs": entry }) } else { entry.clone() };
        for (resource, actions) in nested.as_object().unwrap() {
            let actions = actions.as_array().unwrap().iter();
            grants.extend(actions.map(|action| grant(role, resource, action.as_str().unwrap())));
        }
    }
    Some(grants)
}

fn ours(value: &AccessControl, release: Release) -> Grants {
    let mut grants = BTreeSet::new();
    for entry in value.entries() {
        for (resource, actions) in entry.actions.by_resource() {
            // Before the nested form existed, its keys were taken for actions.
            if entry.actions.is_nested() && (Release::V2_1..Release::V2_10).contains(&release) {
                grants.insert(grant(&entry.role, "DAGs", resource));
            } else {
                grants.extend(actions.iter().map(|action| grant(&entry.role, resource, action)));
            }
        }
    }
    let empty_is_none = matches!(release, Release::V2_1 | Release::V2_6);
    let is_none = *value == AccessControl::Absent || (grants.is_empty() && empty_is_none);
    (!is_none).then_some(grants)
}

fn files() -> Vec<(String, Vec<u8>)> {
    let root = folder("styles");
    let entries = WalkDir::new(&root).into_iter().map(Result::unwrap);
    let named = entries.filter(|entry| entry.file_type().is_file()).map(|entry| {
        let path = entry.path().strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        (path, fs::read(entry.path()).unwrap())
    });
    named.collect()
}

fn both(release: Release) -> (Reading, Bag) {
    let files = files();
    let files = Vec::from_iter(files.iter().map(|(path, bytes)| (&**path, &**bytes)));
    let recorded = fs::read(folder(&format!("../airflow/recordings/styles/{release}.json")));
    let bag = serde_json::from_slice(&recorded.unwrap()).unwrap();
    (
        python::read_sources(
            python::Sources { dags: &files, ..Default::default() },
            release.into(),
            &mut |_, _| {},
        ),
        bag,
    )
}

#[test]
fn every_dag_is_as_airflow_loaded_it_and_only_run_time_is_unknown() {
    let mut wrong = Vec::new();
    for release in Release::ALL {
        let (reading, bag) = both(release);
        assert!(bag.dags.len() > 50);
        for (id, loaded) in &bag.dags {
            let found = reading.dags.iter().find(|dag| *dag.id == **id);
            let place = reading.unnamed.iter().find(|place| *place.file == *loaded.file);
            let value = found.map(|dag| &dag.access_control).or(place.map(|it| &it.access_control));
            let is_placed = found.is_none_or(|dag| dag.file.as_deref() == Some(&*loaded.file));
            let is_certain = found.is_some_and(|dag| dag.access_control.is_read());
            let is_right =
                value.is_some_and(|it| !it.is_read() || ours(it, release) == theirs(loaded));
            let needs_running = loaded.file.starts_with("run_time/") && id != "from_a_file";
            if !is_placed || !is_right || is_certain == needs_running {
                wrong
                    .push(format!("{release} {id}: {found:?} {place:?}, not {:?}", theirs(loaded)));
            }
        }
        let loads = |file: &str| !bag.import_errors.contains(file);
        let extra = reading.dags.iter().filter(|dag| !bag.dags.contains_key(&*dag.id));
        let extra = extra.filter(|dag| loads(dag.file.as_ref().unwrap()));
        wrong.extend(extra.map(|dag| format!("{release} has no {}", dag.id)));
        let doubts = reading.unnamed.iter().filter(|it| !it.file.starts_with("run_time/"));
        wrong.extend(doubts.map(|place| format!("{release} is in no doubt of {place:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[derive(Deserialize)]
struct Program {
    name: String,
    files: BTreeMap<String, String>,
    bag: Bag,
}

impl Program {
    fn read(&self, release: Release) -> Reading {
        let all = self.files.iter().map(|(path, text)| (&**path, text.as_bytes()));
        let dags = Vec::from_iter(
            all.clone().filter_map(|(path, it)| Some((path.strip_prefix("dags/")?, it))),
        );
        let plugins = Vec::from_iter(all.filter(|(path, _)| path.starts_with("plugins/")));
        let sources = python::Sources { dags: &dags, plugins: &plugins, ..Default::default() };
        python::read_sources(sources, release.into(), &mut |_, _| {})
    }

    /// The first id on which the reading is neither right nor unknown.
    fn wrong_id<'a>(&'a self, reading: &'a Reading, release: Release) -> Option<&'a str> {
        let named = reading.dags.iter().map(|dag| (&*dag.id, &dag.access_control));
        for (id, loaded) in &self.bag.dags {
            let places = reading.unnamed.iter().filter(|place| place.id.allows(id));
            let own = named.clone().filter(|(own, _)| own == id).map(|(_, value)| value);
            let mut values = own.chain(places.map(|place| &place.access_control));
            if !values.any(|it| !it.is_read() || ours(it, release) == theirs(loaded)) {
                return Some(id);
            }
        }
        // A file is taken to load.
        let mut ids = named.map(|(id, _)| id).filter(|_| self.bag.import_errors.is_empty());
        ids.find(|id| !self.bag.dags.contains_key(*id))
    }
}

#[test]
fn written_and_generated_programs_are_read_right_or_unknown() {
    let mut wrong = Vec::new();
    for release in [Release::V2_11, Release::V3_3] {
        let recorded = folder(&format!("../airflow/recordings/programs/{release}.jsonl"));
        let (mut generated, mut settled) = (0, 0);
        for line in fs::read_to_string(recorded).unwrap().lines() {
            let program: Program = serde_json::from_str(line).unwrap();
            let (name, reading) = (&program.name, program.read(release));
            let is_settled = reading.unnamed.is_empty()
                && reading.dags.iter().all(|dag| dag.access_control.is_read());
            if let Some(id) = program.wrong_id(&reading, release) {
                wrong.push(format!("{release} {name}: {id} is wrong"));
            } else if name.ends_with("exact") && (!is_settled || reading.dags.is_empty()) {
                wrong.push(format!("{release} {name}: {reading:?}"));
            } else if name.starts_with("seed") {
                generated += 1;
                settled += usize::from(is_settled);
            }
        }
        println!("{release}: {settled} of {generated} generated programs are settled");
        assert!(settled * 3 > generated, "{release}: {settled} of {generated}");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_file_is_said_to_fail_only_if_it_does() {
    for release in Release::ALL {
        let (reading, bag) = both(release);
        let failing =
            reading.skipped.iter().filter(|it| matches!(it.why, Skip::Fails(_) | Skip::Caveat(_)));
        let failing = BTreeSet::from_iter(failing.map(|skipped| skipped.file.to_string()));
        assert!(failing.is_subset(&bag.import_errors), "{release}: {failing:?}");
        assert!(failing.contains("constant/raises.py") && failing.contains("constant/bad_id.py"));
    }
}
