//! Policies, custom roles and groups.

use crate::import::{Gravity, ImportReport, Kind, Problem, part::Parts};
use crate::model::{Assumption, Environment, Member, MemberId, Scope};
use std::{collections::BTreeSet, sync::Arc};

/// A policy replaces the one that was known for its scope.
pub fn join(environment: &mut Environment, parts: &Parts, report: &mut ImportReport) {
    let iam = Arc::make_mut(&mut environment.iam);
    let is_given = |scope: &Scope| parts.policies.iter().any(|policy| policy.scope == *scope);
    iam.bindings.retain(|binding| {
        !(is_given(&binding.scope)
            || parts.has_ancestors && matches!(binding.scope, Scope::Ancestor(_)))
    });
    iam.bindings.extend(parts.policies.iter().flat_map(|policy| policy.bindings.iter().cloned()));
    iam.project_known |= is_given(&Scope::Project);
    iam.bucket_known |= is_given(&Scope::Bucket);
    iam.ancestors_known |= parts.has_ancestors;
    iam.custom_roles
        .extend(parts.custom_roles.iter().filter(|(role, _)| role.is_custom()).cloned());
    if !parts.groups.is_empty() {
        join_groups(environment, parts, report);
    }
}

fn join_groups(environment: &mut Environment, parts: &Parts, report: &mut ImportReport) {
    let mut named = Vec::new();
    for group in &parts.groups {
        let described = parts.group_names.iter().find(|(resource, _)| *resource == group.resource);
        match described.map(|(_, address)| address).or(group.address.as_ref()) {
            Some(address) => named.push((address.to_ascii_lowercase(), group)),
            None => {
                let why = "it does not say which group these members are in; name the file after the group, as in finance@example.com.json, or keep the command above the output";
                report.understood.retain(|understood| {
                    (understood.kind, &understood.file) != (Kind::Group, &group.file)
                });
                report.problems.push(Problem::new(&group.file, Gravity::Skipped, why));
            }
        }
    }
    let iam = Arc::make_mut(&mut environment.iam);
    let bound = iam.bindings.iter().filter_map(|binding| match binding.member.member() {
        Member::Group(address) => Some(address.to_ascii_lowercase()),
        _ => None,
    });
    let listed = iam
        .groups
        .keys()
        .map(ToString::to_string)
        .chain(named.iter().map(|(address, _)| address.clone()));
    let groups: BTreeSet<String> = bound.chain(listed).collect();
    let member = |(address, is_group): &(String, Option<bool>)| match is_group
        .unwrap_or_else(|| groups.contains(&address.to_ascii_lowercase()))
    {
        true => format!("group:{address}").into(),
        false => MemberId::person(address),
    };
    for (address, group) in &named {
        iam.groups.insert(address.as_str().into(), group.members.iter().map(member).collect());
    }
    let is_untyped =
        named.iter().flat_map(|(_, group)| &group.members).any(|(_, is_group)| is_group.is_none());
    environment.set_assumed(Assumption::UntypedMembersArePeople, is_untyped);
}
