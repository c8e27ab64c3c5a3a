//! Who can: what may be asked, and the answer as text, CSV and JSON.

use super::matrix::role_names;
use super::why::setting;
use crate::catalog::Feature;
use crate::engine::{self, Engine, Question};
use crate::export::csv::cell;
use crate::review::who_can::{Entry, WhoCan};
use crate::text::{query::Choice, words::capitalized};
use serde_json::{Value, json};

/// The abilities on DAGs, the others in Airflow, and the ways around it. Menu entries are left out.
pub fn abilities(engine: &Engine) -> Vec<Choice> {
    let on_dags =
        engine.catalog().abilities_on_dags().map(|each| Question::Dag(each, "a DAG".into()));
    let features = engine.features().filter(|feature| !matches!(feature, Feature::Menu(_)));
    let choice = |question: Question| Choice {
        label: capitalized(&question.verb()),
        ..Choice::new(&question.id(), "")
    };
    on_dags.chain(features.map(Question::Feature)).map(choice).collect()
}

/// For a ticket or a terminal.
pub fn text(engine: &Engine, answer: &WhoCan, is_draft: bool) -> String {
    let mut text = format!("{}\n{}\n", setting(engine, is_draft), answer.summary());
    let mut heading = String::new();
    for entry in &answer.entries {
        let own = format!(
            "{}, {}",
            capitalized(entry.verdict.word()),
            entry.means.label().to_lowercase()
        );
        if own != heading {
            text += &format!("\n{own}\n");
            heading = own;
        }
        let share = match entry.share() {
            share if share.is_empty() => share,
            share => format!(" ({share} DAGs)"),
        };
        text += &format!("  {}{share}: {}\n", entry.who, entry.reason(engine));
    }
    for note in &answer.notes {
        text += &format!("\n{note}\n");
    }
    text
}

pub fn csv(engine: &Engine, answer: &WhoCan) -> String {
    let mut text = "person,verdict,means,dags,roles,reason\r\n".to_owned();
    for entry in &answer.entries {
        let cells = [
            entry.who.to_string(),
            entry.verdict.word().to_owned(),
            entry.means.id().to_owned(),
            entry.share(),
            role_names(engine, &entry.who),
            entry.reason(engine),
        ];
        text += &(cells.map(|text| cell(&text)).join(",") + "\r\n");
    }
    for note in &answer.notes {
        text += &format!("(anyone else),unknown,,,,{}\r\n", cell(note));
    }
    text
}

pub fn json(engine: &Engine, answer: &WhoCan) -> Value {
    let person = |entry: &Entry| {
        json!({
            "email": entry.who.id(),
            "verdict": entry.verdict.word(),
            "means": entry.means.id(),
            "dags": entry.dags.map(|dags| json!({"allowed": dags.allowed, "unknown": dags.unknown})),
            "roles": Vec::from_iter(engine.roles_of(&entry.who).into_iter().map(|(role, _)| role)),
            "reason": entry.reason(engine),
        })
    };
    json!({
        "ability": answer.question.id(),
        "summary": answer.summary(),
        "assumptions": engine::assumptions(engine.environment()),
        "notes": answer.notes,
        "people": Vec::from_iter(answer.entries.iter().map(person)),
    })
}
