//! Puts what the source says over what was known, and keeps what the source cannot say.

use super::{places::Places, policy};
use crate::import::{ImportReport, dag_source::DagSource};
use crate::model::{AccessControl, Cause, Dag, Environment, UnnamedDag};
use crate::text::words::some_of;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// The source is the environment's own. What was settled without a digest is taken to hold.
    Refresh,
    /// The source is a change to it, so only a digest shows that something is as it was.
    Change,
}

pub fn join(
    environment: &mut Environment,
    source: &DagSource<'_>,
    occasion: Occasion,
    report: &mut ImportReport,
) {
    let before = environment.clone();
    policy::join(environment, source);
    let places = Places::new(source.unnamed.iter().chain(&source.settled));
    let found: FxHashSet<&str> = source.dags.iter().map(|dag| &*dag.id).collect();
    // A second definition of an id does not move the DAG out of its folder.
    let known_file = |dag: &Dag| before.dags.get(&dag.id)?.file.as_ref();
    let mut dags: Vec<Dag> =
        source.dags.iter().map(|dag| dag.clone().defined_first_in(known_file(dag))).collect();
    let others = before.dags.iter().filter(|dag| !found.contains(&*dag.id));
    let open_files: FxHashSet<&str> = source.unnamed.iter().map(|place| &*place.file).collect();
    dags.extend(others.filter_map(|dag| not_found(dag, source, &places, &open_files)));

    let had_no_digest = before.cluster_policy.as_ref().is_some_and(|it| it.inputs.is_none());
    let is_same_policy =
        before.has_same_policy(environment) || had_no_digest && occasion == Occasion::Refresh;
    let mut reopened = Vec::new();
    for dag in &mut dags {
        let Some(known) = before.dags.get(&dag.id).filter(|known| was_filled_in(known)) else {
            continue;
        };
        let is_exact = dag.access_control.is_read() && environment.cluster_policy.is_none();
        if dag == known {
            dag.is_final &= is_same_policy || source.has_manifest;
        } else if dag.is_final || is_exact {
            continue;
        } else if is_same_policy && is_unchanged(dag, known, occasion) {
            (dag.access_control, dag.is_final) = (known.access_control.clone(), true);
            dag.schedule = known.schedule.or(dag.schedule);
        } else if known.is_final || !dag.access_control.is_read() {
            reopened.push(dag.id.clone());
        }
    }
    if !reopened.is_empty() {
        let dags = some_of(reopened.iter(), 5);
        report.note(format!("The source has changed since the access_control of {dags} was filled in or taken from a manifest, so that is unknown again."));
    }
    environment.dags = dags.into_iter().collect();
    sort_places(environment, &before, source, occasion);
    environment.source_history.is_outdated &= !source.is_whole;
}

/// What becomes of a known DAG that the source does not define in so many words.
fn not_found(
    known: &Dag,
    source: &DagSource<'_>,
    places: &Places<'_>,
    open_files: &FxHashSet<&str>,
) -> Option<Dag> {
    let Some(file) = known.file.as_ref().filter(|file| source.speaks_of(file)) else {
        return Some(known.clone());
    };
    let is_open = open_files.contains(&**file);
    if let Some(settled) = places.settle(known).filter(|_| is_open || !source.has_manifest) {
        return Some(settled);
    }
    let cause = Cause::OutsideCodeMayDefineDags;
    let is_unexplained = match &known.access_control {
        AccessControl::NotRead => true,
        AccessControl::Computed { cause: own, .. } => *own == cause,
        _ => known.is_final && known.line.is_none(),
    };
    match source.digest_of(file) {
        _ if !is_unexplained || source.has_manifest && known.is_final => None,
        // Airflow has it from a file in which the reader sees no such DAG.
        Some(digest) => {
            let inputs = Some(digest);
            let access_control = AccessControl::Computed { line: 1, cause, inputs: inputs.clone() };
            Some(Dag { access_control, inputs, is_final: false, ..known.clone() })
        }
        None => Some(known.clone()).filter(|dag| dag.access_control == AccessControl::NotRead),
    }
}

/// Format 1 did not mark such a value, but only one that was read from a file has lines.
fn was_filled_in(known: &Dag) -> bool {
    let entries = known.access_control.entries();
    let has_no_lines = !entries.is_empty() && entries.iter().all(|entry| entry.line.is_none());
    known.is_final || known.inputs.is_none() && has_no_lines
}

fn is_unchanged(dag: &Dag, known: &Dag, occasion: Occasion) -> bool {
    let same_inputs = match known.inputs {
        Some(_) => known.inputs == dag.inputs,
        None => occasion == Occasion::Refresh,
    };
    same_inputs && known.file == dag.file && known.also_in == dag.also_in
}

/// Parts the source's places into those that are still settled and those that are open.
fn sort_places(
    environment: &mut Environment,
    before: &Environment,
    source: &DagSource<'_>,
    occasion: Occasion,
) {
    let was_settled = &before.source_history.settled;
    let is_kept = |place: &&UnnamedDag| !source.speaks_of(&place.file);
    let mut open: Vec<_> = before.unnamed_dags.iter().filter(is_kept).cloned().collect();
    let mut settled: Vec<_> =
        was_settled.iter().filter(is_kept).chain(&source.settled).cloned().collect();

    let earlier = Places::new(before.unnamed_dags.iter().chain(was_settled));
    let now = Places::new(&source.unnamed);
    let was_open: FxHashSet<_> =
        before.unnamed_dags.iter().map(|place| (&place.file, place.line)).collect();
    let without_digest =
        before.dags.iter().filter(|dag| dag.inputs.is_none() && occasion == Occasion::Refresh);
    let named_files: FxHashSet<_> = without_digest.filter_map(|dag| dag.file.as_ref()).collect();
    for place in &source.unnamed {
        let is_settled = match earlier.earlier_self(place, &now) {
            Some(was) => !was_open.contains(&(&was.file, was.line)),
            None => named_files.contains(&place.file),
        };
        if is_settled { &mut settled } else { &mut open }.push(place.clone());
    }
    for places in [&mut open, &mut settled] {
        places.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    }
    (environment.unnamed_dags, environment.source_history.settled) = (open, settled);
}
