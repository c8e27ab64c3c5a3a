//! What a plan is made of.

use crate::model::{
    AccessControl, Binding, DagFile, DagId, Email, MemberId, Permission, RoleName, Text, User,
};
use std::collections::BTreeSet;

/// Airflow's commands refuse a user with no role. Such a user gets this one, which is then deleted.
pub const SPARE_ROLE: &str = "rolecall-none";

/// One command, one wait, or one thing to do by hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    CreateRoles(Vec<RoleName>),
    DeleteRole(RoleName),
    Configure(Vec<Override>),
    MoveFile {
        from: DagFile,
        to: DagFile,
        dags: Vec<DagId>,
    },
    /// Changes to the DAGs' own source, which only their owners can make.
    Deploy(Vec<SourceChange>),
    /// Lasts until Airflow shows all of these.
    Wait(Vec<Sign>),
    /// A wait for DAGs whose parse leaves no sign in the roles.
    AwaitParse(Vec<DagId>),
    SyncRoles,
    /// Every action on every resource, for every role.
    Permissions {
        roles: Vec<RoleName>,
        actions: Vec<Text>,
        resources: Vec<Text>,
        held: bool,
    },
    /// The user's own list of roles does not count.
    CreateUser {
        user: User,
        role: RoleName,
    },
    /// `is_replaced` says that a new record with this address follows.
    DeleteUser {
        user: User,
        is_replaced: bool,
    },
    Membership {
        email: Email,
        role: RoleName,
        held: bool,
    },
    /// Changes each person's roles at one stroke.
    ImportUsers(Vec<RoleChange>),
    Active {
        email: Email,
        active: bool,
    },
    /// Changes Composer's role bindings in one update.
    RoleBindings(Vec<BoundMember>),
    Binding {
        binding: Binding,
        held: bool,
    },
    GroupMember {
        group: Text,
        member: MemberId,
        held: bool,
    },
}

/// Someone who joins or leaves a role binding.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct BoundMember {
    pub role: RoleName,
    pub member: MemberId,
    pub held: bool,
}

/// A config override to set, or with no value to remove.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    /// As `section-name`.
    pub key: Text,
    pub value: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SourceChange {
    Remove {
        dag: DagId,
        file: Option<DagFile>,
    },
    /// A file that is edited too. Moved on its own, it would grant a mixture of old and new.
    Move {
        from: DagFile,
        to: DagFile,
    },
    /// Whatever else differs in a pull request's DAG folder.
    UploadFolder,
    /// `file` is where the DAG ends up.
    Write {
        dag: DagId,
        file: Option<DagFile>,
        access_control: AccessControl,
        is_new: bool,
    },
}

/// A line that `roles list -p` comes to show, or to lack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sign {
    pub role: RoleName,
    pub permission: Permission,
    pub held: bool,
}

/// A difference, not a list of roles, so that what has changed since the import stays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoleChange {
    pub email: Email,
    pub add: BTreeSet<RoleName>,
    pub remove: BTreeSet<RoleName>,
    /// The record to create, unless there is one by then.
    pub create: Option<User>,
}
