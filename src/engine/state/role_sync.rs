//! What Airflow adds to roles unasked, when the web server starts or `sync-perm` runs.

use super::Settings;
use crate::catalog::Catalog;
use crate::model::{Basis, DagGrants, Environment, Held, Permission, Role, RoleName};
use std::collections::BTreeSet;

pub(in crate::engine) const USER: &str = "User";

/// Creates an empty role, unless it exists. Without an export of the roles, it may have existed.
pub(in crate::engine) fn ensure(environment: &mut Environment, role: &RoleName) {
    if !environment.roles.contains(role) {
        let basis = environment.roles.get(Role::ADMIN).map_or(Basis::Assumed, |admin| admin.basis);
        environment.roles.insert(Role::empty(role.clone(), basis));
    }
}

/// The permissions that every role sync gives a role, so that removing one does not last.
pub fn restored_to(
    role: &str,
    environment: &Environment,
    settings: &Settings,
) -> BTreeSet<Permission> {
    let catalog = settings.catalog;
    if let Some(built_in) = catalog.built_in(role) {
        let emptied = environment.roles.get(role).is_none_or(|role| role.permissions.is_empty());
        let restored = catalog.behaviour.restores_defaults || role == Role::ADMIN || emptied;
        return if restored { built_in.permissions.clone() } else { BTreeSet::new() };
    }
    let mut permissions = if catalog.behaviour.copies_user_role {
        let user = environment.roles.get(USER).into_iter().flat_map(|user| &user.permissions);
        user.filter(|held| &*held.resource != catalog.behaviour.spelling.every_dag())
            .cloned()
            .collect()
    } else {
        BTreeSet::from([Permission::new("can_read", "Website")])
    };
    if settings.per_folder.is_some() && role == settings.composer.no_dags_role {
        permissions.extend(catalog.no_dags_permissions());
    }
    permissions
}

/// Runs a role sync over the roles that `pick` chooses.
pub(in crate::engine) fn sync(environment: &mut Environment, pick: impl Fn(&Role) -> bool) {
    let settings = Settings::of(environment);
    let no_dags = settings.per_folder.map(|_| RoleName::from(settings.composer.no_dags_role));
    for role in settings.catalog.roles.iter().map(|role| &role.name).chain(&no_dags) {
        ensure(environment, role);
    }
    // Built-in roles go first: Airflow 1 copies User into the others.
    for built_in in [true, false] {
        let roles = environment.roles.clone();
        let in_turn = |role: &&Role| settings.catalog.built_in(&role.name).is_some() == built_in;
        for role in roles.iter().filter(in_turn).filter(|role| pick(role)) {
            let restored = restored_to(&role.name, environment, &settings);
            if !restored.is_subset(&role.permissions)
                && let Some(role) = environment.roles.get_mut(&role.name)
            {
                role.permissions.extend(restored);
            }
        }
    }
    copy_user_grants(environment, settings.catalog, pick);
}

/// Whether every role sync gives this role whatever User holds, as Airflow 1 does to custom roles.
pub(in crate::engine) fn follows_user(role: &str, catalog: &Catalog) -> bool {
    catalog.behaviour.copies_user_role && catalog.built_in(role).is_none()
}

/// The copy includes User's grants on single DAGs, whatever their `access_control` says.
pub(in crate::engine) fn copy_user_grants(
    environment: &mut Environment,
    catalog: &Catalog,
    pick: impl Fn(&Role) -> bool,
) {
    if !catalog.behaviour.copies_user_role {
        return;
    }
    let roles = environment.roles.clone();
    let followers = || roles.iter().filter(|role| follows_user(&role.name, catalog) && pick(role));
    let to_copy = |grants: &DagGrants| grants.of(USER) != Held::default();
    if environment.grants.iter().any(to_copy) {
        environment.grants.update(to_copy, |grants| {
            let Held { certain: rights, maybe } = grants.of(USER);
            for role in followers() {
                grants.add(&role.name, rights, maybe);
            }
        });
    }
}
