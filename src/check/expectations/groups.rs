//! Expectations about the people of a Google group.

use super::Outcome;
use crate::change::people::record;
use crate::engine::{Engine, Who};
use crate::model::{Audience, Claim, Email, Expectation, fold_case};

/// The members that are known, or why the group stands for nobody.
pub(super) fn people(engine: &Engine, group: &str, claim: Claim) -> Result<Vec<Who>, String> {
    let members = engine.group_members(group);
    if claim == Claim::Can && members.people.is_empty() && members.unlisted.is_empty() {
        return Err(format!("Nobody is in {group}."));
    }
    let who = |address: &Email| match record(engine, address) {
        Some(user) => Who::Person(user.email.clone()),
        None => Who::Person((*fold_case(address)).into()),
    };
    Ok(members.people.iter().map(who).collect())
}

/// A member who was not read may break what holds, or be the one whom "only" seems to leave out.
pub(super) fn revise(outcome: Outcome, engine: &Engine, expectation: &Expectation) -> Outcome {
    let is_in_doubt = match outcome {
        Outcome::Holds => expectation.claim != Claim::Only,
        Outcome::Fails(_) => expectation.claim == Claim::Only,
        _ => false,
    };
    let unread = |audience: &Audience| match audience {
        Audience::Group(group) if is_in_doubt => engine.group_members(group).unlisted.pop_first(),
        _ => None,
    };
    expectation.who.iter().find_map(unread).map_or(outcome, Outcome::UnreadGroup)
}
