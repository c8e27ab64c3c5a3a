//! What the Access review screen says.

use crate::change::revocations::still_held;
use crate::engine::Engine;
use crate::import::{Gravity, ImportError, ImportReport, Kind};
use crate::text::words::{count, number};
use crate::workspace::Workspace;

const MOST_PENDING: usize = 50;

/// How far the revocations on record have come.
pub struct Progress {
    pub summary: String,
    /// The first of those that are not carried out, each with whether the draft does so.
    pub pending: Vec<(String, bool)>,
}

impl Progress {
    /// Nothing, if none is on record.
    pub fn of(workspace: &Workspace, current: &Engine, draft: &Engine) -> Option<Self> {
        let all = workspace.revoked().len();
        let pending: Vec<_> =
            workspace.revoked().iter().filter(|it| still_held(current, it)).collect();
        let summary =
            format!("{} of {} carried out.", number(all - pending.len()), count(all, "revocation"));
        let pending = (pending.into_iter().take(MOST_PENDING))
            .map(|it| (format!("{} loses {}", it.email, it.role), !still_held(draft, it)));
        (all > 0).then(|| Self { summary, pending: pending.collect() })
    }
}

/// What to call taking in the workbooks of an import, or why they cannot be taken.
pub fn returned(report: &ImportReport, error: Option<ImportError>) -> Result<String, String> {
    if let Some(problem) = report.problems.iter().find(|it| it.gravity == Gravity::Damaged) {
        return Err(problem.to_string());
    }
    if !report.has(Kind::Review) {
        return Err("That is no workbook of an access review.".to_owned());
    }
    match error {
        Some(error) => Err(error.to_string()),
        None => Ok(format!("Drafted {}", count(report.revoked.len(), "revocation"))),
    }
}
