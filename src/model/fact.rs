//! What the user can tell Rolecall about the real environment.

use super::{
    AccessControl, Address, Dag, DagFile, DagId, IamPermission, IamRole, MemberId, Release, Text,
    Version,
};
use std::collections::BTreeSet;

/// Corrects `current`. Unlike an [`Edit`](super::Edit) it is already true, so no plan has a step for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Address(Address),
    Version {
        airflow: Version,
        release: Release,
    },
    /// Lists a group's members, or makes them unknown again.
    Group {
        group: Text,
        members: Option<BTreeSet<MemberId>>,
    },
    /// Defines a custom IAM role, or makes it unknown again.
    CustomIamRole {
        role: IamRole,
        permissions: Option<BTreeSet<IamPermission>>,
    },
    /// Whether the bindings that are listed are the project's whole policy.
    ProjectPolicyKnown(bool),
    /// Whether nothing is inherited beyond the bindings that are listed.
    AncestorsKnown(bool),
    /// Fills in an `access_control` that was not read.
    AccessControl {
        dag: DagId,
        value: AccessControl,
    },
    /// Fills in a DAG that the import could not name.
    Dag(Dag),
    /// Names every DAG that an open place defines. With no ids, it defines none.
    DagsAt {
        file: DagFile,
        line: u32,
        ids: Vec<DagId>,
    },
    /// Whether the cluster policy leaves every `access_control` alone.
    PolicyIsHarmless(bool),
}
