//! Edits that go together.

use crate::model::Edit;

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
