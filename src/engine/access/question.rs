//! Who is asked about, and what.

use crate::catalog::Feature;
use crate::engine::state::EntryPoint;
use crate::model::{Ability, ConsoleAction, DagAbility, DagId, Detour, Email};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Who {
    /// Someone who has just been given IAM access, and whom nothing else names.
    Newcomer(EntryPoint),
    /// Anyone, with or without a user record.
    Person(Email),
}

impl Who {
    pub const NEWCOMER: Self = Self::Newcomer(EntryPoint::Ui);

    pub fn person(email: &str) -> Self {
        Self::Person(email.into())
    }

    pub fn email(&self) -> Option<&Email> {
        match self {
            Self::Person(email) => Some(email),
            Self::Newcomer(_) => None,
        }
    }

    /// The form for an address bar or a command line: the e-mail address, `new` or `new-api`.
    pub fn id(&self) -> &str {
        match self {
            Self::Newcomer(EntryPoint::Ui) => "new",
            Self::Newcomer(EntryPoint::Rest) => "new-api",
            Self::Person(email) => email,
        }
    }

    pub fn from_id(id: &str) -> Self {
        let newcomers = [EntryPoint::Ui, EntryPoint::Rest].map(Self::Newcomer);
        newcomers.into_iter().find(|who| who.id() == id).unwrap_or_else(|| Self::person(id))
    }
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Newcomer(EntryPoint::Ui) => "Someone new",
            Self::Newcomer(EntryPoint::Rest) => "Someone new (REST API first)",
            Self::Person(email) => email,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Dag(DagAbility, DagId),
    Console(ConsoleAction, DagId),
    Feature(Feature),
}

impl Question {
    pub fn dag(&self) -> Option<&DagId> {
        match self {
            Self::Dag(_, dag) | Self::Console(_, dag) => Some(dag),
            Self::Feature(_) => None,
        }
    }

    /// The words after "can", such as "trigger payroll".
    pub fn verb(&self) -> String {
        match self {
            Self::Dag(ability, dag) => format!("{} {dag}", ability.verb()),
            Self::Console(action, dag) => format!("{} {dag} in the Cloud console", action.verb()),
            Self::Feature(feature) => feature.verb(),
        }
    }

    /// What is asked, without the DAG: `trigger`, `open_ui` or `menu:Browse > Jobs`.
    pub fn id(&self) -> String {
        match self {
            Self::Dag(ability, _) => ability.to_string(),
            Self::Console(action, _) => action.to_string(),
            Self::Feature(Feature::Ability(ability)) => ability.to_string(),
            Self::Feature(Feature::Detour(detour)) => detour.to_string(),
            Self::Feature(Feature::Menu(menu)) => format!("menu:{menu}"),
        }
    }
}

impl From<Ability> for Question {
    fn from(ability: Ability) -> Self {
        Self::Feature(Feature::Ability(ability))
    }
}

impl From<Detour> for Question {
    fn from(detour: Detour) -> Self {
        Self::Feature(Feature::Detour(detour))
    }
}
