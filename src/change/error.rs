use crate::engine::Refusal;
use crate::model::{DagFile, DagId, Email, InvalidName, MemberId, RoleName, Version};
use crate::text::{pasted::SeveralColumns, words::some_of};

/// Why a form's answers do not make a change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChangeError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Name(#[from] InvalidName),
    #[error(transparent)]
    Columns(#[from] SeveralColumns),
    /// With what is missing, such as "at least one admin".
    #[error("choose {0}")]
    Missing(&'static str),

    #[error("nobody here is called {0}")]
    NoPerson(String),
    #[error("{0} is a group, and Airflow registers only people: list its members")]
    UnlistedGroup(Email),
    #[error("give one member at a time")]
    SeveralMembers,
    #[error("{} may be a person or a group: write a group as group:name@example.com, and tick the box for the rest", some_of(.0.iter(), 3))]
    PersonOrGroup(Vec<String>),
    #[error("{role} is bound to the group {group}, so taking it from {email} alone would not work")]
    BoundToGroup { role: RoleName, group: String, email: Email },
    #[error("{0} is neither a person nor a group")]
    NoPersonOrGroup(MemberId),
    #[error("\"{0}\" is not a date such as 2027-01-31")]
    NoDate(String),
    #[error("there is already a team \"{0}\"")]
    TeamExists(RoleName),

    #[error("there is already a role \"{0}\"")]
    RoleExists(RoleName),
    #[error("there is no role \"{0}\" to start from")]
    NoRoleToCopy(RoleName),
    #[error("the permissions of \"{0}\" are not known")]
    UnknownPermissions(RoleName),
    #[error("{0} is a built-in role: choose another name")]
    BuiltInName(RoleName),
    #[error("the role {existing} exists, and \"{typed}\" would differ from it only by case")]
    DiffersByCase { existing: RoleName, typed: RoleName },

    #[error("the file of \"{0}\" is not known")]
    UnknownFile(DagId),
    #[error("give the ids for dags/{file}, line {line}, or say that it defines no DAG")]
    NoDagIds { file: DagFile, line: u32 },
    #[error(
        "the access_control of {} is not known or has no effect, and a sync may wipe a grant made by hand: import the DAG folder, or fill it in on the DAGs screen",
        some_of(.0.iter(), 3)
    )]
    UnwritableAccessControl(Vec<DagId>),

    #[error("Composer has no per-folder roles on Airflow {0}")]
    NoPerFolderRoles(Version),
    #[error("per-folder roles are off: start with \"Isolate teams by folder\"")]
    PerFolderRolesOff,
    #[error("before Airflow 2.1.4, a folder's role overrules access_control")]
    FolderOverrules,
    #[error("that is the folder's own role")]
    OwnFolder,
    #[error("a team's folder is directly below dags/, so its name has no slash")]
    NestedTeamFolder,
    #[error("dags/{0} cannot have a role of its own: rename the folder first")]
    FolderWithoutRole(String),

    #[error("line {line} of the teams names no folder; there are {}", some_of(.folders.iter(), 6))]
    LineWithoutFolder { line: usize, folders: Vec<String> },
    #[error("on line {line} of the teams, \"{text}\" is neither a folder nor an address")]
    StrayText { line: usize, text: String },
    #[error("line {0} of the teams can be read in two ways: give each team a line of its own")]
    AmbiguousLine(usize),
}

/// The sentence that a dialog shows.
impl From<ChangeError> for String {
    fn from(error: ChangeError) -> Self {
        error.to_string()
    }
}
