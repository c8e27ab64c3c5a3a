//! Rewriting a DAG's `access_control`.

use super::{Proposal, grants};
use crate::catalog::{Catalog, Revocation};
use crate::engine::{Engine, Rest, actions_for, right_named};
use crate::model::{
    AccessControl, AccessEntry, Actions, Dag, DagId, DagRights, Edit, Fact, Role, RoleName,
};

/// An `access_control` dict as each role's rights. An entry that is not set anew stays as written.
#[derive(Clone, Debug)]
pub struct AccessMap {
    catalog: &'static Catalog,
    entries: Vec<AccessEntry>,
}

impl AccessMap {
    pub fn new(value: &AccessControl, catalog: &'static Catalog) -> Self {
        Self { catalog, entries: value.entries().to_vec() }
    }

    pub fn entries(&self) -> &[AccessEntry] {
        &self.entries
    }

    /// With no entries this is `{}`, which is not the same as leaving the argument out.
    pub fn value(&self) -> AccessControl {
        AccessControl::Map(self.entries.clone())
    }

    pub fn actions(&self, role: &str) -> Option<&Actions> {
        self.entries.iter().find(|entry| *entry.role == *role).map(|entry| &entry.actions)
    }

    /// The valid ones among a role's actions.
    pub fn rights(&self, role: &str) -> DagRights {
        let written = self.actions(role).into_iter().flat_map(Actions::by_resource);
        let named = written.flat_map(|(resource, actions)| {
            actions.iter().filter_map(move |action| right_named(action, resource, self.catalog))
        });
        named.collect()
    }

    /// Writes the role's entry: flat, unless a right on runs needs the nested form.
    pub fn set(&mut self, role: &str, rights: DagRights) {
        let actions = actions_for(rights & writable(self.catalog), self.catalog);
        match self.entries.iter_mut().find(|entry| *entry.role == *role) {
            Some(entry) => entry.actions = actions,
            None => self.entries.push(AccessEntry { role: role.into(), actions, line: None }),
        }
    }

    pub fn remove(&mut self, role: &str) {
        self.entries.retain(|entry| *entry.role != *role);
    }
}

/// The rights that this release's `access_control` can give.
pub fn writable(catalog: &Catalog) -> DagRights {
    let nests = catalog.behaviour.takes_nested;
    catalog.dag_rights.iter().filter(|right| nests || !right.is_on_runs()).collect()
}

pub fn set(dag: &DagId, value: AccessControl) -> Proposal {
    let label = format!("Changed the access_control of {dag}");
    Proposal::one(label, Edit::AccessControl { dag: dag.clone(), value })
}

/// Gives each role's entry these rights, or drops it if there are none. What is dropped is revoked
/// too, since not every version's sync does that.
///
/// There are no edits if the argument is not known or has no effect.
pub(crate) fn rewritten(
    engine: &Engine,
    dag: &Dag,
    changes: &[(&RoleName, DagRights)],
) -> Vec<Edit> {
    let before = engine.declared(dag);
    let has_folder_role = before.declarations.iter().any(|grant| grant.is_folder);
    if before.rest != Rest::Nothing || has_folder_role && engine.settings().folders_overrule() {
        return Vec::new();
    }
    let mut map = AccessMap::new(&dag.access_control, engine.catalog());
    for &(role, rights) in changes {
        if rights.is_empty() {
            map.remove(role);
        } else {
            map.set(role, rights);
        }
    }
    let after = engine.declared(&Dag { access_control: map.value(), ..dag.clone() });
    let mut edits = set(&dag.id, map.value()).edits;
    for &(role, _) in changes {
        let survives_sync = after.others != Revocation::Wipes || **role == *Role::ADMIN;
        if survives_sync && engine.environment().is_exported(role) {
            let dropped = before.rights_of(role) - after.rights_of(role);
            edits.extend(grants::by_hand(role, &dag.id, dropped, false));
        }
    }
    edits
}

/// As [`rewritten`], adding to what each role has there.
pub(crate) fn widened(
    engine: &Engine,
    dag: &Dag,
    additions: &[(&RoleName, DagRights)],
) -> Vec<Edit> {
    let map = AccessMap::new(&dag.access_control, engine.catalog());
    let changes = additions.iter().map(|&(role, rights)| (role, map.rights(role) | rights));
    rewritten(engine, dag, &changes.collect::<Vec<_>>())
}

/// Says what each of these DAGs' sources holds today.
pub fn fill_in(dags: &[DagId], value: &AccessControl) -> Vec<Fact> {
    let fact = |dag: &DagId| Fact::AccessControl { dag: dag.clone(), value: value.clone() };
    dags.iter().map(fact).collect()
}
