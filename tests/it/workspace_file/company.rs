//! What Changes and Compare say of large changes, previews and other environments.

use crate::build::*;
use crate::findings::{EXAMPLE, engine};
use rolecall::catalog::keys;
use rolecall::check::expectations::pinned;
use rolecall::engine::{Diff, Engine, Question, Selection, Verdict};
use rolecall::model::{
    AccessControl::{self, Absent},
    DagAbility, Edit, Environment, Release,
};
use rolecall::present::workspace::*;
use rolecall::review::{Headcount, Reached, Review, side_effects};
use rolecall::workspace::Workspace;

fn member(name: &str, role: &str, held: bool) -> Edit {
    Edit::Membership { email: email(name), role: role.into(), held }
}

fn previewing(workspace: &Workspace, release: Release) -> Workspace {
    workspace.edit([Edit::Version { airflow: release.version(), release }]).unwrap()
}

fn checklist(workspace: &Workspace) -> UpgradeChecklist {
    UpgradeChecklist::new(workspace, &engine(workspace))
}

#[test]
fn a_large_change_is_a_table_by_team() {
    let mut setup =
        vec![dag("finance/a.py", Absent), dag("finance/b.py", Absent), dag("ml/c.py", Absent)];
    let mut edits = vec![per_folder(true), setting(keys::WEBSERVER_REGISTRATION, "UserNoDags")];
    for number in 0..12 {
        let name = format!("person{number}");
        setup.push(user(&name, &["Op"]));
        edits.extend([member(&name, "Op", false), member(&name, "UserNoDags", true)]);
        match number {
            0..7 => edits.push(member(&name, "finance", true)),
            7..11 => edits.push(member(&name, "ml", true)),
            _ => {}
        }
    }
    let current = environment("2.11.1", setup);
    let (after, before) = (Engine::new(after(&current, edits)), Engine::new(current));
    let review = Review::between(&before, &after);
    assert!(review.is_large());
    assert_eq!(
        review.lead(&[]).to_string(),
        "Nobody gains access, and 12 people lose some. Someone new loses access."
    );
    let rows = review.by_team(&before, &after);
    let told: Vec<_> =
        rows.iter().map(|row| format!("{} {} {}", row.name, row.people, row.trigger)).collect();
    assert_eq!(told, ["finance 7 3 → 2", "ml 4 3 → 1", "Others, with UserNoDags 1 3 → 0"]);
    assert!(rows[0].besides_dags().starts_with("Can no longer read connections"));
}

#[test]
fn a_teams_row_shows_what_its_ranges_hide_and_leads_with_the_gravest() {
    let mut setup = vec![per_folder(true), dag("ml/a.py", Absent), dag("b.py", Absent)];
    setup
        .extend([user("ana", &["UserNoDags", "ml"]), user("ben", &["UserNoDags", "Viewer", "ml"])]);
    setup.push(user("cy", &["UserNoDags"]));
    let current = environment("2.11.1", setup);
    let swap = [member("ana", "Viewer", true), member("ben", "Viewer", false)];
    let edits = swap.into_iter().chain([member("cy", "Admin", true)]);
    let (after, before) = (Engine::new(after(&current, edits)), Engine::new(current));
    let rows = Review::between(&before, &after).by_team(&before, &after);
    assert!(rows[0].view.has_changed());
    assert_eq!(rows[0].view.to_string(), "1–2 → 1–2 (gained by 1 person, lost by 1 person)");
    assert!(rows[1].besides_dags().starts_with("Can now manage users, and do "), "{rows:?}");
}

#[test]
fn a_gain_by_another_way_leads_and_is_counted() {
    let workspace = Workspace::from_json(EXAMPLE).unwrap();
    let edited = workspace.edit([member("ana", "finance", false)]).unwrap();
    let (before, after) = (engine(&workspace), engine(&edited));
    let brief = Headcount::in_brief(&Diff::between(&before, &after), &before, &after);
    assert_eq!(brief, "1 gains by another way, 1 loses");
    let lead =
        Review::between(&before, &after).lead(&side_effects(&before, &after, edited.edits()));
    assert!(lead.headline.ends_with("gives new access to ana@example.com."), "{lead}");
    let plan = rolecall::export::Plan::of(&edited).unwrap();
    let effects = side_effects(&before, &after, edited.edits());
    let summary = plan.markdown(&Review::between(&before, &after), &effects);
    assert!(summary.lines().nth(2).unwrap().starts_with("Another way"), "{summary}");
    let report = rolecall::export::report::report(&edited.applied(), &after, Some(&workspace));
    assert!(report.unwrap().contains("ana@example.com can now read the rendered"));
}

#[test]
fn the_checklist_says_what_a_fix_of_a_role_opens_and_breaks() {
    let mut setup = vec![role("auditors"), dag("a.py", Absent), user("ana", &["auditors"])];
    setup.extend(
        ["Website", "Audit Logs"].map(|it| grant("auditors", &format!("can_read on {it}"))),
    );
    let hidden = pinned(&who("ana"), &Question::Dag(DagAbility::List, "a".into()), Verdict::Deny);
    let workspace = Workspace::new(environment("2.11.1", setup)).expecting(hidden);
    let text = checklist(&previewing(&workspace, Release::V3_1)).to_text();
    assert!(text.contains("\n      ana@example.com can now "), "{text}");
    assert!(text.contains("\n      Breaks the expectation “ana@example.com cannot"), "{text}");
}

#[test]
fn the_checklist_says_what_it_does_not_count() {
    let broken = dag("broken.py", map(&[("Viewer", &["can_fly"])]));
    let current =
        environment("2.11.1", [broken, user("ana", &["Op"]), user("ben", &["Op", "Viewer"])]);
    let workspace = Workspace::new(current).edit([member("ben", "Op", false)]).unwrap();
    let list = checklist(&previewing(&workspace, Release::V3_1));
    let text = list.to_text();
    assert_eq!(list.headcount.gains.certain, 0, "{text}");
    for sentence in [
        "Abilities that Airflow 2.11.1 lacks are not counted.",
        "The draft's other edits count as done",
        "Failing to import on both versions: broken.",
        "can now backfill",
    ] {
        assert!(text.contains(sentence), "{text}");
    }
}

#[test]
fn the_headline_never_says_nobody_where_someone_may() {
    let current =
        environment("2.11.1", [role("team"), user("ana", &["Viewer"]), dag("a.py", Absent)]);
    let mut unknown = after(&current, [member("ana", "team", true)]);
    unknown.roles.get_mut("team").unwrap().basis = rolecall::model::Basis::Unknown;
    let review = Review::between(&Engine::new(current), &Engine::new(unknown));
    let summary = "Nobody is known to gain access, and nobody loses any. 1 person may gain access.";
    assert_eq!(review.lead(&[]).to_string(), summary);
    assert_eq!(review.headcount().to_string(), "1 may gain, 0 lose");
}

#[test]
fn renamed_menus_are_no_loss_in_a_preview() {
    let checklist = checklist(&previewing(&Workspace::from_json(EXAMPLE).unwrap(), Release::V3_1));
    let losses = checklist.headcount.losses;
    // Uma, whom IAM lets in under a condition, and a newcomer who comes by the REST API.
    assert_eq!(losses, Reached { certain: 0, perhaps: 1, newcomers: Verdict::Allow });
    assert!(checklist.gains[0].contains("can now backfill"), "{:?}", checklist.gains);
}

#[test]
fn the_checklist_names_files_and_its_fixes_work_before_the_upgrade() {
    let readers = |action| map(&[("audit", &[action])]);
    let setup = [
        role("audit"),
        role("guests"),
        dag("old.py", readers("can_dag_read")),
        dag("shared.py", readers("can_read")),
    ];
    let mut current = environment("2.11.1", setup);
    current = after(&current, [grant("guests", "can_read on DAG:shared")]);
    let mut workspace = previewing(&Workspace::new(current), Release::V3_1);
    let list = checklist(&workspace);
    let told: Vec<_> =
        list.files.iter().map(|it| (&*it.subject, it.fails_to_import, it.is_fixable_now)).collect();
    assert_eq!(told, [("dags/old.py", true, true), ("dags/shared.py", false, true)]);
    assert!(list.to_text().contains("[ ] dags/old.py: It fails to import."));

    for item in list.files {
        workspace = workspace.edit(item.fix.unwrap().edits).unwrap();
    }
    assert!(checklist(&workspace).files.is_empty());
    let ended = workspace.revert(|edit| matches!(edit, Edit::Version { .. }));
    assert_eq!((ended.edits().len(), ended.stalled().len()), (2, 0));
}

#[test]
fn a_fix_that_todays_version_rejects_waits_for_the_upgrade() {
    let current = environment(
        "1.10.15",
        [
            setting(keys::RBAC, "True"),
            role("audit"),
            dag("old.py", map(&[("audit", &["can_dag_read"])])),
        ],
    );
    let list = checklist(&previewing(&Workspace::new(current), Release::V3_1));
    assert!(
        list.files[0].advice().unwrap().starts_with("With the upgrade: "),
        "{}",
        list.to_text()
    );
}

fn side(permission: &str, more: Vec<Edit>) -> Environment {
    let common = [
        per_folder(true),
        role("audit"),
        grant("audit", permission),
        dag("finance/a.py", AccessControl::Absent),
    ];
    environment("2.11.1", common.into_iter().chain(more))
}

#[test]
fn two_environments_are_compared_and_the_chosen_parts_copied() {
    let prod = side("can_read on Pools", vec![user("ana", &["UserNoDags"])]);
    let more = vec![
        user("ana", &["UserNoDags", "finance"]),
        role("testers"),
        setting(keys::SAFE_MODE, "False"),
    ];
    let staging = side("can_read on Variables", more);
    let (ours, theirs) = (Engine::new(prod.clone()), Engine::new(staging.clone()));
    let differing = |rows: Vec<ComparedRow>| -> Vec<String> {
        let line = |row: ComparedRow| {
            let [a, b] = row
                .cells
                .map(|cell| if cell.only_here.is_empty() { cell.text } else { cell.only_here });
            format!("{} | {a} | {b}", row.label)
        };
        rows.into_iter().filter(|row| row.differs).map(line).collect()
    };
    let roles = [
        "audit | Only here: can_read on Pools | Only here: can_read on Variables",
        "testers |  | can_read on Website",
    ];
    assert_eq!(differing(compare_roles([&ours, &theirs])), roles);
    assert_eq!(
        differing(compare_settings([&ours, &theirs])),
        ["[core]dag_discovery_safe_mode | Not set | False"]
    );
    assert_eq!(
        differing(compare_teams([&ours, &theirs])),
        ["finance | 0 people, 1 DAG | Only here: ana@example.com"]
    );
    let person = differing(compare_person([&ours, &theirs], "Ana@example.com"));
    assert_eq!(person[0], "Roles | UserNoDags | UserNoDags and finance");
    assert!(
        person[1].starts_with("dags/finance | View: none") && person[1].contains("| View: all")
    );

    let selection = Selection {
        roles: ["audit".into()].into(),
        settings: [keys::SAFE_MODE.into()].into(),
        ..Selection::default()
    };
    let copied = Engine::new(after(&prod, copy(&selection, &staging, &prod).unwrap().edits));
    assert_eq!(differing(compare_roles([&copied, &theirs])), roles[1..]);
    assert_eq!(differing(compare_settings([&copied, &theirs])), [""; 0]);
    assert_eq!(copied.environment().users, prod.users);
}

#[test]
fn the_summary_for_a_pull_request_leads_with_what_was_in_use() {
    let mut setup = vec![per_folder(true), dag("finance/payroll.py", Absent)];
    let names: Vec<_> = (0..12).map(|number| format!("person{number}")).collect();
    setup.extend(names.iter().map(|name| user(name, &["UserNoDags", "Op"])));
    let mut current = environment("2.11.1", setup);
    let username = &current.users.get(&email("person3")).unwrap().username;
    let usage = serde_json::json!({
        "periods": [{"from": {"day": "2027-01-01", "second": 0}, "to": {"day": "2027-01-04", "second": 0}}],
        "uses": {username.to_string(): [{"ability": "trigger", "dag": "payroll", "count": 3, "last": "2027-01-02"}]},
    });
    current.usage = serde_json::from_value(usage).unwrap();
    let workspace = Workspace::new(current.clone())
        .edit(names.iter().map(|name| member(name, "Op", false)))
        .unwrap();
    let review = Review::between(&Engine::new(current), &engine(&workspace));
    let text = rolecall::export::Plan::of(&workspace).unwrap().markdown(&review, &[]);
    let expected = [
        "### In use",
        "- **finance**\n  - person3@example.com can no longer trigger payroll: 3 times, last on 2027-01-02. Smallest fix: Give",
        "| Others, with UserNoDags | 12 | 1 → 0 | 1 → 0 | Can no longer read connections",
        "### Losses",
    ];
    let places = expected.map(|part| text.find(part).unwrap_or_else(|| panic!("{part}\n{text}")));
    assert!(places.is_sorted(), "{text}");
}
