//! Whether some Python files are the whole DAG folder, or a part that says nothing of the rest.

use super::{DagSource, is_inert};
use crate::model::{AccessControl, Dag, DagFile, Environment};
use crate::python::File;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Where a folder that is not called `dags` is known to be, such as `finance/tax` for `tax`.
pub fn known_directory<'e>(name: &str, known: &'e Environment) -> Option<&'e str> {
    let files = known.dags.iter().filter_map(|dag| dag.file.as_ref());
    let directories = files.flat_map(|file| {
        let ends = file.match_indices('/').map(|(end, _)| end);
        ends.filter_map(|end| file.get(..end))
    });
    let is_named = |directory: &&str| directory.rsplit('/').next() == Some(name);
    directories.filter(is_named).min_by_key(|directory| directory.len())
}

/// Why the files cannot be taken for the whole folder, if they cannot.
pub fn why_partial(source: &DagSource<'_>, known: &Environment) -> Option<String> {
    if known.dags.is_empty() {
        return None;
    }
    let ids: FxHashSet<&str> = source.dags.iter().map(|dag| &*dag.id).collect();
    let files: FxHashSet<&str> = source.files.iter().map(|(path, _)| *path).collect();
    let was_read = |dag: &&Dag| dag.access_control != AccessControl::NotRead;
    let is_missing = |dag: &&Dag| {
        !ids.contains(&*dag.id) && dag.file.as_deref().is_none_or(|file| !files.contains(file))
    };
    let all = known.dags.iter().filter(was_read).count();
    let missing: Vec<&Dag> = known.dags.iter().filter(was_read).filter(is_missing).collect();
    if missing.len() * 2 > all {
        return Some(format!("lacks {} of the {all} known DAGs", missing.len()));
    }
    let folders: BTreeSet<_> = source.dags.iter().map(Dag::folder).collect();
    let only = folders.first().copied().flatten().filter(|_| folders.len() == 1)?;
    let lacks_others = missing.iter().any(|dag| dag.folder() != Some(only));
    lacks_others.then(|| format!("has DAGs only in {only}"))
}

/// A file that was given alone does not say which folder it is in.
pub fn place_loose_files(source: &mut DagSource<'_>, known: &Environment) {
    for dag in &mut source.dags {
        let placed = known.dags.get(&dag.id).and_then(|known| known.file.clone());
        let is_same_name = |placed: &DagFile| placed.rsplit('/').next() == dag.file.as_deref();
        dag.file = placed.filter(is_same_name).or(dag.file.take());
    }
}

/// Why a part of the folder cannot show what a change does to the rest, if it cannot.
pub fn why_not_enough(source: &DagSource<'_>, known: &Environment) -> Option<String> {
    for dag in &source.dags {
        let elsewhere = known.dags.get(&dag.id).and_then(|known| known.file.as_ref());
        if let Some(file) =
            elsewhere.filter(|file| !source.is_in_folder(file) && dag.file.as_ref() != Some(file))
        {
            return Some(format!("dags/{file} may still define {} too", dag.id));
        }
    }
    let defining: FxHashSet<&str> =
        source.dags.iter().filter_map(|dag| dag.file.as_deref()).collect();
    let names: FxHashSet<&str> =
        defining.iter().filter_map(|file| file.rsplit('/').next()).collect();
    let is_shared = |(path, bytes): &&File<'_>| {
        !defining.contains(path) && !names.contains(path) && !is_inert(path) && !bytes.is_empty()
    };
    let has_others = known
        .dags
        .iter()
        .any(|dag| dag.file.as_deref().is_none_or(|file| !defining.contains(file)));
    if has_others && let Some((path, _)) = source.files.iter().chain(source.plugins).find(is_shared)
    {
        return Some(format!("other DAGs may use {path}"));
    }
    let is_read_by_policy = known.source_history.policy_reads.is_some();
    is_read_by_policy.then(|| "the cluster policy may read these files".to_owned())
}
