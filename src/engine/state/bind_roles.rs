//! Changing Composer's role bindings, where an environment already uses them.

use super::{Refusal, apply::Applied};
use crate::model::{Edit, Environment, Member, MemberId, RoleBinding, RoleName};
use std::collections::BTreeSet;

const MOST_MEMBERS: usize = 1000;
const MOST_GROUPS: usize = 50;

/// The limits are judged on the result of all the edits, so that the only member can be swapped.
pub(super) fn bind_roles(environment: &mut Environment, edits: &[Edit]) -> Vec<Applied> {
    let mut bindings = environment.role_bindings.clone();
    let mut outcomes = Vec::new();
    for edit in edits {
        outcomes.push(match edit {
            _ if environment.role_bindings.is_empty() => Err(Refusal::NoRoleBindings),
            Edit::RoleBinding { role, member, held: true } => {
                bind(&mut bindings, role, member, environment)
            }
            Edit::RoleBinding { role, member, held: false } => {
                Ok(unbind(&mut bindings, role, member))
            }
            _ => Ok(false),
        });
    }
    bindings.retain(|binding| !binding.members.is_empty());
    match beyond_limits(&bindings) {
        None => environment.role_bindings = bindings,
        Some(refusal) => {
            for outcome in outcomes.iter_mut().filter(|outcome| **outcome == Ok(true)) {
                *outcome = Err(refusal.clone());
            }
        }
    }
    outcomes
}

fn bind(
    bindings: &mut Vec<RoleBinding>,
    role: &RoleName,
    member: &MemberId,
    environment: &Environment,
) -> Applied {
    if bindings.iter().any(|binding| binding.role == *role && binding.members.contains(member)) {
        return Ok(false);
    }
    member.validate()?;
    if !environment.roles.contains(role) {
        return Err(Refusal::NoRole(role.clone()));
    }
    if !matches!(member.member(), Member::Person(_)) && !is_group(member) {
        return Err(Refusal::UnbindableMember(member.clone()));
    }
    match bindings.iter_mut().find(|binding| binding.role == *role) {
        Some(binding) => binding.members.push(member.clone()),
        None => bindings.push(RoleBinding { role: role.clone(), members: vec![member.clone()] }),
    }
    Ok(true)
}

fn unbind(bindings: &mut [RoleBinding], role: &RoleName, member: &MemberId) -> bool {
    let mut was_bound = false;
    for binding in bindings.iter_mut().filter(|binding| binding.role == *role) {
        was_bound |= binding.members.contains(member);
        binding.members.retain(|other| other != member);
    }
    was_bound
}

fn beyond_limits(bindings: &[RoleBinding]) -> Option<Refusal> {
    let members = || bindings.iter().flat_map(|binding| &binding.members);
    let groups: BTreeSet<_> = members().filter(|member| is_group(member)).collect();
    if bindings.is_empty() {
        Some(Refusal::LastRoleBinding)
    } else if members().count() > MOST_MEMBERS || groups.len() > MOST_GROUPS {
        Some(Refusal::TooManyRoleBindings)
    } else {
        None
    }
}

fn is_group(member: &MemberId) -> bool {
    member.starts_with("group:")
}
