//! What people did, from Airflow's event log, and when they last signed in.
//!
//! Airflow does not log views, so none of this can show that read access is unused.

use super::{Ability, DagAbility, DagId, Date, Text, User, is_default};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Both maps go by username, as Airflow's log does, so they can be imported before the users.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Usage {
    /// What the logs cover, in order and with no overlap. Empty if no log was imported.
    pub periods: Vec<Period>,
    /// Each person's are sorted, with one for each ability and DAG.
    pub uses: BTreeMap<Text, Vec<Use>>,
    pub logins: BTreeMap<Text, Login>,
}

/// How often someone used one ability, on one DAG or on none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Use {
    pub ability: UsedAbility,
    /// A bulk action is logged without its DAGs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dag: Option<DagId>,
    pub count: u32,
    pub last: Date,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum UsedAbility {
    OnDag(DagAbility),
    Elsewhere(Ability),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Login {
    /// Missing for someone who has never signed in.
    #[serde(skip_serializing_if = "is_default")]
    pub last: Option<Date>,
    #[serde(skip_serializing_if = "is_default")]
    pub inactive: bool,
}

/// From a log's first row to its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Period {
    pub from: Moment,
    pub to: Moment,
}

/// Exact enough to tell which rows of a later log have been counted already.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Moment {
    pub day: Date,
    /// Since midnight.
    pub second: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastActive {
    /// No list of sign-ins has them, and no log.
    Unknown,
    Never,
    On(Date),
}

impl Usage {
    pub fn is_empty(&self) -> bool {
        self.periods.is_empty() && self.logins.is_empty()
    }

    pub fn of(&self, user: &User) -> &[Use] {
        self.uses.get(&user.username).map_or(&[], Vec::as_slice)
    }

    /// The usernames in the log that none of these users has.
    pub fn strangers<'a>(&self, users: impl Iterator<Item = &'a User>) -> usize {
        let known: BTreeSet<&Text> = users.map(|user| &user.username).collect();
        self.uses.keys().filter(|owner| !known.contains(owner)).count()
    }

    /// The later of their last sign-in and their last logged action.
    pub fn last_active(&self, user: &User) -> LastActive {
        let login = self.logins.get(&user.username);
        let acted = self.of(user).iter().map(|used| used.last).max();
        match acted.max(login.and_then(|login| login.last)) {
            Some(day) => LastActive::On(day),
            None if login.is_some() => LastActive::Never,
            None => LastActive::Unknown,
        }
    }

    /// `2026-11-05 to 2027-01-04`, with each stretch if there are gaps. Nothing without a log.
    pub fn period(&self) -> Option<String> {
        if self.periods.is_empty() {
            return None;
        }
        Some(crate::text::words::list(&self.periods, "and"))
    }
}

impl Period {
    pub fn contains(&self, moment: Moment) -> bool {
        self.from <= moment && moment <= self.to
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.from.day == self.to.day {
            return write!(f, "{}", self.from.day);
        }
        write!(f, "{} to {}", self.from.day, self.to.day)
    }
}

impl UsedAbility {
    pub fn id(self) -> &'static str {
        match self {
            Self::OnDag(ability) => ability.id(),
            Self::Elsewhere(ability) => ability.id(),
        }
    }
}

impl TryFrom<String> for UsedAbility {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        id.parse().map(Self::OnDag).or_else(|_| id.parse().map(Self::Elsewhere))
    }
}

impl From<UsedAbility> for &str {
    fn from(ability: UsedAbility) -> Self {
        ability.id()
    }
}
