//! Statements about access that must stay true.

use super::{DagId, Email, RoleName, Text};
use serde::{Deserialize, Serialize};

/// Such as "members of finance can trigger every DAG in finance".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    pub who: Vec<Audience>,
    pub claim: Claim,
    /// The id of a question, such as `trigger` or `read_connections`.
    pub ability: Text,
    /// Missing for an ability that is not tied to a DAG.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dags: Option<DagScope>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    /// Each of them can, on each of the DAGs.
    Can,
    /// None of them can, on any of the DAGs.
    Cannot,
    /// Nobody else can, on any of the DAGs.
    Only,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    /// Someone new included.
    Everyone,
    /// Whichever way they first sign in.
    SomeoneNew,
    SomeoneNewInUi,
    SomeoneNewInApi,
    /// The members of the role that is named like each DAG's folder.
    OwnTeam,
    Role(RoleName),
    /// The people of a Google group and of the groups in it. Its address, without `group:`.
    Group(Text),
    Person(Email),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DagScope {
    All,
    /// A folder directly below `dags/`, with all that is below it.
    Folder(Text),
    Dag(DagId),
}
