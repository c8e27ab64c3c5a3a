//! What an import understood, assumed and skipped.

use super::{
    choices::{SheetReading, TabChoice},
    drift::ImportDrift,
};
use crate::model::{Release, RevokedRole};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportReport {
    pub understood: Vec<Understood>,
    pub problems: Vec<Problem>,
    /// The files that were zips, whatever their names. Their members are `PATH/MEMBER`.
    pub archives: Vec<String>,
    /// What was decided where the files disagree or fall short, one sentence each.
    pub notes: Vec<String>,
    pub sheets: Vec<SheetReading>,
    pub workbooks: Vec<TabChoice>,
    /// What the filled-in workbooks of an access review revoke.
    pub revoked: Vec<RevokedRole>,
    /// That of a policy file, which replaces the workspace's.
    pub policy: Option<crate::model::Policy>,
    /// From the base, or the workspace among the files, to the result.
    pub drift: ImportDrift,
    /// Whether the result builds on the base, and does not replace it.
    pub continues: bool,
    /// Whether the files leave the Airflow version to the user.
    pub release_is_open: bool,
    /// Whether the DAG folder came without any `.airflowignore` that it may have.
    pub may_lack_hidden_files: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Understood {
    pub file: String,
    pub kind: Kind,
    /// Such as `25 people`.
    pub summary: String,
}

/// What a file can describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Workspace,
    Description,
    People,
    Roles,
    DagList,
    DagFolder,
    Manifest,
    Review,
    TeamPolicy,
    BucketListing,
    ProjectPolicy,
    AncestorPolicies,
    BucketPolicy,
    CustomIamRole,
    Group,
    RoleBindings,
    /// The event log, or sign-ins.
    Activity,
}

/// A file, or a piece of one, that was left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub file: String,
    pub line: Option<usize>,
    pub why: String,
    pub gravity: Gravity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Gravity {
    /// It is an export that cannot be read, so answers without it would mislead.
    Damaged,
    /// It is past a limit, was refused, or fails in Airflow too. The rest can be used.
    Skipped,
    /// It is nothing that Rolecall reads.
    Foreign,
    /// Airflow passes over it too.
    Routine,
}

/// Why an import gave no workspace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum ImportError {
    #[error("nothing was found that describes an environment")]
    Nothing,
    #[error("the rules of Airflow {0} were not recorded; choose those of {known}", known = recorded())]
    Unrecorded(String),
    #[error("the files describe two environments, {0} and {1}; import one at a time")]
    TwoEnvironments(String, String),
    #[error("{} and {} are two states of {subject}; give only the newer one", files[0], files[1])]
    TwoStates { subject: String, files: [String; 2] },
    #[error("the columns of {0} can be read in more than one way")]
    WhichColumns(String),
    #[error("several tabs of {0} list people")]
    WhichTab(String),
    #[error("no spreadsheet has a column {0:?}")]
    NoSuchColumn(String),
    #[error("there are two workspaces among the files; give one")]
    TwoWorkspaces,
    #[error("the DAG folder cannot be applied to the draft: {0}")]
    Refused(String),
}

fn recorded() -> String {
    crate::text::words::list(Release::ALL, "or")
}

impl ImportReport {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.understood.iter().any(|understood| understood.kind == kind)
    }

    pub(super) fn note(&mut self, sentence: String) {
        if !self.notes.contains(&sentence) {
            self.notes.push(sentence);
        }
    }
}

impl Problem {
    pub(super) fn new(file: &str, gravity: Gravity, why: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line: None, why: why.into(), gravity }
    }

    /// The file, with the line if there is one.
    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place(), self.why)
    }
}

/// A [`Problem`] before it is known which file it is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Flaw {
    pub line: Option<usize>,
    pub why: String,
    pub gravity: Gravity,
}

impl Flaw {
    pub fn damaged(line: Option<usize>, why: impl Into<String>) -> Self {
        Self { line, why: why.into(), gravity: Gravity::Damaged }
    }

    pub fn skipped(line: Option<usize>, why: impl Into<String>) -> Self {
        Self { line, why: why.into(), gravity: Gravity::Skipped }
    }

    pub fn foreign(why: impl Into<String>) -> Self {
        Self { line: None, why: why.into(), gravity: Gravity::Foreign }
    }

    pub fn of(self, file: &str) -> Problem {
        Problem { line: self.line, ..Problem::new(file, self.gravity, self.why) }
    }
}
