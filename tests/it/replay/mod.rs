//! Replays what real Airflow did, as `tests/airflow` recorded it.
//!
//! Each step starts from the state that Airflow had stored, so one wrong rule fails in one place.

mod recording;
mod ways;

use recording::{Answers, Step};
use rolecall::catalog::Feature;
use rolecall::engine::{Declared, Draft, Engine, Refusal, Settings, Tally, Verdict, View, Who};
use rolecall::model::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// One edit, with what Airflow stored before and after it.
struct Played {
    name: String,
    before: Environment,
    edits: Vec<Edit>,
    after: Environment,
    step: Step,
}

static PLAYED: LazyLock<Vec<Played>> = LazyLock::new(|| {
    let mut played = Vec::new();
    for mut recording in recording::read_all() {
        let mut before = recording.start();
        for (number, step) in std::mem::take(&mut recording.steps).into_iter().enumerate() {
            let name = format!("{} seed {} step {number}", recording.airflow, recording.seed);
            let edits = recording.edits(&step, &before);
            let after = step.after(&before, &edits);
            let before = std::mem::replace(&mut before, after.clone());
            played.push(Played { name, before, edits, after, step });
        }
    }
    played
});

/// Fresh recordings are too few to cover everything.
fn are_the_kept_recordings() -> bool {
    recording::fresh_folder().is_none()
}

fn assert_agreement(check: impl FnMut(&Played) -> Vec<String>) {
    let found = PLAYED.iter().zip(PLAYED.iter().map(check));
    let disagreements: Vec<_> = found
        .flat_map(|(played, found)| {
            found.into_iter().map(|what| format!("{}: {what}", played.name))
        })
        .collect();
    let first: Vec<_> = disagreements.iter().take(30).map(String::as_str).collect();
    assert!(first.is_empty(), "{} disagreements:\n{}", disagreements.len(), first.join("\n"));
}

/// What the engine expects Airflow to store, with no plan to help it along.
/// It has no expectation of a pair that `roles add-perms` invents, which a draft never does.
fn predict(played: &Played) -> Option<Environment> {
    let draft = Draft::new(&played.before, &played.edits);
    for (edit, refusal) in &draft.refused {
        match (edit, refusal) {
            (Edit::DagGrant { right: DagRight::EditRuns, .. }, Refusal::NoPermission { .. }) => {
                return None;
            }
            (_, Refusal::WouldBeWiped(_) | Refusal::ComesBack { .. }) => {}
            _ => panic!("{}: Airflow took the edit, but {refusal}", played.name),
        }
    }
    let is_parse = played.edits.iter().all(Edit::precedes_parse);
    Some(if is_parse { draft.parsed } else { draft.environment })
}

#[test]
fn every_answer_agrees() {
    let mut tallies = BTreeMap::<(Release, String), Tally>::new();
    assert_agreement(|played| {
        let engine = Engine::new(played.after.clone());
        let mut found = Vec::new();
        for (email, answers) in &played.step.answers {
            let view = engine.view(&Who::Person(email.clone()));
            for (ability, dag, ours, theirs) in decisions(&engine, &view, answers) {
                if ours != theirs {
                    found
                        .push(format!("{email}, {ability} {dag}: {ours:?}, in Airflow {theirs:?}"));
                }
                tallies.entry((played.after.release, ability)).or_default().add(theirs, 1);
            }
        }
        found
    });

    let total = |pick: &dyn Fn(Release) -> bool| -> usize {
        tallies.iter().filter(|((of, _), _)| pick(*of)).map(|(_, tally)| tally.total()).sum()
    };
    for release in Release::ALL {
        let count = total(&|of| of == release);
        println!("{}: {count} decisions", release.version());
        assert!(count >= 10_000 || !are_the_kept_recordings());
    }
    println!("{} decisions agree, and none is unknown", total(&|_| true));
    if are_the_kept_recordings() {
        assert!(total(&|_| true) >= 100_000);
        for ((release, ability), tally) in &tallies {
            // Airflow 3 serves its page to anyone who has signed in.
            let is_open = release.version().major == 3 && ability == Ability::OpenUi.id();
            // Random roles draw on Admin's permissions, and this entry needs one that Admin lacks.
            let is_shut = matches!(release, Release::V2_6 | Release::V2_7)
                && ability == "menu Admin > Providers";
            let is_mixed = (tally.allowed > 0 || is_shut) && (tally.denied > 0 || is_open);
            assert!(is_mixed, "{ability} on {release} always has the same answer: {tally:?}");
        }
    }
}

/// How many abilities of each sort these recordings ask about. Those in `ways` have the rest.
const ASKED: usize = 11;

/// Each ability and its DAG, with the engine's verdict and Airflow's.
fn decisions<'a>(
    engine: &Engine,
    view: &View<'_>,
    answers: &'a Answers,
) -> Vec<(String, &'a str, Verdict, Verdict)> {
    let mut all = Vec::new();
    for (dag, digits) in &answers.dags {
        assert_eq!(digits.len(), ASKED);
        for (ability, digit) in DagAbility::ALL.into_iter().zip(digits.chars()) {
            all.push((
                ability.to_string(),
                &**dag,
                view.on(dag).of(ability),
                (digit == '1').into(),
            ));
        }
    }
    for ability in Ability::ALL.into_iter().take(ASKED) {
        let ours = view.feature(&Feature::Ability(ability));
        all.push((ability.to_string(), "", ours, answers.abilities.contains(&ability).into()));
    }
    let mut shown: BTreeSet<&String> = answers.menus.iter().collect();
    for menu in engine.catalog().menus() {
        let ours = view.feature(&Feature::Menu(menu.clone()));
        all.push((format!("menu {menu}"), "", ours, shown.remove(&menu.to_string()).into()));
    }
    assert!(shown.is_empty(), "the catalog lacks the menu entries {shown:?}");
    all
}

#[test]
fn every_step_leaves_the_same_roles() {
    assert_agreement(|played| {
        let Some(predicted) = predict(played) else { return Vec::new() };
        let differences = predicted.roles.differences(&played.after.roles).map(|pair| match pair {
            (Some(ours), Some(theirs)) => format!(
                "only we give {} {:?}, and only Airflow {:?}",
                ours.name,
                &ours.permissions - &theirs.permissions,
                &theirs.permissions - &ours.permissions,
            ),
            (Some(ours), None) => format!("only we have the role {}", ours.name),
            (None, theirs) => format!("only Airflow has the role {}", theirs.unwrap().name),
        });
        differences.collect()
    });
}

#[test]
fn every_step_leaves_the_same_grants() {
    let (mut steps, mut unknown) = (0, 0);
    assert_agreement(|played| {
        let Some(predicted) = predict(played) else { return Vec::new() };
        let mut found = Vec::new();
        let mut is_unknown = false;
        for (ours, theirs) in predicted.grants.differences(&played.after.grants) {
            let dag = &ours.or(theirs).unwrap().dag;
            let (ours, theirs) = (predicted.grants_on(dag), played.after.grants_on(dag));
            if is_closed(dag, &played.after) && allows_for(&ours, &theirs) {
                is_unknown = true;
            } else {
                let (edit, source) = (played.edits.last(), played.after.dags.get(dag));
                found.push(format!(
                    "after {edit:?}\n  {source:?}\n  has {ours:?}\n  not {theirs:?}"
                ));
            }
        }
        steps += 1;
        unknown += usize::from(is_unknown);
        found
    });
    println!("{steps} steps agree, {unknown} of them with a grant left unknown");
    assert!(unknown * 50 <= steps || !are_the_kept_recordings());
}

/// Whether the DAG's fate rests on code that Google has not published: from Airflow 2.7 to 2.11,
/// what per-folder roles do to a deleted DAG, and to a top-level one without `access_control`.
fn is_closed(dag: &str, environment: &Environment) -> bool {
    let (airflow, settings) = (environment.airflow, Settings::of(environment));
    let asks_nothing = |dag: &Dag| {
        dag.access_control == AccessControl::Absent
            && settings.folder_role(dag.file.as_ref().unwrap()).is_none()
    };
    airflow.at_least(2, 7, 0)
        && airflow.major == 2
        && settings.per_folder.is_some()
        && environment.dags.get(dag).is_none_or(asks_nothing)
}

/// Whether the stored grants lie between the certain ones and the possible ones.
fn allows_for(ours: &DagGrants, stored: &DagGrants) -> bool {
    ours.roles.iter().chain(&stored.roles).all(|grant| {
        let ours = ours.of(&grant.role);
        stored.of(&grant.role).certain - ours.maybe == ours.certain
    })
}

#[test]
fn every_import_error_is_foreseen() {
    let mut errors = 0;
    assert_agreement(|played| {
        let after = &played.after;
        let settings = Settings::of(after);
        errors += played.step.import_errors.len();
        let disagreements = after.dags.iter().filter_map(|dag| {
            let declarations = Declared::of(dag, after, &settings).declarations;
            let fault = declarations.into_iter().find_map(|declaration| declaration.fault);
            let shown = played.step.import_errors.contains(dag.file.as_ref().unwrap());
            // Airflow 2 shows a sync's error only until it next parses the unchanged file.
            let may_be_gone = after.airflow.major == 2 && !has_new_map(dag, &played.before);
            (fault.is_some() != shown && (shown || !may_be_gone))
                .then(|| format!("{dag:?} has the fault {fault:?}, and an import error: {shown}"))
        });
        disagreements.collect()
    });
    println!("{errors} import errors were foreseen");
    assert!(errors > 0 || !are_the_kept_recordings());
}

fn has_new_map(dag: &Dag, before: &Environment) -> bool {
    before.dags.get(&dag.id).is_none_or(|old| !old.access_control.same_value(&dag.access_control))
}
