//! An expectation as a sentence.

use crate::engine::{Engine, Question};
use crate::model::{Audience, Claim, DagId, DagScope, Expectation};
use crate::text::words::list;

/// What it asks, with an empty id in place of the DAG.
pub(super) fn question(engine: &Engine, expectation: &Expectation) -> Option<Question> {
    let placeholder = expectation.dags.as_ref().map(|_| DagId::from(""));
    engine.question(&expectation.ability, placeholder.as_ref())
}

/// "Members of finance can trigger every DAG in finance"
pub fn sentence(engine: &Engine, expectation: &Expectation) -> String {
    let Expectation { who, claim, ability, dags } = expectation;
    let by_team = who.contains(&Audience::OwnTeam);
    let quantity = if *claim == Claim::Can { "every" } else { "any" };
    let object = dags.as_ref().map(|dags| match (dags, by_team) {
        (DagScope::Dag(dag), _) => dag.clone(),
        (DagScope::All, true) => "it".into(),
        (DagScope::All, false) => format!("{quantity} DAG").into(),
        (DagScope::Folder(folder), true) => format!("it, in {folder}").into(),
        (DagScope::Folder(folder), false) => format!("{quantity} DAG in {folder}").into(),
    });
    let verb = engine
        .question(ability, object.as_ref())
        .map_or_else(|| format!("\"{ability}\""), |question| question.verb());
    let names = who.iter().enumerate().map(|(place, audience)| {
        let name = match (audience, claim) {
            (Audience::Person(email), _) => return email.to_string(),
            (Audience::Group(group), _) => format!("members of {group}"),
            (Audience::Role(role), Claim::Only) => return role.to_string(),
            (Audience::Role(role), _) => format!("members of {role}"),
            (Audience::Everyone, _) => "everyone".to_owned(),
            (Audience::SomeoneNew, _) => "someone new".to_owned(),
            (Audience::SomeoneNewInUi, _) => "someone new (UI first)".to_owned(),
            (Audience::SomeoneNewInApi, _) => "someone new (REST API first)".to_owned(),
            (Audience::OwnTeam, _) => "a DAG's own team".to_owned(),
        };
        let starts = place == 0 && *claim != Claim::Only;
        if starts { crate::text::words::capitalized(&name) } else { name }
    });
    let names = list(names, "and");
    match claim {
        Claim::Can => format!("{names} can {verb}"),
        Claim::Cannot if who.contains(&Audience::Everyone) => format!("Nobody can {verb}"),
        Claim::Cannot => format!("{names} cannot {verb}"),
        Claim::Only => format!("Only {names} can {verb}"),
    }
}
