//! What a DAG folder was found to hold.

use super::inputs::{Further, Inputs, digest};
use super::syntax::Unparsed;
use crate::model::{
    AccessControl, Cause, ClusterPolicy, Dag, DagFile, Digest, Limit, Schedule, UnnamedDag,
};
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

/// What one file defines.
#[derive(Default)]
pub(super) struct Findings {
    pub dags: Vec<Dag>,
    pub unnamed: Vec<UnnamedDag>,
    /// A file that shows no DAG may have outside code define one, unless it is another's helper.
    pub unless_imported: Option<UnnamedDag>,
    pub skipped: Option<Skipped>,
    pub inputs: Inputs,
}

impl Findings {
    /// A file that could not be followed may define anything.
    pub fn unread(file: &str, (why, line): Unparsed) -> Self {
        let (cause, further) = match why {
            Skip::Limit(limit) => (Cause::Limit(limit), Further::Everything),
            _ => (Cause::Limit(Limit::NotParsed), Further::AllButDagFiles),
        };
        Self {
            unnamed: vec![unread(file, line.unwrap_or(1), cause)],
            skipped: Some(Skipped { file: file.into(), line, why }),
            inputs: further.into(),
            ..Self::default()
        }
    }
}

impl Reading {
    pub(super) fn add(&mut self, findings: Findings, inputs: &Digest) {
        for mut dag in findings.dags {
            set_inputs(&mut dag.inputs, &mut dag.access_control, inputs);
            self.dags.push(dag);
        }
        for mut place in findings.unnamed {
            set_inputs(&mut place.inputs, &mut place.access_control, inputs);
            self.unnamed.push(place);
        }
        self.skipped.extend(findings.skipped);
    }
}

fn set_inputs(of_dag: &mut Option<Digest>, value: &mut AccessControl, digest: &Digest) {
    *of_dag = Some(digest.clone());
    if let AccessControl::Computed { inputs, .. } = value {
        *inputs = Some(digest.clone());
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
        if let (Some(ours), Some(theirs)) = (&kept.inputs, &other.inputs) {
            let both = digest(format!("{ours}{theirs}").as_bytes());
            set_inputs(&mut kept.inputs, &mut kept.access_control, &both);
        }
        if kept.schedule != other.schedule {
            kept.schedule = Schedule::Computed;
        }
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
pub(super) fn unread(file: &str, line: u32, cause: Cause) -> UnnamedDag {
    let access_control = AccessControl::computed(line.max(1), cause.clone());
    let place = UnnamedDag::new(file.into(), line.max(1), cause);
    UnnamedDag { access_control, schedule: Schedule::Computed, ..place }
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
    /// The parser may be wrong, so the file is among [`Reading::unnamed`] too.
    SyntaxError,
    /// Airflow would report an import error.
    Fails(&'static str),
    /// Airflow may well load it, so the file is among [`Reading::unnamed`] too.
    Limit(Limit),
    /// A part of an `.airflowignore` file.
    Unread(&'static str),
    /// Its DAGs were read, but Airflow is likely to fail at the line.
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
