//! The only way to change a draft.

use super::{
    AccessControl, Binding, Dag, DagFile, DagId, DagRight, Email, FolderChange, IamRole, MemberId,
    Permission, Release, RoleName, Text, User, Version,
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
    /// The rest of what a changed DAG folder brings.
    Folder(FolderChange),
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
    /// A member of Composer's role bindings, where the environment already uses those.
    RoleBinding {
        role: RoleName,
        member: MemberId,
        held: bool,
    },
    IamBinding {
        binding: Binding,
        held: bool,
    },
    /// Someone joins or leaves a Google group whose members are listed.
    GroupMember {
        group: Text,
        member: MemberId,
        held: bool,
    },
}

/// The thing that an edit sets. Targets sort in the order in which edits apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target<'a> {
    Version,
    Override(&'a str),
    NewRole(&'a RoleName),
    RemovedDag(&'a DagId),
    File(&'a DagFile),
    NewDag(&'a DagId),
    AccessControl(&'a DagId),
    Folder,
    DeletedRole(&'a RoleName),
    Permission(&'a RoleName, &'a Permission),
    DagGrant {
        role: &'a RoleName,
        dag: &'a DagId,
        resource: &'a str,
        action: &'a str,
    },
    RemovedUser(&'a Email),
    NewUser(&'a Email),
    Membership(&'a Email, &'a RoleName),
    Active(&'a Email),
    RoleBinding(&'a RoleName, &'a MemberId),
    IamBinding {
        scope: &'a str,
        role: &'a IamRole,
        member: &'a MemberId,
        /// Its title and its expression.
        condition: Option<(&'a Text, &'a Text)>,
    },
    GroupMember(&'a str, &'a MemberId),
}

impl Edit {
    /// Grants or revokes a permission, whether or not it is tied to one DAG.
    pub fn permission(role: RoleName, permission: Permission, held: bool) -> Self {
        match permission.on_dag() {
            Some((dag, right)) => Self::DagGrant { role, dag: dag.into(), right, held },
            None => Self::Permission { role, permission, held },
        }
    }

    pub fn target(&self) -> Target<'_> {
        match self {
            Self::Version { .. } => Target::Version,
            Self::Override { key, .. } => Target::Override(key),
            Self::CreateRole { role } => Target::NewRole(role),
            Self::RemoveDag { dag } => Target::RemovedDag(dag),
            Self::MoveFile { from, .. } => Target::File(from),
            Self::AddDag { dag } => Target::NewDag(&dag.id),
            Self::AccessControl { dag, .. } => Target::AccessControl(dag),
            Self::Folder(_) => Target::Folder,
            Self::DeleteRole { role } => Target::DeletedRole(role),
            Self::Permission { role, permission, .. } => Target::Permission(role, permission),
            Self::DagGrant { role, dag, right, .. } => {
                Target::DagGrant { role, dag, resource: right.resource(), action: right.action() }
            }
            Self::RemoveUser { email } => Target::RemovedUser(email),
            Self::AddUser { user } => Target::NewUser(&user.email),
            Self::Membership { email, role, .. } => Target::Membership(email, role),
            Self::Active { email, .. } => Target::Active(email),
            Self::RoleBinding { role, member, .. } => Target::RoleBinding(role, member),
            Self::GroupMember { group, member, .. } => Target::GroupMember(group, member),
            Self::IamBinding { binding: Binding { scope, role, member, condition }, .. } => {
                let condition = condition.as_ref().map(|it| (&it.title, &it.expression));
                Target::IamBinding { scope: scope.name(), role, member, condition }
            }
        }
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
                | Folder(_)
        )
    }
}
