//! What View as shows, and the sign-ins that it plays.

use crate::build::*;
use crate::command::rolecall;
use rolecall::catalog::keys;
use rolecall::engine::{Engine, EntryPoint, Scenario, Verdict, Who};
use rolecall::model::{AccessControl::Absent, DagAbility};
use rolecall::present::{
    view_as::{self, Showing, Surface},
    why::sign_in_title,
};
use rolecall::text::query::Query;
use rolecall::workspace::Workspace;

fn teams(version: &str) -> Engine {
    Engine::new(environment(
        version,
        [
            per_folder(true),
            setting(keys::WEBSERVER_REGISTRATION, "UserNoDags"),
            dag("finance/close.py", Absent),
            dag("marketing/ads.py", Absent),
            user("adam", &["Admin"]),
            user("ana", &["UserNoDags", "finance"]),
        ],
    ))
}

/// How Ana's sign-in goes, and how many DAGs she then sees.
fn played(engine: &Engine, scenario: Scenario) -> (&'static str, usize) {
    assert!(engine.scenarios(&who("ana")).contains(&scenario));
    let engine = engine.playing(scenario, &who("ana"));
    let seen = engine.view(&who("ana")).tally(DagAbility::List).allowed;
    (sign_in_title(engine.sign_in(&who("ana"))), seen)
}

#[test]
fn each_scenario_plays_out() {
    let engine = teams("2.11.2");
    assert_eq!(played(&engine, Scenario::FirstSignIn(EntryPoint::Ui)), ("Never signed in", 0));
    // The REST API has a registration role of its own, which is Op by default.
    assert_eq!(played(&engine, Scenario::FirstSignIn(EntryPoint::Rest)), ("Never signed in", 2));
    assert_eq!(played(&engine, Scenario::PreRegistered), ("Pre-registered", 1));
    assert_eq!(played(&engine, Scenario::Collision), ("Locked out", 0));
    assert_eq!(played(&engine, Scenario::Inactive), ("Inactive", 0));
    assert_eq!(played(&engine, Scenario::MissingRole), ("Cannot register", 0));
    assert_eq!(played(&engine, Scenario::OnlyPublic), ("Signed in", 0));
}

#[test]
fn airflow_3_has_one_door_and_registers_without_a_missing_role() {
    let engine = teams("3.3.1");
    assert!(!engine.scenarios(&who("ana")).contains(&Scenario::FirstSignIn(EntryPoint::Rest)));
    assert_eq!(played(&engine, Scenario::MissingRole), ("Never signed in", 0));
}

#[test]
fn it_opens_on_someone_who_sees_only_some_dags() {
    let engine = teams("2.11.2");
    assert_eq!(view_as::subject(&engine, ""), who("ana"));
    assert_eq!(view_as::subject(&engine, "ADAM@example.com"), who("adam"));
    assert_eq!(view_as::subject(&engine, "new"), Who::NEWCOMER);
}

#[test]
fn the_list_has_their_dags_and_counts_the_hidden() {
    let (engine, ana) = (teams("2.11.2"), who("ana"));
    let listed = |showing, text| Surface::Airflow.dags(&engine, &ana, showing, &Query::new(text));
    assert_eq!(listed(Showing::Theirs, ""), [1]);
    assert_eq!(listed(Showing::Hidden, ""), [0]);
    assert_eq!(listed(Showing::All, "MARKETING"), [0]);
    assert_eq!(Surface::Airflow.summary(&engine, &ana), "Sees 1 of 2 DAGs · 1 hidden");
    let bar = view_as::menu_bar(&engine, &ana);
    let admin = bar.iter().find(|group| group.name.as_deref() == Some("Admin")).unwrap();
    assert!(admin.entries.iter().all(|entry| entry.verdict == Verdict::Deny));
}

#[test]
fn explain_names_the_role_and_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = Workspace::new(teams("2.11.2").environment().clone());
    std::fs::write(folder.path().join("w.json"), workspace.to_json()).unwrap();
    let explain = |rest: &[&str]| {
        rolecall(
            folder.path(),
            &[&["explain", "w.json", "--user", "ana@example.com"], rest].concat(),
        )
    };
    let text = explain(&["--can", "trigger", "--dag", "close"]).ok();
    assert!(text.starts_with("allowed: ana@example.com can trigger close\n"), "{text}");
    assert!(
        text.contains("finance has can_edit on DAG:close: the DAG is in the folder dags/finance.")
    );
    assert!(explain(&["--can", "view", "--dag", "ads"]).ok().starts_with("denied: "));
    assert!(explain(&["--can", "trigger"]).err.contains("add --dag ID"));
    assert_eq!(explain(&["--can", "view", "--dag", "nothing"]).code, 2);
}

#[test]
fn a_long_list_has_their_own_folder_first_and_folds_alike_dags() {
    use view_as::RowKind::{Fold, InFold, Single};
    let files = (0..30).flat_map(|n| [format!("ads/a{n}.py"), format!("zoo/z{n}.py")]);
    let dags = files.chain(["top.py".to_owned()]).map(|file| dag(&file, Absent));
    let edits = [per_folder(true)].into_iter().chain(dags).chain([user("ana", &["Viewer", "zoo"])]);
    let engine = Engine::new(environment("2.11.1", edits));
    let all = Surface::Airflow.dags(&engine, &who("ana"), Showing::Theirs, &Query::default());
    let rows = |open: &[u32]| {
        Surface::Airflow.rows([&engine; 2], &who("ana"), &all, &open.iter().copied().collect())
    };
    let folded = rows(&[]);
    let folders = folded
        .iter()
        .map(|row| (engine.environment().dags.at(row.dag as usize).unwrap().folder(), row.kind));
    let fold = Fold { count: 30, is_open: false };
    assert_eq!(Vec::from_iter(folders), [(Some("zoo"), fold), (Some("ads"), fold), (None, Single)]);
    assert_eq!(rows(&[folded[0].dag]).iter().filter(|row| row.kind == InFold).count(), 30);
}
