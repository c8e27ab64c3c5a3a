//! Airflow's list says which DAGs there are, and the source what their `access_control` is.

use crate::import::{ImportReport, part::Listing};
use crate::model::{AccessControl, Assumption, Cause, Dag, Environment, Table, UnnamedDag};
use crate::python::Reading;
use crate::text::words::{count, some_of};
use rustc_hash::{FxHashMap, FxHashSet};

/// Composer puts this DAG in the bucket itself, so nobody's repository has it.
const COMPOSERS_OWN: &str = "airflow_monitoring";

pub fn dags(
    environment: &mut Environment,
    listed: Option<Vec<Dag>>,
    reading: Option<Reading>,
    report: &mut ImportReport,
) {
    // Of two entries for one DAG, the first is kept.
    let listed = listed.map(|mut listed| {
        listed.sort_by_key(|dag| dag.file.is_none());
        Table::from_iter(listed)
    });
    match (listed, reading) {
        (None, None) => return,
        (Some(listed), None) => relist(environment, &listed),
        (listed, Some(reading)) => read(environment, listed.as_ref(), reading, report),
    }
    let lacks_files = environment.dags.iter().any(|dag| dag.file.is_none());
    environment.set_assumed(Assumption::UnplacedDagsInNoFolder, lacks_files);
}

/// A DAG that is where it was keeps what was read of it before.
fn relist(environment: &mut Environment, listed: &Table<Dag>) {
    let dags = listed.iter().map(|dag| {
        let known = environment.dags.get(&dag.id);
        known.filter(|known| dag.file.is_none() || known.file == dag.file).unwrap_or(dag).clone()
    });
    environment.dags = dags.collect();
    environment.unnamed_dags.clear();
}

fn read(
    environment: &mut Environment,
    listed: Option<&Table<Dag>>,
    reading: Reading,
    report: &mut ImportReport,
) {
    let mut unnamed = FxHashMap::<&str, Vec<&UnnamedDag>>::default();
    for place in &reading.unnamed {
        unnamed.entry(&place.file).or_default().push(place);
    }
    let places = |dag: &Dag| unnamed.get(&**dag.file.as_ref()?).map(Vec::as_slice);
    let found: Table<Dag> = reading.dags.into_iter().collect();
    // Without a new list, what an earlier list or the user said still names the DAGs that the source cannot.
    let others = listed.unwrap_or(&environment.dags).iter().filter(|dag| !found.contains(&dag.id));
    let settled: Vec<Dag> = others
        .filter_map(|dag| match places(dag) {
            Some(places) => Some(settle(dag, places)),
            None => (listed.is_some() || *dag.id == *COMPOSERS_OWN).then(|| dag.clone()),
        })
        .collect();
    let named_files: FxHashSet<_> = settled.iter().filter_map(|dag| dag.file.as_ref()).collect();
    let list_is_whole = listed.is_some_and(|listed| listed.iter().all(|dag| dag.file.is_some()));
    let open =
        reading.unnamed.iter().filter(|place| !list_is_whole && !named_files.contains(&place.file));
    environment.unnamed_dags = open.cloned().collect();
    environment.cluster_policy = reading.cluster_policy;
    if let Some(listed) = listed {
        compare(listed, &found, &settled, report);
    }
    let found =
        found.iter().map(|dag| as_listed(dag, listed.and_then(|listed| listed.get(&dag.id))));
    let dags = found.chain(settled).map(|dag| with_what_was_filled_in(dag, &environment.dags));
    environment.dags = dags.collect();
}

/// A listed DAG from a file whose ids the source leaves open.
fn settle(dag: &Dag, places: &[&UnnamedDag]) -> Dag {
    let may_be_it = |place: &&&UnnamedDag| place.id.allows(&dag.id);
    let mut rest = places.iter().filter(may_be_it);
    let Some(first) = rest.next() else { return dag.clone() };
    let agree = rest.all(|place| place.access_control.same_value(&first.access_control));
    let unclear = || AccessControl::computed(first.line, Cause::DiffersWithinFile);
    let access_control = if agree { first.access_control.clone() } else { unclear() };
    Dag { line: Some(first.line), access_control, ..dag.clone() }
}

/// Of several files that define an id, the list says which one Airflow has now.
fn as_listed(dag: &Dag, listed: Option<&Dag>) -> Dag {
    let mut dag = dag.clone();
    let current = listed.and_then(|listed| listed.file.as_ref());
    if let Some(other) = dag.also_in.iter_mut().find(|file| Some(&**file) == current)
        && let Some(file) = &mut dag.file
    {
        std::mem::swap(file, other);
        (dag.line, dag.access_control) = (None, AccessControl::NotRead);
    }
    dag
}

/// A value that the user gave has no lines. It stands while the source still computes it at the same place.
fn with_what_was_filled_in(mut dag: Dag, before: &Table<Dag>) -> Dag {
    let is_filled_in = |known: &&Dag| {
        let entries = known.access_control.entries();
        (&known.file, known.line) == (&dag.file, dag.line)
            && !entries.is_empty()
            && entries.iter().all(|entry| entry.line.is_none())
    };
    if let AccessControl::Computed { .. } = dag.access_control
        && let Some(known) = before.get(&dag.id).filter(is_filled_in)
    {
        dag.access_control = known.access_control.clone();
    }
    dag
}

fn compare(listed: &Table<Dag>, found: &Table<Dag>, settled: &[Dag], report: &mut ImportReport) {
    let mut say = |ids: Vec<&str>, what: &str| {
        if !ids.is_empty() {
            report.note(format!("{} {what}: {}.", count(ids.len(), "DAG"), some_of(ids.iter(), 5)));
        }
    };
    let unlisted = found.iter().filter(|dag| !listed.contains(&dag.id));
    say(
        unlisted.map(|dag| &*dag.id).collect(),
        "in the source but not in Airflow's list, and taken to be there once parsed",
    );
    let unread = settled
        .iter()
        .filter(|dag| dag.access_control == AccessControl::NotRead && *dag.id != *COMPOSERS_OWN);
    say(
        unread.map(|dag| &*dag.id).collect(),
        "in Airflow's list but not in the source, with access_control not read",
    );
    let is_elsewhere = |dag: &&Dag| {
        let file = listed.get(&dag.id).and_then(|listed| listed.file.as_ref());
        file.is_some_and(|file| dag.file.as_ref() != Some(file) && !dag.also_in.contains(file))
    };
    say(
        found.iter().filter(is_elsewhere).map(|dag| &*dag.id).collect(),
        "in another file than Airflow's list says, and taken to be where the source is",
    );
}

/// A file that is only named may hold any DAGs, unless a list of DAGs has spoken for it.
pub fn add_listings(environment: &mut Environment, listings: &[Listing]) {
    let Some(first) = listings.first() else { return };
    if environment.address.bucket.is_empty() {
        environment.address.bucket.clone_from(&first.bucket);
    }
    if !environment.dags.is_empty() && environment.dags.iter().all(|dag| dag.file.is_some()) {
        return;
    }
    let files = environment.dags.iter().filter_map(|dag| dag.file.as_ref());
    let noted = environment.unnamed_dags.iter().map(|note| &note.file);
    let mut known: FxHashSet<&str> = files.chain(noted).map(|file| file.object()).collect();
    let new = listings.iter().flat_map(|listing| &listing.files).filter(|file| known.insert(file));
    let notes: Vec<_> =
        new.map(|file| UnnamedDag::new(file.clone(), 1, Cause::OnlyListed)).collect();
    environment.unnamed_dags.extend(notes);
}
