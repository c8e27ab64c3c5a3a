//! Turns a [`Policy`] into ordinary edits, and an environment into its first policy.
//!
//! Say the policy has the team `risk` with the members of `group:risk@`, and Ana, who holds the
//! role `finance`, has moved to that group. [`compile`] goes through these steps:
//!
//! 1. `goal` picks this environment's values, fills in the defaults and works out the settings.
//! 2. `validate` and `roles` check each name against the environment.
//! 3. `intent` expands the groups: Ana is to hold `risk` and the base role.
//! 4. `settings`, `roles`, `readers` and `people` compare. Each difference is a [`Drift`] with its
//!    edits. Ana's is a mover: give `risk`, take `finance`.
//!
//! A policy owns who holds the built-in roles, the base role and the roles that it names. It
//! leaves all else alone, and it never deletes a role or a record.

mod bindings;
mod drift;
mod expectations;
mod first;
mod from_usage;
mod goal;
mod intent;
mod isolate;
mod people;
mod readers;
mod roles;
mod settings;
mod validate;
mod yaml;

pub use drift::{Drift, DriftKind};
pub use first::first_policy;
pub use from_usage::{NoProposal, ProposedPolicy, policy_from_usage};
pub use isolate::isolating;
pub use yaml::to_yaml;

use super::Proposal;
use crate::engine::Engine;
use crate::model::{Date, Edit, Expectation, Mistake, Policy, Role, RoleName};
use crate::text::words::{count, list, some_of};
use goal::Goal;
use intent::Intent;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// How an environment differs from a policy.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compiled {
    /// What cannot be known, then settings and roles, then people in the order of their addresses.
    pub drift: Vec<Drift>,
    /// What must be true once the edits are made.
    pub expectations: Vec<Expectation>,
    /// Worth knowing, and no failure.
    pub notes: Vec<String>,
}

/// Compares the engine's environment with the policy. Exceptions end by `today`.
pub fn compile(policy: &Policy, engine: &Engine, today: Date) -> Result<Compiled, Vec<Mistake>> {
    let policy = policy.for_environment(&engine.environment().address).map_err(|it| vec![it])?;
    let goal = Goal::new(&policy, engine, today);
    let mut mistakes = validate::mistakes(&goal);
    let definitions = roles::define(&goal, &mut mistakes);
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let intent = Intent::new(&goal);
    let mut compiled = Compiled::default();
    compiled.drift.extend(intent.unknowns());
    if engine.environment().users.is_empty() && !goal.uses_bindings() {
        let message =
            "No user was read, so whoever holds a role today is not known. Import `users list`.";
        compiled.drift.push(Drift::new(DriftKind::Unknown, &[], message.to_owned(), Vec::new()));
    }
    settings::compare(&goal, &mut compiled);
    roles::compare(&goal, &definitions, &mut compiled);
    readers::compare(&goal, &mut compiled);
    if goal.uses_bindings() {
        bindings::compare(&goal, &intent, &mut compiled);
    } else {
        people::compare(&goal, &intent, &mut compiled);
    }
    if compiled.has_edits() && !intent.leaves_an_admin(&goal) {
        let message = format!("it would leave no {} who can sign in: name one", Role::ADMIN);
        return Err(vec![Mistake::new(&["admins"], message)]);
    }
    compiled.expectations = expectations::of(&goal, &intent, &definitions);
    compiled.notes.extend(notes(&goal, &definitions, &compiled.drift));
    Ok(compiled)
}

impl Compiled {
    pub fn has_edits(&self) -> bool {
        self.drift.iter().any(|drift| !drift.edits.is_empty())
    }

    pub fn edits(&self) -> Vec<Edit> {
        self.drift.iter().flat_map(|drift| &drift.edits).cloned().collect()
    }

    pub fn proposal(&self) -> Proposal {
        Proposal { label: "Followed the policy".into(), edits: self.edits() }
    }

    /// A mover is under both teams. What concerns no team is under `None`.
    pub fn by_team(&self) -> BTreeMap<Option<&RoleName>, Vec<&Drift>> {
        let mut teams = BTreeMap::<_, Vec<_>>::new();
        for drift in &self.drift {
            if drift.teams.is_empty() {
                teams.entry(None).or_default().push(drift);
            }
            for team in &drift.teams {
                teams.entry(Some(team)).or_default().push(drift);
            }
        }
        teams
    }

    /// "2 joiners and 1 leaver". Empty without drift.
    pub fn summary(&self) -> String {
        let mut counts = BTreeMap::<DriftKind, usize>::new();
        for drift in &self.drift {
            *counts.entry(drift.kind).or_default() += 1;
        }
        list(counts.into_iter().map(|(kind, many)| count(many, kind.noun())), "and")
    }
}

fn notes(goal: &Goal<'_>, definitions: &roles::Definitions, drift: &[Drift]) -> Vec<String> {
    let mut notes = Vec::new();
    let environment = goal.engine.environment();
    let opens_all = |role: &&RoleName| roles::is_wide(goal, definitions, role);
    if !goal.policy.teams.is_empty()
        && let Some(role) = goal.base.iter().chain([&goal.newcomers]).find(opens_all)
    {
        notes.push(format!("{role} opens every DAG, so the teams restrict nobody who gets it."));
    }
    let held: FxHashSet<&RoleName> =
        environment.users.iter().flat_map(|user| &user.roles).collect();
    let others: BTreeSet<_> = held.into_iter().filter(|role| !goal.owned.contains(*role)).collect();
    if !others.is_empty() && !goal.uses_bindings() {
        let names = some_of(others.iter(), 5);
        notes.push(format!("The policy does not name {names}, so whoever holds one keeps it."));
    }
    let expired = goal.policy.exceptions.iter().filter(|it| it.has_expired(goal.today)).count();
    if expired > 0 && drift.iter().all(|it| it.kind != DriftKind::Expired) {
        notes.push(format!("{} ended, and can be deleted.", count(expired, "exception")));
    }
    notes
}
