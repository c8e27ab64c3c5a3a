//! The review as plain text and as JSON.

use super::{Line, Reached, Review, SideEffect, What};
use crate::engine::{Question, Verdict};
use crate::text::words::{number, some_of};
use serde_json::{Value, json};
use std::fmt::{self, Write};

/// How many people of a line, and details of a side effect, the text names.
const MOST_NAMED: usize = 10;

/// What a review opens with.
pub struct Lead {
    pub headline: String,
    pub rest: String,
}

impl fmt::Display for Lead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.headline, self.rest).trim_end())
    }
}

impl Review {
    /// A gain by another way comes first, since the review's own counts leave it out. One that is
    /// not certain does so only if they have no gain.
    fn leading_gain<'a>(&self, effects: &'a [SideEffect]) -> Option<&'a SideEffect> {
        let with = |verdict| effects.iter().find(|effect| effect.gain == verdict);
        let has_no_gain = |_: &&SideEffect| self.headcount().gains == Reached::default();
        with(Verdict::Allow).or_else(|| with(Verdict::Unknown).filter(has_no_gain))
    }

    pub fn lead(&self, effects: &[SideEffect]) -> Lead {
        if let Some(gain) = self.leading_gain(effects) {
            let rest = format!("By the usual requests: {}", self.summary());
            return Lead { headline: format!("{}.", gain.summary), rest };
        }
        let headcount = self.headcount();
        Lead { headline: headcount.headline(), rest: headcount.besides().join(" ") }
    }

    /// The headline, and what it leaves out.
    pub fn summary(&self) -> String {
        self.lead(&[]).to_string()
    }

    pub fn to_text(&self, effects: &[SideEffect]) -> String {
        let lead = self.lead(effects);
        let mut text = if self.leading_gain(effects).is_some() {
            format!("{}\n{}\n", lead.headline, lead.rest)
        } else {
            format!("{lead}\n")
        };
        for section in &self.sections {
            let (kind, sign) = if section.is_gain { ("Gain", '+') } else { ("Loss", '-') };
            let _ = writeln!(text, "\n{kind}: {}", section.cause);
            for line in &section.lines {
                let _ = writeln!(
                    text,
                    "  {sign} {}\n      {}",
                    self.sentence(line),
                    line.labels().join(", ")
                );
                if line.reach > 2 {
                    let _ = writeln!(
                        text,
                        "      {}",
                        some_of(self.people(line).iter().map(|(who, _)| who), MOST_NAMED)
                    );
                }
            }
        }
        for effect in effects {
            let _ = writeln!(text, "\nSide effect: {}", effect.summary);
            for detail in effect.details.iter().take(MOST_NAMED) {
                let _ = writeln!(text, "      {detail}");
            }
            if let Some(more @ 1..) = effect.details.len().checked_sub(MOST_NAMED) {
                let _ = writeln!(text, "      and {} more", number(more));
            }
        }
        text
    }

    /// Down to every person and DAG. People with the same DAGs are listed together.
    pub fn to_json(&self, effects: &[SideEffect]) -> Value {
        let lines = |is_gain: bool| -> Vec<Value> {
            let sections = self.sections.iter().filter(|section| section.is_gain == is_gain);
            sections
                .flat_map(|section| {
                    section
                        .lines
                        .iter()
                        .map(|line| self.line_json(line, &section.cause.to_string()))
                })
                .collect()
        };
        let effects: Vec<_> = effects
            .iter()
            .map(|effect| json!({"summary": effect.summary, "details": effect.details}))
            .collect();
        json!({"gains": lines(true), "losses": lines(false), "side_effects": effects})
    }

    fn line_json(&self, line: &Line, cause: &str) -> Value {
        let abilities: Vec<_> = match &line.what {
            What::OnDags(abilities) => abilities.iter().map(ToString::to_string).collect(),
            What::Features(features) => {
                features.iter().map(|feature| Question::Feature(feature.clone()).id()).collect()
            }
        };
        let groups = line.parts.iter().map(|(group, sets)| {
            let people: Vec<_> = self.members(*group).iter().map(|who| who.id()).collect();
            let mut dags: Vec<_> = sets.iter().flat_map(|set| self.diff.dags(set)).collect();
            dags.sort_unstable();
            json!({"people": people, "dags": dags})
        });
        json!({
            "sentence": self.sentence(line),
            "cause": cause,
            "before": line.before,
            "after": line.after,
            "abilities": abilities,
            "groups": groups.collect::<Vec<_>>(),
        })
    }
}
