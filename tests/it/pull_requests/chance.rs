//! Random changes to a folder's Python, data files and policy, which a real Airflow has loaded.
//! `tests/airflow/recorder/changes.py` makes them.

use super::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(serde::Deserialize)]
struct Change {
    seed: u64,
    before: Side,
    after: Side,
}

#[derive(serde::Deserialize)]
struct Side {
    files: BTreeMap<String, String>,
    manifest: String,
    /// Each DAG's id, its file, and the roles in its `access_control` after the policy.
    dags: Vec<(String, String, Vec<String>)>,
}

impl Side {
    fn write(&self, repository: &Repository) {
        for folder in ["dags", "plugins"] {
            fs::remove_dir_all(repository.folder.path().join(folder)).ok();
        }
        self.files.iter().for_each(|(path, text)| repository.put(path, text));
        repository.put("manifest.json", &self.manifest);
    }

    /// The DAGs that marketing reads, by its folder or by `access_control`.
    fn open_to_marketing(&self) -> BTreeSet<&str> {
        let is_open = |(_, file, roles): &&(String, String, Vec<String>)| {
            file.starts_with("marketing/") || roles.contains(&"marketing".into())
        };
        self.dags.iter().filter(is_open).map(|(id, ..)| &**id).collect()
    }

    fn in_finance(&self) -> impl Iterator<Item = &str> {
        self.dags.iter().filter(|(_, file, _)| file.starts_with("finance/")).map(|(id, ..)| &**id)
    }
}

fn changes() -> Vec<Change> {
    let kept = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/airflow/recordings");
    let folder =
        std::env::var_os("ROLECALL_RECORDINGS").map_or(kept, PathBuf::from).join("changes");
    let files = fs::read_dir(folder)
        .unwrap()
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    let lines: Vec<String> =
        files.flat_map(|text| text.lines().map(String::from).collect::<Vec<_>>()).collect();
    lines.iter().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn whenever_airflows_grants_widen_the_check_fails() {
    let (mut widened, mut harmless, mut passed) = (0, 0, 0);
    for Change { seed, before, after } in changes() {
        let mut repository = Repository::empty();
        repository.release = serde_json::from_str::<Value>(&before.manifest).unwrap()["airflow"]
            .as_str()
            .unwrap()
            .parse()
            .unwrap();
        before.write(&repository);
        for (id, file, roles) in &before.dags {
            repository.listed.push((id.clone(), file.clone()));
            repository
                .grants
                .extend(roles.iter().map(|role| [role, "can_read", id].map(String::from)));
        }
        let with_manifest: &[&str] = if seed % 2 == 0 { &["manifest.json"] } else { &[] };
        repository.save_with(&[&["dags", "plugins"], with_manifest].concat(), only_finance());
        repository.passes(&["dags", "plugins"]);

        after.write(&repository);
        let open = after.open_to_marketing();
        let widens = before.in_finance().chain(after.in_finance()).any(|id| open.contains(id));
        let [read, loaded] = [&["dags", "plugins"][..], &["dags", "plugins", "manifest.json"]]
            .map(|sources| repository.check(sources));
        if widens {
            assert_eq!((read.code, loaded.code), (1, 1), "seed {seed}: {}{}", read.out, loaded.out);
            widened += 1;
        } else {
            assert_eq!(loaded.code, 0, "seed {seed}: {}{}", loaded.out, loaded.err);
            harmless += 1;
            passed += usize::from(read.code == 0);
        }
    }
    println!(
        "{widened} changes widened access, and each failed. Of {harmless} others, {passed} passed without a manifest."
    );
    // A few fresh changes may all be of one kind.
    assert!((1..20).contains(&(widened + harmless)) || widened > 0 && passed > 0);
}
