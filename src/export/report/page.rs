//! The report: one page of HTML that needs nothing else, and prints well.

use super::html::Html;
use crate::change::revocations::still_held;
use crate::check::{CheckReport, Holders, Privilege, expectations, isolation};
use crate::engine::{self, Engine, Verdict, Who};
use crate::model::Environment;
use crate::review::{Review, gains_by_other_ways};
use crate::text::words::{capitalized, count, list, number, some_of};
use crate::workspace::Workspace;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// With more holders than this, a privilege is counted by role, and its names are in the appendix.
const MOST_ROWS: usize = 30;

#[derive(Debug, thiserror::Error)]
#[error("the earlier workspace is of another environment, {0}")]
pub struct OtherEnvironment(String);

/// `engine` is of the workspace's current environment. `earlier` is the same environment at the last review.
pub fn report(
    workspace: &Workspace,
    engine: &Engine,
    earlier: Option<&Workspace>,
) -> Result<String, OtherEnvironment> {
    let environment = engine.environment();
    if let Some(other) = earlier
        .map(|earlier| &earlier.current().address)
        .filter(|other| !other.may_be(&environment.address))
    {
        return Err(OtherEnvironment(other.name.clone()));
    }
    let check = CheckReport::new(workspace, engine);
    let holders = Privilege::ALL.map(|privilege| privilege.holders(engine));
    let title = match environment.address.name.trim() {
        "" => "Access review".to_owned(),
        name => format!("Access review: {name}"),
    };
    let mut html = Html::new(&title);
    html.element("h1", &title);
    html.facts(&facts(engine));
    summary(&mut html, workspace, &holders, &check);
    if let Some(earlier) = earlier {
        changes(&mut html, earlier.current(), engine);
    }
    revocations(&mut html, [workspace].into_iter().chain(earlier), engine);
    findings(&mut html, &check);
    html.element("h2", "Expectations");
    let rows = check.expectations.iter().map(|(expectation, outcome)| {
        [
            capitalized(outcome.word()),
            expectations::sentence(engine, expectation),
            outcome.full_story(engine).unwrap_or_default(),
        ]
    });
    html.table(["Result", "Expectation", "Why not"], rows.collect(), "None has been stated.");
    folders(&mut html, engine);
    html.element("h2", "Privileged access");
    for holders in &holders {
        privileged(&mut html, holders, engine);
    }
    basis(&mut html, environment);
    appendix(&mut html, &holders);
    Ok(html.finish())
}

fn facts(engine: &Engine) -> Vec<(&'static str, String)> {
    let environment = engine.environment();
    let address = &environment.address;
    let sizes = [
        count(engine.people().len(), "person"),
        count(environment.roles.len(), "role"),
        count(environment.dags.len(), "DAG"),
    ];
    let mut facts = vec![
        ("Project", address.project.clone()),
        ("Location", address.location.clone()),
        ("Airflow", environment.airflow.to_string()),
        ("Collected", super::collected(environment)),
        ("Event log", environment.usage.period().unwrap_or_default()),
        ("Size", list(sizes, "and")),
    ];
    facts.retain(|(_, value)| !value.is_empty());
    facts
}

fn summary(html: &mut Html, workspace: &Workspace, holders: &[Holders], check: &CheckReport) {
    html.element("h2", "Summary");
    let mut lines: Vec<String> = holders.iter().map(headline).collect();
    lines.push(format!("Findings: {}", check.summary()));
    if let edits @ 1.. = workspace.edits().len() {
        lines.push(format!(
            "A draft of {} has not been run, and is not part of this report.",
            count(edits, "change")
        ));
    }
    html.list(&lines, "");
}

fn headline(Holders { privilege, certain, unknown, newcomers }: &Holders) -> String {
    let mut line = format!("{} can {}.", count(certain.len(), "person"), privilege.verb());
    if !unknown.is_empty() {
        line += &format!(" For {} more it is unknown.", number(unknown.len()));
    }
    line + match newcomers {
        Verdict::Allow => " So can anyone new.",
        Verdict::Unknown => " For someone new it is unknown.",
        Verdict::Deny => "",
    }
}

fn privileged(html: &mut Html, holders: &Holders, engine: &Engine) {
    html.element("h3", &format!("Who can {}", holders.privilege.verb()));
    let environment = engine.environment();
    let roles = |who: &Who| match engine.sign_in(who).user() {
        Some(_) => list(engine.roles_of(who).into_iter().map(|(role, _)| role), "and"),
        None => "No record yet".to_owned(),
    };
    let row = |who: &Who| {
        let last_active = who.email().map(|email| super::last_active(environment, email));
        [who.to_string(), roles(who), last_active.unwrap_or_default()]
    };
    if holders.certain.len() <= MOST_ROWS {
        html.table(
            ["Person", "Airflow roles", "Last active"],
            holders.certain.iter().map(row).collect(),
            "Nobody is known to.",
        );
    } else {
        let mut by_roles = BTreeMap::<String, usize>::new();
        for who in &holders.certain {
            *by_roles.entry(roles(who)).or_default() += 1;
        }
        let mut rows = Vec::from_iter(by_roles);
        rows.sort_by_key(|(_, many)| Reverse(*many));
        let rows = rows.into_iter().take(MOST_ROWS).map(|(roles, many)| [roles, number(many)]);
        html.table(["Airflow roles", "People"], rows.collect(), "");
        html.element(
            "small",
            &format!("The appendix names all {}.", number(holders.certain.len())),
        );
    }
    if !holders.unknown.is_empty() {
        html.element(
            "p",
            &format!("It is unknown for {}.", some_of(holders.unknown.iter(), MOST_ROWS)),
        );
    }
}

fn folders(html: &mut Html, engine: &Engine) {
    const MOST_FOLDERS: usize = 100;
    html.element("h2", "Who reaches each folder");
    html.element(
        "p",
        "By Airflow's own buttons. The findings name any other way, such as an asset event.",
    );
    let rows = isolation(engine, MOST_FOLDERS).into_iter().map(|reach| {
        let [dags, team, admins, run, view, unknown] = [
            reach.dags,
            reach.team,
            reach.admins,
            reach.others_who_run,
            reach.others_who_view,
            reach.unknown,
        ]
        .map(number);
        [reach.folder, dags, team, admins, run, view, unknown]
    });
    let headings =
        ["Folder", "DAGs", "Own team", "Admins", "Others: trigger", "Others: view", "Unknown"];
    html.table(headings, rows.collect(), "No DAG is in a folder.");
    if engine.environment().folders().len() > MOST_FOLDERS {
        html.element("small", &format!("These are the {MOST_FOLDERS} folders with the most DAGs."));
    }
}

fn findings(html: &mut Html, check: &CheckReport) {
    let (mut open, mut accepted) = (Vec::new(), Vec::new());
    for finding in &check.findings {
        let (severity, message) = (capitalized(finding.severity.word()), finding.message.clone());
        match check.accepted.get(&finding.id) {
            Some(reason) => accepted.push([severity, message, reason.to_string()]),
            None => open.push([severity, finding.kind.title.to_owned(), message]),
        }
    }
    html.element("h2", "Open findings");
    html.table(["Severity", "Kind", "Finding"], open, "There are none.");
    html.element("h2", "Accepted findings");
    html.table(["Severity", "Finding", "Reason for accepting it"], accepted, "There are none.");
}

fn changes(html: &mut Html, earlier: &Environment, engine: &Engine) {
    let since = earlier
        .collected
        .map_or_else(|| "the earlier workspace".to_owned(), |date| date.to_string());
    html.element("h2", &format!("Changes since {since}"));
    let earlier = Engine::new(earlier.clone());
    let review = Review::between(&earlier, engine);
    for (title, is_gain) in [("Access gained", true), ("Access lost", false)] {
        let sections = review.sections.iter().filter(|section| section.is_gain == is_gain);
        let mut lines: Vec<String> = sections
            .flat_map(|section| &section.lines)
            .map(|line| format!("{}.", review.sentence(line)))
            .collect();
        if is_gain {
            let gains = gains_by_other_ways(&earlier, engine).into_iter();
            lines.extend(gains.flat_map(|gain| gain.details).map(|detail| detail + "."));
        }
        html.element("h3", title);
        html.list(&lines, "None.");
    }
}

fn revocations<'a>(
    html: &mut Html,
    workspaces: impl Iterator<Item = &'a Workspace>,
    engine: &Engine,
) {
    let all: BTreeSet<_> = workspaces.flat_map(|workspace| workspace.revoked().iter()).collect();
    if all.is_empty() {
        return;
    }
    let mut rows: Vec<_> =
        all.into_iter().map(|revoked| (!still_held(engine, revoked), revoked)).collect();
    rows.sort();
    let done = rows.iter().filter(|(is_done, _)| *is_done).count();
    html.element("h2", "Revocations of earlier reviews");
    html.element("p", &format!("{} of {} carried out.", number(done), number(rows.len())));
    let rows = rows.into_iter().map(|(is_done, revoked)| {
        let status = if is_done { "Carried out" } else { "Still held" };
        [revoked.email.to_string(), revoked.role.to_string(), status.to_owned()]
    });
    html.table(["Person", "Role", "Status"], rows.collect(), "");
}

fn basis(html: &mut Html, environment: &Environment) {
    html.element("h2", "What this rests on");
    html.element("p", &format!(
        "Rolecall {} worked this out from the sources below. Airflow's rules were measured on stock Airflow {}. Composer's were read from Google's source and documentation, and were not tried on a Composer environment.",
        env!("CARGO_PKG_VERSION"),
        environment.release.version()
    ));
    html.element("h3", "Assumptions");
    html.list(&engine::assumptions(environment), "There are none.");
    html.element("h3", "Sources");
    let sources = environment
        .source_history
        .files
        .0
        .iter()
        .map(|file| [file.name.to_string(), file.digest.to_string()]);
    html.table(
        ["File", "SHA-256, first 32 digits"],
        sources.collect(),
        "None is on record: import the environment again.",
    );
}

/// Privileges with the same holders share one list.
fn appendix(html: &mut Html, holders: &[Holders]) {
    let long: Vec<&Holders> = holders.iter().filter(|it| it.certain.len() > MOST_ROWS).collect();
    for alike in long.chunk_by(|a, b| a.certain == b.certain) {
        let verbs = list(alike.iter().map(|it| it.privilege.verb()), "and");
        html.element("h2", &format!("Appendix: who can {verbs}"));
        html.element("small", &list(alike.iter().take(1).flat_map(|it| &it.certain), "and"));
    }
}
