//! The smallest fixes, checked against asking every question of every person.

use crate::build::*;
use crate::findings::{EXAMPLE, engine, teams};
use crate::random;
use rolecall::change::fixes::{self, Offer};
use rolecall::check::{expectations::pinned, findings::broken_expectations};
use rolecall::engine::{Engine, Question, Rest, Verdict, Who};
use rolecall::model::*;
use rolecall::review::{Review, What};
use rolecall::workspace::Workspace;
use std::collections::BTreeSet;

pub fn offers(workspace: &Workspace, who: &Who, question: &Question) -> Vec<Offer> {
    fixes::best(fixes::trials(workspace, &engine(workspace), who, question))
}

fn labels(workspace: &Workspace, name: &str, ability: DagAbility, dag: &str) -> Vec<String> {
    let offers = offers(workspace, &who(name), &Question::Dag(ability, dag.into()));
    offers.into_iter().map(|offer| offer.fix.label).collect()
}

/// Who, which question, and the answers before and after.
type Change = (Who, String, Verdict, Verdict);

fn listed(review: &Review) -> BTreeSet<Change> {
    let mut changes = BTreeSet::new();
    for line in review.sections.iter().flat_map(|section| &section.lines) {
        for (who, _) in review.people(line) {
            let questions: Vec<_> = match &line.what {
                What::Features(features) => {
                    features.iter().cloned().map(Question::Feature).collect()
                }
                What::OnDags(abilities) => (review.dags(line, who).into_iter())
                    .flat_map(|dag| abilities.iter().map(|&each| Question::Dag(each, dag.clone())))
                    .collect(),
            };
            changes.extend(
                questions.iter().map(|each| (who.clone(), each.verb(), line.before, line.after)),
            );
        }
    }
    changes
}

fn actual(before: &Engine, after: &Engine) -> BTreeSet<Change> {
    let known = [before, after]
        .into_iter()
        .flat_map(|side| side.people().iter().map(|person| person.who()));
    let dags = before.environment().dags.iter();
    let mut questions = before.questions(None);
    questions.extend(
        dags.flat_map(|dag| DagAbility::ALL.map(|each| Question::Dag(each, dag.id.clone()))),
    );
    let mut changes = BTreeSet::new();
    for who in known.chain(before.newcomers()).collect::<BTreeSet<_>>() {
        let (old, new) = (before.view(&who), after.view(&who));
        let changed = questions.iter().filter(|each| old.answer(each) != new.answer(each));
        changes.extend(
            changed.map(|each| (who.clone(), each.verb(), old.answer(each), new.answer(each))),
        );
    }
    changes
}

/// After a sync of the roles, and of every DAG whose source is known.
fn synced(engine: &Engine) -> Engine {
    let mut environment = engine.environment().clone();
    for dag in engine.environment().dags.iter() {
        let declared = engine.declared(dag);
        if declared.rest == Rest::Nothing {
            environment.store_grants(declared.sync(&environment.grants_on(&dag.id), None));
        }
    }
    Engine::new(after(&environment, [role("a new role causes a role sync")]))
}

#[test]
fn each_offer_does_what_it_says_opens_exactly_what_it_lists_and_lasts() {
    let (mut opening, mut closing) = (0, 0);
    for seed in 0..120 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let environment = random::environment(rng);
        let workspace = random::workspace(rng, environment, 3);
        let before = engine(&workspace);
        for _ in 0..4 {
            let people = before.people().iter().map(|person| person.who());
            let who = random::pick(rng, people.chain(before.newcomers())).unwrap();
            let dag =
                random::pick(rng, before.environment().dags.iter()).filter(|_| rng.u8(..5) > 0);
            let question = random::pick(rng, before.questions(dag.map(|dag| &dag.id))).unwrap();
            let was = before.check(&who, &question);
            let offers = offers(&workspace, &who, &question);
            assert!(offers.is_sorted_by_key(|offer| offer.reach));
            for offer in offers {
                let context =
                    format!("seed {seed}: {who}, {}: {}", question.verb(), offer.fix.label);
                let after = engine(&workspace.edit(offer.fix.edits).unwrap());
                assert_eq!(after.check(&who, &question), offer.verdict, "{context}");
                assert_ne!(was == Verdict::Deny, offer.verdict == Verdict::Deny, "{context}");
                assert_eq!(synced(&after).check(&who, &question), offer.verdict, "{context}");
                assert_eq!(listed(&offer.impact.review), actual(&before, &after), "{context}");
                *(if was == Verdict::Deny { &mut opening } else { &mut closing }) += 1;
            }
        }
    }
    assert!(opening > 200 && closing > 30, "{opening} and {closing}");
}

#[test]
fn where_everything_is_known_a_persons_denial_always_has_a_fix() {
    for (seed, release) in (0..45).zip(Release::ALL.into_iter().cycle()) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let workspace = Workspace::new(random::known_environment(rng, release));
        let engine = engine(&workspace);
        let who = random::pick(rng, engine.people()).unwrap().who();
        let dag = random::pick(rng, engine.environment().dags.iter()).unwrap();
        let abilities =
            DagAbility::ALL.into_iter().filter(|each| engine.catalog().dag_rule(*each).is_some());
        for question in abilities.map(|ability| Question::Dag(ability, dag.id.clone())) {
            let is_denied = engine.check(&who, &question) == Verdict::Deny;
            assert!(
                !is_denied || !offers(&workspace, &who, &question).is_empty(),
                "seed {seed}: {question:?}"
            );
        }
    }
}

#[test]
fn the_narrowest_way_comes_first() {
    let workspace = teams("2.11.1", [dag("finance/close.py", AccessControl::Absent)]);
    assert_eq!(
        labels(&workspace, "ben", DagAbility::View, "payroll"),
        [
            "Give marketing can_read on DAG:payroll in the DAG's access_control",
            "Move payroll to dags/marketing",
            "Give ben@example.com the role finance",
            "Give marketing can_read on DAGs",
        ]
    );
}

#[test]
fn a_role_whose_grant_the_next_sync_wipes_is_not_offered() {
    let workspace = teams("2.11.1", [role("temps"), grant("temps", "can_read on DAG:payroll")]);
    let labels = labels(&workspace, "ben", DagAbility::View, "payroll");
    assert!(
        !labels.is_empty() && labels.iter().all(|label| !label.contains("temps")),
        "{labels:?}"
    );
}

#[test]
fn iam_and_sign_in_are_mended_too() {
    let example = Workspace::from_json(EXAMPLE).unwrap();
    assert_eq!(
        labels(&example, "victor", DagAbility::View, "fx_rates"),
        ["Register victor@example.com again"]
    );
    let removed = Edit::IamBinding {
        binding: binding("roles/composer.viewer", "user:tara@example.com"),
        held: false,
    };
    assert_eq!(
        labels(&example.edit([removed]).unwrap(), "tara", DagAbility::View, "daily_close"),
        ["Grant tara@example.com roles/composer.viewer on the project"]
    );
}

#[test]
fn an_iam_condition_is_never_lifted_in_passing() {
    let example = Workspace::from_json(EXAMPLE).unwrap();
    let offers = offers(&example, &who("uma"), &Question::Dag(DagAbility::View, "fx_rates".into()));
    assert!(!offers.is_empty() && offers.iter().all(|offer| offer.verdict == Verdict::Unknown));
}

#[test]
fn an_allow_lists_every_grant_that_must_go() {
    let shared = dag("finance/close.py", map(&[("marketing", &["can_read"])]));
    let workspace = teams("2.11.1", [shared, user("cy", &["Viewer", "finance", "marketing"])]);
    let question = Question::Dag(DagAbility::View, "close".into());
    assert_eq!(
        fixes::grants_behind(&engine(&workspace), &who("cy"), &question),
        [
            "Viewer has can_read on DAGs.",
            "finance has can_read on DAG:close: the DAG is in the folder dags/finance.",
            "marketing has can_read on DAG:close: access_control grants it in dags/finance/close.py.",
        ]
    );
    assert_eq!(labels(&workspace, "cy", DagAbility::View, "close").len(), 2);
}

#[test]
fn a_card_leads_with_the_largest_effect() {
    let example = Workspace::from_json(EXAMPLE).unwrap();
    let offers = offers(&example, &who("elena"), &Ability::ManageUsers.into());
    let admin = offers.iter().find(|offer| offer.fix.label.ends_with("the role Admin")).unwrap();
    let gist = admin.gist();
    assert!(
        gist[0].starts_with("elena@example.com can now manage users, manage roles"),
        "{gist:?}"
    );
    assert!(gist[1].starts_with("elena@example.com can now do everything with"), "{gist:?}");
}

#[test]
fn a_fix_that_worsens_a_broken_expectation_says_so() {
    let workspace = Workspace::from_json(EXAMPLE).unwrap();
    let question = Question::Dag(DagAbility::View, "payroll_export".into());
    let offer = &offers(&workspace, &who("elena"), &question)[0];
    let warnings = broken_expectations(&workspace, &engine(&workspace), &offer.fix.edits);
    let worsens =
        "Worsens the expectation “Only finance, Admin and Op can view payroll_export”: it fails";
    assert!(warnings.iter().any(|warning| warning.starts_with(worsens)), "{warnings:?}");
}

#[test]
fn a_fix_that_breaks_an_expectation_says_so() {
    let on_payroll = |ability| Question::Dag(ability, "payroll".into());
    let expected = pinned(&who("ben"), &on_payroll(DagAbility::Trigger), Verdict::Deny);
    let workspace = teams("2.11.1", []).expecting(expected);
    let offers = offers(&workspace, &who("ben"), &on_payroll(DagAbility::View));
    let warnings = |label: &str| {
        let offer = offers.iter().find(|offer| offer.fix.label.contains(label)).unwrap();
        broken_expectations(&workspace, &engine(&workspace), &offer.fix.edits)
    };
    assert_eq!(warnings("access_control"), [""; 0]);
    assert_eq!(
        warnings("the role finance"),
        ["Breaks the expectation “ben@example.com cannot trigger payroll”."]
    );
}
