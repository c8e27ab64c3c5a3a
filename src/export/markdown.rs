//! A summary of a change, for a pull request.

use super::Plan;
use crate::change::fixes;
use crate::engine::{Engine, Who};
use crate::review::{LostUse, Review, Section, SideEffect, TeamChange, UsedAccess};
use crate::text::words::{count, some_of};
use crate::workspace::Workspace;
use std::{cmp::Reverse, fmt::Write};

/// How many people or details a line names, and how many lines a list has.
const MOST_NAMED: usize = 10;
const MOST_LINES: usize = 100;
const MOST_USES_OF_A_TEAM: usize = 3;
/// Each search for a fix builds several engines.
const MOST_FIXES: usize = 30;
/// GitHub refuses a comment of over 65,536 characters. Seven lists and a dozen warnings stay below.
const PART_BYTES: usize = 7_000;
const LINE_BYTES: usize = 1_000;

impl Plan {
    pub fn markdown(&self, review: &Review, effects: &[SideEffect]) -> String {
        let name = match &*self.address.name {
            "" => "Airflow".to_owned(),
            name => escape(name),
        };
        let lead = escape(&review.lead(effects).to_string());
        let mut text = format!("## Access changes in {name}\n\n{lead}\n");
        for warning in &self.warnings {
            let kind = if warning.is_grave() { "Warning" } else { "Note" };
            let _ = writeln!(text, "\n> **{kind}:** {}", escape(&warning.to_string()));
        }
        overview(&mut text, review);
        let lines = |section: &Section| -> Vec<String> {
            let of = |line| {
                let people = some_of(review.people(line).iter().map(|(who, _)| who), MOST_NAMED);
                let named = if line.reach > 2 { format!(" ({people})") } else { String::new() };
                format!("  - {}", escape(&(review.sentence(line) + &named)))
            };
            let cause = format!("- **{}**", escape(&section.cause.to_string()));
            [cause].into_iter().chain(section.lines.iter().map(of)).collect()
        };
        part(&mut text, "Gains", &mut review.gains().flat_map(lines));
        part(&mut text, "Losses", &mut review.losses().flat_map(lines));
        let effect = |effect: &SideEffect| {
            let details = some_of(effect.details.iter(), MOST_NAMED);
            format!("- {}", escape(&format!("{}: {details}", effect.summary)))
        };
        part(&mut text, "Side effects", &mut effects.iter().map(effect));
        let steps = (1..).zip(&self.steps);
        let mut steps = steps.map(|(number, step)| format!("{number}. {}", escape(&step.title())));
        part(&mut text, &format!("Plan: {}", count(self.steps.len(), "step")), &mut steps);
        text
    }
}

/// The lost access that was in use, and for a large change each team before and after.
fn overview(text: &mut String, review: &Review) {
    if !review.has_log() && !review.is_large() {
        return;
    }
    let [before, after] = review.environments().clone().map(Engine::new);
    let used = UsedAccess::between(&before, &after);
    if let Some(summary) = used.summary() {
        let mut lines = [escape(&summary) + "\n"].into_iter().chain(lost_in_use(&used, &after));
        part(text, "In use", &mut lines);
    }
    if review.is_large() {
        let row = |team: TeamChange| {
            let (name, besides) = (escape(&team.name), escape(&team.besides_dags()));
            format!("| {name} | {} | {} | {} | {besides} |", team.people, team.view, team.trigger)
        };
        let heading = "| Team | People | DAGs to view | DAGs to trigger | Besides DAGs |\n|---|---|---|---|---|";
        let rows = review.by_team(&before, &after).into_iter().map(row);
        part(text, "By team", &mut [heading.to_owned()].into_iter().chain(rows));
    }
}

/// Each team's most frequent, with the smallest fix that would give each back.
fn lost_in_use(used: &UsedAccess, after: &Engine) -> Vec<String> {
    let workspace = Workspace::new(after.environment().clone());
    let smallest_fix = |lost: &LostUse| {
        let (who, question) = (Who::Person(lost.email.clone()), lost.question()?);
        fixes::best(fixes::trials(&workspace, after, &who, &question)).into_iter().next()
    };
    let (mut lines, mut searches) = (Vec::new(), 0);
    for (team, mut lost) in used.by_team() {
        lines.push(format!("- **{}**", escape(team.unwrap_or("Outside any folder"))));
        lost.sort_by_key(|lost| Reverse(lost.count));
        for lost in lost.iter().take(MOST_USES_OF_A_TEAM) {
            let mut line = lost.sentence();
            searches += 1;
            if searches <= MOST_FIXES
                && let Some(offer) = smallest_fix(lost)
            {
                line += &format!(". Smallest fix: {}", offer.fix.label);
            }
            lines.push(format!("  - {}", escape(&line)));
        }
        if lost.len() > MOST_USES_OF_A_TEAM {
            lines.push(format!("  - And {} more", lost.len() - MOST_USES_OF_A_TEAM));
        }
    }
    lines
}

fn part(text: &mut String, title: &str, lines: &mut dyn Iterator<Item = String>) {
    let mut lines = lines.peekable();
    if lines.peek().is_none() {
        return;
    }
    let _ = writeln!(text, "\n### {title}\n");
    let (end, mut shown) = (text.len() + PART_BYTES, 0);
    while let Some(line) = lines.next_if(|line| shown < MOST_LINES && text.len() + line.len() < end)
    {
        let _ = writeln!(text, "{line}");
        shown += 1;
    }
    if lines.peek().is_some() {
        let _ = writeln!(
            text,
            "\nOnly the first {shown} lines are shown. `rolecall diff` and `rolecall plan` have all."
        );
    }
}

/// Keeps a name from becoming markup, a link or a tag, and cuts a line that is too long.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if escaped.len() >= LINE_BYTES {
            return escaped + "…";
        }
        if r"\`*_[]<>&~|$#!".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}
