//! A DAG folder over an open workspace: a part removes nothing, and the order does not count.

use super::*;
use crate::build::map;
use rolecall::import::{self, Files, Import, Options};
use rolecall::model::{Environment, Fact};
use rolecall::workspace::Workspace;

const FACTORY: &str = "import os\nfrom airflow import DAG\ndag = DAG(os.environ.get('ID'), access_control={'Op': {'can_read'}})\n";
const LIST: &str = r#"[{"dag_id": "payroll", "fileloc": "finance/payroll.py"}, {"dag_id": "spring", "fileloc": "ml/factory.py"}, {"dag_id": "old", "fileloc": "old.py"}]"#;

fn over(base: Option<&Environment>, files: &[(String, String)]) -> Import {
    let mut all = Files::default();
    files.iter().for_each(|(path, text)| all.add(path, text.clone().into_bytes()));
    import::read(all, Options { base: base.cloned(), ..Options::default() }, &mut |_, _| {})
}

fn current(import: Import) -> Environment {
    (**import.workspace.unwrap().current()).clone()
}

fn file(path: &str, text: &str) -> (String, String) {
    (path.into(), text.into())
}

fn folder() -> Vec<(String, String)> {
    DAGS.iter().map(|(id, path)| (format!("dags/{path}"), dag(id, ""))).collect()
}

fn places(environment: &Environment) -> Vec<String> {
    environment.dags.iter().map(|dag| dag.file.as_ref().unwrap().to_string()).collect()
}

#[test]
fn a_part_of_the_folder_removes_nothing() {
    let base = current(over(None, &folder()));
    let parts = [
        vec![file("homework/main.py", "print(1)")],
        vec![file("finance/payroll.py", &dag("payroll", ""))],
        vec![file("team.zip/dags/marketing/ads.py", &dag("ads", ""))],
        folder()[..2].to_vec(),
    ];
    for part in parts {
        let import = over(Some(&base), &part);
        assert!(
            format!("{:?}", import.report).to_lowercase().contains("nothing is removed"),
            "{part:?}"
        );
        assert_eq!(places(&current(import)), places(&base), "{part:?}");
    }
}

#[test]
fn the_whole_folder_removes_what_is_gone() {
    let base = current(over(None, &folder()));
    assert_eq!(
        places(&current(over(Some(&base), &folder()[1..]))),
        ["marketing/ads.py", "finance/close.py"]
    );
}

#[test]
fn the_folder_and_the_list_give_the_same_in_either_order() {
    let source = [folder(), vec![file("dags/ml/factory.py", FACTORY)]].concat();
    let list = vec![file("dags.json", LIST)];
    let together = current(over(None, &[&source[..], &list].concat()));
    assert_eq!(together.dags.get("spring").unwrap().access_control.entries().len(), 1);
    for [first, second] in [[&source, &list], [&list, &source]] {
        let stepwise = current(over(Some(&current(over(None, first))), second));
        assert_eq!(stepwise, together);
    }
}

#[test]
fn a_folder_that_was_read_by_other_rules_is_asked_for_again() {
    let description = "name: projects/p/locations/l/environments/e\nconfig:\n  softwareConfig:\n    imageVersion: composer-3-airflow-3.3.1-build.1\n";
    let asks = |environment: &Environment| {
        engine::assumptions(environment).iter().any(|it| it.ends_with("give it again."))
    };
    let described =
        current(over(Some(&current(over(None, &folder()))), &[file("e.yaml", description)]));
    assert!(asks(&described));
    assert!(!asks(&current(over(Some(&described), &folder()))));
}

#[test]
fn what_was_filled_in_outlives_a_comment_but_not_a_change() {
    let conditional =
        "import os\nfrom airflow import DAG\nif os.environ.get('DEBUG'):\n    dag = DAG('debug')\n";
    let source = |above: &str, more: &str| {
        let files = [
            (PAYROLL, &*computed(more)),
            ("dags/ml/factory.py", FACTORY),
            ("dags/ml/debug.py", conditional),
        ];
        files.map(|(path, text)| file(path, &format!("{above}{text}")))
    };
    let value = map(&[("Op", &["can_read"])]);
    let facts = [
        Fact::AccessControl { dag: "payroll".into(), value: value.clone() },
        Fact::DagsAt { file: "ml/factory.py".into(), line: 3, ids: vec!["spring".into()] },
        Fact::DagsAt { file: "ml/debug.py".into(), line: 4, ids: Vec::new() },
    ];
    let filled = Workspace::new(current(over(None, &source("", "")))).learn_all(facts).unwrap();
    assert!(filled.current().unnamed_dags.is_empty());

    let again = current(over(Some(filled.current()), &source("# A comment.\n\n", "")));
    assert_eq!(again.dags.get("payroll").unwrap().access_control, value);
    assert_eq!((places(&again), again.unnamed_dags.len()), (places(filled.current()), 0));

    let changed = over(Some(&again), &source("", "'marketing',"));
    assert!(changed.report.notes.iter().any(|note| note.contains("of payroll was filled in")));
    assert!(!current(changed).dags.get("payroll").unwrap().access_control.is_read());
}

#[test]
fn a_policy_that_the_user_calls_harmless_stays_so_until_it_changes() {
    let source = |policy: &str| [folder(), vec![file("plugins/policy.py", policy)]].concat();
    let open = Workspace::new(current(over(None, &source(POLICY))));
    let told = open.learn(Fact::PolicyIsHarmless(true)).unwrap();
    assert!(told.current().grants.is_empty() && !open.current().grants.is_empty());
    for files in [source(POLICY), folder()] {
        assert_eq!(current(over(Some(told.current()), &files)).cluster_policy, None);
    }
    assert!(
        current(over(Some(told.current()), &source(&POLICY.replace("shared", "open"))))
            .cluster_policy
            .is_some()
    );
    assert_eq!(told.learn(Fact::PolicyIsHarmless(false)).unwrap().current(), open.current());
}

#[test]
fn the_command_line_keeps_a_folder_that_comes_before_the_list() {
    let repository = Repository::new();
    repository.put(PAYROLL, dag("payroll", &format!("access_control={OPEN}")));
    repository.export();
    repository
        .run(&["import", "exports/environment.json", "exports/users.json", "-o", "w.json"])
        .ok();
    for source in ["dags", "exports/dags.json"] {
        repository.run(&["import", "w.json", source, "-o", "w.json"]).ok();
    }
    let explain =
        ["explain", "w.json", "--user", "ben@example.com", "--can", "view", "--dag", "payroll"];
    assert!(repository.run(&explain).ok().starts_with("allowed"));
}

#[test]
fn an_empty_timetable_does_not_hide_a_schedule() {
    let source = format!(
        "from airflow import Dataset\n{}",
        dag("a", "timetable=None, schedule=[Dataset('x')]")
    );
    let environment = current(over(None, &[file("dags/a.py", &source)]));
    assert_eq!(environment.dags.get("a").unwrap().schedule, rolecall::model::Schedule::OnAssets);
}
