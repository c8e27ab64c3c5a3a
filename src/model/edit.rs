//! The only way to change a draft.

use super::{
    AccessControl, Binding, Dag, DagFile, DagId, DagRight, Email, Permission, Release, RoleName,
    Text, User, Version,
};
use serde::{Deserialize, Serialize};

/// Sets one thing to one value. A draft is at most one edit per thing, applied in the order of these variants.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Edit {
    /// Previews an upgrade. Such a draft has no plan.
    Version {
        airflow: Version,
        release: Release,
    },
    /// Sets a config override, or removes it.
    Override {
        key: Text,
        value: Option<Text>,
    },
    CreateRole {
        role: RoleName,
    },
    RemoveDag {
        dag: DagId,
    },
    /// Moves an object of the bucket, with every DAG in it. `from` is its path before any edit.
    MoveFile {
        from: DagFile,
        to: DagFile,
    },
    AddDag {
        dag: Dag,
    },
    AccessControl {
        dag: DagId,
        value: AccessControl,
    },
    DeleteRole {
        role: RoleName,
    },
    /// A permission that is not tied to one DAG.
    Permission {
        role: RoleName,
        permission: Permission,
        held: bool,
    },
    /// A grant made or removed by hand, after the DAGs have synced.
    DagGrant {
        role: RoleName,
        dag: DagId,
        right: DagRight,
        held: bool,
    },
    RemoveUser {
        email: Email,
    },
    /// Pre-registers someone.
    AddUser {
        user: User,
    },
    Membership {
        email: Email,
        role: RoleName,
        held: bool,
    },
    Active {
        email: Email,
        active: bool,
    },
    IamBinding {
        binding: Binding,
        held: bool,
    },
}

impl Edit {
    /// Grants or revokes a permission, whether or not it is tied to one DAG.
    pub fn permission(role: RoleName, permission: Permission, held: bool) -> Self {
        match permission.on_dag() {
            Some((dag, right)) => Self::DagGrant { role, dag: dag.into(), right, held },
            None => Self::Permission { role, permission, held },
        }
    }

    /// What the edit sets. Targets sort in the order in which edits apply.
    pub fn target(&self) -> (u8, [&str; 5]) {
        let (rank, names): (u8, &[&str]) = match self {
            Self::Version { .. } => (0, &[]),
            Self::Override { key, .. } => (1, &[key]),
            Self::CreateRole { role } => (2, &[role]),
            Self::RemoveDag { dag } => (3, &[dag]),
            Self::MoveFile { from, .. } => (4, &[from]),
            Self::AddDag { dag } => (5, &[&dag.id]),
            Self::AccessControl { dag, .. } => (6, &[dag]),
            Self::DeleteRole { role } => (7, &[role]),
            Self::Permission { role, permission, .. } => {
                (8, &[role, &permission.resource, &permission.action])
            }
            Self::DagGrant { role, dag, right, .. } => {
                (9, &[role, dag, right.resource(), right.action()])
            }
            Self::RemoveUser { email } => (10, &[email]),
            Self::AddUser { user } => (11, &[&user.email]),
            Self::Membership { email, role, .. } => (12, &[email, role]),
            Self::Active { email, .. } => (13, &[email]),
            Self::IamBinding { binding, .. } => {
                let (title, expression) = binding
                    .condition
                    .as_ref()
                    .map_or(("", ""), |condition| (&condition.title, &condition.expression));
                (14, &[binding.scope.name(), &binding.role, &binding.member, title, expression])
            }
        };
        (rank, std::array::from_fn(|at| names.get(at).copied().unwrap_or("")))
    }

    /// Whether it takes effect before the DAG folder is parsed, and not by a command afterwards.
    pub fn precedes_parse(&self) -> bool {
        use Edit::*;
        matches!(
            self,
            Version { .. }
                | Override { .. }
                | CreateRole { .. }
                | RemoveDag { .. }
                | MoveFile { .. }
                | AddDag { .. }
                | AccessControl { .. }
        )
    }
}
