//! A summary of a change, for a pull request.

use super::Plan;
use crate::review::{Review, Section, SideEffect};
use crate::text::words::{count, some_of};
use std::fmt::Write;

/// How many people or details a line names, and how many lines a list has.
const MOST_NAMED: usize = 10;
const MOST_LINES: usize = 100;
/// GitHub refuses a comment of over 65,536 characters. Five lists and a dozen warnings stay below.
const PART_BYTES: usize = 10_000;
const LINE_BYTES: usize = 1_000;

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
