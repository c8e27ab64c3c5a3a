//! The edits that lead from one environment to another.

use crate::engine::state::Draft;
use crate::model::{
    AccessControl, Account, Basis, Dag, DagFile, Edit, Environment, Iam, MemberId, RoleName, Scope,
    User,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Leaves out what a sync does by itself. [`Draft::refused`] then holds what cannot be reached.
pub fn edits_between(from: &Environment, to: &Environment) -> Vec<Edit> {
    let mut edits = Vec::new();
    if (from.airflow, from.release) != (to.airflow, to.release) {
        edits.push(Edit::Version { airflow: to.airflow, release: to.release });
    }
    let keys: BTreeSet<_> = from.overrides.keys().chain(to.overrides.keys()).collect();
    let changed = keys.into_iter().filter(|&key| from.overrides.get(key) != to.overrides.get(key));
    edits.extend(
        changed
            .map(|key| Edit::Override { key: key.clone(), value: to.overrides.get(key).cloned() }),
    );
    let new_roles = to.roles.iter().filter(|role| !from.roles.contains(&role.name));
    edits.extend(new_roles.map(|role| Edit::CreateRole { role: role.name.clone() }));
    edits.extend(dag_edits(from, to));
    let parsed = Draft::new(from, &edits).environment;
    edits.extend(role_edits(&parsed, to));
    edits.extend(user_edits(from, to));
    if !from.role_bindings.is_empty() && !to.role_bindings.is_empty() {
        for (&(role, member), held) in changes(&bound(from), &bound(to)) {
            edits.push(Edit::RoleBinding { role: role.clone(), member: member.clone(), held });
        }
    }
    edits.extend(binding_edits(&from.iam, &to.iam));
    edits.extend(group_edits(from, to));
    edits
}

/// Each role with each of its members, in whatever order the bindings list them.
fn bound(environment: &Environment) -> BTreeSet<(&RoleName, &MemberId)> {
    let mut pairs = BTreeSet::new();
    for binding in &environment.role_bindings {
        pairs.extend(binding.members.iter().map(|member| (&binding.role, member)));
    }
    pairs
}

/// A policy that only `from` was given is unknown in `to`, which is no ground for removing anything.
fn binding_edits(from: &Iam, to: &Iam) -> Vec<Edit> {
    let is_given = |iam: &Iam, scope: &Scope| match scope {
        Scope::Project => iam.project_known,
        Scope::Bucket => iam.bucket_known,
        Scope::Ancestor(_) => iam.ancestors_known,
    };
    let mut edits = Vec::new();
    for (binding, held) in changes(&from.bindings, &to.bindings) {
        if held || is_given(to, &binding.scope) || !is_given(from, &binding.scope) {
            edits.push(Edit::IamBinding { binding: binding.clone(), held });
        }
    }
    edits
}

/// A group that only one side lists is unknown on the other, which is no difference.
fn group_edits(from: &Environment, to: &Environment) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (group, old) in &from.iam.groups {
        let Some(new) = to.iam.groups.get(group) else { continue };
        for (member, held) in changes(old, new) {
            edits.push(Edit::GroupMember { group: group.clone(), member: member.clone(), held });
        }
    }
    edits
}

/// Each item of only one set, with whether that is `to`.
fn changes<'a, T: Ord>(
    from: &'a BTreeSet<T>,
    to: &'a BTreeSet<T>,
) -> impl Iterator<Item = (&'a T, bool)> {
    from.symmetric_difference(to).map(|item| (item, to.contains(item)))
}

fn dag_edits(from: &Environment, to: &Environment) -> Vec<Edit> {
    let moves = moves(from, to);
    let mut edits: Vec<_> = moves
        .iter()
        .map(|(&from, &to)| Edit::MoveFile { from: from.into(), to: to.into() })
        .collect();
    for (old, new) in from.dags.differences(&to.dags) {
        match (old, new) {
            (Some(old), Some(new))
                if new.file.is_none()
                    || old.file.as_ref().map(|file| moved(file, &moves)) == new.file =>
            {
                let read =
                    ![&old.access_control, &new.access_control].contains(&&AccessControl::NotRead);
                if read && !old.access_control.same_value(&new.access_control) {
                    edits.push(Edit::AccessControl {
                        dag: new.id.clone(),
                        value: new.access_control.clone(),
                    });
                }
            }
            _ => {
                if let Some(old) = old {
                    edits.push(Edit::RemoveDag { dag: old.id.clone() });
                }
                if let Some(new) = new {
                    edits.push(Edit::AddDag { dag: new.clone() });
                }
            }
        }
    }
    edits
}

fn moved(file: &DagFile, moves: &FxHashMap<&str, &str>) -> DagFile {
    moves.get(file.object()).map_or_else(|| file.clone(), |to| file.with_object(to))
}

/// The objects whose remaining DAGs all went to one new object of the same type.
fn moves<'a>(from: &'a Environment, to: &'a Environment) -> FxHashMap<&'a str, &'a str> {
    let object = |dag: Option<&'a Dag>| Some(dag?.file.as_ref()?.object());
    let mut went = FxHashMap::<&str, Option<&str>>::default();
    for (old, new) in from.dags.join(&to.dags) {
        if let (Some(old), Some(new)) = (object(old), object(new)) {
            let seen = went.entry(old).or_insert(Some(new));
            *seen = seen.filter(|seen| *seen == new);
        }
    }
    let mut taken: BTreeSet<&str> = from.dags.iter().filter_map(|dag| object(Some(dag))).collect();
    let candidates: BTreeSet<(&str, &str)> =
        went.into_iter().filter_map(|(old, new)| Some((old, new?))).collect();
    candidates
        .into_iter()
        .filter(|(old, new)| old.ends_with(".zip") == new.ends_with(".zip") && taken.insert(new))
        .collect()
}

/// Only what an export shows counts: an assumed role is never the ground for an edit.
fn role_edits(parsed: &Environment, to: &Environment) -> Vec<Edit> {
    let is_known = |role: &RoleName| to.is_exported(role);
    let mut edits = Vec::new();
    for pair in parsed.roles.differences(&to.roles) {
        match pair {
            (Some(old), None) if old.basis == Basis::Known => {
                edits.push(Edit::DeleteRole { role: old.name.clone() })
            }
            (Some(old), Some(new)) if new.basis == Basis::Known => {
                let changes = changes(&old.permissions, &new.permissions);
                edits.extend(changes.map(|(permission, held)| Edit::Permission {
                    role: new.name.clone(),
                    permission: permission.clone(),
                    held,
                }));
            }
            _ => {}
        }
    }
    for (old, new) in parsed.grants.differences(&to.grants) {
        let Some(dag) = old.or(new).map(|grants| &grants.dag) else { continue };
        let roles: BTreeSet<_> = old
            .into_iter()
            .chain(new)
            .flat_map(|grants| &grants.roles)
            .map(|grant| &grant.role)
            .collect();
        for role in roles.into_iter().filter(|role| is_known(role)) {
            let [had, has] =
                [old, new].map(|grants| grants.map(|grants| grants.of(role)).unwrap_or_default());
            let added = (has.certain - had.certain).iter().map(|right| (right, true));
            let removed = (had.possible() - has.possible()).iter().map(|right| (right, false));
            edits.extend(added.chain(removed).map(|(right, held)| Edit::DagGrant {
                role: role.clone(),
                dag: dag.clone(),
                right,
                held,
            }));
        }
    }
    edits
}

fn user_edits(from: &Environment, to: &Environment) -> Vec<Edit> {
    let collides = |user: &User| user.account() == Account::Colliding;
    // Signing in renames a record, which is no edit.
    let same_record =
        |old: &User, new: &User| old.owner() == new.owner() && collides(old) == collides(new);
    let mut edits = Vec::new();
    for (old, new) in from.users.differences(&to.users) {
        match (old, new) {
            (Some(old), Some(new)) if same_record(old, new) => {
                let email = || new.email.clone();
                edits.extend(changes(&old.roles, &new.roles).map(|(role, held)| {
                    Edit::Membership { email: email(), role: role.clone(), held }
                }));
                if old.inactive != new.inactive {
                    edits.push(Edit::Active { email: email(), active: !new.inactive });
                }
            }
            _ => {
                if let Some(old) = old {
                    edits.push(Edit::RemoveUser { email: old.email.clone() });
                }
                if let Some(new) = new {
                    edits.push(Edit::AddUser { user: new.clone() });
                }
            }
        }
    }
    edits
}
