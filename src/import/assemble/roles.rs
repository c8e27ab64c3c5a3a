//! Roles and their stored grants.

use crate::catalog::Catalog;
use crate::engine;
use crate::import::{ImportReport, part::Roles};
use crate::model::{
    Assumption, Basis, DagGrants, DagRights, Environment, Permission, Role, RoleName,
};
use crate::text::words::some_of;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// Returns whether the parts give every role's permissions.
pub fn join(environment: &mut Environment, parts: &[Roles], report: &mut ImportReport) -> bool {
    let is_whole = parts.iter().any(|roles| roles.has_permissions && roles.is_whole());
    if parts.is_empty() {
        return false;
    }
    let mut exported = BTreeMap::<&RoleName, BTreeSet<Permission>>::new();
    let mut differing = BTreeSet::new();
    // Where two exports have a role, the list of all roles counts.
    let (whole, partial): (Vec<_>, Vec<_>) =
        parts.iter().filter(|roles| roles.has_permissions).partition(|roles| roles.is_whole());
    for roles in partial.into_iter().chain(whole) {
        for (role, held) in &roles.held {
            let respell = |held: &Permission| {
                if roles.may_lack_spaces { with_spaces(held, environment) } else { held.clone() }
            };
            let mut held: BTreeSet<_> = held.iter().map(respell).collect();
            if roles.cut_at.as_ref() == Some(role) && holds_more(environment, role, &held) {
                continue;
            }
            if let Some(earlier) = exported.get(role).filter(|earlier| **earlier != held) {
                differing.insert(role);
                if !roles.is_whole() {
                    held.extend(earlier.iter().cloned());
                }
            }
            exported.insert(role, held);
        }
    }
    if !differing.is_empty() {
        let roles = some_of(differing.iter(), 5);
        report.note(format!("The exports disagree about {roles}: the list of all roles is used, or else all that the others give."));
    }
    let named: BTreeSet<&RoleName> = parts.iter().flat_map(|roles| roles.held.keys()).collect();
    let names_all = parts.iter().any(|roles| !roles.has_permissions && roles.is_whole());
    let is_kept = |role: &RoleName| {
        !is_whole && !exported.contains_key(role) && (!names_all || named.contains(role))
    };
    let kept = environment.roles.iter().filter(|role| is_kept(&role.name)).cloned();
    let mut grants: FxHashMap<_, _> = environment
        .grants
        .iter()
        .filter(|_| !is_whole)
        .map(|grants| {
            let mut grants = grants.clone();
            grants.roles.retain(|grant| is_kept(&grant.role));
            (grants.dag.to_string(), grants)
        })
        .collect();
    let mut roles: Vec<Role> = kept.collect();
    for (&name, held) in &exported {
        let mut role = Role::empty(name.clone(), Basis::Known);
        for permission in held {
            match permission.on_dag() {
                Some((dag, right)) => {
                    let on_dag =
                        grants.entry(dag.to_owned()).or_insert_with(|| DagGrants::none(dag.into()));
                    on_dag.add(name, right.into(), DagRights::NONE);
                }
                None => {
                    role.permissions.insert(permission.clone());
                }
            }
        }
        roles.push(role);
    }
    let basis = if is_whole { Basis::Known } else { Basis::Unknown };
    roles.extend(named.iter().map(|&name| Role::empty(name.clone(), basis)));
    environment.roles = roles.into_iter().collect();
    environment.grants = grants.into_values().filter(|grants| !grants.is_empty()).collect();
    if is_whole || names_all {
        environment.set_assumed(Assumption::OnlyHeldEmptyRoles, !names_all);
    }
    is_whole
}

/// Whether a role is known to hold all of `listed` and more, so that the list was cut off within it.
fn holds_more(environment: &Environment, role: &RoleName, listed: &BTreeSet<Permission>) -> bool {
    let Some(known) = environment.roles.get(role).filter(|_| environment.is_exported(role)) else {
        return false;
    };
    let on_dags = environment.grants.iter().map(|grants| grants.of(role).certain.iter().count());
    let is_known = |held: &Permission| held.on_dag().is_some() || known.permissions.contains(held);
    listed.iter().all(is_known) && known.permissions.len() + on_dags.sum::<usize>() > listed.len()
}

/// Puts back a space that a wrapped cell lost.
fn with_spaces(permission: &Permission, environment: &Environment) -> Permission {
    let mut known = Catalog::of(environment.release).assignable().map(|known| &*known.resource);
    let resource = known
        .find(|known| is_but_for_spaces(known, &permission.resource))
        .unwrap_or(&permission.resource);
    Permission::new(&permission.action, resource)
}

pub fn is_but_for_spaces(a: &str, b: &str) -> bool {
    let solid = |c: &char| *c != ' ';
    a.chars().filter(solid).eq(b.chars().filter(solid))
}

/// Gives every role that is named but was not exported what can be said of it.
pub fn finish(environment: &mut Environment, parts: &[Roles], is_whole: bool) {
    if !is_whole {
        let names_all =
            parts.iter().any(Roles::is_whole) || crate::workspace::names_every_role(environment);
        return engine::complete(environment, names_all);
    }
    // Stored grants are facts: a role that the list leaves out holds nothing, whatever a sync would give it.
    let held = environment.users.iter().flat_map(|user| &user.roles).cloned();
    let unlisted: BTreeSet<RoleName> = held.chain([Role::PUBLIC.into()]).collect();
    let empty = unlisted.into_iter().map(|role| Role::empty(role, Basis::Known));
    environment.roles = environment.roles.iter().cloned().chain(empty).collect();
}
