//! What accepting an import would do to the open workspace.

use crate::catalog::Catalog;
use crate::change::revocations;
use crate::import::{Difference, Gravity, ImportDrift, ImportReport, Kind, Problem};
use crate::model::Edit;
use crate::present::workspace::{environment_name, is_example};
use crate::review::edits::describe;
use crate::text::words::{capitalized, count, list, number, some_of};
use crate::workspace::Workspace;

#[derive(Clone, Debug)]
pub struct ImportPreview {
    /// What the page holds once the import is accepted.
    pub workspace: Workspace,
    /// Whether it is the open workspace with a newer `current`.
    pub refreshes: bool,
    pub title: String,
    /// What becomes of the open workspace.
    pub effect: String,
    /// What differs in the environment, a line for each kind of thing.
    pub drift: Vec<String>,
    /// What the user has to confirm, where most of something would go.
    pub second_look: Option<String>,
    /// The draft's changes that collide with the drift.
    pub conflicts: Vec<String>,
}

impl ImportPreview {
    pub fn new(open: &Workspace, imported: &Workspace, report: &ImportReport) -> Self {
        let refreshes = report.continues && !report.has(Kind::Workspace);
        let workspace =
            if refreshes { open.refresh((**imported.current()).clone()) } else { imported.clone() };
        let mut conflicts = if refreshes { conflicts(open, &workspace) } else { Vec::new() };
        let workspace = revocations::draft(&workspace, &report.revoked).unwrap_or_else(|error| {
            conflicts
                .push(format!("The access review's revocations are not drafted, because {error}."));
            workspace.clone()
        });
        let workspace = match &report.policy {
            Some(policy) => workspace.with_policy(Some(policy.clone())),
            None => workspace,
        };
        let after = workspace.current();
        let (people, dags) = (count(after.users.len(), "person"), count(after.dags.len(), "DAG"));
        Self {
            title: format!(
                "{}: {people}, {}, {dags}",
                environment_name(&workspace),
                count(after.roles.len(), "role")
            ),
            effect: if refreshes { kept(open, &workspace) } else { opened_beside(open) },
            drift: report.drift.differences.iter().map(Difference::summary).collect(),
            second_look: second_look(&report.drift),
            conflicts,
            refreshes,
            workspace,
        }
    }

    /// For the undo history.
    pub fn label(&self) -> String {
        let verb = if self.refreshes { "Refreshed" } else { "Imported" };
        format!("{verb} {}", environment_name(&self.workspace))
    }
}

fn opened_beside(open: &Workspace) -> String {
    let name = if is_example(open) { "The example" } else { environment_name(open) };
    format!("It opens as a workspace of its own. {name} stays in the list of environments.")
}

fn second_look(drift: &ImportDrift) -> Option<String> {
    if drift.large_removals.is_empty() {
        return None;
    }
    Some(format!("This removes {}.", list(&drift.large_removals, "and")))
}

/// `People removed: ana@example.com and ben@example.com`, and so on.
pub fn drift_lines(drift: &ImportDrift) -> Vec<String> {
    let mut lines = Vec::new();
    for difference in &drift.differences {
        for (how, names) in difference.lists() {
            lines.push(format!("{} {how}: {}", difference.subject, some_of(names.iter(), 10)));
        }
    }
    lines
}

fn kept(open: &Workspace, next: &Workspace) -> String {
    let kept = next.edits().len();
    let mut effect = "It refreshes the open workspace.".to_owned();
    if kept > 0 {
        effect += &format!(" The draft keeps {}.", count(kept, "change"));
    }
    match open.entries().len().saturating_sub(next.entries().len()) {
        0 => effect,
        1 => format!("{effect} 1 change is already in effect."),
        done => format!("{effect} {} changes are already in effect.", number(done)),
    }
}

fn conflicts(open: &Workspace, next: &Workspace) -> Vec<String> {
    let (before, after) = (open.current(), next.current());
    let describe = |edit: &Edit| describe(edit, Catalog::of(after.release));
    let stalled = next.stalled().iter().map(|(edit, why)| {
        format!("{}. Kept to settle under Changes, because {why}.", describe(edit))
    });
    let changed_too = |edit: &&Edit| match edit {
        Edit::Override { key, .. } => before.overrides.get(key) != after.overrides.get(key),
        Edit::AccessControl { dag, .. } => {
            before.dags.get(dag).zip(after.dags.get(dag)).is_some_and(|(old, new)| {
                old.access_control.is_read() && !old.access_control.same_value(&new.access_control)
            })
        }
        _ => false,
    };
    let overruling = next.edits().iter().filter(changed_too);
    stalled
        .chain(overruling.map(|edit| {
            format!("{}. Kept, but it overrules a change that was made since.", describe(edit))
        }))
        .collect()
}

pub struct ProblemLine {
    pub place: String,
    pub sentence: String,
}

/// The problems of these gravities, in that order.
pub fn problems(report: &ImportReport, gravities: &[Gravity]) -> Vec<ProblemLine> {
    let of = |&gravity| report.problems.iter().filter(move |problem| problem.gravity == gravity);
    let line = |problem: &Problem| ProblemLine {
        place: problem.place(),
        sentence: capitalized(problem.why.trim_end_matches('.')) + ".",
    };
    gravities.iter().flat_map(of).map(line).collect()
}
