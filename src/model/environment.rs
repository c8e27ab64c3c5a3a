mod date;

pub use date::Date;

use super::{
    Assumption, Basis, ClusterPolicy, Dag, DagGrants, DagId, Iam, Member, MemberId, Release, Role,
    RoleName, SourceHistory, Table, Text, UnnamedDag, Usage, User, Version,
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// Everything about one Composer environment that decides access. Cloning it is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Environment {
    #[serde(default)]
    pub address: Address,
    /// The day on which the exports were made, if they say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub collected: Option<Date>,
    /// Composer's own rules go by this full version.
    pub airflow: Version,
    /// Whose catalog is used: the same minor version, or the one that the user picked.
    pub release: Release,
    /// Missing on Composer 3, whose images have no such number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub composer: Option<Version>,
    /// Only those that bear on access, keyed `section-name`: others may hold passwords.
    #[serde(default)]
    pub overrides: BTreeMap<Text, Text>,
    /// `airflowRbacConfig`. With any binding, these replace everyone's stored roles.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub role_bindings: Vec<RoleBinding>,
    #[serde(default)]
    pub iam: Arc<Iam>,
    #[serde(default)]
    pub roles: Table<Role>,
    #[serde(default)]
    pub users: Table<User>,
    #[serde(default)]
    pub dags: Table<Dag>,
    #[serde(default)]
    pub grants: Table<DagGrants>,
    /// Places that define a DAG whose id could not be worked out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unnamed_dags: Vec<UnnamedDag>,
    /// A cluster policy that sets `access_control`, which makes every sync's result unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster_policy: Option<ClusterPolicy>,
    /// What earlier imports of DAGs have settled.
    #[serde(default, skip_serializing_if = "SourceHistory::is_empty")]
    pub source_history: SourceHistory,
    /// What people did, if an event log or their sign-ins were imported.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub usage: Arc<Usage>,
    /// What the import had to assume, beyond what the data itself shows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<Assumption>,
}

/// Where the environment is. A part that is not known is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Address {
    pub project: String,
    pub location: String,
    pub name: String,
    /// The bucket's name, without `gs://`.
    pub bucket: String,
}

impl Address {
    /// `project/location/name`, without the parts that are not known.
    pub fn path(&self) -> String {
        let parts = [&self.project, &self.location, &self.name].map(String::as_str);
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
    }

    /// Whether the two are one environment by their names or their buckets, or neither says anything.
    pub fn is_same(&self, other: &Self) -> bool {
        let has_buckets = !self.bucket.is_empty() && !other.bucket.is_empty();
        self.may_be(other)
            && if has_buckets { self.bucket == other.bucket } else { self.name == other.name }
    }

    /// Whether the two may be one environment: no part that both have differs.
    pub fn may_be(&self, other: &Self) -> bool {
        let agree = |a: &str, b: &str| a.is_empty() || b.is_empty() || a == b;
        agree(&self.project, &other.project)
            && agree(&self.location, &other.location)
            && agree(&self.name, &other.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoleBinding {
    pub role: RoleName,
    pub members: Vec<MemberId>,
}

impl Environment {
    /// One with nothing in it, not even the built-in roles: see `engine::fresh`.
    pub fn empty(airflow: Version, release: Release) -> Self {
        Self {
            address: Address::default(),
            collected: None,
            airflow,
            release,
            composer: None,
            overrides: BTreeMap::new(),
            role_bindings: Vec::new(),
            iam: Arc::default(),
            roles: Table::default(),
            users: Table::default(),
            dags: Table::default(),
            grants: Table::default(),
            unnamed_dags: Vec::new(),
            cluster_policy: None,
            source_history: SourceHistory::default(),
            usage: Arc::default(),
            assumed: Vec::new(),
        }
    }

    /// Whether the role's permissions are facts, so that a removal from it rests on no assumption.
    pub fn is_exported(&self, role: &str) -> bool {
        self.roles.get(role).is_some_and(|role| role.basis == Basis::Known)
    }

    /// Every group that anything names, in lower case.
    pub fn group_names(&self) -> BTreeSet<String> {
        let iam = &self.iam;
        let members = (iam.bindings.iter().map(|binding| &binding.member))
            .chain(iam.groups.values().flatten())
            .chain(self.role_bindings.iter().flat_map(|binding| &binding.members));
        let named = members.filter_map(|member| match member.member() {
            Member::Group(group) => Some(group),
            _ => None,
        });
        named.chain(iam.groups.keys().map(|group| &**group)).map(str::to_ascii_lowercase).collect()
    }

    /// The folders directly below `dags/` that hold a DAG. A zip is not one.
    pub fn folders(&self) -> BTreeSet<&str> {
        let files = self.dags.iter().filter_map(|dag| dag.file.as_ref());
        files.filter(|file| !file.directory().is_empty()).filter_map(|file| file.folder()).collect()
    }

    pub fn assumes(&self, assumption: &Assumption) -> bool {
        self.assumed.contains(assumption)
    }

    /// Makes an assumption, or withdraws it.
    pub fn set_assumed(&mut self, assumption: Assumption, is_needed: bool) {
        if !is_needed {
            self.assumed.retain(|made| *made != assumption);
        } else if !self.assumes(&assumption) {
            // Sorted, so that the order of imports does not show.
            let place = self.assumed.partition_point(|made| *made < assumption);
            self.assumed.insert(place, assumption);
        }
    }

    pub fn grants_on(&self, dag: &DagId) -> DagGrants {
        self.grants.get(dag).cloned().unwrap_or_else(|| DagGrants::none(dag.clone()))
    }

    pub fn store_grants(&mut self, grants: DagGrants) {
        if grants.is_empty() {
            self.grants.remove(&grants.dag);
        } else if self.grants.get(&grants.dag) != Some(&grants) {
            self.grants.insert(grants);
        }
    }
}
