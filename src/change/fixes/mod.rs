//! Changes that Rolecall offers, each as ordinary edits with its effect known beforehand.

mod grant;
mod offer;
mod revoke;
mod weight;

pub use offer::{Offer, Reach, best, trials};
pub use revoke::grants_behind;

use crate::engine::{Engine, Refusal};
use crate::model::Edit;
use crate::review::{Review, SideEffect, side_effects};
use crate::workspace::Workspace;

/// What edits would do on top of a draft.
#[derive(Clone, Debug)]
pub struct Impact {
    pub review: Review,
    pub side_effects: Vec<SideEffect>,
}

impl Impact {
    /// `draft` is the engine of the workspace's draft.
    pub fn of(workspace: &Workspace, draft: &Engine, edits: &[Edit]) -> Result<Self, Refusal> {
        let after = after(workspace, edits)?;
        Ok(Self::with(Review::between(draft, &after), draft, &after, edits))
    }

    pub(crate) fn with(review: Review, before: &Engine, after: &Engine, edits: &[Edit]) -> Self {
        Self { review, side_effects: side_effects(before, after, edits) }
    }
}

/// The draft once the edits are made.
pub(crate) fn after(workspace: &Workspace, edits: &[Edit]) -> Result<Engine, Refusal> {
    Ok(Engine::new(workspace.edit(edits.to_vec())?.draft().environment.clone()))
}
