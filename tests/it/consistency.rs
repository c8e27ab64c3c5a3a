//! Every way of asking gives the same answer, on seeded random environments.

use crate::random;
use fastrand::Rng;
use rolecall::catalog::{Catalog, Term, Way};
use rolecall::engine::{
    Diff, Draft, Engine, GainByAnotherWay, Person, PlanSafety, Question, Tally, Verdict, Who,
    edits_between,
};
use rolecall::model::{DagAbility, DagId, Environment, Release, Schedule};
use rolecall::present::why::{Gate, Why};
use rolecall::workspace::Workspace;
use std::collections::{BTreeMap, BTreeSet, HashSet};

pub fn everyone(engine: &Engine) -> Vec<Who> {
    engine.people().iter().map(Person::who).chain(engine.newcomers()).collect()
}

pub fn questions(engine: &Engine) -> Vec<Question> {
    let on_dags = engine.environment().dags.iter().flat_map(|dag| engine.questions(Some(&dag.id)));
    on_dags.chain(engine.questions(None)).collect()
}

#[test]
fn the_reasons_add_up_to_the_verdict() {
    let mut seen = HashSet::new();
    for seed in 0..60 {
        let engine = Engine::new(random::environment(&mut Rng::with_seed(seed)));
        for who in everyone(&engine) {
            for question in questions(&engine) {
                let why = Why::new(&engine, &who, &question);
                let by_gates = why.gates.iter().map(Gate::verdict).min().unwrap();
                assert_eq!(by_gates, engine.check(&who, &question), "seed {seed}: {why:#?}");
                seen.insert(by_gates);
            }
        }
    }
    assert_eq!(seen.len(), 3, "every verdict occurs");
}

#[test]
fn listings_agree_with_single_checks() {
    for seed in 0..60 {
        let engine = Engine::new(random::environment(&mut Rng::with_seed(seed)));
        let dags = &engine.environment().dags;
        for who in everyone(&engine) {
            let view = engine.view(&who);
            for ability in DagAbility::ALL {
                let checks: Vec<_> = dags
                    .iter()
                    .map(|dag| engine.check(&who, &Question::Dag(ability, dag.id.clone())))
                    .collect();
                assert_eq!(
                    view.tally(ability),
                    checks.iter().copied().collect::<Tally>(),
                    "seed {seed}"
                );
                for verdict in [Verdict::Allow, Verdict::Unknown, Verdict::Deny] {
                    let expected: Vec<u32> = (0..)
                        .zip(&checks)
                        .filter(|(_, check)| **check == verdict)
                        .map(|(at, _)| at)
                        .collect();
                    assert_eq!(
                        view.dags(|access| access.of(ability) == verdict),
                        expected,
                        "seed {seed}"
                    );
                }
            }
        }
        for question in questions(&engine) {
            let listed: Vec<_> = engine
                .who_can(&question)
                .iter()
                .map(|(person, verdict)| (person.who(), *verdict))
                .collect();
            let checks = engine
                .people()
                .iter()
                .map(|person| (person.who(), engine.check(&person.who(), &question)));
            let expected: Vec<_> =
                checks.filter(|(_, verdict)| *verdict != Verdict::Deny).collect();
            assert_eq!(listed, expected, "seed {seed}: {question:?}");
        }
    }
}

/// Each changed answer, by person and question, with its verdicts before and after.
type Changes = BTreeMap<(Who, String), (Verdict, Verdict)>;

pub fn changes_by_checks(before: &Engine, after: &Engine) -> Changes {
    let asked: HashSet<_> = [before, after]
        .into_iter()
        .flat_map(questions)
        .filter(|question| !matches!(question, Question::Console(..)))
        .collect();
    let mut expected = Changes::new();
    for who in [before, after].into_iter().flat_map(everyone).collect::<BTreeSet<_>>() {
        let (old, new) = (before.view(&who), after.view(&who));
        for question in asked.iter().filter(|question| old.answer(question) != new.answer(question))
        {
            expected.insert(
                (who.clone(), question.verb()),
                (old.answer(question), new.answer(question)),
            );
        }
    }
    expected
}

fn changes_by_diff(before: &Engine, after: &Engine) -> Changes {
    let diff = Diff::between(before, after);
    let mut changes = Changes::new();
    for group in &diff.groups {
        for ability in DagAbility::ALL {
            let tallies = [before, after].map(|side| side.view(&group.people[0]).tally(ability));
            assert_eq!(group.tallies(ability), tallies);
        }
        let features = group.features.iter().map(|change| {
            (Question::Feature(change.feature.clone()), (change.before, change.after))
        });
        let mut cells: Vec<_> = features.collect();
        for change in group.dags.iter() {
            assert_eq!(diff.count(&change.dags), diff.dags(&change.dags).count());
            for dag in diff.dags(&change.dags) {
                cells.extend(DagAbility::ALL.map(|ability| {
                    (
                        Question::Dag(ability, dag.clone()),
                        (change.before.of(ability), change.after.of(ability)),
                    )
                }));
            }
        }
        for (question, verdicts) in cells.into_iter().filter(|(_, (old, new))| old != new) {
            for who in &group.people {
                assert_eq!(
                    changes.insert((who.clone(), question.verb()), verdicts),
                    None,
                    "listed twice"
                );
            }
        }
    }
    changes
}

#[test]
fn the_diff_agrees_with_single_checks() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let current = random::environment(rng);
        // Small drafts leave most roles untouched, which the diff makes use of.
        let edits = rng.usize(1..=6);
        let workspace = random::workspace(rng, current.clone(), edits);
        let (before, after) =
            (Engine::new(current), Engine::new(workspace.draft().environment.clone()));
        let expected = changes_by_checks(&before, &after);
        assert_eq!(changes_by_diff(&before, &after), expected, "seed {seed}");
    }
}

fn reschedule(rng: &mut Rng, environment: &mut Environment) {
    let schedules = [Schedule::OnAssets, Schedule::NotOnAssets, Schedule::NotRead];
    environment.dags.update(|_| true, |dag| dag.schedule = rng.choice(schedules).unwrap());
}

#[test]
fn tallies_by_any_way_agree_with_single_checks() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let mut environment = random::environment(rng);
        reschedule(rng, &mut environment);
        let engine = Engine::new(environment);
        for who in everyone(&engine) {
            let view = engine.view(&who);
            for ability in DagAbility::ALL {
                let dags = engine.environment().dags.iter();
                let checks =
                    dags.map(|dag| view.by_any_way(&Question::Dag(ability, dag.id.clone())));
                assert_eq!(view.tally_by_any_way(ability), checks.collect(), "seed {seed}");
            }
        }
    }
}

/// The people who gain by each way, and the DAGs, by the way's name and its new verdict.
type Gains = BTreeMap<(String, Verdict), (BTreeSet<Who>, BTreeSet<DagId>)>;

fn gains_by_checks(before: &Engine, after: &Engine) -> Gains {
    let mut gains = Gains::new();
    for who in everyone(after) {
        let (old, new) = (before.view(&who), after.view(&who));
        for question in &questions(after) {
            for (way, verdict) in new.other_ways(question) {
                if old.by_any_way(question) < verdict {
                    let (people, dags) = gains.entry((name_of(way), verdict)).or_default();
                    people.insert(who.clone());
                    dags.extend(question.dag().cloned());
                }
            }
        }
    }
    gains
}

fn name_of(way: &Way) -> String {
    format!("{} {} {}", way.effect.id(), way.rule.request, way.how)
}

/// Gives a role some of what one way needs.
fn open_a_way(rng: &mut Rng, environment: &mut Environment) {
    let Some(way) = rng.choice(&Catalog::of(environment.release).ways) else { return };
    let user = random::pick(rng, environment.users.iter()).unwrap();
    let Some(role) = rng.choice(&user.roles).and_then(|role| environment.roles.get_mut(role))
    else {
        return;
    };
    for term in way.rule.needs.iter().filter_map(|clause| rng.choice(&clause.terms)) {
        if let Term::Global(permission) = term {
            role.permissions.insert(permission.clone());
        }
    }
}

#[test]
fn gains_by_other_ways_agree_with_single_checks() {
    let mut with_gains = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut current = random::environment(rng);
        reschedule(rng, &mut current);
        let edits = rng.usize(1..=8);
        let mut draft = random::workspace(rng, current.clone(), edits).draft().environment.clone();
        match rng.u8(..4) {
            0 => reschedule(rng, &mut draft),
            1 => {}
            _ => open_a_way(rng, &mut draft),
        }
        let (before, after) = (Engine::new(current), Engine::new(draft));
        let found = GainByAnotherWay::between(&before, &after).into_iter();
        let found: Gains = found
            .map(|gain| ((name_of(gain.way), gain.verdict), (gain.people, gain.dags)))
            .collect();
        assert_eq!(found, gains_by_checks(&before, &after), "seed {seed}");
        with_gains += usize::from(!found.is_empty());
    }
    assert!(with_gains > 30, "only {with_gains} drafts opened a way");
}

#[test]
fn a_plans_safety_agrees_with_single_checks() {
    let mut seen = HashSet::new();
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let current = random::environment(rng);
        let [before, between, after] = [0, rng.usize(..4), rng.usize(..4)].map(|edits| {
            Engine::new(random::workspace(rng, current.clone(), edits).draft().environment.clone())
        });
        let sides = [&before, &between, &after];
        let mut asked = questions(&between);
        asked.retain(|question| !matches!(question, Question::Console(..)));
        let (mut over_granted, mut locked_out) = (HashSet::new(), HashSet::new());
        for who in sides.into_iter().flat_map(everyone).collect::<BTreeSet<_>>() {
            let views = sides.map(|side| side.view(&who));
            for question in &asked {
                let [old, midway, new] = views.each_ref().map(|view| view.answer(question));
                if midway > old.or(new) {
                    over_granted.insert(who.clone());
                } else if midway < old.and(new) {
                    locked_out.insert(who.clone());
                }
            }
        }
        let names_one_of = |found: &Option<Who>, all: &HashSet<Who>| match found {
            Some(who) => all.contains(who),
            None => all.is_empty(),
        };
        let safety = PlanSafety::find(sides);
        assert!(names_one_of(&safety.over_granted, &over_granted), "seed {seed}");
        // The search ends at the first who has too much.
        if over_granted.is_empty() {
            assert!(names_one_of(&safety.locked_out, &locked_out), "seed {seed}");
        }
        seen.insert((over_granted.is_empty(), locked_out.is_empty()));
    }
    assert_eq!(seen.len(), 4, "every outcome occurs");
}

#[test]
fn a_saved_workspace_opens_as_it_was() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let current = random::environment(rng);
        let saved = random::workspace(rng, current, 10);
        let opened = Workspace::from_json(&saved.to_json())
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(opened.current(), saved.current(), "seed {seed}");
        assert_eq!(opened.edits(), saved.edits(), "seed {seed}");
        assert_eq!(opened.draft().environment, saved.draft().environment, "seed {seed}");
    }
}

#[test]
fn the_edits_between_two_environments_lead_from_one_to_the_other() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let release = rng.choice(Release::ALL).unwrap();
        let current = random::known_environment(rng, release);
        let target = random::workspace(rng, current.clone(), 8).draft().environment.clone();
        let draft = Draft::new(&current, &edits_between(&current, &target));
        assert_eq!(draft.refused, [], "seed {seed}");
        let diff = Diff::between(&Engine::new(target), &Engine::new(draft.environment));
        assert!(diff.is_empty(), "seed {seed}: {:#?}", diff.groups);
    }
}
