//! A DAG folder beside a workspace, such as a pull request's, becomes edits of the draft.

use super::{
    ImportError, ImportReport,
    assemble::{Occasion, join_source},
    dag_source::DagSource,
};
use crate::engine::{self, Declared, Draft, Settings};
use crate::model::{AccessControl, Cause, Dag, Edit, Environment, FolderChange, Schedule};
use crate::text::words::count;
use crate::workspace::{Entry, Workspace};
use rustc_hash::FxHashSet;

/// Marks the edits that a DAG folder has made, which the next whole folder replaces.
const ACTION: &str = "Read the DAG folder";

/// A workspace that a DAG folder has changed.
pub struct Proposed {
    pub workspace: Workspace,
    /// With the folder's edits alone: what happens if it is uploaded today.
    pub without_draft: Workspace,
}

/// The folder's differences from `current` win. The draft's other changes stay.
pub fn apply(
    workspace: &Workspace,
    source: &DagSource<'_>,
    report: &mut ImportReport,
) -> Result<Proposed, ImportError> {
    let mut current = Environment::clone(workspace.current());
    let mut proposed = current.clone();
    // What an earlier folder has changed stays, but for what this one speaks of.
    for edit in workspace.edits() {
        if let Edit::Folder(earlier) = edit {
            earlier.apply(&mut proposed);
        }
    }
    join_source(&mut proposed, source, Occasion::Change, report);
    let first_read = adopt_unchanged_sources(&mut current, &proposed);
    follow_lines(&mut current, &proposed);
    let mut edits = engine::edits_between(&current, &proposed);
    edits.retain(Edit::precedes_parse);
    edits.extend(first_read);
    for (old, new) in
        both_sides(&current, &proposed).filter(|(old, new)| old.also_in != new.also_in)
    {
        edits.extend([Edit::RemoveDag { dag: old.id.clone() }, Edit::AddDag { dag: new.clone() }]);
    }
    let rest = rest_of_the_change(&current, &proposed);
    if rest.apply(&mut current.clone()) {
        edits.push(Edit::Folder(rest));
    }

    let targets: FxHashSet<_> = edits.iter().map(Edit::target).collect();
    let is_outdated = |entry: &&Entry| {
        matches!(entry.edit, Edit::Folder(_))
            || source.is_whole && entry.action.as_deref() == Some(ACTION)
    };
    let outdated: FxHashSet<_> =
        workspace.entries().iter().filter(is_outdated).map(|entry| entry.edit.target()).collect();
    let is_replaced =
        |edit: &Edit| targets.contains(&edit.target()) || outdated.contains(&edit.target());
    let is_overruled =
        |edit: &&Edit| targets.contains(&edit.target()) && !outdated.contains(&edit.target());
    let overruled =
        workspace.edits().iter().filter(is_overruled).filter(|edit| !edits.contains(edit));
    if let overruled @ 1.. = overruled.count() {
        report.note(format!(
            "The DAG folder takes the place of {} of the draft.",
            count(overruled, "change")
        ));
    }
    let rest = workspace.revert(is_replaced).with_current(current);
    let with_folder = |base: &Workspace| {
        base.edit(edits.clone())
            .map(|edited| edited.attributed_to(ACTION, base))
            .map_err(|refusal| ImportError::Refused(refusal.to_string()))
    };
    let without_draft = with_folder(&rest.revert(|_| true))?;
    let workspace =
        if rest.entries().is_empty() { without_draft.clone() } else { with_folder(&rest)? };
    Ok(Proposed { workspace, without_draft })
}

/// The DAGs that both sides have, and that differ.
fn both_sides<'a>(
    current: &'a Environment,
    proposed: &'a Environment,
) -> impl Iterator<Item = (&'a Dag, &'a Dag)> {
    current.dags.differences(&proposed.dags).filter_map(|(old, new)| old.zip(new))
}

/// Code that only moved within its file is no change, but messages should point at it.
fn follow_lines(current: &mut Environment, proposed: &Environment) {
    for (old, new) in both_sides(&current.clone(), proposed) {
        let Some(known) = current.dags.get_mut(&old.id) else { continue };
        known.line = new.line;
        if known.access_control.same_value(&new.access_control) {
            known.access_control = new.access_control.clone();
        }
        if known.schedule == Schedule::NotRead {
            known.schedule = new.schedule;
        }
    }
    let (was, is) = (&current.unnamed_dags, &proposed.unnamed_dags);
    if was.len() == is.len() && was.iter().zip(is).all(|(was, is)| is.is_unchanged_from(was)) {
        current.unnamed_dags.clone_from(is);
    }
    if current.has_same_policy(proposed) {
        current.cluster_policy.clone_from(&proposed.cluster_policy);
    }
}

/// A DAG whose source has changed counts only if a sync of it could give something new.
fn rest_of_the_change(current: &Environment, proposed: &Environment) -> FolderChange {
    let settings = Settings::of(proposed);
    FolderChange::between(current, proposed, |old, new| {
        let is_touched = (&old.inputs, old.is_final) != (&new.inputs, new.is_final);
        // Otherwise an edit of its own makes it sync.
        let is_as_it_was =
            old.file == new.file && old.access_control.same_value(&new.access_control);
        let may_open = || {
            proposed.cluster_policy.is_some()
                || is_as_it_was
                    && Declared::of(new, proposed, &settings)
                        .asks_for_more(&current.grants_on(&new.id))
        };
        old.schedule != new.schedule || is_touched && may_open()
    })
}

/// A value that is known for the first time is no change where a sync of it would leave the stored
/// grants as they are, so `current` learns it. Elsewhere it gives an edit, and so does a computed
/// value that is seen for the first time, since nothing shows that it is the one that was synced.
fn adopt_unchanged_sources(current: &mut Environment, proposed: &Environment) -> Vec<Edit> {
    let is_first_read = |(old, new): &(&Dag, &Dag)| {
        old.access_control == AccessControl::NotRead
            || new.is_final && !old.access_control.is_read()
    };
    let before = current.clone();
    let first_read: Vec<&Dag> = both_sides(&before, proposed)
        .filter(is_first_read)
        .map(|(_, new)| new)
        .filter(|new| new.access_control != AccessControl::NotRead)
        .collect();
    // No edit may replace a value that was not read, since nobody has seen what it would drop.
    // These edits are the source itself.
    for dag in &first_read {
        if let Some(known) = current.dags.get_mut(&dag.id) {
            known.access_control =
                AccessControl::computed(dag.line.unwrap_or(1), Cause::EarlierSourceUnread);
        }
    }
    let edit =
        |dag: &Dag| Edit::AccessControl { dag: dag.id.clone(), value: dag.access_control.clone() };
    let synced =
        Draft::new(current, &first_read.iter().map(|dag| edit(dag)).collect::<Vec<_>>()).parsed;
    let (same, changed): (Vec<&Dag>, Vec<&Dag>) = first_read.into_iter().partition(|dag| {
        let stored = current.grants_on(&dag.id);
        dag.access_control.is_read() && stored.roles == synced.grants_on(&dag.id).roles
    });
    for dag in same {
        if let Some(known) = current.dags.get_mut(&dag.id) {
            (known.access_control, known.line) = (dag.access_control.clone(), dag.line);
            if proposed.cluster_policy.is_none() {
                (known.inputs, known.is_final) = (dag.inputs.clone(), dag.is_final);
            }
        }
    }
    changed.into_iter().map(edit).collect()
}
