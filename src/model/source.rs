//! What the DAG folder leaves open. Nothing here quotes the source, which may hold secrets.

use super::{
    AccessControl, Cause, Dag, DagFile, DagId, Digest, Environment, Schedule, SourceFiles, Text,
    is_default,
};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The one step that settles all of it.
pub const MANIFEST_ADVICE: &str =
    "A manifest settles it: give what the script from `rolecall manifest-script` prints.";

/// A place that may define any number of DAGs, whose ids or existence the source does not settle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnnamedDag {
    pub file: DagFile,
    pub line: u32,
    pub cause: Cause,
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: IdPattern,
    /// What each DAG that is defined there has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub access_control: AccessControl,
    #[serde(default, skip_serializing_if = "is_default")]
    pub schedule: Schedule,
    /// Of all that its ids and its existence may depend on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Digest>,
}

impl UnnamedDag {
    /// A place of which nothing else is known.
    pub fn new(file: DagFile, line: u32, cause: Cause) -> Self {
        Self {
            file,
            line,
            cause,
            id: IdPattern::default(),
            access_control: AccessControl::NotRead,
            schedule: Schedule::NotRead,
            inputs: None,
        }
    }

    /// The DAG that it defines, if that has this id.
    pub fn named(&self, id: DagId) -> Dag {
        Dag {
            line: Some(self.line),
            schedule: self.schedule,
            inputs: self.inputs.clone(),
            ..Dag::new(id, self.file.clone(), self.access_control.clone())
        }
    }

    /// Whether it is certain to define what `earlier` did, whatever that was.
    pub fn is_unchanged_from(&self, earlier: &Self) -> bool {
        self.inputs.is_some()
            && (&self.file, &self.id, &self.inputs) == (&earlier.file, &earlier.id, &earlier.inputs)
    }

    pub fn reason(&self) -> String {
        self.cause.about("its id")
    }
}

/// The known parts of an id, with `*` for any text: `sales_*_daily`. No DAG id has a `*` of its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct IdPattern(pub Text);

impl Default for IdPattern {
    fn default() -> Self {
        Self("*".into())
    }
}

impl IdPattern {
    /// The id, if it is only in doubt whether the DAG exists.
    pub fn exact(&self) -> Option<DagId> {
        (!self.0.contains('*')).then(|| DagId::from(&*self.0))
    }

    pub fn allows(&self, id: &str) -> bool {
        let mut parts = self.0.split('*');
        let Some(rest) = id.strip_prefix(parts.next().unwrap_or_default()) else { return false };
        let Some(last) = parts.next_back() else { return rest.is_empty() };
        let Some(mut rest) = rest.strip_suffix(last) else { return false };
        for part in parts {
            let Some((_, after)) = rest.split_once(part) else { return false };
            rest = after;
        }
        true
    }
}

impl fmt::Display for IdPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Code that Airflow runs on every DAG, and that may set its `access_control`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClusterPolicy {
    pub file: DagFile,
    pub line: u32,
    pub cause: Cause,
    /// Of the policy's code, and of all that it may read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Digest>,
}

/// What is remembered of earlier imports of DAGs, so that their order does not count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SourceHistory {
    /// Whether Airflow's own list of DAGs has been given.
    #[serde(skip_serializing_if = "is_default")]
    pub has_list: bool,
    /// Whether the folder was read by the rules of another version, or of other settings.
    #[serde(skip_serializing_if = "is_default")]
    pub is_outdated: bool,
    /// Places whose DAGs a list, a manifest or the user has named. That holds while their inputs stay.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub settled: Vec<UnnamedDag>,
    /// A policy that the user says leaves `access_control` alone. That holds while its inputs stay.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harmless_policy: Option<ClusterPolicy>,
    /// Whether the policy's file is in the DAG folder, and not beside it.
    #[serde(skip_serializing_if = "is_default")]
    pub policy_is_in_folder: bool,
    /// Of the DAG folder's files, if a policy from beside that folder may read them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy_reads: Option<Digest>,
    /// For the access review.
    #[serde(skip_serializing_if = "SourceFiles::is_empty")]
    pub files: SourceFiles,
}

impl SourceHistory {
    pub fn is_empty(&self) -> bool {
        is_default(self) && self.files.is_empty()
    }
}

impl Environment {
    /// Whether any DAG source has been read.
    pub fn was_read_from_source(&self) -> bool {
        self.dags.iter().any(|dag| dag.inputs.is_some())
            || self.unnamed_dags.iter().any(|place| place.inputs.is_some())
    }

    /// Whether both have no cluster policy, or one that is certain to do the same.
    pub fn has_same_policy(&self, other: &Self) -> bool {
        let inputs = |side: &Self| side.cluster_policy.as_ref().map(|policy| policy.inputs.clone());
        inputs(self) == inputs(other)
    }
}
