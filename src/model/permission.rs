//! Airflow's permissions: an action on a resource.

use super::Text;
use serde::{Deserialize, Serialize};
use std::{fmt, ops};

/// An action on a resource, in a version's own spelling. Saved as `can_read on Website`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Permission {
    pub resource: Text,
    pub action: Text,
}

impl Permission {
    pub fn new(action: &str, resource: &str) -> Self {
        Self { resource: resource.into(), action: action.into() }
    }

    /// The DAG and the right, if this permission is tied to one DAG in any version's spelling.
    pub fn on_dag(&self) -> Option<(&str, DagRight)> {
        let (resource, dag, action) = match (self.resource.split_once(':'), &*self.action) {
            (Some(("DAG", dag)), action) => (DagRight::DAGS, dag, action),
            (Some(("DAG Run", dag)), action) => (DagRight::DAG_RUNS, dag, action),
            _ if &*self.resource == "all_dags" => return None,
            (_, "can_dag_read") => return Some((&self.resource, DagRight::Read)),
            (_, "can_dag_edit") => return Some((&self.resource, DagRight::Edit)),
            _ => return None,
        };
        Some((dag, DagRight::find(action, resource)?))
    }
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.action, self.resource)
    }
}

impl TryFrom<String> for Permission {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.split_once(" on ") {
            Some((action, resource)) => Ok(Self::new(action, resource)),
            None => Err(format!("{text:?} is not a permission such as \"can_read on Website\"")),
        }
    }
}

impl From<Permission> for String {
    fn from(permission: Permission) -> Self {
        permission.to_string()
    }
}

/// An action on one DAG or on its runs, whatever the version calls it.
///
/// Airflow creates only some of these pairs, but `roles add-perms` can invent the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DagRight {
    Read,
    Edit,
    Delete,
    Create,
    Menu,
    ReadRuns,
    EditRuns,
    DeleteRuns,
    CreateRuns,
    MenuRuns,
}

impl DagRight {
    pub const ALL: [Self; 10] = [
        Self::Read,
        Self::Edit,
        Self::Delete,
        Self::Create,
        Self::Menu,
        Self::ReadRuns,
        Self::EditRuns,
        Self::DeleteRuns,
        Self::CreateRuns,
        Self::MenuRuns,
    ];
    pub const DAGS: &str = "DAGs";
    pub const DAG_RUNS: &str = "DAG Runs";

    /// The right that a nested `access_control` means by `{resource: {action}}`.
    pub fn find(action: &str, resource: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|right| right.action() == action && right.resource() == resource)
    }

    /// The action's name from Airflow 2 on.
    pub fn action(self) -> &'static str {
        match self {
            Self::Read | Self::ReadRuns => "can_read",
            Self::Edit | Self::EditRuns => "can_edit",
            Self::Delete | Self::DeleteRuns => "can_delete",
            Self::Create | Self::CreateRuns => "can_create",
            Self::Menu | Self::MenuRuns => "menu_access",
        }
    }

    pub fn is_on_runs(self) -> bool {
        self >= Self::ReadRuns
    }

    /// The key in a nested `access_control`, which is also the resource that covers every DAG.
    pub fn resource(self) -> &'static str {
        if self.is_on_runs() { Self::DAG_RUNS } else { Self::DAGS }
    }
}

/// A set of rights on one DAG.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "Vec<DagRight>", into = "Vec<DagRight>")]
pub struct DagRights(u16);

impl DagRights {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << DagRight::ALL.len()) - 1);
    /// What a per-folder role gets.
    pub const FOLDER: Self = Self::of(&[DagRight::Read, DagRight::Edit]);

    pub const fn of(rights: &[DagRight]) -> Self {
        match rights {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn contains(self, right: DagRight) -> bool {
        self.meets(right.into())
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn iter(self) -> impl Iterator<Item = DagRight> {
        DagRight::ALL.into_iter().filter(move |&right| self.contains(right))
    }
}

impl From<DagRight> for DagRights {
    fn from(right: DagRight) -> Self {
        Self(1 << right as u16)
    }
}

impl FromIterator<DagRight> for DagRights {
    fn from_iter<I: IntoIterator<Item = DagRight>>(rights: I) -> Self {
        rights.into_iter().fold(Self::NONE, |set, right| set | right.into())
    }
}

impl From<Vec<DagRight>> for DagRights {
    fn from(rights: Vec<DagRight>) -> Self {
        rights.into_iter().collect()
    }
}

impl From<DagRights> for Vec<DagRight> {
    fn from(rights: DagRights) -> Self {
        rights.iter().collect()
    }
}

impl ops::BitOr for DagRights {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl ops::BitAnd for DagRights {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl ops::Sub for DagRights {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
