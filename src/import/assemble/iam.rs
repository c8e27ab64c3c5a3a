//! Policies, custom roles and groups.

use crate::import::part::{Group, GroupMember, MAYBE_GROUP, Parts, UNLISTED};
use crate::import::{Gravity, ImportReport, Kind, Problem};
use crate::model::{Account, Assumption, Environment, Member, MemberId, Scope};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A policy replaces the one that was known for its scope.
pub fn join(environment: &mut Environment, parts: &Parts, report: &mut ImportReport) {
    let iam = Arc::make_mut(&mut environment.iam);
    let given: BTreeSet<&Scope> = parts.policies.iter().map(|policy| &policy.scope).collect();
    iam.bindings.retain(|binding| {
        let is_inherited = matches!(binding.scope, Scope::Ancestor(_));
        !(given.contains(&binding.scope) || parts.has_ancestors && is_inherited)
    });
    iam.bindings.extend(parts.policies.iter().flat_map(|policy| policy.bindings.iter().cloned()));
    iam.project_known |= given.contains(&Scope::Project);
    iam.bucket_known |= given.contains(&Scope::Bucket);
    iam.ancestors_known |= parts.has_ancestors;
    let custom = parts.custom_roles.iter().filter(|(role, _)| role.is_custom());
    iam.custom_roles.extend(custom.map(|(role, held)| (role.clone(), held.clone())));

    for (address, lists) in by_address(parts, report) {
        let mut members = BTreeSet::new();
        if lists.iter().all(|list| list.is_partial) {
            members = iam.groups.remove(&*address).unwrap_or_default();
            members.insert(format!("{UNLISTED}{address}").into());
        }
        members.extend(lists.iter().flat_map(|list| &list.members).flat_map(ids));
        iam.groups.insert(address.into(), members);
    }
    settle_members(environment);
}

fn by_address<'a>(parts: &'a Parts, report: &mut ImportReport) -> BTreeMap<String, Vec<&'a Group>> {
    let mut named = BTreeMap::<String, Vec<&Group>>::new();
    for group in &parts.groups {
        match parts.group_names.get(&group.resource).or(group.address.as_ref()) {
            Some(address) => named.entry(address.to_ascii_lowercase()).or_default().push(group),
            None => {
                let why = "it does not say which group these members are in; name the file after the group, as in finance@example.com.json, or keep the command above the output";
                report.understood.retain(|understood| {
                    (understood.kind, &understood.file) != (Kind::Group, &group.file)
                });
                report.problems.push(Problem::new(&group.file, Gravity::Skipped, why));
            }
        }
    }
    named
}

fn ids(member: &GroupMember) -> Vec<MemberId> {
    let address = &member.address;
    match member.is_group {
        Some(true) => vec![format!("group:{address}").into()],
        None if !address.ends_with(".gserviceaccount.com") => {
            vec![MemberId::person(address), format!("{MAYBE_GROUP}{address}").into()]
        }
        _ => vec![MemberId::person(address)],
    }
}

/// Decides each member that may be a group, as far as the rest of the environment shows it.
pub fn settle_members(environment: &mut Environment) {
    let is_open = |member: &MemberId| member.starts_with(MAYBE_GROUP);
    if environment.iam.groups.values().flatten().any(is_open) {
        let (groups, people) = (environment.group_names(), known_people(environment));
        for members in Arc::make_mut(&mut environment.iam).groups.values_mut() {
            let open: Vec<MemberId> = members.iter().filter(|it| is_open(it)).cloned().collect();
            for member in open {
                let address = member.trim_start_matches(MAYBE_GROUP);
                if groups.contains(&address.to_ascii_lowercase()) {
                    members.remove(&MemberId::person(address));
                    members.insert(format!("group:{address}").into());
                    members.remove(&member);
                } else if people.contains(&address.to_ascii_lowercase()) {
                    members.remove(&member);
                }
            }
        }
    }
    let is_any_open = environment.iam.groups.values().flatten().any(is_open);
    environment.set_assumed(Assumption::UntypedMembersMayBeGroups, is_any_open);
}

/// Those who have signed in, or whom a policy names as users, in lower case.
fn known_people(environment: &Environment) -> BTreeSet<String> {
    let bound = environment.iam.bindings.iter().filter_map(|it| match it.member.member() {
        Member::Person(address) => Some(address),
        _ => None,
    });
    let signed_in = environment.users.iter().filter(|user| user.account() == Account::SignedIn);
    bound.chain(signed_in.map(|user| &*user.email)).map(str::to_ascii_lowercase).collect()
}
