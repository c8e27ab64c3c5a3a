//! The workspace as JSON, in a stable order so that it reviews well in git.

use super::{Action, Entry, Workspace, format_1};
use crate::model::{Edit, Environment, Expectation, Policy, RevokedRole, Text};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, collections::BTreeMap, iter, sync::Arc};

/// The format that this release writes.
pub const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    /// The format's number. The key's name marks the file as a workspace.
    rolecall: u32,
    #[serde(default)]
    expectations: Arc<Vec<Expectation>>,
    #[serde(default)]
    accepted: Arc<BTreeMap<Text, Text>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    accepted_for: Arc<BTreeMap<Text, Vec<Text>>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    revoked: Arc<Vec<RevokedRole>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    policy: Option<Arc<Policy>>,
    current: Cow<'a, Environment>,
    #[serde(default)]
    draft: Vec<Edit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    actions: Vec<SavedAction>,
}

/// What made the next few edits of `draft`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedAction {
    label: Option<Text>,
    edits: usize,
}

#[derive(Deserialize)]
struct Marker {
    rolecall: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("it is not a Rolecall workspace")]
    NotAWorkspace,
    #[error("it has format {0}, from a newer Rolecall; this one reads format {FORMAT}")]
    Newer(u32),
    #[error("the workspace is damaged: {0}")]
    Damaged(String),
}

impl Workspace {
    fn document(&self) -> Document<'_> {
        Document {
            rolecall: FORMAT,
            expectations: self.expectations.clone(),
            accepted: self.accepted.clone(),
            accepted_for: self.accepted_for.clone(),
            revoked: self.revoked.clone(),
            policy: self.policy.clone(),
            current: Cow::Borrowed(&self.current),
            draft: self.all_edits(),
            actions: self.actions(),
        }
    }

    pub(super) fn actions(&self) -> Vec<SavedAction> {
        let mut actions = Vec::new();
        for run in self.entries.chunk_by(|a, b| a.action == b.action) {
            let label = run.first().and_then(|entry| Some(entry.action.as_ref()?.label.clone()));
            actions.push(SavedAction { label, edits: run.len() });
        }
        // Edits beyond the last action have none.
        actions.pop_if(|last| last.label.is_none());
        actions
    }

    pub fn to_json(&self) -> String {
        // Writing fails only for a map whose keys are not text, and the model has none.
        serde_json::to_string_pretty(&self.document()).unwrap_or_default() + "\n"
    }

    /// An edit of the draft that does not apply is kept, as a stalled one.
    pub fn from_json(json: &str) -> Result<Self, Unreadable> {
        let json = json.trim_start_matches('\u{feff}');
        let Document {
            expectations,
            accepted,
            accepted_for,
            revoked,
            policy,
            current,
            draft,
            actions,
            ..
        } = read(json)?;
        let unedited = Self {
            expectations,
            accepted,
            accepted_for,
            revoked,
            policy,
            ..Self::new(current.into_owned())
        };
        Ok(unedited.with_entries(entries(&draft, &actions)))
    }
}

fn entries(edits: &[Edit], actions: &[SavedAction]) -> Vec<Entry> {
    let mut makers = actions.iter().enumerate().flat_map(|(number, saved)| {
        iter::repeat_n(saved.label.clone().map(|label| Action { number, label }), saved.edits)
    });
    let mut entries = Vec::new();
    for edit in edits {
        entries.push((edit, makers.next().flatten()));
    }
    // A file that was written by hand may set one thing twice, and then the last counts.
    let mut seen = FxHashSet::default();
    entries.reverse();
    entries.retain(|(edit, _)| seen.insert(edit.target()));
    entries.into_iter().rev().map(|(edit, action)| Entry::new(edit.clone(), action)).collect()
}

/// Today's format is read in one pass. Any other takes a second look at its number.
fn read(json: &str) -> Result<Document<'static>, Unreadable> {
    let damaged = |error: serde_json::Error| Unreadable::Damaged(error.to_string());
    let first_try = serde_json::from_str::<Document<'_>>(json);
    let format = match &first_try {
        Ok(document) => Some(document.rolecall),
        Err(_) => serde_json::from_str::<Marker>(json).ok().and_then(|marker| marker.rolecall),
    };
    match format {
        Some(format) if format > FORMAT => Err(Unreadable::Newer(format)),
        Some(1) => {
            let mut document = serde_json::from_str(json).map_err(damaged)?;
            format_1::migrate(&mut document);
            // Through text, so that the page needs only one copy of the reading code.
            serde_json::from_str(&format!("{document:#}")).map_err(damaged)
        }
        None if !json.contains("\"rolecall\"") => Err(Unreadable::NotAWorkspace),
        _ => first_try.map_err(damaged),
    }
}
