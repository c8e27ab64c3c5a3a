use crate::model::{
    DagFile, DagId, Email, IamRole, InvalidName, MemberId, Permission, Release, RoleName, Text,
};

/// Why an edit cannot be made: Airflow would reject it or undo it, or its effect cannot be known.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Name(#[from] InvalidName),
    #[error("there is no role \"{0}\"")]
    NoRole(RoleName),
    #[error("there is no user \"{0}\"")]
    NoUser(Email),
    #[error("there is no DAG \"{0}\"")]
    NoDag(DagId),
    #[error("no DAG is in the file \"{0}\"")]
    NoFile(DagFile),
    #[error("the DAG \"{0}\" already exists")]
    DagExists(DagId),
    #[error("\"{0}\" already has a user record")]
    UserExists(Email),
    #[error("\"{0}\" already exists, and a move never overwrites a file")]
    FileExists(DagFile),
    #[error("\"{0}\" must keep its file type")]
    FileType(DagFile),
    #[error("\"{0}\" is not an override that bears on access")]
    UnknownOverride(Text),
    #[error("\"{0}\" is built in, and Airflow would create it again")]
    BuiltInRole(RoleName),
    #[error("the DAG \"{dag}\" still names \"{role}\", by its folder or its access_control")]
    RoleInUse { role: RoleName, dag: DagId },
    #[error("Airflow {release} has no permission {permission}")]
    NoPermission { permission: Permission, release: Release },
    #[error("Airflow gives {permission} back to \"{role}\" at its next sync")]
    ComesBack { role: RoleName, permission: Permission },
    #[error(
        "this version would wipe a hand-made grant on \"{0}\" at its next sync: edit its access_control instead"
    )]
    WouldBeWiped(DagId),
    #[error(
        "the permissions of \"{0}\" are only assumed: import `roles list -p` before removing any"
    )]
    NotExported(RoleName),
    #[error("the access_control of \"{0}\" was not read: import its source or fill it in first")]
    NotRead(DagId),
    #[error("role bindings decide everyone's roles here, and Airflow's user commands are disabled")]
    RoleBindings,
    #[error("this environment uses no role bindings, and Rolecall never turns them on")]
    NoRoleBindings,
    #[error(
        "taking the last member would turn role bindings off, and everyone would keep the roles that they last had"
    )]
    LastRoleBinding,
    #[error("role bindings hold at most 1,000 members and 50 groups")]
    TooManyRoleBindings,
    #[error(
        "a role binding takes a user, a group, a service account or a workforce identity, and not {0}"
    )]
    UnbindableMember(MemberId),
    #[error("the members of {0} were not given")]
    UnlistedGroup(Text),
    #[error("a binding above the project cannot be changed from here")]
    Inherited,
    #[error("IAM takes no condition on the basic role {0}")]
    ConditionOnBasicRole(IamRole),
    #[error(
        "another tab changed this while the form was open: cancel to see that change, or submit again to replace it"
    )]
    ChangedMeanwhile,
}

/// For a form that only shows the reason.
impl From<Refusal> for String {
    fn from(refusal: Refusal) -> Self {
        refusal.to_string()
    }
}
