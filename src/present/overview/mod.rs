//! The Overview screen: what a security lead needs to know in a minute.

mod steps;

use super::{
    import::{checklist, gaps},
    route::{Param, Place, Route},
};
use crate::check::{CheckReport, FolderReach, Holders, Privilege, isolation};
use crate::engine::{Engine, Verdict};
use crate::model::{Ability, AccessControl, Dag, DagAbility, Date, Environment};
use crate::text::{
    label::Tone,
    words::{count, number, some_of},
};
use crate::workspace::Workspace;
use rustc_hash::FxHashSet;

const MOST_FOLDERS: usize = 12;

pub struct Overview {
    /// Its size, how old the data is, and whether it is only a draft.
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
        let side = if environment == &**workspace.current() {
            ""
        } else {
            " This is the draft: Composer is not like this until its plan has run."
        };
        let folders = isolation(engine, MOST_FOLDERS);
        let unknowns = unknowns(engine);
        let holders = Privilege::ALL.map(|privilege| privilege.holders(engine));
        Self {
            lead: format!("{size} {collected}{side}"),
            people,
            privileges: holders.iter().map(|each| figure(each, &holders, people)).collect(),
            isolation: isolation_story(&folders, environment),
            steps: steps::steps(workspace, report, &folders, &unknowns, age),
            folders,
            unknowns,
        }
    }
}

fn figure(holders: &Holders, all: &[Holders], people: usize) -> Figure {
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
    if let takers @ 1.. = takers(holders, all) {
        details.push(format!("{} more could grant it to themselves.", number(takers)));
    }
    let is_wide = *newcomers == Verdict::Allow || certain.len() > 5 && certain.len() * 2 > people;
    let who_can = |ability: Ability| Place::WhoCan.with(Param::Ability, ability.id());
    Figure {
        count: range(certain.len(), unknown.len()),
        verb: format!("can {}", privilege.verb()),
        detail: details.join(" "),
        tone: if is_wide { Tone::Bad } else { Tone::Neutral },
        route: match privilege {
            // That list has whoever manages roles or goes around them too, each with the reason.
            Privilege::ManageAccess | Privilege::BypassRoles => who_can(Ability::ManageUsers),
            Privilege::ReadConnections => who_can(Ability::ReadConnections),
            Privilege::RunEveryDag => Place::Matrix.with(Param::Ability, DagAbility::Trigger.id()),
        },
    }
}

/// "3", or "3–5" if two more are unknown.
fn range(certain: usize, unknown: usize) -> String {
    match unknown {
        0 => number(certain),
        _ => format!("{}–{}", number(certain), number(certain + unknown)),
    }
}

/// "2 others", or "2–13 others" if eleven are unknown.
pub fn outsiders(reach: &FolderReach) -> String {
    match reach.unknown {
        0 => count(reach.outsiders(), "other"),
        unknown => range(reach.outsiders(), unknown) + " others",
    }
}

/// How many others can give it to themselves, as Who can lists them. Nobody can give themselves IAM.
fn takers(holders: &Holders, all: &[Holders]) -> usize {
    if holders.privilege == Privilege::BypassRoles {
        return 0;
    }
    let mut takers = FxHashSet::default();
    for other in all {
        if matches!(other.privilege, Privilege::ManageAccess | Privilege::BypassRoles) {
            takers.extend(&other.certain);
        }
    }
    for who in holders.certain.iter().chain(&holders.unknown) {
        takers.remove(who);
    }
    takers.len()
}

fn isolation_story(folders: &[FolderReach], environment: &Environment) -> String {
    let all = environment.folders().len();
    let newcomers = folders.iter().map(|folder| folder.newcomers).max().unwrap_or_default();
    let is_placed =
        !environment.dags.is_empty() && environment.dags.iter().all(|dag| dag.file.is_some());
    let open = folders.iter().filter(|folder| folder.others_who_run > 0).count();
    let of = if all > folders.len() {
        format!("the {} largest of {}", folders.len(), count(all, "folder"))
    } else {
        count(folders.len(), "folder")
    };
    match open {
        _ if folders.is_empty() && !is_placed => {
            "Which folders there are is not known. Import the DAG folder, or a list of DAGs with their files.".to_owned()
        }
        _ if folders.is_empty() => {
            "No DAG is in a folder, so there are no teams to keep apart.".to_owned()
        }
        0 if newcomers == Verdict::Allow => {
            "Someone new can trigger a team's DAGs as soon as they sign in.".to_owned()
        }
        0 if newcomers == Verdict::Unknown || folders.iter().any(|folder| folder.unknown > 0) => {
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
    let conditional = environment.iam.bindings.iter().filter(|binding| binding.condition.is_some());
    let members: Vec<_> = conditional.map(|binding| &binding.member).collect();
    if !members.is_empty() {
        unknowns.push(pointer(
            count(members.len(), "IAM condition"),
            format!(
                "What is bound to {} holds only at times, and Rolecall cannot tell when.",
                some_of(members.iter(), 2)
            ),
            Place::Settings.with(Param::Tab, "iam"),
        ));
    }
    unknowns
}
