//! Giving and taking roles where Composer's role bindings decide them, and no record does.

use crate::engine::Engine;
use crate::model::{Edit, Email, Environment, Member, MemberId, RoleBinding, fold_case};
use std::collections::BTreeSet;

pub fn are_in_use(engine: &Engine) -> bool {
    !engine.environment().role_bindings.is_empty()
}

/// Composer compares addresses in lower case.
pub fn bind(email: &Email, role: &str) -> Edit {
    Edit::RoleBinding { role: role.into(), member: MemberId::person(&fold_case(email)), held: true }
}

/// Takes someone out of the bindings that name them: those of one role, or with no role all of them.
pub fn unbind(environment: &Environment, email: &Email, only: Option<&str>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for RoleBinding { role, members } in &environment.role_bindings {
        if only.is_some_and(|only| **role != *only) {
            continue;
        }
        for member in members {
            if matches!(member.member(), Member::Person(bound) if bound.eq_ignore_ascii_case(email))
            {
                edits.push(Edit::RoleBinding {
                    role: role.clone(),
                    member: member.clone(),
                    held: false,
                });
            }
        }
    }
    edits
}

/// A group that is bound to the role, with one of the people who is in it or may be.
pub fn through_group<'a>(
    engine: &'a Engine,
    people: &'a [Email],
    role: &str,
) -> Option<(&'a str, &'a Email)> {
    let bindings =
        engine.environment().role_bindings.iter().filter(|binding| *binding.role == *role);
    for member in bindings.flat_map(|binding| &binding.members) {
        let Member::Group(group) = member.member() else { continue };
        let members = engine.group_members(group);
        let listed: BTreeSet<_> = members.people.iter().map(|email| fold_case(email)).collect();
        let may_be_in =
            |email: &&Email| !members.unlisted.is_empty() || listed.contains(&fold_case(email));
        if let Some(email) = people.iter().find(may_be_in) {
            return Some((group, email));
        }
    }
    None
}
