//! A manifest is fact, while it is as new as the folder.

use super::*;
use rolecall::python::digest;

impl Repository {
    /// As the script would print it for the three usual DAGs, with `payroll` open to `readers`.
    fn write_manifest(&self, readers: &[&str], has_policies: bool) {
        let read = |file| fs::read(self.folder.path().join("dags").join(file)).unwrap();
        let files: serde_json::Map<_, _> =
            DAGS.iter().map(|(_, file)| (file.to_string(), json!(digest(&read(file))))).collect();
        let entries = Value::from_iter(
            readers.iter().map(|role| json!({"role": role, "actions": {"DAGs": ["can_read"]}})),
        );
        let dags = DAGS.map(|(id, file)| json!({"id": id, "file": file, "on_assets": false, "access_control": if id == "payroll" { entries.clone() } else { Value::Null }}));
        let rest = json!({"airflow": "2.11.2", "has_policies": has_policies, "dags": dags, "import_errors": {}, "files": files, "plugins": if has_policies { json!({"policy.py": digest(POLICY.as_bytes())}) } else { json!({}) }});
        self.put(
            "manifest.json",
            format!(
                "INFO - Filling up the DagBag\n{{\"rolecall_manifest\": 1, {}",
                &rest.to_string()[1..]
            ),
        );
    }
}

#[test]
fn it_settles_a_changed_value_either_way() {
    let repository = Repository::new();
    repository.put(PAYROLL, computed(""));
    repository.save();
    repository.put(PAYROLL, computed("'finance',"));
    repository.fails(&["dags"], "is unknown");
    repository.write_manifest(&["finance"], false);
    repository.passes(&["dags", "manifest.json"]);
    repository.passes(&["manifest.json"]);
    repository.write_manifest(&["finance", "marketing"], false);
    repository.fails(&["dags", "manifest.json"], "ben@example.com can view payroll");
    repository.fails(&["manifest.json"], "ben@example.com can view payroll");
}

#[test]
fn one_that_is_older_than_the_folder_fails() {
    let changes: [&dyn Fn(&Repository); 4] = [
        &|repository| repository.put(PAYROLL, computed("'marketing',")),
        &|repository| repository.put("dags/finance/bonus.py", dag("bonus", "")),
        &|repository| repository.put("dags/finance/teams.yaml", "a: 1"),
        &|repository| repository.remove("dags/finance/close.py"),
    ];
    for change in changes {
        let repository = Repository::new();
        repository.save();
        repository.write_manifest(&["finance"], false);
        change(&repository);
        repository.fails(&["dags", "manifest.json"], "it is older than dags/finance/");
    }
}

#[test]
fn it_speaks_for_a_policy_only_if_airflow_had_one() {
    let repository = Repository::new();
    repository.put("plugins/policy.py", POLICY);
    repository.save();
    repository.put(PAYROLL, dag("payroll", "tags=['new']"));
    repository.write_manifest(&["finance"], true);
    repository.passes(&["dags", "manifest.json"]);
    repository.write_manifest(&["finance"], false);
    repository.fails(&["dags", "manifest.json"], "plugins/policy.py");
}

#[test]
fn what_it_settled_holds_without_it_until_the_source_changes() {
    let repository = Repository::new();
    repository.put(PAYROLL, computed(""));
    repository.write_manifest(&["finance"], false);
    repository.save_with(&["dags", "manifest.json"], only_finance());
    assert!(!repository.workspace().to_string().contains("computed"));
    repository.passes(&["dags"]);
    repository.put(PAYROLL, computed("'marketing',"));
    repository.fails(&["dags"], "is unknown");
}

#[test]
fn one_from_another_airflow_or_without_the_plugins_is_not_used() {
    let repository = Repository::new();
    repository.save();
    repository.write_manifest(&["finance"], false);
    let made = fs::read_to_string(repository.folder.path().join("manifest.json")).unwrap();
    let sorted: Value = serde_json::from_str(made.split_once('\n').unwrap().1).unwrap();
    repository.put("manifest.json", format!("{sorted:#}"));
    repository.passes(&["dags", "manifest.json"]);
    repository.put("plugins/rules.py", "READERS = []");
    repository.fails(&["dags", "plugins", "manifest.json"], "without the plugins folder");
    repository.put("config/airflow_local_settings.py", POLICY);
    repository.fails(&["dags", "config", "manifest.json"], "older than airflow_local_settings.py");
    repository.put("manifest.json", made.replace("2.11.2", "3.3.1"));
    repository.fails(&["dags", "manifest.json"], "it is from Airflow 3.3.1");
}

#[test]
fn importing_one_later_leaves_the_unchanged_folder_passing() {
    let repository = Repository::new();
    repository.put(PAYROLL, computed(""));
    repository.save();
    repository.write_manifest(&["finance"], false);
    repository.run(&["import", "w.json", "dags", "manifest.json", "-o", "w.json"]).ok();
    repository.passes(&["dags"]);
}
