//! A DAG folder beside a workspace, such as a pull request's, becomes edits of the draft.

use super::{ImportError, ImportReport, assemble};
use crate::engine::{self, Draft};
use crate::model::{AccessControl, Cause, Dag, Edit, Environment};
use crate::python::Reading;
use crate::workspace::Workspace;
use rustc_hash::FxHashSet;

/// The folder's differences from `current` win. The draft's other changes stay.
pub fn apply(
    workspace: &Workspace,
    reading: Reading,
    report: &mut ImportReport,
) -> Result<Workspace, ImportError> {
    let mut current = Environment::clone(workspace.current());
    let mut proposed = current.clone();
    assemble::dags(&mut proposed, None, Some(reading), report);
    let first_read = adopt_unchanged_sources(&mut current, &proposed);
    let mut edits = engine::edits_between(&current, &proposed);
    edits.retain(Edit::precedes_parse);
    edits.extend(first_read);
    for (old, new) in workspace.current().dags.differences(&proposed.dags) {
        let Some((old, new)) = old.zip(new) else { continue };
        if old.also_in != new.also_in {
            edits.extend([
                Edit::RemoveDag { dag: new.id.clone() },
                Edit::AddDag { dag: new.clone() },
            ]);
        } else if let Some(known) = current.dags.get_mut(&new.id) {
            // Code that only moved within its file is no change, but messages should point at it.
            known.line = new.line;
            if known.access_control.same_value(&new.access_control) {
                known.access_control = new.access_control.clone();
            }
        }
    }
    (current.unnamed_dags, current.cluster_policy) =
        (proposed.unnamed_dags, proposed.cluster_policy);

    let replaced: FxHashSet<_> = edits.iter().map(Edit::target).collect();
    let rest = workspace.revert(|edit| replaced.contains(&edit.target())).refresh(current);
    rest.edit(edits).map_err(|refusal| ImportError::Refused(refusal.to_string()))
}

/// Source that is read for the first time is no change where a sync of it would leave the stored
/// grants as they are, so `current` learns it. Elsewhere it gives an edit.
fn adopt_unchanged_sources(current: &mut Environment, proposed: &Environment) -> Vec<Edit> {
    let was_unread = |dag: &&Dag| {
        current.dags.get(&dag.id).is_some_and(|old| old.access_control == AccessControl::NotRead)
    };
    let first_read: Vec<&Dag> = proposed
        .dags
        .iter()
        .filter(|dag| dag.access_control != AccessControl::NotRead)
        .filter(was_unread)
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
        !dag.access_control.is_read()
            || current.grants_on(&dag.id).roles == synced.grants_on(&dag.id).roles
    });
    for dag in same {
        if let Some(known) = current.dags.get_mut(&dag.id) {
            (known.access_control, known.line) = (dag.access_control.clone(), dag.line);
        }
    }
    changed.into_iter().map(edit).collect()
}
