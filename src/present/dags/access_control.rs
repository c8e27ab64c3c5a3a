//! Showing and editing a DAG's `access_control`.

use crate::catalog::Catalog;
use crate::engine::{Engine, actions_for, right_named};
use crate::model::{
    AccessControl, AccessEntry, Actions, Dag, DagId, DagRight, DagRights, Edit, RoleName,
};
use crate::present::{
    label::{Label, Tone},
    proposal::Proposal,
};

/// What the tree says about it, unless the DAG has none.
pub fn label(engine: &Engine, dag: &Dag) -> Option<Label> {
    match &dag.access_control {
        AccessControl::NotRead => {
            Some(Label::new(Tone::Neutral, "Not read", "Its source was not given"))
        }
        AccessControl::Computed { .. } => {
            Some(Label::new(Tone::Warn, "Unknown", "It is decided at run time"))
        }
        AccessControl::Map(entries) if entries.is_empty() => {
            Some(Label::new(Tone::Neutral, "Empty", "It is {}"))
        }
        _ if !faults(engine, dag).is_empty() => {
            Some(Label::new(Tone::Bad, "Import error", "Airflow rejects it"))
        }
        AccessControl::Map(_) => Some(Label::new(Tone::Neutral, "Set", "It names roles")),
        AccessControl::Absent => None,
    }
}

/// What it is, unless its entries say so.
pub fn story(value: &AccessControl) -> String {
    match value {
        AccessControl::NotRead => "Not read: the DAG's source was not given.".into(),
        AccessControl::Computed { line, reason } => {
            format!("Unknown: line {line} could not be worked out ({reason}).")
        }
        AccessControl::Absent => "The DAG has none.".into(),
        AccessControl::Map(entries) if entries.is_empty() => "It is empty: {}.".into(),
        AccessControl::Map(_) => String::new(),
    }
}

/// An entry's actions as they are written, mistakes included.
pub fn written(actions: &Actions) -> String {
    let parts =
        actions.by_resource().into_iter().map(|(resource, own)| match actions.is_nested() {
            true => format!("{resource}: {}", own.join(", ")),
            false => own.join(", "),
        });
    parts.collect::<Vec<_>>().join("; ")
}

/// What stops its sync, one sentence each.
pub fn faults(engine: &Engine, dag: &Dag) -> Vec<String> {
    let wishes = engine.declared(dag).wishes.into_iter();
    wishes
        .filter_map(|wish| {
            Some(format!("Airflow rejects the entry for {}: {}.", wish.role, wish.fault?.0))
        })
        .collect()
}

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
        self.actions(role).map(written).unwrap_or_default()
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
