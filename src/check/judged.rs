//! Which state of a workspace `rolecall check` judges.

use super::{CheckReport, Intended};
use crate::engine::Engine;
use crate::import::Import;
use crate::model::{Environment, Mistake};
use crate::workspace::Workspace;

pub struct Judged {
    pub engine: Engine,
    pub report: CheckReport,
    /// Says which state it is, where that could be mistaken.
    pub note: Option<&'static str>,
}

impl Judged {
    /// A DAG folder is judged as it would be uploaded today, since nobody may ever run the draft's
    /// plan. If that passes, it must pass with the draft too, unless `ignores_draft`.
    pub fn of(
        workspace: &Workspace,
        import: &Import,
        ignores_draft: bool,
        policy: Option<&Intended>,
    ) -> Result<Self, Vec<Mistake>> {
        let judge = |workspace: &Workspace, environment: &Environment, note| {
            let engine = Engine::new(environment.clone());
            let mut report = CheckReport {
                unread: import.unread.clone(),
                ..CheckReport::new(workspace, &engine)
            };
            if let Some(policy) = policy {
                policy.judge(&engine, &mut report)?;
            }
            Ok(Self { engine, report, note })
        };
        let Some(today) = &import.without_draft else {
            let environment =
                if ignores_draft { workspace.current() } else { &workspace.draft().environment };
            return judge(workspace, environment, None);
        };
        let has_draft = !ignores_draft && today.edits() != workspace.edits();
        let note = has_draft.then_some(
            "This is the DAG folder without the workspace's draft, which has not been run.",
        );
        // What a plan would revoke after the upload is not revoked by the upload.
        let uploaded = judge(today, &today.draft().parsed, note)?;
        if !has_draft || uploaded.report.failures() > 0 {
            return Ok(uploaded);
        }
        let note = "The DAG folder passes without the workspace's draft. This is with it.";
        judge(workspace, &workspace.draft().environment, Some(note))
    }
}
