//! Edits that go together.

use super::words::count;
use crate::model::Edit;
use std::fmt::Display;

/// What one click does to the draft.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    /// In the past tense, for the toast and for undo.
    pub label: String,
    pub edits: Vec<Edit>,
}

impl Proposal {
    pub fn one(label: String, edit: Edit) -> Self {
        Self { label, edits: vec![edit] }
    }
}

/// The name of a single thing, or the number of several.
pub fn name_or_count(names: &[impl Display], noun: &str) -> String {
    match names {
        [name] => name.to_string(),
        _ => count(names.len(), noun),
    }
}
