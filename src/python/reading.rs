//! What a DAG folder was found to hold.

use crate::model::{AccessControl, Cause, ClusterPolicy, Dag, DagFile, Limit, UnnamedDag};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// In the order of their ids.
    pub dags: Vec<Dag>,
    pub unnamed: Vec<UnnamedDag>,
    /// A policy that touches `access_control`, and so may overrule every DAG's own.
    pub cluster_policy: Option<ClusterPolicy>,
    pub skipped: Vec<Skipped>,
}

impl Reading {
    pub(super) fn skip(&mut self, skipped: Skipped) {
        if let Skip::Limit(why) = skipped.why {
            let (file, line) = (skipped.file.clone(), skipped.line.unwrap_or(1));
            self.unnamed.push(unread(file, line, Cause::Limit(why)));
        }
        self.skipped.push(skipped);
    }
}

/// Folds the definitions of each id into one, which is a file's own if it can be: a DAG that a
/// file only imports has no line there.
pub(super) fn one_per_id(mut dags: Vec<Dag>) -> Vec<Dag> {
    dags.sort_by(|a, b| (&a.id, a.line.is_none()).cmp(&(&b.id, b.line.is_none())));
    dags.dedup_by(|other, kept| {
        if other.id != kept.id {
            return false;
        }
        let cause = Cause::DefinedTwice;
        agree(&mut kept.access_control, &other.access_control, kept.line.unwrap_or(1), cause);
        if other.file != kept.file && other.file.as_ref() != kept.also_in.last() {
            kept.also_in.extend(other.file.take());
        }
        true
    });
    dags
}

/// Makes `kept` unknown unless `other` is the same.
pub(super) fn agree(kept: &mut AccessControl, other: &AccessControl, line: u32, cause: Cause) {
    if !other.is_read() && kept.is_read() {
        *kept = other.clone();
    } else if kept.is_read() && !kept.same_value(other) {
        *kept = AccessControl::computed(line, cause);
    }
}

/// A place whose `access_control` is unknown for the same cause as its ids.
pub(super) fn unread(file: DagFile, line: u32, cause: Cause) -> UnnamedDag {
    let access_control = AccessControl::computed(line, cause.clone());
    UnnamedDag { access_control, ..UnnamedDag::new(file, line, cause) }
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
    Limit(Limit),
    /// A part of an `.airflowignore` file.
    Unread(&'static str),
    /// Its DAGs were read, but this release of Airflow would refuse the line.
    Caveat(&'static str),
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
            Self::Limit(limit) => return limit.fmt(f),
            Self::Fails(why) | Self::Unread(why) | Self::Caveat(why) => why,
        })
    }
}
