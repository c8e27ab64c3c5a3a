//! The review as plain text and as JSON.

use super::{Line, Review, SideEffect, What};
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
    /// The review's own counts leave out gains by another way, so one leads where they would say "nobody".
    pub fn lead(&self, effects: &[SideEffect]) -> Lead {
        let headcount = self.headcount();
        let (headline, mut rest) = (headcount.headline(), headcount.besides());
        let Some(gain) = effects.iter().find(|effect| effect.gain != Verdict::Deny) else {
            return Lead { headline, rest: rest.join(" ") };
        };
        let by_another_way = format!("{}.", gain.summary);
        if headcount.gains.is_weaker_than(gain.gain) {
            rest.insert(0, format!("By the usual requests: {headline}"));
            return Lead { headline: by_another_way, rest: rest.join(" ") };
        }
        rest.push(by_another_way);
        Lead { headline, rest: rest.join(" ") }
    }

    pub fn to_text(&self, effects: &[SideEffect]) -> String {
        let mut text = format!("{}\n", self.lead(effects));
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
