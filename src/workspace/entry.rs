//! The user's edits, each with how it stands in the draft.

use crate::engine::{Draft, Refusal};
use crate::model::{DagFile, Edit, Environment, Target, Text};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Deref;

/// An edit as the workspace keeps it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub edit: Edit,
    pub action: Option<Action>,
    pub standing: Standing,
}

/// What the user did to make some edits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    /// Tells apart two actions with one label.
    pub number: usize,
    /// Such as "Gave Op to ana".
    pub label: Text,
}

/// It reads as its label.
impl Deref for Action {
    type Target = str;

    fn deref(&self) -> &str {
        &self.label
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Applies,
    /// Other edits make it needless for now, as deleting a role does a membership of it.
    Idle,
    /// It cannot be made for now, and there is no plan until that is settled.
    Stalled(Refusal),
}

impl Entry {
    /// One that has yet to be judged.
    pub(super) fn new(edit: Edit, action: Option<Action>) -> Self {
        Self { edit, action, standing: Standing::Idle }
    }
}

pub(super) fn edits_of(entries: &[Entry]) -> Vec<Edit> {
    entries.iter().map(|entry| entry.edit.clone()).collect()
}

/// Gives each entry its standing, and leaves only the stalled ones in [`Draft::refused`].
pub(super) fn judge(entries: &mut [Entry], draft: &mut Draft, current: &Environment) {
    let made: FxHashSet<Target<'_>> = draft.edits.iter().map(Edit::target).collect();
    if !draft.refused.is_empty() {
        let emptied = files_of_removed_dags(&made, current);
        draft.refused.retain(|(_, refusal)| match refusal {
            Refusal::NoRole(role) => !made.contains(&Target::DeletedRole(role)),
            Refusal::NoUser(email) => !made.contains(&Target::RemovedUser(email)),
            Refusal::NoDag(dag) => !made.contains(&Target::RemovedDag(dag)),
            Refusal::NoFile(file) => !emptied.contains(&**file),
            _ => true,
        });
    }
    let refusals: FxHashMap<Target<'_>, &Refusal> =
        draft.refused.iter().map(|(edit, refusal)| (edit.target(), refusal)).collect();
    for entry in entries {
        let target = entry.edit.target();
        entry.standing = match refusals.get(&target) {
            Some(&refusal) => Standing::Stalled(refusal.clone()),
            None if made.contains(&target) => Standing::Applies,
            None => Standing::Idle,
        };
    }
}

fn files_of_removed_dags<'a>(
    made: &FxHashSet<Target<'_>>,
    current: &'a Environment,
) -> FxHashSet<&'a str> {
    let removed = current.dags.iter().filter(|dag| made.contains(&Target::RemovedDag(&dag.id)));
    removed.flat_map(|dag| dag.file.iter().chain(&dag.also_in)).map(DagFile::object).collect()
}
