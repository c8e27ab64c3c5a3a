//! What accepting an import would do to the open workspace.

use crate::catalog::Catalog;
use crate::import::{Gravity, ImportReport, Kind, Problem};
use crate::model::{Edit, Environment, Keyed, Table};
use crate::present::workspace::{environment_name, is_example};
use crate::review::edits::describe;
use crate::text::words::{capitalized, count, number};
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
    /// The draft's changes that collide with the drift.
    pub conflicts: Vec<String>,
}

impl ImportPreview {
    pub fn new(open: &Workspace, imported: &Workspace, report: &ImportReport) -> Self {
        let refreshes = report.continues && !report.has(Kind::Workspace);
        let workspace =
            if refreshes { open.refresh((**imported.current()).clone()) } else { imported.clone() };
        let (before, after) = (open.current(), workspace.current());
        let (people, dags) = (count(after.users.len(), "person"), count(after.dags.len(), "DAG"));
        Self {
            title: format!(
                "{}: {people}, {}, {dags}",
                environment_name(&workspace),
                count(after.roles.len(), "role")
            ),
            effect: if refreshes { kept(open, &workspace) } else { replaced(open) },
            drift: if refreshes { drift(before, after) } else { Vec::new() },
            conflicts: if refreshes { conflicts(open, &workspace) } else { Vec::new() },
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

fn replaced(open: &Workspace) -> String {
    match (is_example(open), open.edits().len()) {
        (true, _) => "It takes the place of the example.".to_owned(),
        (false, 0) => {
            format!("It takes the place of {}. Undo brings that back.", environment_name(open))
        }
        (false, changes) => format!(
            "It takes the place of {} and of the draft's {}. Save that first to keep it.",
            environment_name(open),
            count(changes, "change")
        ),
    }
}

fn kept(open: &Workspace, next: &Workspace) -> String {
    let (kept, refused) = (next.edits().len(), next.draft().refused.len());
    let mut effect = "It refreshes the open workspace.".to_owned();
    if kept > 0 {
        effect += &format!(" The draft keeps {}.", count(kept, "change"));
    }
    match open.edits().len().saturating_sub(kept + refused) {
        0 => effect,
        1 => format!("{effect} 1 change is already in effect."),
        done => format!("{effect} {} changes are already in effect.", number(done)),
    }
}

/// How many rows were added, removed and changed.
fn tally<T: Keyed + PartialEq>(before: &Table<T>, after: &Table<T>) -> [usize; 3] {
    before.differences(after).fold([0; 3], |[added, removed, changed], pair| match pair {
        (None, _) => [added + 1, removed, changed],
        (_, None) => [added, removed + 1, changed],
        _ => [added, removed, changed + 1],
    })
}

fn drift(before: &Environment, after: &Environment) -> Vec<String> {
    let (old, new) = (&before.iam.bindings, &after.iam.bindings);
    let settings =
        (&before.overrides, &before.role_bindings) != (&after.overrides, &after.role_bindings);
    let tallies = [
        ("People", tally(&before.users, &after.users)),
        ("Roles", tally(&before.roles, &after.roles)),
        ("DAGs", tally(&before.dags, &after.dags)),
        ("Grants on DAGs", [0, 0, tally(&before.grants, &after.grants).iter().sum()]),
        (
            "IAM grants",
            [
                new.iter().filter(|new| !old.contains(new)).count(),
                old.iter().filter(|old| !new.contains(old)).count(),
                0,
            ],
        ),
    ];
    let lines =
        tallies.into_iter().filter(|(_, counts)| *counts != [0; 3]).map(|(what, counts)| {
            let counts = counts
                .into_iter()
                .zip(["added", "removed", "changed"])
                .filter(|(rows, _)| *rows > 0);
            format!(
                "{what}: {}",
                counts
                    .map(|(rows, how)| format!("{} {how}", number(rows)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        });
    let version = (before.airflow != after.airflow)
        .then(|| format!("Airflow: {}, was {}", after.airflow, before.airflow));
    version
        .into_iter()
        .chain(settings.then(|| "Settings: changed".to_owned()))
        .chain(lines)
        .collect()
}

fn conflicts(open: &Workspace, next: &Workspace) -> Vec<String> {
    let (before, after) = (open.current(), next.current());
    let describe = |edit: &Edit| describe(edit, Catalog::of(after.release));
    let dropped = next
        .draft()
        .refused
        .iter()
        .map(|(edit, why)| format!("{}. Dropped, because {why}.", describe(edit)));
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
    dropped
        .chain(overruling.map(|edit| {
            format!("{}. Kept, but it overrules a change that was made since.", describe(edit))
        }))
        .collect()
}

/// The problems of these gravities, each as its place and a sentence.
pub fn problems(report: &ImportReport, gravities: &[Gravity]) -> Vec<(String, String)> {
    let of = |&gravity| {
        report.problems.iter().filter(move |problem: &&Problem| problem.gravity == gravity)
    };
    gravities
        .iter()
        .flat_map(of)
        .map(|problem| (problem.place(), capitalized(problem.why.trim_end_matches('.')) + "."))
        .collect()
}
