//! Plain data: what an environment is, and the typed values that change one.

mod ability;
mod access_control;
mod assumption;
mod cause;
mod dag;
mod edit;
mod environment;
mod expectation;
mod fact;
mod folder_change;
mod iam;
mod name;
mod permission;
mod policy;
mod review;
mod role;
mod source;
mod table;
mod usage;
mod user;
mod version;

pub use ability::{Ability, ConsoleAction, DagAbility, Detour};
pub use access_control::{AccessControl, AccessEntry, Actions};
pub use assumption::Assumption;
pub use cause::{Cause, Dependency, Limit};
pub use dag::{Dag, DagGrants, Doubt, Grant, Held, Schedule};
pub use edit::{Edit, Target};
pub use environment::{Address, Date, Environment, RoleBinding};
pub use expectation::{Audience, Claim, DagScope, Expectation};
pub use fact::Fact;
pub use folder_change::{FolderChange, TouchedDag};
pub use iam::{Binding, Condition, Iam, IamPermission, Member, Scope};
pub use name::{
    DagFile, DagId, Digest, Email, IamRole, InvalidName, MemberId, RoleName, Text, fold_case,
};
pub use permission::{DagRight, DagRights, Permission};
pub use policy::{Exception, Mistake, Policy, RoleRule, Team, closest};
pub use review::{RevokedRole, SourceFile, SourceFiles, WorkbookWords};
pub use role::{Basis, Role};
pub use source::{ClusterPolicy, IdPattern, MANIFEST_ADVICE, SourceHistory, UnnamedDag};
pub use table::{Keyed, Table};
pub use usage::{LastActive, Login, Moment, Period, Usage, Use, UsedAbility};
pub use user::{Account, User};
pub use version::{Release, Version};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
