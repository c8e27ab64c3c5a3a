//! What is shown and checked where a request other than the button has the same effect.

use crate::build::*;
use rolecall::catalog::keys;
use rolecall::check::{expectations, findings};
use rolecall::engine::Verdict::{Allow, Deny, Unknown};
use rolecall::engine::{Engine, Question, Survey};
use rolecall::model::*;
use rolecall::present::{view_as, why::Why};
use rolecall::review::{Review, side_effects};

/// Google's set-up. Ana is in marketing, and cy in no team.
fn teams(version: &str, schedule: Schedule) -> Environment {
    let pay_out = Dag::new("pay_out".into(), "finance/pay_out.py".into(), AccessControl::Absent);
    let mail = Dag::new("mail".into(), "marketing/mail.py".into(), AccessControl::Absent);
    let edits = [
        per_folder(true),
        setting(keys::WEBSERVER_REGISTRATION, "UserNoDags"),
        Edit::AddDag { dag: Dag { schedule, ..pay_out } },
        Edit::AddDag { dag: Dag { schedule: Schedule::NotOnAssets, ..mail } },
        user("ana", &["UserNoDags", "marketing"]),
        user("cy", &["UserNoDags"]),
    ];
    environment(version, edits)
}

fn on_pay_out(ability: DagAbility) -> Question {
    Question::Dag(ability, "pay_out".into())
}

fn found(environment: &Environment, kind: &str) -> Vec<findings::Finding> {
    let engine = Engine::new(environment.clone());
    let mut all = findings::find(&Survey::new(&engine), environment);
    all.retain(|finding| finding.kind.id == kind);
    all
}

#[test]
fn a_ban_counts_an_event_as_far_as_the_schedule_is_known() {
    let cases = [
        ("2.11.1", Schedule::OnAssets, Deny),
        ("2.11.1", Schedule::NotRead, Unknown),
        ("2.11.1", Schedule::NotOnAssets, Allow),
        ("3.3.1", Schedule::Computed, Unknown),
        ("3.3.1", Schedule::NotOnAssets, Allow),
        // There she could materialize an asset that it produces.
        ("3.1.8", Schedule::NotOnAssets, Unknown),
        ("2.7.3", Schedule::OnAssets, Allow),
    ];
    for (version, schedule, holds) in cases {
        let engine = Engine::new(teams(version, schedule));
        let trigger = on_pay_out(DagAbility::Trigger);
        assert_eq!(engine.check(&who("ana"), &trigger), Deny);
        let ban = expectations::pinned(&who("ana"), &trigger, Deny);
        let outcome = expectations::check(&Survey::new(&engine), &ban);
        assert_eq!(outcome.verdict(), holds, "{version} {schedule:?}");
    }
}

#[test]
fn why_and_view_as_name_the_way_beside_the_denial() {
    let engine = Engine::new(teams("2.11.1", Schedule::OnAssets));
    let why = Why::new(&engine, &who("ana"), &on_pay_out(DagAbility::Trigger));
    let [way] = &why.other_ways[..] else { panic!("{why:?}") };
    assert_eq!((why.verdict, way.verdict), (Deny, Allow));
    assert_eq!(
        way.title,
        "They can still trigger pay_out, by posting an event for a dataset that it waits for"
    );
    assert_eq!(way.reasons[1].to_string(), "UserNoDags has can_create on Datasets.");
    let alerts = view_as::alerts(&engine, &who("ana"));
    assert!(alerts.iter().any(|alert| alert.text.contains(&way.title)), "{alerts:?}");
}

#[test]
fn seeing_an_id_is_a_note_and_no_way_to_the_dag() {
    let engine = Engine::new(teams("3.3.1", Schedule::OnAssets));
    let list = on_pay_out(DagAbility::List);
    let why = Why::new(&engine, &who("ana"), &list);
    assert!(why.other_ways.is_empty() && why.notes.concat().contains("beside the assets"));
    assert_eq!(engine.view(&who("ana")).by_any_way(&list), Deny);
}

#[test]
fn edit_on_runs_clears_and_marks_a_whole_run() {
    let edits = [
        role("runs"),
        grant("runs", "can_edit on DAG:pay_out"),
        grant("runs", "can_edit on DAG Runs"),
        user("bo", &["runs"]),
    ];
    let engine = Engine::new(after(&teams("2.11.1", Schedule::NotOnAssets), edits));
    let view = engine.view(&who("bo"));
    for question in [DagAbility::Clear, DagAbility::Mark].map(on_pay_out) {
        assert_eq!((view.answer(&question), view.by_any_way(&question)), (Deny, Allow));
    }
}

#[test]
fn someone_with_no_dag_reads_all_templates_until_the_fix() {
    let before = teams("2.11.1", Schedule::NotOnAssets);
    let reads = |environment: &Environment, name| {
        Engine::new(environment.clone())
            .view(&who(name))
            .by_any_way(&on_pay_out(DagAbility::Rendered))
    };
    assert_eq!(["ana", "cy", "stranger"].map(|name| reads(&before, name)), [Deny, Allow, Allow]);
    let fixes = found(&before, "no-dag-lists-all-tasks")
        .into_iter()
        .flat_map(|each| each.fix.unwrap().edits);
    let fixed = after(&before, fixes);
    assert_eq!(["cy", "stranger"].map(|name| reads(&fixed, name)), [Deny, Deny]);
    assert!(found(&teams("3.3.1", Schedule::NotOnAssets), "no-dag-lists-all-tasks").is_empty());
}

#[test]
fn the_fix_for_events_covers_newcomers_and_becomes_the_base_role() {
    let before = teams("3.3.1", Schedule::OnAssets);
    let fix = found(&before, "starts-through-assets").remove(0).fix.unwrap();
    let engine = Engine::new(after(&before, fix.edits));
    for name in ["ana", "cy", "stranger"] {
        assert_eq!(engine.view(&who(name)).by_any_way(&on_pay_out(DagAbility::Trigger)), Deny);
    }
    assert_eq!(
        engine.check(&who("ana"), &Question::Dag(DagAbility::Trigger, "mail".into())),
        Allow
    );
    assert_eq!(engine.base_role(), Some("UserNoDagsNoEvents"));
}

#[test]
fn a_change_that_opens_only_another_way_is_reported() {
    let before = teams("2.11.1", Schedule::NotOnAssets);
    let report = |after: Environment| {
        let (old, new) = (Engine::new(before.clone()), Engine::new(after));
        Review::between(&old, &new).to_text(&side_effects(&old, &new, &[]))
    };
    assert!(!report(before.clone()).contains("Another way"));
    let scheduled = report(teams("2.11.1", Schedule::OnAssets));
    assert!(scheduled.starts_with("Another way"), "{scheduled}");
    assert!(scheduled.contains("can now trigger pay_out, by posting an event"), "{scheduled}");
    let computed = report(teams("2.11.1", Schedule::Computed));
    assert!(computed.starts_with("Another way than the usual request may give"), "{computed}");
    assert!(computed.contains("may now be able to trigger pay_out, by posting"), "{computed}");
    let leaves = Edit::Membership { email: email("ana"), role: "marketing".into(), held: false };
    let teamless = report(after(&before, [leaves]));
    assert!(teamless.contains("can now read the rendered templates of pay_out,"), "{teamless}");
    let creates = report(after(&before, [grant("marketing", "can_create on Users")]));
    assert!(creates.contains("ana@example.com can now manage users, by creating one"), "{creates}");
}

#[test]
fn what_cannot_be_ruled_out_is_a_note() {
    let on_3_1 = found(&teams("3.1.8", Schedule::NotOnAssets), "starts-through-assets");
    assert!(on_3_1[0].message.contains("produces an asset") && on_3_1[0].fix.is_some());
    let notes = |version| found(&teams(version, Schedule::NotOnAssets), "other-routes-unmeasured");
    assert_eq!([notes("2.9.3").len(), notes("2.10.5").len()], [1, 0]);
}
