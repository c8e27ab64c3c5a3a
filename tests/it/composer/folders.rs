//! Per-folder roles, and moves between folders.

use super::{ask, grants, parsed, rbac, refusal};
use crate::build::*;
use rolecall::catalog::Catalog;
use rolecall::engine::Verdict::{Allow, Deny, Unknown};
use rolecall::engine::{Engine, Fault, Refusal};
use rolecall::model::AccessControl::Absent;
use rolecall::model::*;

const GENERATIONS: [&str; 6] = ["1.10.15", "2.1.2", "2.1.4", "2.6.3", "2.11.1", "3.3.1"];

fn with_folders(version: &str, edits: impl IntoIterator<Item = Edit>) -> Environment {
    environment(version, [rbac(), per_folder(true)].into_iter().chain(edits))
}

fn payroll_in_finance(version: &str) -> Environment {
    with_folders(version, [dag("finance/payroll.py", Absent)])
}

#[test]
fn the_role_is_the_first_path_segment_as_written() {
    let (longest, too_long) = ("x".repeat(64), "x".repeat(65));
    for version in GENERATIONS {
        let on = |folder: &str| {
            grants(&with_folders(version, [dag(&format!("{folder}payroll.py"), Absent)]), "payroll")
        };
        assert_eq!(on("Data Science/eu/daily/"), "Data Science: Read Edit", "{version}");
        assert_eq!(on(&format!("{longest}/")), format!("{longest}: Read Edit"));
        assert_eq!(on(&format!("{too_long}/")), "");
        assert_eq!(on(""), "");
        assert_eq!(on("team/bundle.zip/"), "team: Read Edit");
        let zip_counts = !["1.10.15", "2.1.2"].contains(&version);
        assert_eq!(on("team.zip/"), if zip_counts { "team.zip: Read Edit" } else { "" });
    }
}

#[test]
fn folders_give_nothing_while_off_or_where_the_version_lacks_them() {
    assert_eq!(grants(&environment("2.11.1", [dag("finance/payroll.py", Absent)]), "payroll"), "");
    assert_eq!(grants(&payroll_in_finance("3.1.0"), "payroll"), "");
    let without_rbac = [per_folder(true), dag("finance/payroll.py", Absent)];
    assert_eq!(grants(&environment("1.10.15", without_rbac), "payroll"), "");
}

#[test]
fn with_user_no_dags_a_team_runs_its_dags_but_cannot_delete_them() {
    use DagAbility::*;
    for version in ["2.6.3", "2.11.1", "3.3.1"] {
        let people = [user("ana", &["UserNoDags", "finance"]), user("ben", &["finance"])];
        let others = [dag("marketing/ads.py", Absent), user("cho", &["Viewer"])];
        let environment = after(&payroll_in_finance(version), people.into_iter().chain(others));
        let on =
            |name, dag| [View, Trigger, Clear, Delete].map(|it| can(&environment, name, it, dag));
        assert_eq!(on("ana", "payroll"), [Allow, Allow, Allow, Deny], "{version}");
        assert_eq!(on("ana", "ads"), [Deny; 4]);
        assert_eq!(on("ben", "payroll"), [Deny; 4], "the folder's role is no use alone");
        assert_eq!(on("cho", "ads"), [Allow, Deny, Deny, Deny]);
        assert_eq!(ask(&environment, "ana", Ability::ReadConnections), Deny);
    }
}

#[test]
fn on_airflow_1_the_folders_role_works_alone() {
    let environment = after(&payroll_in_finance("1.10.15"), [user("ana", &["finance"])]);
    assert_eq!(can(&environment, "ana", DagAbility::Trigger, "payroll"), Allow);
}

#[test]
fn user_no_dags_is_topped_up_and_never_trimmed() {
    for version in ["2.6.3", "2.9.3", "2.11.1"] {
        let environment = with_folders(version, []);
        assert_eq!(environment.roles.get("UserNoDags").unwrap().permissions.len(), 35, "{version}");
        let removal = refusal(&environment, revoke("UserNoDags", "can_read on DAG Code"));
        assert!(matches!(removal, Some(Refusal::ComesBack { .. })));
        let widened = after(&environment, [grant("UserNoDags", "can_read on Variables")]);
        let resynced = after(&widened, [role("new")]);
        assert_eq!(resynced.roles.get("UserNoDags").unwrap().permissions.len(), 36);
    }
    let on_all_dags = |held: &Permission| &*held.resource == "DAGs";
    assert!(!Catalog::of(Release::V3_3).no_dags_permissions().iter().any(on_all_dags));
}

#[test]
fn a_folder_named_like_a_built_in_role_feeds_that_role() {
    let edits = [dag("Viewer/payroll.py", Absent), user("ana", &["Viewer"])];
    assert_eq!(can(&with_folders("2.11.1", edits), "ana", DagAbility::Pause, "payroll"), Allow);
}

#[test]
fn the_folder_joins_access_control_from_2_1_4_and_replaced_it_before() {
    let asked = map(&[("finance", &["can_dag_read"]), ("tpyo", &["can_dag_read"])]);
    for version in ["1.10.15", "2.1.2"] {
        let environment = with_folders(version, [dag("finance/payroll.py", asked.clone())]);
        assert_eq!(grants(&environment, "payroll"), "finance: Read Edit", "{version}");
        assert!(!environment.roles.contains("tpyo"));
    }
    let asked = map(&[("finance", &["can_read"]), ("tpyo", &["can_read"])]);
    for version in ["2.1.4", "2.11.1", "3.3.1"] {
        let environment = with_folders(version, [dag("finance/payroll.py", asked.clone())]);
        assert_eq!(grants(&environment, "payroll"), "finance: Read Edit; tpyo: Read", "{version}");
        assert!(environment.roles.contains("tpyo"));
    }
}

#[test]
fn a_nested_entry_for_the_folders_role_needs_a_dags_key_on_airflow_2() {
    let actions = Actions::Nested(vec![("DAG Runs".into(), vec!["can_create".into()])]);
    let asked =
        AccessControl::Map(vec![AccessEntry { role: "finance".into(), actions, line: None }]);
    let on = |version| {
        with_folders(version, [dag("finance/payroll.py", asked.clone()), user("ana", &["finance"])])
    };
    assert_eq!(grants(&on("3.3.1"), "payroll"), "finance: Read Edit CreateRuns");
    assert_eq!(can(&on("2.11.1"), "ana", DagAbility::Pause, "payroll"), Unknown);
    let engine = Engine::new(on("2.11.1"));
    let declared = engine.declared(engine.environment().dags.get("payroll").unwrap());
    assert!(matches!(declared.declarations[0].fault, Some((Fault::NoDagsKey, _))));
}

#[test]
fn a_move_hands_the_dag_over_and_leaves_the_old_role() {
    for version in GENERATIONS {
        let edit = move_file("finance/payroll.py", "people/payroll.py");
        let moved = parsed(&payroll_in_finance(version), &[edit]);
        assert_eq!(grants(&moved, "payroll"), "people: Read Edit", "{version}");
        assert!(moved.roles.contains("finance"));
    }
}

#[test]
fn what_is_left_of_the_folders_grant_depends_on_the_version() {
    let (kept, unknown, gone) = ("finance: Read Edit", "finance: Read? Edit?", "");
    let to_top = move_file("finance/payroll.py", "payroll.py");
    let deletion = Edit::RemoveDag { dag: "payroll".into() };
    let cases = [
        (to_top, [kept, kept, gone, gone, unknown, gone]),
        (deletion, [kept, kept, gone, gone, unknown, kept]),
        (per_folder(false), [kept, kept, kept, gone, kept, kept]),
    ];
    for (edit, expected) in cases {
        let left = GENERATIONS.map(|version| {
            grants(&parsed(&payroll_in_finance(version), std::slice::from_ref(&edit)), "payroll")
        });
        assert_eq!(left, expected, "{edit:?}");
    }
}

#[test]
fn switching_off_keeps_the_roles_and_takes_the_grant_from_a_dag_with_a_map() {
    let asked = map(&[("audit", &["can_read"])]);
    let on = with_folders("2.11.1", [dag("finance/payroll.py", asked)]);
    let off = after(&on, [per_folder(false)]);
    assert_eq!(grants(&off, "payroll"), "audit: Read");
    assert!(off.roles.contains("finance") && off.roles.contains("UserNoDags"));
}

#[test]
fn a_zip_moves_with_all_its_dags_and_no_move_overwrites() {
    let files = ["finance/all.zip/a.py", "finance/all.zip/b.py", "c.py", "d.py"];
    let current = with_folders("2.11.1", files.map(|file| dag(file, Absent)));
    let moved = after(&current, [move_file("finance/all.zip", "people/all.zip")]);
    assert_eq!(["a", "b"].map(|dag| grants(&moved, dag)), ["people: Read Edit"; 2]);
    let refused = |from, to| refusal(&current, move_file(from, to));
    assert!(matches!(refused("c.py", "d.py"), Some(Refusal::FileExists(_))));
    assert!(matches!(refused("c.py", "c.zip"), Some(Refusal::FileType(_))));
    assert!(matches!(refused("c.py", "../c.py"), Some(Refusal::Name(_))));
    assert!(matches!(refused("e.py", "f.py"), Some(Refusal::NoFile(_))));
}
