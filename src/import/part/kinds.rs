//! The things that a file can hold, and what the report says of each.

use super::activity::Log;
use super::{Description, Group, Listing, People, Policy, Roles};
use crate::import::{report::Kind, text::Sheet};
use crate::model::{Dag, Date, IamPermission, IamRole, Login, RoleBinding, Scope, Text};
use crate::text::words::count;
use crate::workspace::Workspace;
use std::collections::{BTreeMap, BTreeSet};

pub enum Part {
    Workspace(Workspace),
    Descriptions(Vec<Description>),
    /// When the collecting script ran.
    Collected(Date),
    People(People),
    /// It becomes [`Part::People`] once its columns are decided.
    Sheet(Sheet),
    Log(Log),
    Logins(BTreeMap<Text, Login>),
    Roles(Roles),
    Dags {
        dags: Vec<Dag>,
        is_partial: bool,
    },
    Listing(Listing),
    Policy(Policy),
    Ancestors(Vec<Policy>),
    CustomRoles(BTreeMap<IamRole, BTreeSet<IamPermission>>),
    Group(Group),
    GroupNames(BTreeMap<String, String>),
    RoleBindings(Vec<RoleBinding>),
}

impl Part {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Workspace(_) => Kind::Workspace,
            Self::Descriptions(_) | Self::Collected(_) => Kind::Description,
            Self::People(_) | Self::Sheet(_) => Kind::People,
            Self::Log(_) | Self::Logins(_) => Kind::Activity,
            Self::Roles(_) => Kind::Roles,
            Self::Dags { .. } => Kind::DagList,
            Self::Listing(_) => Kind::BucketListing,
            Self::Policy(policy) if policy.scope == Scope::Bucket => Kind::BucketPolicy,
            Self::Policy(_) => Kind::ProjectPolicy,
            Self::Ancestors(_) => Kind::AncestorPolicies,
            Self::CustomRoles(_) => Kind::CustomIamRole,
            Self::Group(_) | Self::GroupNames(_) => Kind::Group,
            Self::RoleBindings(_) => Kind::RoleBindings,
        }
    }

    /// Nothing for a part that describes no environment by itself.
    pub fn summary(&self) -> Option<String> {
        Some(match self {
            Self::Collected(_) | Self::Sheet(_) => return None,
            Self::Workspace(workspace) => {
                format!("a workspace with {}", count(workspace.all_edits().len(), "change"))
            }
            Self::Descriptions(all) => {
                all.iter().map(Description::summary).collect::<Vec<_>>().join("; ")
            }
            Self::People(people) => count(people.users.len(), "person"),
            Self::Log(log) => format!("{} of the event log", count(log.rows.len(), "row")),
            Self::Logins(logins) => {
                format!("the last sign-in of {}", count(logins.len(), "person"))
            }
            Self::Roles(roles) => roles.summary(),
            Self::Dags { dags, .. } if dags.iter().any(|dag| dag.file.is_none()) => {
                format!("{}, ids only", count(dags.len(), "DAG"))
            }
            Self::Dags { dags, .. } => count(dags.len(), "DAG"),
            Self::Listing(listing) => {
                format!("{}, names only", count(listing.files.len(), "DAG file"))
            }
            Self::Policy(policy) => {
                format!("{} on the {}", count(policy.bindings.len(), "grant"), policy.scope.name())
            }
            Self::Ancestors(policies) => {
                let grants = policies.iter().map(|policy| policy.bindings.len()).sum();
                format!("{} on the project and above it", count(grants, "grant"))
            }
            Self::CustomRoles(roles) => count(roles.len(), "custom IAM role"),
            Self::Group(group) => format!("a group of {}", count(group.members.len(), "member")),
            Self::GroupNames(names) => format!("the address of {}", count(names.len(), "group")),
            Self::RoleBindings(bindings) => count(bindings.len(), "role binding"),
        })
    }
}
