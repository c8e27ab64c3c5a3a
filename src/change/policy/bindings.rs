//! Where role bindings decide everyone's roles, the policy changes those, and no stored role.
//!
//! A group is bound as a group, so its joiners and leavers need no plan.

use super::goal::{Effect, Goal};
use super::intent::{Expansion, Intent, Wanted};
use super::{Compiled, people::Difference};
use crate::model::{Edit, Email, Environment, Member, MemberId, Policy, RoleName, fold_case};
use std::collections::{BTreeMap, BTreeSet};

/// Each bound role's members. A policy leaves alone what it cannot name, such as a domain.
pub(super) fn bound(environment: &Environment) -> BTreeMap<&RoleName, BTreeSet<&MemberId>> {
    let groups = environment.group_names();
    let can_be_named = |member: &&MemberId| {
        let is_kind = match member.member() {
            Member::Person(address) => {
                Email::from(address).validate().is_ok() && !groups.contains(&*fold_case(address))
            }
            Member::Group(_) => true,
            _ => false,
        };
        is_kind && member.validate().is_ok()
    };
    let mut bound = BTreeMap::<_, BTreeSet<_>>::new();
    for binding in
        environment.role_bindings.iter().filter(|it| environment.roles.contains(&it.role))
    {
        bound.entry(&binding.role).or_default().extend(binding.members.iter().filter(can_be_named));
    }
    bound
}

/// One member's bindings, whatever the case of its address.
#[derive(Default)]
struct Bindings {
    /// With each spelling that is bound.
    held: BTreeMap<RoleName, Vec<MemberId>>,
    wanted: Wanted,
}

pub(super) fn compare(goal: &Goal<'_>, intent: &Intent, compiled: &mut Compiled) {
    let mut members = wanted(goal, intent);
    for (role, bound) in bound(goal.engine.environment()) {
        for member in bound.into_iter().filter(|_| goal.owned.contains(role)) {
            let held = &mut members.entry(folded(member)).or_default().held;
            held.entry(role.clone()).or_default().push(member.clone());
        }
    }
    for (member, Bindings { held, wanted }) in &members {
        let lacking = wanted.roles.iter().filter(|role| !held.contains_key(*role));
        let is_held_back = intent.holds_back(lacking.clone());
        let gains: Vec<_> = lacking.filter(|role| !intent.maybe_withheld.contains(*role)).collect();
        let extra = held.keys().filter(|role| !wanted.roles.contains(*role));
        let losses: Vec<_> =
            extra.filter(|role| !is_held_back && !intent.maybe_given.contains(*role)).collect();
        let set = |role: &RoleName, member: &MemberId, held| Edit::RoleBinding {
            role: role.clone(),
            member: member.clone(),
            held,
        };
        let mut edits: Vec<_> = gains.iter().map(|role| set(role, member, true)).collect();
        for (role, spellings) in held.iter().filter(|(role, _)| losses.contains(role)) {
            edits.extend(spellings.iter().map(|spelling| set(role, spelling, false)));
        }
        if !edits.is_empty() {
            let email = &Email::from(Policy::written(member));
            let mut drift = Difference { email, wanted, gains, losses }.drift(goal, edits);
            drift.person.take_if(|_| matches!(member.member(), Member::Group(_)));
            compiled.drift.push(drift);
        }
    }
}

fn wanted(goal: &Goal<'_>, intent: &Intent) -> BTreeMap<MemberId, Bindings> {
    let mut members = BTreeMap::<MemberId, Bindings>::new();
    for roster in goal.rosters() {
        let base = goal.base.iter().filter(|_| goal.team_of(&roster.role).is_some());
        for member in roster.members {
            if let Effect::EndedOn(day) = roster.effect {
                members
                    .entry(folded(member))
                    .or_default()
                    .wanted
                    .ended
                    .insert(roster.role.clone(), day);
            }
            if roster.effect != Effect::Gives {
                continue;
            }
            let people = Expansion::of(goal.engine, member).people;
            for role in base.clone().chain([&roster.role]) {
                let is_due = |email: &&Email| {
                    intent.people.get(*email).is_some_and(|it| it.roles.contains(role))
                };
                // A binding cannot leave someone out of a group, so the others are bound one by one.
                let bound: Vec<_> = if people.iter().all(|email| is_due(&email)) {
                    vec![member.clone()]
                } else {
                    people.iter().filter(is_due).map(|email| MemberId::person(email)).collect()
                };
                for member in bound {
                    members.entry(folded(&member)).or_default().wanted.roles.insert(role.clone());
                }
            }
        }
    }
    members
}

/// With its address in lower case, which is the only spelling that is known to match.
fn folded(member: &MemberId) -> MemberId {
    match member.split_once(':') {
        Some((kind, address)) if !kind.starts_with("principal") => {
            format!("{kind}:{}", fold_case(address)).into()
        }
        _ => member.clone(),
    }
}
