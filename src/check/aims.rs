//! Carries a recipe out on a copy of the workspace, and checks its aims there.

use super::expectations::{self, Outcome};
use crate::change::recipes::{Answers, Steps};
use crate::change::{ChangeError, distinct, fixes::Impact};
use crate::engine::{Engine, Survey, Verdict};
use crate::model::{Edit, Expectation};
use crate::review::Review;
use crate::workspace::Workspace;

/// A recipe's result, before it is taken.
#[derive(Clone, Debug)]
pub struct Prepared {
    /// With the edits and the expectations.
    pub workspace: Workspace,
    pub edits: Vec<Edit>,
    /// The aims that it adds. Each one that does not hold is among the notes.
    pub expectations: Vec<Expectation>,
    /// What it leaves undone, and what to know.
    pub notes: Vec<String>,
    pub impact: Impact,
}

/// `draft` is the engine of the workspace's draft.
pub fn prepare(
    answers: &dyn Answers,
    workspace: &Workspace,
    draft: &Engine,
) -> Result<Prepared, ChangeError> {
    let Steps { edits, aims, keeps_broken_aims, keeps_unknown_aims, mut notes } =
        answers.steps(draft)?;
    let edits = distinct(edits);
    let mut workspace = workspace.edit(edits.clone())?;
    let after = Engine::new(workspace.draft().environment.clone());
    let (survey, mut kept) = (Survey::new(&after), Vec::new());
    for aim in aims {
        let outcome = expectations::check(&survey, &aim);
        if matches!(outcome, Outcome::Void(_)) {
            continue;
        }
        let verdict = outcome.verdict();
        if verdict != Verdict::Allow {
            let sentence = expectations::sentence(&after, &aim);
            let story = outcome.story().unwrap_or_default();
            notes.push(format!("Not yet true: \"{sentence}\". {story}"));
        }
        let is_kept = match verdict {
            Verdict::Allow => true,
            Verdict::Unknown => keeps_unknown_aims,
            Verdict::Deny => keeps_broken_aims,
        };
        if is_kept {
            workspace = workspace.expecting(aim.clone());
            kept.push(aim);
        }
    }
    let impact = Impact::with(Review::between(draft, &after), draft, &after, &edits);
    Ok(Prepared { workspace, edits, expectations: kept, notes, impact })
}
