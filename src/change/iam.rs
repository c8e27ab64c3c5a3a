//! Granting and removing IAM roles, and changing or listing a group's members.

use super::{ChangeError, Proposal};
use crate::engine::{Engine, IamReason, Who};
use crate::model::{Binding, Edit, Environment, Fact, Iam, IamPermission, Member, MemberId, Scope};
use crate::text::pasted;
use std::collections::BTreeSet;

/// A bare address is a group's if the environment knows it as one, and otherwise a person's.
fn member(text: &str, groups: &BTreeSet<String>) -> MemberId {
    let typed = MemberId::from(text);
    let address = text.to_lowercase();
    if typed.member() != Member::Unrecognised || !text.contains('@') {
        typed
    } else if groups.contains(&address) {
        format!("group:{address}").into()
    } else {
        MemberId::person(&address)
    }
}

/// The members in a pasted list, which are not yet validated.
pub(super) fn members(
    environment: &Environment,
    text: &str,
) -> Result<BTreeSet<MemberId>, ChangeError> {
    let groups = environment.group_names();
    Ok(pasted::addresses(text)?.iter().map(|address| member(address, &groups)).collect())
}

/// Grants a role to the one member that the text names.
pub fn add_binding(
    environment: &Environment,
    member: &str,
    role: &str,
    scope: Scope,
) -> Result<Proposal, ChangeError> {
    let mut members = members(environment, member)?;
    let member = members.pop_first().ok_or(ChangeError::Missing("a member"))?;
    if !members.is_empty() {
        members.iter().chain([&member]).try_for_each(MemberId::validate)?;
        return Err(ChangeError::SeveralMembers);
    }
    Ok(bind(Binding { scope, role: role.into(), member, condition: None }))
}

pub(crate) fn bind_person(email: &str, role: &str, scope: Scope) -> Proposal {
    bind(Binding { scope, role: role.into(), member: MemberId::person(email), condition: None })
}

pub fn bind(binding: Binding) -> Proposal {
    let label = format!("Granted {} to {}", binding.role, binding.member);
    Proposal::one(label, Edit::IamBinding { binding, held: true })
}

/// Missing for a binding above the project, which cannot be changed from here.
pub fn unbind(binding: &Binding) -> Option<Proposal> {
    if matches!(binding.scope, Scope::Ancestor(_)) {
        return None;
    }
    let label = format!("Took {} from {}", binding.role, binding.member);
    Some(Proposal::one(label, Edit::IamBinding { binding: binding.clone(), held: false }))
}

/// The binding behind a reason, if it names one person, so that removing it touches nobody else.
pub(crate) fn own_binding(reason: &IamReason) -> Option<&Binding> {
    reason.binding().filter(|binding| matches!(binding.member.member(), Member::Person(_)))
}

/// Every binding that gives them, or may give them, a permission that bears on this environment.
pub(super) fn bindings_of(engine: &Engine, who: &Who) -> BTreeSet<Binding> {
    let mut bindings = BTreeSet::new();
    for permission in IamPermission::ALL {
        bindings.extend(
            engine.iam_reasons(who, permission).iter().filter_map(IamReason::binding).cloned(),
        );
    }
    bindings
}

/// Takes someone out of a group. There are no edits unless the group itself lists them.
pub(super) fn leave_group(iam: &Iam, group: &str, address: &str) -> Vec<Edit> {
    let is_theirs = |member: &&MemberId| matches!(member.member(), Member::Person(listed) if listed.eq_ignore_ascii_case(address));
    let leave = |member: &MemberId| Edit::GroupMember {
        group: group.into(),
        member: member.clone(),
        held: false,
    };
    iam.groups.get(group).into_iter().flatten().filter(is_theirs).map(leave).collect()
}

/// The bare addresses in a list that nothing here shows to be a person's or a group's.
pub fn unfamiliar(engine: &Engine, text: &str) -> Vec<String> {
    let environment = engine.environment();
    let mut known = environment.group_names();
    known.extend(engine.people().iter().map(|person| person.email.to_lowercase()));
    for member in environment.iam.groups.values().flatten() {
        if let Member::Person(address) = member.member() {
            known.insert(address.to_lowercase());
        }
    }
    let mut addresses = pasted::addresses(text).unwrap_or_default();
    addresses.retain(|typed| {
        let is_bare = typed.contains('@') && !typed.contains(':');
        is_bare
            && !typed.ends_with(".gserviceaccount.com")
            && !known.contains(&typed.to_lowercase())
    });
    addresses
}

/// A nested group that is taken for a person would hide its members, so the user must say that the
/// [`unfamiliar`] addresses are people.
pub fn group_fact(
    engine: &Engine,
    group: &str,
    text: &str,
    others_are_people: bool,
) -> Result<Fact, ChangeError> {
    let members = members(engine.environment(), text)?;
    let unfamiliar = unfamiliar(engine, text);
    if !others_are_people && !unfamiliar.is_empty() {
        return Err(ChangeError::PersonOrGroup(unfamiliar));
    }
    Ok(Fact::Group { group: group.into(), members: Some(members) })
}
