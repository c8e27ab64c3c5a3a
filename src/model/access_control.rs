//! A DAG's `access_control` argument, as written, mistakes included.

use super::{Cause, DagRight, Digest, RoleName, Text};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AccessControl {
    /// No source was given.
    #[default]
    NotRead,
    /// The source was given, but the value depends on run time.
    Computed {
        line: u32,
        cause: Cause,
        /// Of all the files that the value may depend on.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        inputs: Option<Digest>,
    },
    /// Left out, or `None`.
    Absent,
    /// A dict in its written order, in which a bad entry stops the sync. `{}` has no entries.
    Map(Vec<AccessEntry>),
}

/// One role of the dict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AccessEntry {
    pub role: RoleName,
    pub actions: Actions,
    /// The line of the DAG's file that grants it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Actions {
    /// `{"can_read", "can_edit"}`
    Flat(Vec<Text>),
    /// `{"DAGs": {"can_read"}, "DAG Runs": {"can_create"}}`
    Nested(Vec<(Text, Vec<Text>)>),
}

impl AccessControl {
    /// A computed value whose inputs are not known.
    pub fn computed(line: u32, cause: Cause) -> Self {
        Self::Computed { line, cause, inputs: None }
    }

    pub fn is_read(&self) -> bool {
        matches!(self, Self::Absent | Self::Map(_))
    }

    pub fn entries(&self) -> &[AccessEntry] {
        match self {
            Self::Map(entries) => entries,
            _ => &[],
        }
    }

    /// Whether Airflow would see the same value: lines and the order of actions do not count.
    pub fn same_value(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Computed { cause: a, inputs: ours, .. },
                Self::Computed { cause: b, inputs: theirs, .. },
            ) => a == b && ours == theirs,
            (Self::Map(ours), Self::Map(theirs)) => {
                ours.len() == theirs.len()
                    && ours
                        .iter()
                        .zip(theirs)
                        .all(|(a, b)| a.role == b.role && a.actions.same_value(&b.actions))
            }
            _ => self == other,
        }
    }
}

impl Actions {
    /// Each resource with its actions. The flat form is all about `DAGs`.
    pub fn by_resource(&self) -> Vec<(&str, &[Text])> {
        match self {
            Self::Flat(actions) => vec![(DagRight::DAGS, actions)],
            Self::Nested(resources) => {
                resources.iter().map(|(resource, actions)| (&**resource, &**actions)).collect()
            }
        }
    }

    pub fn is_nested(&self) -> bool {
        matches!(self, Self::Nested(_))
    }

    fn same_value(&self, other: &Self) -> bool {
        let covers = |ours: &Self, theirs: &Self| {
            let ours = ours.by_resource();
            theirs.by_resource().iter().all(|(resource, actions)| {
                ours.iter().any(|(own, held)| {
                    own == resource && actions.iter().all(|action| held.contains(action))
                })
            })
        };
        self.is_nested() == other.is_nested() && covers(self, other) && covers(other, self)
    }
}

/// As they are written, mistakes included.
impl fmt::Display for Actions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flat(actions) => f.write_str(&actions.join(", ")),
            Self::Nested(resources) => {
                let part =
                    |(resource, own): &(Text, Vec<Text>)| format!("{resource}: {}", own.join(", "));
                f.write_str(&resources.iter().map(part).collect::<Vec<_>>().join("; "))
            }
        }
    }
}
