//! Edits that go together.

use crate::model::Edit;
use rustc_hash::FxHashMap;

/// What one click does to the draft.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    /// "Gave Op to ana" for a button that acts at once, and "Give Op to ana" for a fix on offer.
    pub label: String,
    pub edits: Vec<Edit>,
}

impl Proposal {
    pub fn one(label: String, edit: Edit) -> Self {
        Self { label, edits: vec![edit] }
    }
}

/// Several proposals as one.
pub struct Merged {
    pub edits: Vec<Edit>,
    /// How many of the proposals are in it.
    pub included: usize,
}

/// A proposal is left out if an earlier one sets the same thing to another value.
pub fn merged(proposals: &[&Proposal]) -> Merged {
    let mut chosen = FxHashMap::default();
    let mut merged = Merged { edits: Vec::new(), included: 0 };
    for proposal in proposals {
        let agrees = |edit: &Edit| chosen.get(&edit.target()).is_none_or(|&other| other == edit);
        if !proposal.edits.iter().all(agrees) {
            continue;
        }
        for edit in &proposal.edits {
            if chosen.insert(edit.target(), edit).is_none() {
                merged.edits.push(edit.clone());
            }
        }
        merged.included += 1;
    }
    merged
}

/// Only the first edit of each thing.
pub fn distinct(edits: Vec<Edit>) -> Vec<Edit> {
    merged(&[&Proposal { label: String::new(), edits }]).edits
}
