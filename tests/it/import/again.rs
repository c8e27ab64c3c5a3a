//! Importing into a workspace that exists.

use super::*;
use crate::build::{can, email};
use rolecall::engine::{self, Verdict};
use rolecall::model::{AccessControl, DagAbility, Edit, Fact, Release};
use rolecall::present::import::{ImportPreview, checklist, gaps};
use rolecall::workspace::Workspace;

fn give(name: &str, role: &str) -> Edit {
    Edit::Membership { email: email(name), role: role.into(), held: true }
}

#[test]
fn a_refresh_shows_the_drift_keeps_the_draft_and_names_conflicts() {
    let open = Workspace::new(stored())
        .edit([give("dev", "finance"), give("erin", "Op"), give("femi", "Viewer")])
        .unwrap();
    let users = sample("exports/2.11.2/users-list-json.txt")
        .replace("[\"Viewer\"]", "[\"Viewer\", \"Op\"]")
        .replace("femi@", "gus@");
    let Import { workspace, report, .. } =
        over(open.current(), &[("users.json", users.as_bytes())]);
    let preview = ImportPreview::new(&open, &workspace.unwrap(), &report);
    assert_eq!(preview.drift, ["People: 1 added, 1 removed, 1 changed"]);
    assert_eq!(preview.workspace.edits(), [give("dev", "finance")]);
    assert_eq!(
        preview.effect,
        "It refreshes the open workspace. The draft keeps 1 change. 1 change is already in effect."
    );
    assert_eq!(
        preview.conflicts,
        [
            "Give femi@example.com the role Viewer. Kept to settle under Changes, because there is no user \"femi@example.com\"."
        ]
    );
    let statuses: Vec<_> = checklist(preview.workspace.current(), Some(&report))
        .iter()
        .map(|item| item.status.text)
        .collect();
    assert_eq!(statuses, ["Kept", "Read", "Kept", "Kept", "Missing", "Missing", "Missing"]);
}

#[test]
fn one_file_at_a_time_gives_what_all_at_once_does() {
    let texts = ["environment", "users", "roles", "dags"]
        .map(|name| sample(&format!("cases/3.3.1-stored-1/input/{name}.json")));
    let mut whole = pasted(&texts.join("\n"));
    whole.assumed.sort();
    for order in [[0, 1, 2, 3], [3, 2, 1, 0], [2, 0, 3, 1], [1, 3, 0, 2]] {
        let mut steps = order.into_iter().map(|at| &texts[at]);
        let first = pasted(steps.next().unwrap());
        let mut last =
            steps.fold(first, |base, text| clean(over(&base, &[("next", text.as_bytes())])));
        last.assumed.sort();
        assert_eq!(last, whole, "{order:?}");
    }
}

#[test]
fn another_environment_takes_nothing_from_the_base() {
    let other = describe("2.11.2", "").replace("/prod", "/dev");
    let import = over(&stored(), &[("a", other.as_bytes())]);
    assert!(!import.report.continues);
    assert_eq!(clean(import), pasted(&other));
}

#[test]
fn a_sheet_adds_to_the_people_who_are_known() {
    let environment = clean(over(
        &stored(),
        &[("a", b"email,roles\nerin@example.com,FINANCE\nzoe@example.com,Op\n")],
    ));
    assert_eq!(
        people(&environment)[3..],
        [
            "dev@example.com: marketing",
            "erin@example.com: finance",
            "femi@example.com: Public",
            "zoe@example.com: Op"
        ]
    );
}

#[test]
fn newer_source_over_older_roles_is_synced() {
    let file = dag_file("budget", "access_control={'marketing': {'can_read'}}");
    let environment = clean(over(&stored(), &[("budget.py", file.as_bytes())]));
    assert_eq!(environment.dags.len(), 7);
    assert_eq!(can(&environment, "dev", DagAbility::List, "budget"), Verdict::Allow);
}

#[test]
fn a_loose_file_stays_in_the_folder_that_it_is_known_to_be_in() {
    let file = dag_file("finance_daily_close", "");
    let environment = clean(over(&stored(), &[("daily_close.py", file.as_bytes())]));
    assert_eq!(dags(&environment), dags(&stored()));
    assert_eq!(
        environment.dags.get("finance_daily_close").unwrap().access_control,
        AccessControl::Absent
    );
}

#[test]
fn a_workspace_modelled_from_nothing_has_no_exported_roles() {
    let file = dag_file("a", "access_control={'finance': {'can_read'}}");
    let files = [("dags/a.py", file.as_bytes()), ("p", b"email,roles\nana@example.com,finance\n")];
    let environment = clean(over(&engine::fresh(Release::V2_11), &files));
    assert_eq!(can(&environment, "ana", DagAbility::List, "a"), Verdict::Allow);
}

#[test]
fn what_the_user_filled_in_outlives_a_refresh() {
    let file = dag_file("a", "access_control=DAG.lookup()");
    let files = [("dags/finance/a.py", file.as_bytes())];
    let open = read(&files).workspace.unwrap();
    assert_eq!(gaps(open.current())[0].place, "finance/a.py:2");
    let value = crate::build::map(&[("Op", &["can_read"])]);
    let open = open.learn(Fact::AccessControl { dag: "a".into(), value: value.clone() }).unwrap();
    assert_eq!(clean(over(open.current(), &files)).dags.at(0).unwrap().access_control, value);
}

#[test]
fn a_dag_folder_beside_a_workspace_becomes_edits_of_its_draft() {
    let (a, b, described) = (dag_file("a", ""), dag_file("b", ""), describe("2.11.2", PER_FOLDER));
    let sheet = b"email,roles\nana@example.com,\"UserNoDags,finance\"\n";
    let current = clean(read(&[
        ("dags/finance/a.py", a.as_bytes()),
        ("dags/finance/b.py", b.as_bytes()),
        ("d", described.as_bytes()),
        ("p", sheet),
    ]));
    let own = Edit::MoveFile { from: "finance/b.py".into(), to: "ops/b.py".into() };
    let saved = Workspace::new(current.clone()).edit([own.clone()]).unwrap().to_json();

    let files = [
        ("w.json", saved.as_bytes()),
        ("dags/ml/a.py", a.as_bytes()),
        ("dags/finance/b.py", b.as_bytes()),
    ];
    let workspace = read(&files).workspace.unwrap();
    assert_eq!(**workspace.current(), current);
    assert_eq!(
        workspace.edits(),
        [Edit::MoveFile { from: "finance/a.py".into(), to: "ml/a.py".into() }, own]
    );
    assert_eq!(can(&current, "ana", DagAbility::List, "a"), Verdict::Allow);
    assert_eq!(can(&workspace.draft().environment, "ana", DagAbility::List, "a"), Verdict::Deny);
}

#[test]
fn source_that_is_read_for_the_first_time_is_an_edit_only_if_a_sync_would_change_grants() {
    let saved = Workspace::new(stored()).to_json();
    let same =
        dag_file("marketing_campaigns", "access_control={'marketing': {'can_read', 'can_edit'}}");
    let changed = dag_file("finance_daily_close", "access_control={'marketing': {'can_read'}}");
    let files = [
        ("w", saved.as_bytes()),
        ("dags/marketing/campaigns.py", same.as_bytes()),
        ("dags/finance/daily_close.py", changed.as_bytes()),
    ];
    let workspace = read_with(&files, Options { only_some_dags: true, ..Options::default() })
        .workspace
        .unwrap();
    assert!(
        matches!(workspace.edits(), [Edit::AccessControl { dag, .. }] if **dag == *"finance_daily_close"),
        "{:?}",
        workspace.edits()
    );
    assert_eq!(
        can(&workspace.draft().environment, "dev", DagAbility::List, "finance_daily_close"),
        Verdict::Allow
    );
}
