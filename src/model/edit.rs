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
