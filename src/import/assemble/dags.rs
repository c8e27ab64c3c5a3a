//! Airflow's list says which DAGs there are, and the source what their `access_control` is.

use super::places::Places;
use super::source::{self, Occasion};
use crate::import::{ImportReport, dag_source::DagSource, part::Listing};
use crate::model::{AccessControl, Assumption, Cause, Dag, Environment, Table, UnnamedDag};
use crate::text::words::{count, some_of};
use rustc_hash::FxHashSet;

/// Composer puts this DAG in the bucket itself, so nobody's repository has it.
const COMPOSERS_OWN: &str = "airflow_monitoring";

/// The source always goes in first and the list second, whichever came first.
pub fn dags(
    environment: &mut Environment,
    listed: Option<Vec<Dag>>,
    is_partial: bool,
    source: Option<&DagSource<'_>>,
    report: &mut ImportReport,
) {
    let mut listed = listed.map(|mut listed| {
        // Of two entries for one DAG, the first is kept.
        listed.sort_by_key(|dag| dag.file.is_none());
        Table::from_iter(listed)
    });
    // A DAG that the source defines may not have been parsed yet, unless the list is the newer.
    let mut unparsed = Table::default();
    if let Some(source) = source {
        let is_unread = |dag: &Dag| dag.access_control == AccessControl::NotRead;
        if listed.is_none()
            && environment.source_history.has_list
            && environment.dags.iter().all(is_unread)
        {
            listed = Some(environment.dags.clone());
        }
        source::join(environment, source, Occasion::Refresh, report);
        let defined: FxHashSet<&str> = source.dags.iter().map(|dag| &*dag.id).collect();
        unparsed = environment.dags.clone();
        unparsed.retain(|dag| defined.contains(&*dag.id));
    } else if listed.is_none() {
        return;
    } else if !environment.source_history.has_list {
        unparsed = environment.dags.clone();
        unparsed.retain(|dag| dag.inputs.is_some());
    }
    if let Some(listed) = &listed {
        relist(environment, listed, &unparsed, is_partial);
        if !is_partial && !unparsed.is_empty() {
            compare(listed, &unparsed, environment, report);
        }
    }
    let lacks_files = environment.dags.iter().any(|dag| dag.file.is_none());
    environment.set_assumed(Assumption::UnplacedDagsInNoFolder, lacks_files);
}

/// A DAG that is where it was keeps what was read of it before.
fn relist(
    environment: &mut Environment,
    listed: &Table<Dag>,
    unparsed: &Table<Dag>,
    is_partial: bool,
) {
    let history = &environment.source_history;
    let mut all_places = [&environment.unnamed_dags[..], &history.settled].concat();
    all_places.retain(|place| place.cause != Cause::OnlyListed);
    let places = Places::new(&all_places);
    let relisted = |listed: &Dag, known: Option<&Dag>| match known
        .map(|known| known.clone().defined_first_in(listed.file.as_ref()))
    {
        Some(known)
            if listed.file.is_none()
                || known.file == listed.file
                || unparsed.contains(&known.id) =>
        {
            known
        }
        _ => places.settle(listed).unwrap_or_else(|| listed.clone()),
    };
    let dags = listed.join(&environment.dags).filter_map(|pair| match pair {
        (Some(listed), known) => Some(relisted(listed, known)),
        (None, known) => known.filter(|dag| is_partial || unparsed.contains(&dag.id)).cloned(),
    });
    environment.dags = dags.collect();
    if is_partial {
        return;
    }
    environment.source_history.has_list = true;
    // A list of bare ids does not say which of them a place defines.
    if listed.iter().all(|dag| dag.file.is_some()) {
        all_places.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        environment.source_history.settled = all_places;
        environment.unnamed_dags.clear();
    } else {
        environment.unnamed_dags.retain(|place| place.cause != Cause::OnlyListed);
    }
}

fn compare(
    listed: &Table<Dag>,
    found: &Table<Dag>,
    environment: &Environment,
    report: &mut ImportReport,
) {
    let mut say = |ids: Vec<&str>, what: &str| {
        if !ids.is_empty() {
            report.note(format!("{} {what}: {}.", count(ids.len(), "DAG"), some_of(ids.iter(), 5)));
        }
    };
    let (mut unlisted, mut elsewhere) = (Vec::new(), Vec::new());
    for (dag, listed) in found.join(listed) {
        match (dag, listed.map(|listed| listed.file.as_ref())) {
            (Some(dag), None) => unlisted.push(&*dag.id),
            (Some(dag), Some(Some(file)))
                if dag.file.as_ref() != Some(file) && !dag.also_in.contains(file) =>
            {
                elsewhere.push(&*dag.id);
            }
            _ => {}
        }
    }
    say(unlisted, "in the source but not in Airflow's list, and taken to be there once parsed");
    let unread = (environment.dags.iter())
        .filter(|dag| dag.access_control == AccessControl::NotRead && *dag.id != *COMPOSERS_OWN);
    say(
        unread.map(|dag| &*dag.id).collect(),
        "in Airflow's list but not in the source, with access_control not read",
    );
    say(elsewhere, "in another file than Airflow's list says, and taken to be where the source is");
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
