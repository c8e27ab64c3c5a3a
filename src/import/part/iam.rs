//! IAM policies, custom roles, a group's members, and Composer's role bindings.

use super::{Origin, Part};
use crate::import::{report::Flaw, text::Record};
use crate::model::{
    Binding, Condition, Email, IamPermission, IamRole, MemberId, RoleBinding, Scope,
};
use std::collections::{BTreeMap, BTreeSet};

// These two stand in a group for members that were not listed. IAM has no such kinds of member, so
// the engine answers "unknown" for whoever they might be.
/// Beside `user:ADDRESS`, where the list does not say whether that is a person or a group.
pub const MAYBE_GROUP: &str = "maybeGroup:";
/// For the rest of a list of which only a page was given.
pub const UNLISTED: &str = "unlistedMembersOf:";

pub fn is_placeholder(member: &MemberId) -> bool {
    member.starts_with(MAYBE_GROUP) || member.starts_with(UNLISTED)
}

#[derive(Debug)]
pub struct Policy {
    pub scope: Scope,
    pub bindings: Vec<Binding>,
}

#[derive(Debug)]
pub struct Group {
    pub file: String,
    /// gcloud prints only the group's resource name, so this comes from the command or the file's name.
    pub address: Option<String>,
    /// Such as `groups/01abc`.
    pub resource: String,
    pub members: Vec<GroupMember>,
    pub is_partial: bool,
}

#[derive(Debug)]
pub struct GroupMember {
    pub address: String,
    /// Only the full view of a list says so.
    pub is_group: Option<bool>,
}

impl Group {
    pub fn empty(address: String) -> Self {
        Self {
            file: String::new(),
            address: Some(address),
            resource: String::new(),
            members: Vec::new(),
            is_partial: false,
        }
    }
}

pub fn recognise(
    first: Record<'_>,
    records: &[Record<'_>],
    origin: Origin<'_>,
) -> Result<Option<Part>, Flaw> {
    let name = first.text(&["name"]);
    let part = if first.has("policy") && first.has("type") {
        Part::Ancestors(records.iter().map(|&record| ancestor(record)).collect::<Result<_, _>>()?)
    } else if first.has("includedpermissions") || IamRole::from(&*name).is_custom() {
        Part::CustomRoles(custom_roles(records)?)
    } else if first.has("preferredmemberkey") || first.has("memberkey") {
        Part::Group(group(records, origin))
    } else if first.has("groupkey") {
        let named = |record: &Record<'_>| {
            Some((record.text(&["name"]).into(), record.get(&["groupkey"])?.text(&["id"]).into()))
        };
        Part::GroupNames(records.iter().filter_map(named).collect())
    } else if first.has("bindings")
        || first.has("etag") && first.fields().count() <= 2 && name.is_empty()
    {
        let bindings: Vec<_> = records.iter().flat_map(|record| record.list("bindings")).collect();
        let is_airflows = |binding: &Record<'_>| {
            binding.has("role") && !binding.text(&["role"]).contains("roles/")
        };
        if !bindings.is_empty() && bindings.iter().all(is_airflows) {
            Part::RoleBindings(role_bindings(first))
        } else {
            let scope = scope(first, &bindings, origin);
            Part::Policy(policy(scope, &bindings)?)
        }
    } else {
        return Ok(None);
    };
    Ok(Some(part))
}

fn members(binding: Record<'_>) -> impl Iterator<Item = MemberId> {
    binding.list("members").filter_map(|member| Some(member.value.as_str()?.trim().into()))
}

pub fn role_bindings(config: Record<'_>) -> Vec<RoleBinding> {
    let binding = |binding: Record<'_>| RoleBinding {
        role: (*binding.text(&["role"])).into(),
        members: members(binding).collect(),
    };
    config.list("bindings").map(binding).collect()
}

/// A policy does not say what it is attached to, but a bucket's holds only storage roles.
fn scope(policy: Record<'_>, bindings: &[Record<'_>], origin: Origin<'_>) -> Scope {
    let is_storage = |binding: &Record<'_>| binding.text(&["role"]).starts_with("roles/storage.");
    let is_only_on_buckets = |binding: &Record<'_>| {
        binding.text(&["role"]).starts_with("roles/storage.legacy")
            || members(*binding).any(|member| member.starts_with("project"))
    };
    // The file's name decides only where a policy would fit either.
    let fits_a_bucket = |binding: &Record<'_>| {
        is_storage(binding) || !binding.text(&["role"]).starts_with("roles/")
    };
    let mut words = origin.stem().unwrap_or("").split(|c: char| !c.is_alphabetic());
    let is_called_bucket = words.any(|word| word.eq_ignore_ascii_case("bucket"));
    let command = origin.above.lines().rfind(|line| line.contains("get-iam-policy")).unwrap_or("");
    let after =
        |word: &str| command.split_once(word).and_then(|(_, rest)| rest.split_whitespace().next());
    if let Some(folder) = after("folders get-iam-policy ") {
        Scope::Ancestor(format!("folders/{folder}").into())
    } else if let Some(organization) = after("organizations get-iam-policy ") {
        Scope::Ancestor(format!("organizations/{organization}").into())
    } else if command.contains("projects get-iam-policy") {
        Scope::Project
    } else if policy.text(&["kind"]) == "storage#policy"
        || command.contains("gs://")
        || is_called_bucket && bindings.iter().all(fits_a_bucket)
        || bindings.iter().any(is_only_on_buckets)
        || !bindings.is_empty() && bindings.iter().all(is_storage)
    {
        Scope::Bucket
    } else {
        Scope::Project
    }
}

fn policy(scope: Scope, bindings: &[Record<'_>]) -> Result<Policy, Flaw> {
    let mut policy = Policy { scope, bindings: Vec::new() };
    for (index, &binding) in bindings.iter().enumerate() {
        let role = binding.text(&["role"]);
        if role.is_empty() {
            return Err(Flaw::damaged(
                None,
                format!("binding {} of the policy has no role", index + 1),
            ));
        }
        let written = binding
            .get(&["condition"])
            .filter(|condition| condition.value.is_object())
            .map(|condition| Condition {
                title: condition.text(&["title"]).into(),
                expression: condition.text(&["expression"]).into(),
                description: condition.text(&["description"]).into(),
            });
        // A policy of version 1 hides a condition behind this suffix.
        let (role, condition) = match role.split_once("_withcond_") {
            Some((role, _)) => (
                role,
                Some(Condition { title: "not shown in the policy".into(), ..Condition::default() }),
            ),
            None => (&*role, written),
        };
        let (scope, role) = (&policy.scope, IamRole::from(role));
        policy.bindings.extend(members(binding).map(|member| Binding {
            scope: scope.clone(),
            role: role.clone(),
            member,
            condition: condition.clone(),
        }));
    }
    Ok(policy)
}

/// One item of `get-ancestors-iam-policy`.
fn ancestor(record: Record<'_>) -> Result<Policy, Flaw> {
    let scope = match &*record.text(&["type"]) {
        "project" => Scope::Project,
        kind => Scope::Ancestor(format!("{kind}s/{}", record.text(&["id"])).into()),
    };
    let bindings: Vec<_> =
        record.list("policy").flat_map(|policy| policy.list("bindings")).collect();
    policy(scope, &bindings)
}

fn custom_roles(
    records: &[Record<'_>],
) -> Result<BTreeMap<IamRole, BTreeSet<IamPermission>>, Flaw> {
    let role = |record: &Record<'_>| {
        let name = IamRole::from(&*record.text(&["name"]));
        if name.is_empty() {
            return Err(Flaw::damaged(
                None,
                "the IAM role has no name; give the output of gcloud iam roles describe",
            ));
        }
        if !record.has("includedpermissions") {
            return Err(Flaw::skipped(
                None,
                format!("it does not say what {name} holds; use gcloud iam roles describe"),
            ));
        }
        let grants = record.text(&["deleted"]) != "True" && record.text(&["stage"]) != "DISABLED";
        let included = record.list("includedpermissions").filter(|_| grants);
        Ok((name, included.filter_map(|name| IamPermission::named(name.value.as_str()?)).collect()))
    };
    records.iter().map(role).collect()
}

pub fn group_address(origin: Origin<'_>) -> Option<String> {
    let typed = origin.above.rsplit_once("--group-email").and_then(|(_, rest)| {
        rest.split(['=', ' ', '"', '\'', '\n']).find(|word| !word.is_empty())
    });
    typed
        .or_else(|| origin.stem())
        .filter(|address| Email::from(*address).is_address())
        .map(String::from)
}

fn group(records: &[Record<'_>], origin: Origin<'_>) -> Group {
    let member = |record: &Record<'_>| {
        let key = record.get(&["preferredmemberkey", "memberkey"])?.items().next()?;
        let is_group = match (&*record.text(&["type"]), &*record.text(&["member"])) {
            ("", "") => None,
            (kind, name) => Some(kind == "GROUP" || name.starts_with("groups/")),
        };
        Some(GroupMember { address: key.text(&["id"]).into(), is_group })
    };
    let name = records.first().map(|first| first.text(&["name"])).unwrap_or_default();
    Group {
        file: origin.file.to_owned(),
        address: group_address(origin),
        resource: name.split("/memberships/").next().unwrap_or("").to_owned(),
        members: records.iter().filter_map(member).collect(),
        is_partial: false,
    }
}
