//! Deleting roles.

use super::{Refusal, Settings, apply::Applied};
use crate::model::{DagId, Edit, Environment, RoleName};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Makes the deletions in one pass over the DAGs and the users.
pub(super) fn delete_roles(environment: &mut Environment, edits: &[Edit]) -> Vec<Applied> {
    let settings = Settings::of(environment);
    let named_by = first_dag_naming_each_role(environment, &settings);
    let mut deleted = BTreeSet::new();
    let mut delete = |edit: &Edit| {
        let Edit::DeleteRole { role } = edit else { return Ok(false) };
        if settings.is_built_in(role) {
            return Err(Refusal::BuiltInRole(role.clone()));
        }
        if let Some(&dag) = named_by.get(&**role) {
            return Err(Refusal::RoleInUse { role: role.clone(), dag: dag.clone() });
        }
        Ok(environment.roles.contains(role) && deleted.insert(role.clone()))
    };
    let outcomes = edits.iter().map(&mut delete).collect();
    environment.remove_roles(&deleted);
    outcomes
}

fn first_dag_naming_each_role<'a>(
    environment: &'a Environment,
    settings: &Settings,
) -> FxHashMap<&'a str, &'a DagId> {
    let mut named_by = FxHashMap::default();
    for dag in environment.dags.iter() {
        let folder = dag.file.as_ref().and_then(|file| settings.folder_role(file));
        let listed = dag.access_control.entries().iter().map(|entry| &*entry.role);
        for role in listed.chain(folder) {
            named_by.entry(role).or_insert(&dag.id);
        }
    }
    named_by
}

impl Environment {
    /// Takes roles away with their members and grants, as `roles delete` does.
    pub fn remove_roles(&mut self, names: &BTreeSet<RoleName>) {
        if names.is_empty() {
            return;
        }
        self.roles.retain(|role| !names.contains(&role.name));
        self.users.update(
            |user| user.roles.iter().any(|role| names.contains(role)),
            |user| user.roles.retain(|role| !names.contains(role)),
        );
        self.grants.update(
            |grants| grants.roles.iter().any(|grant| names.contains(&grant.role)),
            |grants| grants.roles.retain(|grant| !names.contains(&grant.role)),
        );
        self.grants.retain(|grants| !grants.is_empty());
    }
}
