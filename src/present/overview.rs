//! The Overview screen: what a security lead needs to know in a minute.

use super::{
    import::{checklist, gaps},
    route::{Param, Place, Route},
};
use crate::check::findings::Severity;
use crate::check::{CheckReport, FolderReach, Holders, Privilege, isolation};
use crate::engine::{Engine, Verdict};
use crate::model::{AccessControl, Dag, Date};
use crate::text::{
    label::Tone,
    words::{capitalized, count, number, some_of},
};
use crate::workspace::Workspace;

const MOST_FOLDERS: usize = 12;
const MOST_STEPS: usize = 3;
/// After this many days, people will have come and gone.
const STALE_DAYS: i64 = 30;

pub struct Overview {
    /// Its size, and how old the data is.
    pub lead: String,
    pub people: usize,
    pub privileges: Vec<Figure>,
    pub isolation: String,
    pub folders: Vec<FolderReach>,
    pub unknowns: Vec<Pointer>,
    pub steps: Vec<Pointer>,
}

/// How many people can do something.
pub struct Figure {
    pub count: String,
    pub verb: String,
    pub detail: String,
    pub tone: Tone,
    pub route: Route,
}

/// Something to know or do, and where.
pub struct Pointer {
    pub title: String,
    pub detail: String,
    pub route: Route,
}

fn pointer(title: impl Into<String>, detail: impl Into<String>, route: Route) -> Pointer {
    Pointer { title: title.into(), detail: detail.into(), route }
}

impl Overview {
    pub fn new(
        workspace: &Workspace,
        engine: &Engine,
        report: &CheckReport,
        today: Option<Date>,
    ) -> Self {
        let (environment, people) = (engine.environment(), engine.people().len());
        let age = environment
            .collected
            .zip(today)
            .map(|(collected, today)| today.days_since(collected).max(0));
        let collected = match environment.collected.zip(age) {
            Some((date, 0)) => format!("Collected today, {date}."),
            Some((date, days)) => {
                format!("Collected {} ago, on {date}.", count(days as usize, "day"))
            }
            None => "When it was collected is not known.".to_owned(),
        };
        let size = format!(
            "{} and {} on Airflow {}.",
            count(people, "person"),
            count(environment.dags.len(), "DAG"),
            environment.airflow
        );
        let folders = isolation(engine, MOST_FOLDERS);
        let unknowns = unknowns(engine);
        Self {
            lead: format!("{size} {collected}"),
            people,
            privileges: Privilege::ALL
                .map(|privilege| figure(&privilege.holders(engine), people))
                .into(),
            isolation: isolation_story(&folders, environment.folders().len()),
            steps: steps(workspace, report, &folders, &unknowns, age),
            folders,
            unknowns,
        }
    }
}

fn figure(holders: &Holders, people: usize) -> Figure {
    let Holders { privilege, certain, unknown, newcomers } = holders;
    let mut details = Vec::new();
    match certain.len() {
        0 => {}
        1..=2 => details.push(format!("{}.", some_of(certain.iter(), 2))),
        many => {
            details.push(format!("{}% of everyone.", (many * 100 + people / 2) / people.max(1)))
        }
    }
    if !unknown.is_empty() {
        details.push(format!("Unknown for {}.", count(unknown.len(), "person")));
    }
    if *newcomers == Verdict::Allow {
        details.push("So can anyone new.".to_owned());
    }
    let is_wide = *newcomers == Verdict::Allow || certain.len() > 5 && certain.len() * 2 > people;
    Figure {
        count: number(certain.len()),
        verb: format!("can {}", privilege.verb()),
        detail: details.join(" "),
        tone: if is_wide { Tone::Bad } else { Tone::Neutral },
        route: match privilege.questions().first() {
            Some(question) => Place::WhoCan.with(Param::Can, &question.id()),
            None => Place::Matrix.with(Param::Ability, "trigger"),
        },
    }
}

fn isolation_story(folders: &[FolderReach], all: usize) -> String {
    let open = folders.iter().filter(|folder| folder.others_who_run > 0).count();
    let of = if all > folders.len() {
        format!("the {} largest of {}", folders.len(), count(all, "folder"))
    } else {
        count(folders.len(), "folder")
    };
    match open {
        _ if folders.is_empty() => {
            "No DAG is in a folder, so there are no teams to keep apart.".to_owned()
        }
        0 if folders.iter().any(|folder| folder.unknown > 0) => {
            format!("In {of}, nobody but the team and Admins is known to trigger DAGs.")
        }
        0 => format!(
            "In {of}, only the team and Admins can trigger DAGs directly. Findings names any other way."
        ),
        open => format!("In {open} of {of}, people outside the team can trigger DAGs."),
    }
}

fn unknowns(engine: &Engine) -> Vec<Pointer> {
    let environment = engine.environment();
    let was_given = |dag: &Dag| dag.access_control != AccessControl::NotRead;
    let mut unknowns = Vec::new();
    for item in checklist(environment, None) {
        // The gaps say more about the DAGs' source.
        let is_told = item.title == "DAG source" && environment.dags.iter().all(was_given);
        if item.status.tone == Tone::Warn && !is_told {
            let title = format!("{}: {}", item.title, item.status.text.to_lowercase());
            unknowns.push(pointer(title, item.detail, Place::Import.route()));
        }
    }
    for gap in gaps(environment) {
        let detail = format!("{}: {}.", gap.place, gap.reason);
        unknowns.push(pointer(
            gap.what,
            detail,
            gap.route.unwrap_or_else(|| Place::Import.route()),
        ));
    }
    unknowns
}

/// The most pressing first.
fn steps(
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
