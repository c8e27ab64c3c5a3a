//! Google Cloud IAM, as far as it bears on one environment.

use super::{IamRole, MemberId, Text, fold_case, is_default};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Iam {
    /// Whether the project's policy was given. Without it, everyone is taken to pass.
    #[serde(skip_serializing_if = "is_default")]
    pub project_known: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub bucket_known: bool,
    /// Whether the policies above the project were given, or said to grant nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub ancestors_known: bool,
    pub bindings: BTreeSet<Binding>,
    pub custom_roles: BTreeMap<IamRole, BTreeSet<IamPermission>>,
    /// Direct members, by the group's address in lower case. A group that is not here is unknown.
    pub groups: BTreeMap<Text, BTreeSet<MemberId>>,
}

/// One member of one binding of a policy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Binding {
    pub scope: Scope,
    pub role: IamRole,
    pub member: MemberId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
}

/// What a policy is attached to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Project,
    Bucket,
    /// Such as `folders/123` or `organizations/456`.
    Ancestor(Text),
}

impl Scope {
    pub fn name(&self) -> &str {
        match self {
            Self::Project => "project",
            Self::Bucket => "bucket",
            Self::Ancestor(name) => name,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Condition {
    pub title: Text,
    pub expression: Text,
    #[serde(skip_serializing_if = "is_default")]
    pub description: Text,
}

/// Who a [`MemberId`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Member<'a> {
    /// A user, a service account, a workforce identity, or a workload pool, which holds no people.
    Person(&'a str),
    /// A Google group or a workforce principal set.
    Group(&'a str),
    Domain(&'a str),
    Everyone,
    /// A bucket's `projectOwner:`, `projectEditor:` or `projectViewer:`, with the basic role that it means.
    HoldersOf(&'static str),
    /// Grants nothing, even if the address is used again.
    Deleted,
    Unrecognised,
}

impl MemberId {
    /// The member that names one person.
    pub fn person(email: &str) -> Self {
        if email.starts_with("principal://") || Self::is_workload_pool(email) {
            email.into()
        } else if email.ends_with(".gserviceaccount.com") {
            format!("serviceAccount:{email}").into()
        } else {
            format!("user:{email}").into()
        }
    }

    /// Whether a member stands for programs that sign in from elsewhere, such as a CI service.
    pub fn is_workload_pool(member: &str) -> bool {
        member.starts_with("principal") && fold_case(member).contains("/workloadidentitypools/")
    }

    pub fn member(&self) -> Member<'_> {
        match self.split_once(':').unwrap_or((self, "")) {
            ("user" | "serviceAccount", address) => Member::Person(address),
            ("principal", _) => Member::Person(self),
            ("group", address) => Member::Group(address),
            ("principalSet", _) if Self::is_workload_pool(self) => Member::Person(self),
            ("principalSet", _) => Member::Group(self),
            ("domain", domain) => Member::Domain(domain),
            ("allUsers" | "allAuthenticatedUsers", _) => Member::Everyone,
            ("projectOwner", _) => Member::HoldersOf("roles/owner"),
            ("projectEditor", _) => Member::HoldersOf("roles/editor"),
            ("projectViewer", _) => Member::HoldersOf("roles/viewer"),
            ("deleted", _) => Member::Deleted,
            _ => Member::Unrecognised,
        }
    }
}

/// The IAM permissions that matter here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum IamPermission {
    GetEnvironment,
    UpdateEnvironment,
    ExecuteCommand,
    ListDags,
    GetDag,
    ExecuteDag,
    GetSourceCode,
    CreateObjects,
    GetObjects,
    /// Reaches Airflow's containers, where the environment's cluster is in the project.
    ExecInPods,
}

impl IamPermission {
    pub const ALL: [Self; 10] = [
        Self::GetEnvironment,
        Self::UpdateEnvironment,
        Self::ExecuteCommand,
        Self::ListDags,
        Self::GetDag,
        Self::ExecuteDag,
        Self::GetSourceCode,
        Self::CreateObjects,
        Self::GetObjects,
        Self::ExecInPods,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::GetEnvironment => "composer.environments.get",
            Self::UpdateEnvironment => "composer.environments.update",
            Self::ExecuteCommand => "composer.environments.executeAirflowCommand",
            Self::ListDags => "composer.dags.list",
            Self::GetDag => "composer.dags.get",
            Self::ExecuteDag => "composer.dags.execute",
            Self::GetSourceCode => "composer.dags.getSourceCode",
            Self::CreateObjects => "storage.objects.create",
            Self::GetObjects => "storage.objects.get",
            Self::ExecInPods => "container.pods.exec",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|permission| permission.name().eq_ignore_ascii_case(name))
    }

    /// Only these can come from the bucket's policy.
    pub fn is_on_bucket(self) -> bool {
        matches!(self, Self::CreateObjects | Self::GetObjects)
    }
}

impl TryFrom<String> for IamPermission {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name)
            .ok_or_else(|| format!("{name:?} is not an IAM permission that bears on Airflow"))
    }
}

impl From<IamPermission> for &str {
    fn from(permission: IamPermission) -> Self {
        permission.name()
    }
}
