//! What the DAG folder left unknown, for the user to fill in.

use crate::model::{AccessControl, Cause, Dag, DagFile, Environment, Fact, IdPattern};
use crate::present::{
    choices::dag_route,
    route::{Place, Route},
};
use crate::text::words::count;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// The file and the line.
    pub place: String,
    pub what: String,
    pub reason: String,
    /// Where it can be filled in.
    pub route: Option<Route>,
}

/// More places than this with one cause are told as one.
const MOST_ALIKE: usize = 3;

pub fn gaps(environment: &Environment) -> Vec<Gap> {
    let mut gaps = Vec::new();
    if let Some(policy) = &environment.cluster_policy {
        let (place, reason) = (place(&policy.file, policy.line), policy.cause.to_string());
        gaps.push(Gap { place, what: "A cluster policy".to_owned(), reason, route: None });
    }
    let unnamed = environment.unnamed_dags.iter().map(|it| Gap {
        place: place(&it.file, it.line),
        what: match it.id.exact() {
            Some(id) => format!("The DAG {id}"),
            None if it.id == IdPattern::default() => "DAG ids".to_owned(),
            None => format!("DAG ids like {}", it.id),
        },
        reason: it.reason(),
        route: Some(Place::Dags.route()),
    });
    gaps.extend(by_cause(unnamed, |many| {
        format!("DAG ids, here and in {}", count(many - 1, "more place"))
    }));
    let computed = environment.dags.iter().filter_map(|dag| {
        let AccessControl::Computed { line, cause, .. } = &dag.access_control else { return None };
        Some(Gap {
            place: place(dag.file.as_ref()?, *line),
            what: format!("access_control of {}", dag.id),
            reason: cause.to_string(),
            route: Some(dag_route(&dag.id)),
        })
    });
    gaps.extend(by_cause(computed, |many| {
        format!("access_control, here and of {}", count(many - 1, "more DAG"))
    }));
    gaps
}

fn place(file: &DagFile, line: u32) -> String {
    format!("{file}:{line}")
}

/// One cause gets one message. `what` names a number of gaps.
fn by_cause(gaps: impl Iterator<Item = Gap>, what: fn(usize) -> String) -> Vec<Gap> {
    let mut alike = BTreeMap::<String, Vec<Gap>>::new();
    for gap in gaps {
        alike.entry(gap.reason.clone()).or_default().push(gap);
    }
    for gaps in alike.values_mut().filter(|gaps| gaps.len() > MOST_ALIKE) {
        let what = what(gaps.len());
        gaps.truncate(1);
        if let Some(first) = gaps.first_mut() {
            (first.what, first.route) = (what, Some(Place::Dags.route()));
        }
    }
    alike.into_values().flatten().collect()
}

/// Facts that one press gives.
pub struct Answer {
    pub offer: String,
    /// For the toast and for undo.
    pub done: String,
    pub facts: Vec<Fact>,
}

pub fn answers(environment: &Environment) -> Vec<Answer> {
    let mut answers = Vec::new();
    let facts = name_after_files(environment);
    if !facts.is_empty() {
        let dags = count(facts.len(), "DAG");
        let (offer, done) = (format!("Name {dags} after their files"), format!("Named {dags}"));
        answers.push(Answer { offer, done, facts });
    }
    let about_policy = |offer: &str, done: &str, is_harmless| Answer {
        offer: offer.to_owned(),
        done: done.to_owned(),
        facts: vec![Fact::PolicyIsHarmless(is_harmless)],
    };
    if environment.cluster_policy.is_some() {
        answers.push(about_policy(
            "The policy changes no access_control",
            "Set the cluster policy aside",
            true,
        ));
    } else if environment.source_history.harmless_policy.is_some() {
        answers.push(about_policy(
            "Count the cluster policy again",
            "Counted the cluster policy",
            false,
        ));
    }
    answers
}

/// For someone who knows that each listed file holds one DAG of its own name. A name that two files
/// share, or that cannot be an id, is left open.
pub fn name_after_files(environment: &Environment) -> Vec<Fact> {
    let listed = environment.unnamed_dags.iter().filter(|note| note.cause == Cause::OnlyListed);
    let named = listed.filter_map(|note| {
        let stem = note.file.rsplit('/').next()?.strip_suffix(".py")?;
        Some(Dag {
            line: Some(note.line),
            ..Dag::new(stem.into(), note.file.clone(), AccessControl::NotRead)
        })
    });
    let dags: Vec<Dag> = named.collect();
    let mut seen = FxHashSet::default();
    let shared: FxHashSet<&str> =
        dags.iter().map(|dag| &*dag.id).filter(|id| !seen.insert(*id)).collect();
    let is_free =
        |dag: &&Dag| environment.dags.get(&dag.id).is_none_or(|known| known.file.is_none());
    let fits = |dag: &&Dag| dag.id.validate().is_ok() && !shared.contains(&*dag.id);
    dags.iter().filter(is_free).filter(fits).cloned().map(Fact::Dag).collect()
}
