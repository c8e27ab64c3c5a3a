//! Carries a recipe out on a copy of the workspace, and checks its aims there.

use super::expectations::{self, Outcome};
use crate::change::fixes::{self, Impact};
use crate::change::recipes::{Answers, Recipe, Steps};
use crate::engine::{Engine, Survey};
use crate::model::{Edit, Expectation};
use crate::review::Review;
use crate::workspace::Workspace;

/// A recipe's result, before it is taken.
#[derive(Clone, Debug)]
pub struct Prepared {
    /// With the edits and the expectations.
    pub workspace: Workspace,
    pub edits: Vec<Edit>,
    /// The recipe's aims that hold afterwards. The others are among the notes.
    pub expectations: Vec<Expectation>,
    /// What it leaves undone, and what to know.
    pub notes: Vec<String>,
    pub preview: Impact,
}

/// `draft` is the engine of the workspace's draft.
pub fn prepare(
    recipe: &Recipe,
    workspace: &Workspace,
    draft: &Engine,
    answers: &Answers,
) -> Result<Prepared, String> {
    let Steps { edits, aims, mut notes } = (recipe.write)(draft, answers)?;
    let edits = fixes::distinct(edits);
    let mut workspace = workspace.edit(edits.clone()).map_err(|refusal| refusal.to_string())?;
    let after = Engine::new(workspace.draft().environment.clone());
    let (survey, mut kept) = (Survey::new(&after), Vec::new());
    for aim in aims {
        match expectations::check(&survey, &aim) {
            Outcome::Holds => {
                workspace = workspace.expecting(aim.clone());
                kept.push(aim);
            }
            Outcome::Void(_) => {}
            outcome => notes.push(format!(
                "Not yet true: \"{}\". {}",
                expectations::sentence(&after, &aim),
                outcome.story().unwrap_or_default()
            )),
        }
    }
    let preview = Impact::with(Review::between(draft, &after), draft, &after, &edits);
    Ok(Prepared { workspace, edits, expectations: kept, notes, preview })
}
