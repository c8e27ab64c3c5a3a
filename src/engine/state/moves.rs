//! Moving files of the DAG folder.

use super::{Refusal, apply::Applied};
use crate::model::{DagFile, Edit, Environment};
use rustc_hash::{FxHashMap, FxHashSet};

/// Makes the moves in one pass over the DAGs. No file may land where one is or was.
pub(in crate::engine) fn move_files(environment: &mut Environment, edits: &[Edit]) -> Vec<Applied> {
    let dags = environment.dags.clone();
    let files = dags.iter().flat_map(|dag| dag.file.iter().chain(&dag.also_in));
    let existing: FxHashSet<&str> = files.map(DagFile::object).collect();
    let mut targets = FxHashSet::default();
    let mut moves = FxHashMap::<&str, &DagFile>::default();
    let outcomes = edits.iter().map(|edit| {
        let Edit::MoveFile { from, to } = edit else { return Ok(false) };
        if !existing.contains(&**from) {
            return Err(Refusal::NoFile(from.clone()));
        }
        if from == to {
            return Ok(false);
        }
        to.validate()?;
        if to.object() != &**to || from.ends_with(".zip") != to.ends_with(".zip") {
            return Err(Refusal::FileType(from.clone()));
        }
        if existing.contains(&**to) || !targets.insert(to) {
            return Err(Refusal::FileExists(to.clone()));
        }
        moves.insert(from, to);
        Ok(true)
    });
    let outcomes = outcomes.collect();
    environment.dags.update(
        |dag| dag.file.iter().chain(&dag.also_in).any(|file| moves.contains_key(file.object())),
        |dag| {
            for file in dag.file.iter_mut().chain(&mut dag.also_in) {
                if let Some(to) = moves.get(file.object()) {
                    *file = file.with_object(to);
                }
            }
        },
    );
    outcomes
}
