//! What to do next.

use super::{Pointer, pointer};
use crate::check::{CheckReport, FolderReach, findings::Severity};
use crate::present::route::{Param, Place};
use crate::text::words::{capitalized, count};
use crate::workspace::Workspace;

const MOST_STEPS: usize = 3;

/// After this many days, people will have come and gone.
const STALE_DAYS: i64 = 30;

/// The most pressing first.
pub fn steps(
    workspace: &Workspace,
    report: &CheckReport,
    folders: &[FolderReach],
    unknowns: &[Pointer],
    age: Option<i64>,
) -> Vec<Pointer> {
    let mut steps = Vec::new();
    if workspace.current().users.is_empty() {
        steps.push(pointer(
            "Import your environment",
            "One script in Cloud Shell collects it.",
            Place::Import.route(),
        ));
    }
    if let Some(days) = age.filter(|days| *days > STALE_DAYS) {
        steps.push(pointer(
            "Collect the environment again",
            format!("These answers are {days} days old."),
            Place::Import.route(),
        ));
    }
    if let stalled @ 1.. = workspace.stalled().len() {
        steps.push(pointer(
            format!("Settle {}", count(stalled, "change")),
            "There is no plan until the whole draft applies.",
            Place::Changes.route(),
        ));
    }
    if let failed @ 1.. = report.failed().count() {
        let route = Place::Findings.with(Param::Tab, "expectations");
        steps.push(pointer(
            format!("Mend {}", count(failed, "expectation")),
            "What you expect is broken, or cannot be shown.",
            route,
        ));
    }
    let open = report.findings.iter().filter(|finding| !report.accepted.contains_key(&finding.id));
    if let Some(first) = open.clone().find(|finding| finding.severity == Severity::Error) {
        let title = format!("Fix {}", count(report.open(Severity::Error), "error"));
        steps.push(pointer(
            title,
            capitalized(&first.message),
            Place::Findings.with(Param::Finding, &first.id),
        ));
    }
    if let Some(outsiders @ 1..) = folders.iter().map(|folder| folder.others_who_run).max() {
        let detail = format!(
            "Up to {} can trigger a folder's DAGs without holding its role.",
            count(outsiders, "person")
        );
        steps.push(pointer("Give each team its own folder", detail, Place::Teams.route()));
    }
    if let edits @ 1.. = workspace.edits().len() {
        steps.push(pointer(
            "Review the draft, and run its plan",
            format!("It has {}.", count(edits, "change")),
            Place::Changes.route(),
        ));
    }
    if let Some(first) = unknowns.first() {
        steps.push(pointer(
            "Settle what is unknown",
            format!("{}. {}", first.title, first.detail),
            first.route.clone(),
        ));
    }
    if let warnings @ 1.. = report.open(Severity::Warning) {
        steps.push(pointer(
            format!("Look at {}", count(warnings, "warning")),
            "Fix each, or accept it with a reason.",
            Place::Findings.route(),
        ));
    }
    steps.push(pointer(
        "Make the access review",
        "A report for the auditor, and a workbook for the team leads.",
        Place::Review.route(),
    ));
    steps.truncate(MOST_STEPS);
    steps
}
