//! Changes that open nothing, beside things that are unknown.

use super::*;
use rolecall::engine::{Settings, Verdict};
use rolecall::model::{DagAbility, Edit};
use rolecall::workspace::Workspace;

const FACTORY: &str = "from airflow import DAG\nfrom airflow.models import Variable\nfor name in Variable.get('names', deserialize_json=True):\n    globals()[name] = DAG(f'ads_{name}')\n";

#[test]
fn an_untouched_computed_value_stays_as_it_is_stored() {
    let repository = Repository::new();
    repository.put(PAYROLL, computed(""));
    repository.save();
    repository.put("dags/finance/bonus.py", dag("bonus", ""));
    repository
        .put(PAYROLL, format!("# Owned by finance.\r\n\r\n{}", computed("").replace('\n', "\r\n")));
    repository.passes(&["dags"]);
}

#[test]
fn a_factory_in_another_folder_cannot_take_an_id_that_it_cannot_spell() {
    let repository = Repository::new();
    repository.save();
    repository.put("dags/marketing/factory.py", FACTORY);
    repository.passes(&["dags"]);
    repository.set("expectations", json!([newcomers_see_nothing()]));
    repository.passes(&["dags"]);
    repository.put(
        "dags/marketing/factory.py",
        FACTORY.replace("}')", "}', access_control={'UserNoDags': {'can_read'}})"),
    );
    repository.fails(&["dags"], "dags/marketing/factory.py:4");
}

#[test]
fn a_factory_that_airflow_has_listed_stays_settled_until_it_changes() {
    let mut repository = Repository::new();
    repository.put("dags/marketing/factory.py", FACTORY.replace("ads_", ""));
    repository.listed.push(("spring".into(), "marketing/factory.py".into()));
    repository.save();
    repository.put("dags/finance/bonus.py", dag("bonus", ""));
    repository.passes(&["dags"]);
    repository.put(
        "dags/marketing/factory.py",
        FACTORY.replace("ads_", "").replace("'names'", "'others'"),
    );
    repository.fails(&["dags"], "dags/marketing/factory.py may define it too");
}

#[test]
fn a_policy_matters_only_to_the_dags_that_change() {
    let repository = Repository::new();
    repository.put("plugins/policy.py", POLICY);
    repository.save();
    repository.put("dags/marketing/ads.py", dag("ads", "tags=['shared']"));
    repository.passes(&["dags"]);
    repository.passes(&["dags", "plugins"]);
}

#[test]
fn other_files_of_the_repository_do_not_count() {
    let repository = Repository::new();
    repository.save();
    DAGS.iter().for_each(|(id, file)| repository.put(&format!("repo/dags/{file}"), dag(id, "")));
    repository.put("repo/.vscode/settings.json", "{\n  // a comment\n  \"editor.tabSize\": 2\n}");
    repository.put("repo/tests/dags/test_dags.py", "import airflow");
    repository.put("repo/dags/finance/query.sql", "select 1");
    repository.passes(&["repo"]);
}

#[test]
fn stored_grants_bound_a_computed_value_that_syncs_again() {
    let repository = Repository::new();
    repository.put(PAYROLL, computed(""));
    repository.save();
    let saved = Workspace::from_json(&repository.workspace().to_string()).unwrap();
    let mut current = (**saved.current()).clone();
    let (key, value) = current
        .overrides
        .iter()
        .find(|(key, _)| key.ends_with("per_folder_roles"))
        .map(|(k, v)| (k.clone(), v.clone()))
        .unwrap();
    current.overrides.remove(&key);
    let draft = Workspace::new(current).edit([Edit::Override { key, value: Some(value) }]).unwrap();
    let after = &draft.draft().environment;
    assert!(Settings::of(after).per_folder.is_some());
    assert_eq!(crate::build::can(after, "ben", DagAbility::Delete, "payroll"), Verdict::Deny);
    assert_eq!(crate::build::can(after, "ana", DagAbility::Trigger, "payroll"), Verdict::Allow);
}
