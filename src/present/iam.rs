//! The IAM part of Settings: bindings, groups and custom roles.

use super::{
    label::{Label, Tone},
    pasted,
    proposal::Proposal,
    query::{Choice, Query},
    words::{count, list, some_of},
};
use crate::{
    catalog::predefined_iam_role,
    model::{
        Binding, Detour, Edit, Environment, Fact, Iam, IamPermission, IamRole, Member, MemberId,
        Scope,
    },
};
use std::collections::BTreeSet;

const COMMON_ROLES: [&str; 9] = [
    "roles/composer.user",
    "roles/composer.viewer",
    "roles/composer.admin",
    "roles/composer.environmentAndStorageObjectViewer",
    "roles/composer.environmentAndStorageObjectUser",
    "roles/composer.environmentAndStorageObjectAdmin",
    "roles/storage.objectViewer",
    "roles/storage.objectUser",
    "roles/storage.objectAdmin",
];

/// By member, so that all of one's roles stand together.
pub fn bindings(iam: &Iam, query: &Query) -> Vec<Binding> {
    let found =
        iam.bindings.iter().filter(|binding| query.matches(&[&binding.member, &binding.role]));
    let mut found: Vec<_> = found.cloned().collect();
    found.sort_by(|a, b| a.member.cmp(&b.member));
    found
}

/// What a role, granted there, means for this environment.
pub fn effect(iam: &Iam, role: &IamRole, scope: &Scope) -> Label {
    let custom = iam.custom_roles.get(role).map(|held| held.iter().copied().collect());
    let Some(mut held): Option<Vec<_>> =
        custom.or_else(|| predefined_iam_role(role).map(Vec::from))
    else {
        return Label::new(Tone::Warn, "Unknown role", "Its permissions were not given");
    };
    held.retain(|permission| *scope != Scope::Bucket || permission.is_on_bucket());
    let opens = |detour: Detour| held.contains(&detour.permission());
    if [Detour::WriteBucket, Detour::UpdateEnvironment, Detour::RunCommands].into_iter().any(opens)
    {
        Label::new(Tone::Bad, "Bypasses roles", "It is enough to change Airflow's roles")
    } else if held.contains(&IamPermission::GetEnvironment) {
        Label::new(Tone::Good, "Opens Airflow", "It holds composer.environments.get")
    } else if opens(Detour::ReadBucket) {
        Label::new(Tone::Neutral, "Reads DAG files", "It holds storage.objects.get")
    } else {
        Label::new(Tone::Neutral, "No effect", "On its own it opens nothing in this environment")
    }
}

pub fn role_choices(iam: &Iam) -> Vec<Choice> {
    let in_use = iam.bindings.iter().map(|binding| &binding.role).chain(iam.custom_roles.keys());
    let others: BTreeSet<&str> =
        in_use.map(|role| &**role).filter(|role| !COMMON_ROLES.contains(role)).collect();
    let choice = |role: &str| Choice::new(role, effect(iam, &role.into(), &Scope::Project).text);
    COMMON_ROLES.into_iter().chain(others).map(choice).collect()
}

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

/// Every group that anything names, in lower case.
pub fn group_names(environment: &Environment) -> BTreeSet<String> {
    let iam = &environment.iam;
    let members = (iam.bindings.iter().map(|binding| &binding.member))
        .chain(iam.groups.values().flatten())
        .chain(environment.role_bindings.iter().flat_map(|binding| &binding.members));
    let named = members.filter_map(|member| match member.member() {
        Member::Group(group) => Some(group),
        _ => None,
    });
    named.chain(iam.groups.keys().map(|group| &**group)).map(str::to_ascii_lowercase).collect()
}

/// A group or a custom role, whose contents only the user can give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    /// Missing while they are unknown.
    pub contents: Option<String>,
}

pub fn groups(environment: &Environment) -> Vec<Definition> {
    let describe = |members: &BTreeSet<MemberId>| match members.len() {
        0 => "No members".to_owned(),
        all => format!("{}: {}", count(all, "member"), some_of(members.iter().map(typed_form), 3)),
    };
    let define = |name: String| Definition {
        contents: environment.iam.groups.get(name.as_str()).map(describe),
        name,
    };
    group_names(environment).into_iter().map(define).collect()
}

pub fn custom_roles(iam: &Iam) -> Vec<Definition> {
    let bound = iam.bindings.iter().map(|binding| &binding.role);
    let unknown = bound.filter(|role| predefined_iam_role(role).is_none());
    let describe = |held: &BTreeSet<IamPermission>| match held.len() {
        0 => "Nothing that bears on Airflow".to_owned(),
        _ => list(held.iter().map(|permission| permission.name()), "and"),
    };
    let define = |role: &IamRole| Definition {
        name: role.to_string(),
        contents: iam.custom_roles.get(role).map(describe),
    };
    BTreeSet::from_iter(unknown.chain(iam.custom_roles.keys())).into_iter().map(define).collect()
}

fn typed_form(member: &MemberId) -> &str {
    member.strip_prefix("user:").unwrap_or(member)
}

/// A group's members, one a line, as [`group_fact`] reads them.
pub fn group_text(iam: &Iam, group: &str) -> String {
    let members = iam.groups.get(group).into_iter().flatten();
    members.map(typed_form).collect::<Vec<_>>().join("\n")
}

pub fn group_fact(environment: &Environment, group: &str, text: &str) -> Fact {
    let groups = group_names(environment);
    let members = pasted::addresses(text).into_iter().map(|word| member(word, &groups));
    Fact::Group { group: group.into(), members: Some(members.collect()) }
}
