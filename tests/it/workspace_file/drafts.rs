//! The draft never drops an edit.

use crate::build::*;
use crate::command::rolecall;
use rolecall::engine::Refusal;
use rolecall::model::{
    AccessControl, AccessControl::Absent, Dag, Edit, Environment, Release, User,
};
use rolecall::present::workspace::{EditRow, edit_rows};
use rolecall::workspace::{Consequences, Standing, Workspace};

fn member(name: &str, role: &str, held: bool) -> Edit {
    Edit::Membership { email: email(name), role: role.into(), held }
}

fn delete(role: &str) -> Edit {
    Edit::DeleteRole { role: role.into() }
}

fn roles_of(workspace: &Workspace, name: &str) -> Vec<String> {
    let user = workspace.draft().environment.users.get(&email(name)).unwrap();
    user.roles.iter().map(ToString::to_string).collect()
}

/// Per-folder roles are off, and Ana is in `audit`.
fn start() -> Workspace {
    let setup = [
        role("audit"),
        grant("audit", "can_read on Connections"),
        grant("audit", "can_read on DAG:payroll"),
        user("ana", &["Op", "audit"]),
        user("ben", &["Op"]),
        dag("finance/payroll.py", Absent),
    ];
    Workspace::new(environment("2.11.1", setup))
}

fn isolated() -> Workspace {
    let edits = [per_folder(true), member("ana", "finance", true), member("ana", "Op", false)];
    start().edit(edits).unwrap()
}

#[test]
fn memberships_outlast_unticking_per_folder_roles() {
    let off = isolated().edit([per_folder(false)]).unwrap();
    let why = Refusal::NoRole("finance".into());
    assert_eq!(off.stalled(), [(member("ana", "finance", true), why.clone())]);
    assert_eq!(Consequences::between(&isolated(), &off).stalled, [why]);

    let on = Workspace::from_json(&off.to_json()).unwrap().edit([per_folder(true)]).unwrap();
    assert_eq!(on.edits(), isolated().edits());
    assert_eq!(Consequences::between(&off, &on), Consequences { resumed: 1, ..Default::default() });
}

#[test]
fn memberships_outlast_moving_a_new_folders_dags_away_and_back() {
    let (home, team) = ("finance/payroll.py", "tax/payroll.py");
    let edits = [move_file(home, team), member("ben", "tax", true)];
    let moved = isolated().applied().edit(edits).unwrap();
    let away = moved.edit([move_file(team, home)]).unwrap();
    assert_eq!((away.edits().len(), away.stalled().len()), (0, 1));
    assert_eq!(away.edit([move_file(home, team)]).unwrap().edits(), moved.edits());
}

#[test]
fn a_preview_changes_nothing() {
    let edited = isolated().edit([grant("audit", "can_read on Datasets")]).unwrap();
    let end = Edit::Version { airflow: edited.current().airflow, release: Release::V2_11 };
    let mut stalled = 0;
    for release in Release::ALL {
        let preview = edited.edit([Edit::Version { airflow: release.version(), release }]).unwrap();
        stalled += preview.stalled().len();
        assert_eq!(preview.edit([end.clone()]).unwrap().to_json(), edited.to_json(), "{release}");
    }
    assert!(stalled > 0);
}

#[test]
fn there_is_no_plan_until_stalled_edits_are_settled_or_discarded() {
    let reverted = isolated().revert(|edit| matches!(edit, Edit::Override { .. }));
    let folder = tempfile::tempdir().unwrap();
    let plan = |workspace: &Workspace| {
        std::fs::write(folder.path().join("w.json"), workspace.to_json()).unwrap();
        rolecall(folder.path(), &["plan", "w.json"])
    };
    let refused = plan(&reverted);
    assert_eq!((refused.code, &*refused.out), (2, ""));
    assert!(refused.err.contains("Give ana@example.com the role finance: there is no role"));
    plan(&reverted.edit([per_folder(true)]).unwrap()).ok();
    plan(&reverted.revert(|edit| *edit == member("ana", "finance", true))).ok();
}

#[test]
fn an_edit_that_is_needless_for_a_while_is_kept() {
    let edited =
        start().edit([member("ana", "audit", false), member("ben", "audit", true)]).unwrap();
    let deleted = edited.edit([delete("audit")]).unwrap();
    assert_eq!((deleted.edits(), deleted.stalled()), (&[delete("audit")][..], &[][..]));
    assert_eq!(Consequences::between(&edited, &deleted).idled, 2);
    let saved = Workspace::from_json(&deleted.to_json()).unwrap();
    assert_eq!(saved.revert(|edit| *edit == delete("audit")).entries(), edited.entries());
    assert!(deleted.edit([member("ana", "audit", true)]).is_err());
}

#[test]
fn deleting_a_role_that_the_draft_made_cancels_its_memberships_and_says_so() {
    let edits = [role("new"), member("ben", "new", true), user("zoe", &["new", "Viewer"])];
    let edited = start().edit(edits).unwrap();
    let deleted = edited.edit([delete("new")]).unwrap();
    assert_eq!(deleted.all_edits(), [user("zoe", &["Viewer"])]);
    assert_eq!(Consequences::between(&edited, &deleted).cancelled, 1);
}

#[test]
fn a_role_that_a_dag_names_is_not_deleted_though_the_draft_made_it() {
    let edits = [role("new"), dag("report.py", map(&[("new", &["can_read"])]))];
    let refusal = start().edit(edits).unwrap().edit([delete("new")]).unwrap_err();
    assert!(matches!(refusal, Refusal::RoleInUse { .. }));
}

#[test]
fn a_new_role_with_a_deleted_ones_name_starts_empty() {
    let deleted = start().edit([member("ben", "audit", true)]).unwrap().edit([delete("audit")]);
    let again = [role("audit"), grant("audit", "can_read on Variables")];
    let reborn = deleted.unwrap().edit(again).unwrap();
    assert_eq!([roles_of(&reborn, "ana"), roles_of(&reborn, "ben")], [["Op"], ["Op"]]);
    let draft = &reborn.draft().environment;
    let held = draft.roles.get("audit").unwrap().permissions.iter().map(ToString::to_string);
    assert_eq!(held.collect::<Vec<_>>(), ["can_read on Variables", "can_read on Website"]);
    assert!(draft.grants_on(&"payroll".into()).of("audit").possible().is_empty());
}

#[test]
fn a_dag_or_user_that_the_draft_added_is_not_replaced() {
    let added = start().edit([dag("a/report.py", Absent), user("zoe", &["Op"])]).unwrap();
    let refusal = |edit| added.edit([edit]).unwrap_err();
    assert_eq!(refusal(dag("b/report.py", Absent)), Refusal::DagExists("report".into()));
    assert_eq!(refusal(user("zoe", &[])), Refusal::UserExists(email("zoe")));
}

#[test]
fn an_import_clears_only_the_edits_that_it_shows_to_be_done() {
    let edits = [
        move_file("finance/payroll.py", "tax/payroll.py"),
        dag("report.py", Absent),
        Edit::AddUser { user: User::pre_registered(email("zoe")) },
        member("ben", "Viewer", true),
        member("ben", "audit", true),
    ];
    let edited = start().edit(edits).unwrap().edit([delete("audit")]).unwrap();
    assert_eq!(edited.refresh(edited.draft().environment.clone()).entries(), []);

    let drifted = [Edit::RemoveUser { email: email("ben") }, user("zoe", &["Op"])];
    let refreshed = edited.refresh(after(edited.current(), drifted));
    assert_eq!(refreshed.all_edits(), edited.all_edits());
    let reasons: Vec<_> = refreshed.stalled().iter().map(|(_, why)| why.clone()).collect();
    assert_eq!(reasons, [Refusal::UserExists(email("zoe")), Refusal::NoUser(email("ben"))]);
    assert!(refreshed.applied().entries().iter().all(|entry| entry.standing != Standing::Applies));
    assert_eq!(refreshed.applied().stalled().len(), 2);
}

#[test]
fn each_edit_remembers_its_action_in_the_file() {
    let act = |before: &Workspace, label, edits: Vec<Edit>| {
        before.edit(edits).unwrap().attributed_to(label, before)
    };
    let unlabelled = start().edit([role("new")]).unwrap();
    let first = act(&unlabelled, "First", vec![member("ana", "new", true), per_folder(true)]);
    let second = act(&first, "Second", vec![member("ben", "new", true), per_folder(true)]);
    let parts = Workspace::join_json(&second.current_json(), &second.json_besides_current());
    for json in [second.to_json(), parts] {
        let opened = Workspace::from_json(&json).unwrap();
        let actions: Vec<_> = opened
            .entries()
            .iter()
            .map(|entry| entry.action.as_ref().map(|action| &*action.label))
            .collect();
        assert_eq!(actions, [None, Some("First"), Some("First"), Some("Second")]);
    }
}

#[test]
fn two_actions_with_one_label_stay_apart() {
    let act = |before: &Workspace, role| {
        let edits = [member("ana", role, true), member("ben", role, true)];
        before.edit(edits).unwrap().attributed_to("Added 2 people", before)
    };
    let edited = act(&act(&start(), "User"), "Viewer");
    for workspace in [Workspace::from_json(&edited.to_json()).unwrap(), edited] {
        let rows = edit_rows(&workspace, &[]);
        assert_eq!(rows.iter().filter(|row| matches!(row, EditRow::Action { .. })).count(), 2);
    }
}

#[test]
fn a_bare_listing_does_not_take_away_an_added_dags_access_control() {
    let readers = map(&[("audit", &["can_read"])]);
    let mut listed = Environment::clone(start().current());
    listed.dags.insert(Dag::new("report".into(), "report.py".into(), AccessControl::NotRead));
    let refreshed = |line| {
        let dag = Dag { line, ..Dag::new("report".into(), "report.py".into(), readers.clone()) };
        start().edit([Edit::AddDag { dag }]).unwrap().refresh(listed.clone())
    };
    let from_source = refreshed(Some(3));
    assert_eq!(from_source.entries(), []);
    assert_eq!(from_source.current().dags.get("report").unwrap().access_control, readers);
    assert!(matches!(refreshed(None).stalled(), [(Edit::AddDag { .. }, Refusal::DagExists(_))]));
}

#[test]
fn many_roles_are_deleted_at_once() {
    let names: Vec<_> = (0..300).map(|number| format!("team{number}")).collect();
    let held: Vec<&str> = names.iter().map(String::as_str).collect();
    let setup = held.iter().map(|name| role(name)).chain([user("zoe", &held)]);
    let deleted =
        start().edit(setup).unwrap().applied().edit(held[1..].iter().map(|name| delete(name)));
    assert_eq!(roles_of(&deleted.unwrap(), "zoe"), ["team0"]);
}
