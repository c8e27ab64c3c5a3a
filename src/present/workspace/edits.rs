//! The draft's edits as Changes lists them, and what the page says when one action affects others.

use crate::change::stalled::{Remedy, remedy};
use crate::model::Edit;
use crate::text::words::count;
use crate::workspace::{Action, Consequences, Workspace};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// An action with more edits than this starts folded.
const MOST_UNFOLDED: usize = 5;

/// A row of the list of edits. The numbers are positions in [`Workspace::entries`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EditRow {
    Action { action: Action, entries: Range<usize>, is_open: bool },
    Edit { entry: usize, is_nested: bool },
}

/// An action of one edit needs no heading. `toggled` has the actions that the user folded or unfolded.
pub fn edit_rows(workspace: &Workspace, toggled: &[Action]) -> Vec<EditRow> {
    let (mut rows, mut start) = (Vec::new(), 0);
    for run in workspace.entries().chunk_by(|a, b| a.action == b.action) {
        let entries = start..start + run.len();
        start = entries.end;
        let action = run.first().and_then(|first| first.action.clone()).filter(|_| run.len() > 1);
        let is_nested = action.is_some();
        if let Some(action) = action {
            let is_open = (run.len() <= MOST_UNFOLDED) != toggled.contains(&action);
            rows.push(EditRow::Action { action, entries: entries.clone(), is_open });
            if !is_open {
                continue;
            }
        }
        rows.extend(entries.map(|entry| EditRow::Edit { entry, is_nested }));
    }
    rows
}

/// Edits that no longer apply, for one reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StalledGroup {
    pub reason: String,
    pub edits: Vec<Edit>,
    pub remedy: Option<Remedy>,
}

pub fn stalled_groups(workspace: &Workspace) -> Vec<StalledGroup> {
    let mut groups: Vec<StalledGroup> = Vec::new();
    let mut positions = FxHashMap::default();
    for (edit, refusal) in workspace.stalled() {
        let reason = refusal.to_string();
        let position = *positions.entry(reason.clone()).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.edits.push(edit.clone()),
            None => {
                let remedy = remedy(workspace, edit, refusal);
                groups.push(StalledGroup { reason, edits: vec![edit.clone()], remedy });
            }
        }
    }
    groups
}

/// "Airflow 3.1.8", if the draft is on another version than `current`.
pub fn previewed_version(workspace: &Workspace) -> Option<String> {
    match workspace.edits().first() {
        Some(Edit::Version { airflow, .. }) => Some(format!("Airflow {airflow}")),
        _ => None,
    }
}

/// "1 edit no longer applies", "2 edits no longer apply"
pub fn no_longer_apply(edits: usize) -> String {
    format!("{} no longer {}", count(edits, "edit"), if edits == 1 { "applies" } else { "apply" })
}

/// The action's label, followed by what it did to earlier edits.
pub fn announcement(label: &str, consequences: &Consequences) -> String {
    let Consequences { stalled, resumed, idled, cancelled } = consequences;
    let mut sentences = vec![label.to_owned()];
    if let Some(why) = stalled.first() {
        let others = if stalled.iter().all(|other| other == why) { "" } else { ", and more" };
        sentences.push(format!("{}: {why}{others}", no_longer_apply(stalled.len())));
    }
    let others = [
        (*cancelled, "goes with it", "go with it"),
        (*idled, "has no effect for now", "have no effect for now"),
        (*resumed, "applies again", "apply again"),
    ];
    for (edits, one, several) in others {
        if edits > 0 {
            let verb = if edits == 1 { one } else { several };
            sentences.push(format!("{} {verb}", count(edits, "earlier edit")));
        }
    }
    sentences.join(". ")
}
