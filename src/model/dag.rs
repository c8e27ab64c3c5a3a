//! DAGs, and the grants that Airflow's database holds on them.

use super::{AccessControl, DagFile, DagId, DagRights, Keyed, RoleName, Text, is_default};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dag {
    pub id: DagId,
    /// Missing when only the id is known, as in Airflow 1's `list_dags`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<DagFile>,
    /// Where the file defines it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub access_control: AccessControl,
    /// Other files that define this id. Airflow keeps whichever it parsed last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_in: Vec<DagFile>,
}

impl Dag {
    pub fn new(id: DagId, file: DagFile, access_control: AccessControl) -> Self {
        Self { id, file: Some(file), line: None, access_control, also_in: Vec::new() }
    }

    /// See [`DagFile::folder`].
    pub fn folder(&self) -> Option<&str> {
        self.file.as_ref()?.folder()
    }
}

impl Keyed for Dag {
    fn key(&self) -> &str {
        &self.id
    }
}

/// Something found at a line of the DAG folder. It never quotes the source, which may hold secrets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceNote {
    pub file: DagFile,
    pub line: u32,
    pub reason: Text,
}

/// The stored grants on one DAG id. They outlive the DAG.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DagGrants {
    pub dag: DagId,
    /// In the order of the roles' names.
    #[serde(default, deserialize_with = "in_order")]
    pub roles: Vec<Grant>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub doubt: Doubt,
}

/// A workspace that was edited by hand may list them in any order.
fn in_order<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<Grant>, D::Error> {
    let mut sorted = DagGrants::none("".into());
    for grant in Vec::<Grant>::deserialize(deserializer)? {
        sorted.add(&grant.role, grant.rights, grant.maybe);
    }
    Ok(sorted.roles)
}

/// What one role holds on one DAG.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    pub role: RoleName,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rights: DagRights,
    /// Further rights that it may or may not hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub maybe: DagRights,
}

/// Which roles may hold grants on a DAG beyond the listed ones.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    #[default]
    Nobody,
    /// Those that were not exported.
    AssumedRoles,
    AnyRole,
}

impl DagGrants {
    pub fn none(dag: DagId) -> Self {
        Self { dag, roles: Vec::new(), doubt: Doubt::Nobody }
    }

    pub fn is_empty(&self) -> bool {
        self.roles.is_empty() && self.doubt == Doubt::Nobody
    }

    /// A role's certain rights, and those that it may hold besides.
    pub fn of(&self, role: &str) -> (DagRights, DagRights) {
        let grant = self.search(role).ok().and_then(|at| self.roles.get(at));
        grant.map_or_else(Default::default, |grant| (grant.rights, grant.maybe))
    }

    pub fn set(&mut self, role: &RoleName, rights: DagRights, maybe: DagRights) {
        let grant = Grant { role: role.clone(), rights, maybe: maybe - rights };
        let kept = (!(rights | maybe).is_empty()).then_some(grant);
        let place = self.search(role).map_or_else(|at| at..at, |at| at..at + 1);
        self.roles.splice(place, kept);
    }

    pub fn add(&mut self, role: &RoleName, rights: DagRights, maybe: DagRights) {
        let (held, doubted) = self.of(role);
        self.set(role, held | rights, doubted | maybe);
    }

    pub fn revoke(&mut self, role: &RoleName, rights: DagRights) {
        let (held, doubted) = self.of(role);
        self.set(role, held - rights, doubted - rights);
    }

    fn search(&self, role: &str) -> Result<usize, usize> {
        self.roles.binary_search_by(|grant| (*grant.role).cmp(role))
    }
}

impl Keyed for DagGrants {
    fn key(&self) -> &str {
        &self.dag
    }
}
