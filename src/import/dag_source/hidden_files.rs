//! A folder whose hidden files were withheld may have had an `.airflowignore`, or more Python.

use super::DagSource;
use crate::import::{ImportReport, layout::Layout};
use crate::model::{Cause, Dag, Environment, IdPattern, UnnamedDag};

/// Leaves open whether a new DAG exists, for Airflow's list to settle, and removes no known one.
pub fn allow_for_hidden_files(
    source: &mut DagSource<'_>,
    layout: &Layout<'_>,
    known: &Environment,
    report: &mut ImportReport,
) {
    // A manifest names every file, so one that fits the whole folder shows that none is missing.
    if source.has_manifest && source.is_whole || !is_from_a_folder(layout, &report.archives) {
        return;
    }
    report.may_lack_hidden_files = true;
    source.is_whole = false;
    for dag in std::mem::take(&mut source.dags) {
        if known.dags.get(&dag.id).is_some_and(|known| known.file == dag.file) {
            source.dags.push(dag);
        } else {
            source.unnamed.extend(in_doubt(dag));
        }
    }
}

/// As opposed to from a zip, or given one by one.
fn is_from_a_folder(layout: &Layout<'_>, archives: &[String]) -> bool {
    let Some(root) = layout.root else { return false };
    let is_packed = |path: &str| archives.iter().any(|zip| path.starts_with(&format!("{zip}/")));
    let mut paths = layout.dag_files.iter().map(|(path, _)| format!("{root}{path}"));
    paths.any(|path| path.contains('/') && !is_packed(&path))
}

/// A place for each file that defines the DAG.
fn in_doubt(dag: Dag) -> Vec<UnnamedDag> {
    let place = |file, line| UnnamedDag {
        id: IdPattern((*dag.id).into()),
        access_control: dag.access_control.clone(),
        schedule: dag.schedule,
        inputs: dag.inputs.clone(),
        ..UnnamedDag::new(file, line, Cause::MayBeIgnored)
    };
    let own = dag.file.iter().map(|file| place(file.clone(), dag.line.unwrap_or(1)));
    own.chain(dag.also_in.iter().map(|file| place(file.clone(), 1))).collect()
}
