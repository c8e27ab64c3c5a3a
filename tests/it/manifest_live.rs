//! The manifest's script, run by a real Airflow. `make test-airflow` runs this.

use crate::command::{folder, rolecall};
use std::{env, fs, path::Path, process::Command};

#[test]
#[ignore = "needs a real Airflow"]
fn with_a_manifest_no_style_that_loads_is_unknown() {
    let release: rolecall::model::Release = env::var("LIVE_AIRFLOW").unwrap().parse().unwrap();
    let (scratch, styles) = (tempfile::tempdir().unwrap(), folder("styles"));
    let run = |arguments: &[&str]| rolecall(scratch.path(), arguments).ok();
    fs::write(scratch.path().join("manifest.py"), run(&["manifest-script"])).unwrap();
    let python = format!(".tools/airflow/{}/bin/python", release.version());
    let output = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(python))
        .current_dir(scratch.path())
        .env("AIRFLOW_HOME", scratch.path().join("home"))
        .args([Path::new("manifest.py"), &styles])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let manifest: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    fs::write(scratch.path().join("manifest.json"), &output.stdout).unwrap();

    let sources = ["import", styles.to_str().unwrap(), "--airflow", &release.to_string(), "-o"];
    let unknown = |more: &[&str]| {
        run(&[&sources, more].concat());
        let saved = fs::read_to_string(scratch.path().join(more[0])).unwrap();
        let workspace = rolecall::workspace::Workspace::from_json(&saved).unwrap();
        let current = workspace.current();
        let is_unknown =
            |dag: &&rolecall::model::Dag| !dag.access_control.is_read() && dag.also_in.is_empty();
        let computed = current.dags.iter().filter(is_unknown).filter_map(|dag| dag.file.clone());
        let files = computed.chain(current.unnamed_dags.iter().map(|place| place.file.clone()));
        files.filter(|file| manifest["import_errors"].get(&**file).is_none()).collect::<Vec<_>>()
    };
    assert_ne!(unknown(&["read.json"]), []);
    assert_eq!(unknown(&["loaded.json", "manifest.json"]), []);
}
