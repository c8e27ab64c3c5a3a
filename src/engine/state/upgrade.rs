//! Carries roles over to another Airflow version, for a preview.

use super::Settings;
use crate::catalog::Catalog;
use crate::model::{Assumption, DagRight, Environment, Permission, Release, Role, Version};
use std::collections::BTreeSet;

pub(in crate::engine) fn preview(
    environment: &mut Environment,
    airflow: Version,
    release: Release,
) {
    let old = Settings::of(environment);
    (environment.airflow, environment.release) = (airflow, release);
    if old.catalog.release == release {
        return;
    }
    let new = Catalog::of(release);
    let assignable: BTreeSet<_> = new.assignable().collect();
    environment.roles.update(
        |_| true,
        |role| {
            let (was, becomes) = (defaults(role, old.catalog, &old), defaults(role, new, &old));
            let extras = role
                .permissions
                .difference(&was)
                .flat_map(|extra| names_of(extra, old.catalog, new));
            role.permissions =
                extras.filter(|extra| assignable.contains(extra)).chain(becomes).collect();
        },
    );
    environment.set_assumed(Assumption::PreviewedRoles, true);
}

/// What Airflow or Composer gave a role, as opposed to an admin.
fn defaults(role: &Role, catalog: &Catalog, old: &Settings) -> BTreeSet<Permission> {
    match catalog.built_in(&role.name) {
        Some(built_in) => built_in.permissions.clone(),
        None if old.catalog.behaviour.copies_user_role
            || *role.name == *old.composer.no_dags_role =>
        {
            catalog.no_dags_permissions()
        }
        None => BTreeSet::new(),
    }
}

/// The names that a permission may go by in the new release.
fn names_of(permission: &Permission, old: &Catalog, new: &Catalog) -> [Permission; 2] {
    let on_every_dag = |right, catalog: &Catalog| {
        let spelling = catalog.behaviour.spelling;
        Permission::new(spelling.action(right), spelling.every_dag())
    };
    let right = [DagRight::Read, DagRight::Edit]
        .into_iter()
        .find(|&right| on_every_dag(right, old) == *permission);
    let renamed = match (right, &*permission.resource) {
        (Some(right), _) => on_every_dag(right, new),
        (_, "Datasets") => Permission::new(&permission.action, "Assets"),
        (_, "Assets") => Permission::new(&permission.action, "Datasets"),
        _ => permission.clone(),
    };
    [permission.clone(), renamed]
}
