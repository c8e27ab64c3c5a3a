//! Rewriting a DAG's `access_control`.

use super::Proposal;
use crate::catalog::Catalog;
use crate::engine::{actions_for, right_named};
use crate::model::{
    AccessControl, AccessEntry, Actions, DagId, DagRight, DagRights, Edit, RoleName,
};

pub fn set(dag: &DagId, value: AccessControl) -> Proposal {
    let label = format!("Changed the access_control of {dag}");
    Proposal::one(label, Edit::AccessControl { dag: dag.clone(), value })
}

/// An `access_control` while it is edited. An entry that is not touched stays as it is written.
#[derive(Clone, Debug)]
pub struct Form {
    catalog: &'static Catalog,
    entries: Vec<AccessEntry>,
    /// With no entries, whether it is `{}` and not left out.
    pub keeps_empty: bool,
}

impl Form {
    pub fn new(value: &AccessControl, catalog: &'static Catalog) -> Self {
        let keeps_empty = *value == AccessControl::Map(Vec::new());
        Self { catalog, entries: value.entries().to_vec(), keeps_empty }
    }

    pub fn value(&self) -> AccessControl {
        match self.entries.is_empty() && !self.keeps_empty {
            true => AccessControl::Absent,
            false => AccessControl::Map(self.entries.clone()),
        }
    }

    /// The rights that this version's `access_control` can give.
    pub fn offered(&self) -> DagRights {
        let nests = self.catalog.behaviour.takes_nested;
        self.catalog.dag_rights.iter().filter(|right| nests || !right.is_on_runs()).collect()
    }

    pub fn roles(&self) -> Vec<RoleName> {
        self.entries.iter().map(|entry| entry.role.clone()).collect()
    }

    /// A role's entry as it will be written.
    pub fn written(&self, role: &str) -> String {
        self.actions(role).map(Actions::to_string).unwrap_or_default()
    }

    fn actions(&self, role: &str) -> Option<&Actions> {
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

    /// A new entry starts with the right to read.
    pub fn add(&mut self, role: &str) {
        if self.actions(role).is_none() {
            let actions = actions_for(DagRight::Read.into(), self.catalog);
            self.entries.push(AccessEntry { role: role.into(), actions, line: None });
        }
    }

    pub fn remove(&mut self, role: &str) {
        self.entries.retain(|entry| *entry.role != *role);
    }

    /// Writes the entry anew: flat, unless a right on runs needs the nested form.
    pub fn set(&mut self, role: &str, rights: DagRights) {
        let actions = actions_for(rights & self.offered(), self.catalog);
        if let Some(entry) = self.entries.iter_mut().find(|entry| *entry.role == *role) {
            entry.actions = actions;
        }
    }
}
