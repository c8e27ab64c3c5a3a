use super::{Keyed, Permission, RoleName, is_default};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// An Airflow role.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Role {
    pub name: RoleName,
    #[serde(default, skip_serializing_if = "is_default")]
    pub basis: Basis,
    /// Those not tied to one DAG. The others are in [`Environment::grants`](super::Environment).
    #[serde(default)]
    pub permissions: BTreeSet<Permission>,
}

/// How far a role's permissions can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// Exported from Airflow, or modelled here.
    #[default]
    Known,
    /// Not exported: a built-in role's defaults, or what a sync leaves on a role that a DAG names.
    Assumed,
    /// Only the name is known, so it may hold anything.
    Unknown,
}

impl Role {
    pub const ADMIN: &str = "Admin";
    pub const PUBLIC: &str = "Public";

    pub fn empty(name: RoleName, basis: Basis) -> Self {
        Self { name, basis, permissions: BTreeSet::new() }
    }
}

impl Keyed for Role {
    fn key(&self) -> &str {
        &self.name
    }
}
