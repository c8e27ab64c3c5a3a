//! What a DAG folder was found to hold.

use crate::model::{AccessControl, Dag, DagFile, SourceNote};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// In the order of their ids.
    pub dags: Vec<Dag>,
    pub unnamed: Vec<Unnamed>,
    /// A policy that touches `access_control`, and so may overrule every DAG's own.
    pub cluster_policy: Option<SourceNote>,
    pub skipped: Vec<Skipped>,
}

/// A place that may define any number of DAGs, whose ids the source does not settle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unnamed {
    pub note: SourceNote,
    /// What each DAG that is defined there has.
    pub access_control: AccessControl,
}

/// A file that gave no DAGs, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub file: DagFile,
    pub line: Option<u32>,
    pub why: Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    NotPython,
    Ignored,
    SafeMode,
    InsideZip,
    SyntaxError,
    /// Airflow would report an import error.
    Fails(&'static str),
    /// Airflow may well load it, so the file is among [`Reading::unnamed`] too.
    Limit(&'static str),
}

impl Skip {
    /// Whether Airflow passes over the file too, and without complaint.
    pub fn is_routine(self) -> bool {
        matches!(self, Self::NotPython | Self::Ignored | Self::SafeMode | Self::InsideZip)
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotPython => "it is not a Python file",
            Self::Ignored => "an .airflowignore file leaves it out",
            Self::SafeMode => "it lacks the word \"airflow\" or \"dag\", so Airflow passes over it",
            Self::InsideZip => "Airflow loads only the top level of a zip",
            Self::SyntaxError => "it is not valid Python",
            Self::Fails(why) | Self::Limit(why) => why,
        })
    }
}
