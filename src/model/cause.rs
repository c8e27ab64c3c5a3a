//! Why something about a DAG could not be worked out.
//!
//! Workspaces store these variants, so their sentences can be reworded freely.

use super::Text;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    DependsOn(Dependency),
    Limit(Limit),
    MayNotExist,
    MayBeIgnored,
    OutsideCodeMayDefineDags,
    DefinedTwice,
    DiffersWithinFile,
    OnlyListed,
    NamedByHand,
    EarlierSourceUnread,
    Policy,
    UnreadablePolicy,
    /// In the words of someone who wrote the workspace by hand.
    Other(Text),
}

/// Something that only running the file would show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dependency {
    Variable,
    EnvironmentVariable,
    Clock,
    FileAtRunTime,
    Condition,
    DagParameter,
    OutsideCode,
    UnfollowedLibrary,
    UnfollowedPython,
    ValueType,
    ModuleName,
    SetOrder,
}

/// What keeps a file from being read, although Airflow may well load it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    TooLarge,
    TooDeep,
    TooLong,
    NotSource,
    NotLoaded,
    NotParsed,
}

impl Cause {
    /// A clause such as "its id depends on an Airflow Variable", where `subject` is "its id".
    pub fn about(&self, subject: &str) -> String {
        let clause = match self {
            Self::DependsOn(dependency) => return format!("{subject} depends on {dependency}"),
            Self::Limit(limit) => return limit.to_string(),
            Self::MayNotExist => {
                "whether this DAG exists depends on a condition that is decided at run time"
            }
            Self::MayBeIgnored => {
                "an .airflowignore may leave it out, and the browser withholds such files of a folder"
            }
            Self::OutsideCodeMayDefineDags => {
                "it uses code from outside the DAG folder, which may define DAGs"
            }
            Self::DefinedTwice => "its id is defined more than once, and Airflow may keep either",
            Self::DiffersWithinFile => {
                "the file defines several DAGs whose ids are computed, and they differ in access_control"
            }
            Self::OnlyListed => "only the file's name was given",
            Self::NamedByHand => "the DAG was named by hand",
            Self::EarlierSourceUnread => "its earlier source was not read",
            Self::Policy => "a cluster policy touches access_control",
            Self::UnreadablePolicy => {
                "it could not be read, and seems to hold a cluster policy for access_control"
            }
            Self::Other(text) => text,
        };
        clause.to_owned()
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.about("it"))
    }
}

impl fmt::Display for Dependency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Variable => "an Airflow Variable",
            Self::EnvironmentVariable => "an environment variable",
            Self::Clock => "a date or a time",
            Self::FileAtRunTime => "a file that is read at run time",
            Self::Condition => "a condition that is decided at run time",
            Self::DagParameter => "a parameter of the DAG",
            Self::OutsideCode => "code from outside the DAG folder",
            Self::UnfollowedLibrary => "a library that Rolecall does not follow",
            Self::UnfollowedPython => "Python that Rolecall does not follow",
            Self::ValueType => "how Airflow takes a value of this type",
            Self::ModuleName => "the module's generated name",
            Self::SetOrder => "the order of a set",
        })
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooLarge => "it is over 2 MB",
            Self::TooDeep => "it is nested too deeply to follow",
            Self::TooLong => "it takes over 3 million steps to follow",
            Self::NotSource => "Airflow may load it, but it is not Python source",
            Self::NotParsed => "it could not be read as Python",
            Self::NotLoaded => "it was skipped, or could not be read",
        })
    }
}
