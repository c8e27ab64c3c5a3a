//! The one saved document: the environment as it is, the edits that make the draft, and what is
//! expected of it.

mod file;
mod format_1;
mod learn;
mod parts;
mod supersede;

pub use file::{FORMAT, Unreadable};
pub(crate) use learn::names_every_role;

use crate::engine::{Draft, Refusal};
use crate::model::{Edit, Environment, Expectation, Text};
use std::{collections::BTreeMap, sync::Arc};

/// A value: every change gives a new workspace, and cloning one is cheap.
#[derive(Clone, Debug)]
pub struct Workspace {
    current: Arc<Environment>,
    draft: Arc<Draft>,
    expectations: Arc<Vec<Expectation>>,
    accepted: Arc<BTreeMap<Text, Text>>,
}

impl Workspace {
    pub fn new(current: Environment) -> Self {
        Self {
            draft: Arc::new(Draft::new(&current, &[])),
            current: Arc::new(current),
            expectations: Arc::default(),
            accepted: Arc::default(),
        }
    }

    /// The same `Arc` until a fact or an import changes it.
    pub fn current(&self) -> &Arc<Environment> {
        &self.current
    }

    /// The same `Arc` until the edits or `current` change.
    pub fn draft(&self) -> &Arc<Draft> {
        &self.draft
    }

    /// What the draft changes, net of whatever was undone by a later edit.
    pub fn edits(&self) -> &[Edit] {
        &self.draft.edits
    }

    /// The edits that no longer apply, each with the reason. The draft is what the others leave.
    pub fn stalled(&self) -> &[(Edit, Refusal)] {
        &self.draft.refused
    }

    /// Makes all of the edits, or none. They speak of the draft: a move starts where the file is now.
    ///
    /// Deleting a role, a user or a DAG also cancels the draft's earlier edits of it.
    pub fn edit(&self, edits: impl IntoIterator<Item = Edit>) -> Result<Self, Refusal> {
        let (earlier, new) = supersede::merge(self.edits(), edits.into_iter().collect());
        let draft = Draft::new(&self.current, &[&earlier[..], &new].concat());
        let is_new: rustc_hash::FxHashSet<_> = new.iter().map(Edit::target).collect();
        match draft.refused.iter().find(|(edit, _)| is_new.contains(&edit.target())) {
            Some((_, refusal)) => Err(refusal.clone()),
            None => Ok(self.with_draft(draft)),
        }
    }

    /// Takes back the edits that `pick` chooses, with those that depend on them.
    pub fn revert(&self, pick: impl Fn(&Edit) -> bool) -> Self {
        let kept: Vec<_> = self.edits().iter().filter(|edit| !pick(edit)).cloned().collect();
        self.with_draft(Draft::new(&self.current, &kept))
    }

    /// Replaces `current` and keeps the edits. Those that no longer apply are in [`Draft::refused`].
    pub fn refresh(&self, current: Environment) -> Self {
        let draft = Draft::new(&current, self.edits());
        Self { current: Arc::new(current), ..self.with_draft(draft) }
    }

    /// The workspace once the plan has run: the draft is the new `current`.
    pub fn applied(&self) -> Self {
        self.revert(|_| true).refresh(self.draft.environment.clone())
    }

    /// The same `Arc` until one is added or removed.
    pub fn expectations(&self) -> &Arc<Vec<Expectation>> {
        &self.expectations
    }

    /// Adds an expectation, unless it is there already.
    pub fn expecting(&self, expectation: Expectation) -> Self {
        let mut next = self.clone();
        if !self.expectations.contains(&expectation) {
            Arc::make_mut(&mut next.expectations).push(expectation);
        }
        next
    }

    pub fn no_longer_expecting(&self, expectation: &Expectation) -> Self {
        let mut next = self.clone();
        Arc::make_mut(&mut next.expectations).retain(|kept| kept != expectation);
        next
    }

    /// The reason for each accepted finding, by the finding's id.
    pub fn accepted(&self) -> &Arc<BTreeMap<Text, Text>> {
        &self.accepted
    }

    /// Accepts findings for a reason. With no reason, it opens them again.
    pub fn accept(&self, findings: &[Text], reason: &str) -> Self {
        let mut next = self.clone();
        let (accepted, reason) = (Arc::make_mut(&mut next.accepted), Text::from(reason.trim()));
        for id in findings {
            if reason.is_empty() {
                accepted.remove(id);
            } else {
                accepted.insert(id.clone(), reason.clone());
            }
        }
        next
    }

    fn with_draft(&self, draft: Draft) -> Self {
        let mut next = self.clone();
        next.draft = Arc::new(draft);
        next
    }
}
