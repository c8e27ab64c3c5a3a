//! DAGs, and the grants that Airflow's database holds on them.

use super::{AccessControl, DagFile, DagId, DagRights, Digest, Keyed, RoleName, is_default};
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub schedule: Schedule,
    /// Of its file, and of all that the file may import or read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Digest>,
    /// Whether a manifest or the user gave `access_control` as it is after any cluster policy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_final: bool,
    /// Other files that define this id. Airflow keeps whichever it parsed last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_in: Vec<DagFile>,
}

impl Dag {
    pub fn new(id: DagId, file: DagFile, access_control: AccessControl) -> Self {
        Self { file: Some(file), access_control, ..Self::unplaced(id) }
    }

    /// One of which only the id is known.
    pub fn unplaced(id: DagId) -> Self {
        Self {
            id,
            file: None,
            line: None,
            access_control: AccessControl::NotRead,
            schedule: Schedule::NotRead,
            inputs: None,
            is_final: false,
            also_in: Vec::new(),
        }
    }

    /// Of several files that define the id, makes this one the DAG's own.
    pub fn defined_first_in(mut self, file: Option<&DagFile>) -> Self {
        if let Some(other) = self.also_in.iter_mut().find(|other| Some(&**other) == file)
            && let Some(own) = &mut self.file
        {
            std::mem::swap(own, other);
            self.also_in.sort();
            self.line = None;
        }
        self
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

/// Whether an event on an asset, which Airflow 2 calls a dataset, starts the DAG.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Schedule {
    /// No source was given.
    #[default]
    NotRead,
    /// The source was given, but the schedule depends on run time.
    Computed,
    OnAssets,
    NotOnAssets,
}

impl Schedule {
    /// This one if it is known, or else the other.
    pub fn or(self, other: Self) -> Self {
        if matches!(self, Self::OnAssets | Self::NotOnAssets) { self } else { other }
    }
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

/// A role's rights on one DAG.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held {
    pub certain: DagRights,
    /// Further rights that it may or may not hold.
    pub maybe: DagRights,
}

impl Held {
    pub fn possible(self) -> DagRights {
        self.certain | self.maybe
    }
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

    pub fn of(&self, role: &str) -> Held {
        match self.search(role).ok().and_then(|at| self.roles.get(at)) {
            Some(grant) => Held { certain: grant.rights, maybe: grant.maybe },
            None => Held::default(),
        }
    }

    pub fn set(&mut self, role: &RoleName, rights: DagRights, maybe: DagRights) {
        let at = self.search(role).unwrap_or_else(|at| at);
        if self.roles.get(at).is_some_and(|grant| grant.role == *role) {
            self.roles.remove(at);
        }
        if !(rights | maybe).is_empty() {
            self.roles.insert(at, Grant { role: role.clone(), rights, maybe: maybe - rights });
        }
    }

    pub fn add(&mut self, role: &RoleName, rights: DagRights, maybe: DagRights) {
        let held = self.of(role);
        self.set(role, held.certain | rights, held.maybe | maybe);
    }

    /// Adds, as possible, all that `other` has or may have.
    pub fn allow_for(&mut self, other: &Self) {
        self.doubt = self.doubt.max(other.doubt);
        for grant in &other.roles {
            self.add(&grant.role, DagRights::NONE, grant.rights | grant.maybe);
        }
    }

    pub fn revoke(&mut self, role: &RoleName, rights: DagRights) {
        let held = self.of(role);
        self.set(role, held.certain - rights, held.maybe - rights);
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
