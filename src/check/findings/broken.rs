//! The expectations that a fix would break.

use crate::change::fixes;
use crate::check::expectations::{check, sentence};
use crate::engine::{Engine, Survey, Verdict};
use crate::model::Edit;
use crate::workspace::Workspace;

/// A warning for each expectation that the edits leave worse off than the draft does.
///
/// `draft` is the engine of the workspace's draft.
pub fn broken_expectations(workspace: &Workspace, draft: &Engine, edits: &[Edit]) -> Vec<String> {
    if workspace.expectations().is_empty() {
        return Vec::new();
    }
    let Ok(edited) = fixes::after(workspace, edits) else { return Vec::new() };
    let (before, after) = (Survey::new(draft), Survey::new(&edited));
    let mut warnings = Vec::new();
    for expectation in workspace.expectations().iter() {
        let verdict = check(&after, expectation).verdict();
        if verdict != Verdict::Allow && verdict < check(&before, expectation).verdict() {
            let verb = if verdict == Verdict::Deny { "Breaks" } else { "May break" };
            warnings.push(format!("{verb} the expectation “{}”.", sentence(draft, expectation)));
        }
    }
    warnings
}
