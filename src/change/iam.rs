//! Granting and removing IAM roles, and listing a group's members.

use super::Proposal;
use crate::model::{Binding, Edit, Environment, Fact, Member, MemberId, Scope};
use crate::text::pasted;
use std::collections::BTreeSet;

/// A bare address is a group's if the environment knows it as one, and otherwise a person's.
pub fn member(text: &str, groups: &BTreeSet<String>) -> MemberId {
    let text = text.trim();
    let address = text.to_lowercase();
    match MemberId::from(text) {
        spelled if spelled.member() != Member::Unrecognised || !text.contains('@') => spelled,
        _ if groups.contains(&address) => format!("group:{address}").into(),
        _ => MemberId::person(&address),
    }
}

pub fn bind(binding: Binding) -> Proposal {
    let label = format!("Granted {} to {}", binding.role, binding.member);
    Proposal::one(label, Edit::IamBinding { binding, held: true })
}

/// Missing for a binding above the project, which cannot be changed from here.
pub fn unbind(binding: &Binding) -> Option<Proposal> {
    let label = format!("Took {} from {}", binding.role, binding.member);
    let edit = Edit::IamBinding { binding: binding.clone(), held: false };
    (!matches!(binding.scope, Scope::Ancestor(_))).then(|| Proposal::one(label, edit))
}

pub fn group_fact(environment: &Environment, group: &str, text: &str) -> Fact {
    let groups = environment.group_names();
    let members = pasted::addresses(text).into_iter().map(|word| member(word, &groups));
    Fact::Group { group: group.into(), members: Some(members.collect()) }
}
