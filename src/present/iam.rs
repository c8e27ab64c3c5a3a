//! The IAM part of Settings: bindings, groups and custom roles.

use crate::catalog::predefined_iam_role;
use crate::model::{Binding, Detour, Environment, Iam, IamPermission, IamRole, MemberId, Scope};
use crate::text::{
    label::{Label, Tone},
    query::{Choice, Query},
    words::{count, list, some_of},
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
    environment.group_names().into_iter().map(define).collect()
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
