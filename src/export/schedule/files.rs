//! The phases that change the DAG folder.

use super::{Progress, structure};
use crate::engine::{Settings, Stage};
use crate::export::{SourceChange, Step};
use crate::model::{DagFile, DagId, Edit, Environment};
use rustc_hash::{FxHashMap, FxHashSet};

/// Everything but the moves of files that stay as they are.
pub fn deploy(progress: &mut Progress<'_>) {
    let edits = take(progress, false);
    let (before, after) = (&progress.environment, progress.target());
    let file = |side: &Environment, dag: &DagId| side.dags.get(dag)?.file.clone();
    let write = |dag: &DagId, is_new| {
        let access_control = after.dags.get(dag)?.access_control.clone();
        Some(SourceChange::Write {
            dag: dag.clone(),
            file: file(after, dag),
            access_control,
            is_new,
        })
    };
    let change = |edit: &Edit| match edit.clone() {
        Edit::RemoveDag { dag } => Some(SourceChange::Remove { file: file(before, &dag), dag }),
        Edit::MoveFile { from, to } => Some(SourceChange::Move { from, to }),
        Edit::Folder(_) => Some(SourceChange::UploadFolder),
        Edit::AddDag { dag } => write(&dag.id, true),
        Edit::AccessControl { dag, .. } => write(&dag, false),
        _ => None,
    };
    if !edits.is_empty() {
        progress.steps = vec![Step::Deploy(edits.iter().filter_map(change).collect())];
        structure::parse(progress, &edits);
    }
}

pub fn move_files(progress: &mut Progress<'_>) {
    let edits = take(progress, true);
    if edits.is_empty() {
        return;
    }
    let mut dags_in = FxHashMap::<&str, Vec<DagId>>::default();
    for dag in progress.environment.dags.iter() {
        for file in dag.file.iter().chain(&dag.also_in) {
            dags_in.entry(file.object()).or_default().push(dag.id.clone());
        }
    }
    for edit in &edits {
        let Edit::MoveFile { from, to } = edit.clone() else { continue };
        let dags = dags_in.remove(&*from).unwrap_or_default();
        progress.steps.push(Step::MoveFile { from, to, dags });
    }
    structure::parse(progress, &edits);
}

/// The plain moves or the other edits to files, once it is their turn.
fn take(progress: &mut Progress<'_>, plain_moves: bool) -> Vec<Edit> {
    let awaits_policy = !progress.draft.files_first && structure::awaits_policy(progress);
    if awaits_policy || progress.awaits(Stage::Roles) || !progress.awaits(Stage::Files) {
        return Vec::new();
    }
    let edited = edited_files(progress);
    // Where a parse creates only folders' roles, one file's new role changes what another file grants.
    let must_move_together = !edited.is_empty()
        && Settings::of(&progress.environment).per_folder.is_some_and(|policy| !policy.merges)
        && progress
            .target()
            .roles
            .iter()
            .any(|role| !progress.environment.roles.contains(&role.name));
    progress.take(&|_, edit| match edit {
        Edit::MoveFile { from, to } => {
            plain_moves != (must_move_together || edited.contains(from) || edited.contains(to))
        }
        _ => !plain_moves && Stage::of(edit) == Some(Stage::Files),
    })
}

/// The files whose source changes, under both their present and their final paths.
fn edited_files(progress: &Progress<'_>) -> FxHashSet<DagFile> {
    let mut files = FxHashSet::default();
    for edit in &progress.pending {
        let dag = match edit {
            Edit::RemoveDag { dag } | Edit::AccessControl { dag, .. } => dag,
            Edit::AddDag { dag } => &dag.id,
            _ => continue,
        };
        let object = |side: &Environment| Some(side.dags.get(dag)?.file.as_ref()?.object().into());
        files.extend(
            [&progress.environment, progress.target()].into_iter().filter_map::<DagFile, _>(object),
        );
    }
    files
}
