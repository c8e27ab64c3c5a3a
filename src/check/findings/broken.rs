//! The expectations that a fix would break.

use crate::change::fixes::{self, Offer};
use crate::check::expectations::{Outcome, check_all, sentence};
use crate::engine::{Engine, Survey, Verdict};
use crate::model::Edit;
use crate::text::words::{count, number};
use crate::workspace::Workspace;

/// What to say beside a fix that one click applies.
#[derive(Clone, Debug, Default)]
pub struct FixEffects {
    /// What it changes, the largest effect first.
    pub gist: Vec<String>,
    pub warnings: Vec<String>,
}

impl FixEffects {
    /// `draft` is the engine of the workspace's draft.
    pub fn of(offer: &Offer, workspace: &Workspace, draft: &Engine) -> Self {
        Self {
            gist: offer.gist(),
            warnings: broken_expectations(workspace, draft, &offer.fix.edits),
        }
    }
}

/// A warning for each expectation that the edits leave worse off than the draft does.
///
/// `draft` is the engine of the workspace's draft.
pub fn broken_expectations(workspace: &Workspace, draft: &Engine, edits: &[Edit]) -> Vec<String> {
    if workspace.expectations().is_empty() {
        return Vec::new();
    }
    let Ok(edited) = fixes::after(workspace, edits) else { return Vec::new() };
    let expectations = workspace.expectations();
    let [before, after] = [draft, &edited].map(|side| check_all(&Survey::new(side), expectations));
    let mut warnings = Vec::new();
    for (expectation, (before, after)) in expectations.iter().zip(before.iter().zip(&after)) {
        let named = || format!("the expectation “{}”", sentence(draft, expectation));
        if after.verdict() < before.verdict() {
            let verb = if after.verdict() == Verdict::Deny { "Breaks" } else { "May break" };
            warnings.push(format!("{verb} {}.", named()));
        } else if let (Outcome::Fails(old), Outcome::Fails(new)) = (before, after)
            && old.verdict == new.verdict
            && new.others > old.others
        {
            let verb = if after.verdict() == Verdict::Deny { "fails" } else { "is unknown" };
            let (now, so_far) = (count(new.others + 1, "person"), number(old.others + 1));
            warnings.push(format!("Worsens {}: it {verb} for {now}, not {so_far}.", named()));
        }
    }
    warnings
}
