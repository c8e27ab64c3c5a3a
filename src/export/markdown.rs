//! A summary of a change, for a pull request.

use super::Plan;
use crate::review::{Review, Section, SideEffect};
use crate::text::words::{count, some_of};
use std::fmt::Write;

/// How many people or details a line names, and how many lines a list has. GitHub cuts long texts.
const MOST_NAMED: usize = 10;
const MOST_LINES: usize = 100;

impl Plan {
    pub fn markdown(&self, review: &Review, effects: &[SideEffect]) -> String {
        let name = match &*self.address.name {
            "" => "Airflow".to_owned(),
            name => escape(name),
        };
        let mut text = format!("## Access changes in {name}\n\n{}\n", review.summary());
        for warning in &self.warnings {
            let kind = if warning.is_grave() { "Warning" } else { "Note" };
            let _ = writeln!(text, "\n> **{kind}:** {}", escape(&warning.to_string()));
        }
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

fn part(text: &mut String, title: &str, lines: &mut dyn Iterator<Item = String>) {
    let shown: Vec<_> = lines.take(MOST_LINES).collect();
    if !shown.is_empty() {
        let _ = writeln!(text, "\n### {title}\n\n{}", shown.join("\n"));
    }
    if lines.next().is_some() {
        let _ = writeln!(text, "\nOnly the first {MOST_LINES} lines are shown.");
    }
}

/// Keeps a name from becoming markup, a link or a tag.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if r"\`*_[]<>&~|$#!".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}
