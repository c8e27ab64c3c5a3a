//! What a request needs: every clause, and of each clause any one term.

use crate::model::{Ability, DagRight, DagRights, Detour, Permission, RoleName, Text};
use std::fmt;

#[derive(Debug)]
pub struct Rule {
    /// The request that was measured, such as `POST /paused`.
    pub request: Text,
    pub needs: Vec<Clause>,
}

#[derive(Debug)]
pub struct Clause {
    pub terms: Vec<Term>,
    /// `terms` again, as bits: those that hold or not whatever the DAG.
    pub anywhere: TermSet,
    /// `terms` again, as bits: the rights on the DAG asked about.
    pub on_dag: DagRights,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Global(Permission),
    /// On the DAG asked about.
    OnDag(DagRight),
    /// On at least one DAG, which need not be the one asked about.
    OnAnyDag(DagRight),
    /// Holding a role of this name, whatever its permissions.
    Role(RoleName),
}

/// One bit for each of [`Catalog::terms`](super::Catalog::terms).
pub type TermSet = u128;

/// Held by someone with neither read nor edit on any one DAG, for whom a request may skip its
/// filter. It is no [`Term`], since nothing that can be granted gives it.
pub const NO_DAG: TermSet = 1 << (TermSet::BITS - 1);

impl Clause {
    pub fn is_met_by_having_no_dag(&self) -> bool {
        self.anywhere & NO_DAG != 0
    }
}

impl Rule {
    pub fn is_met(&self, held: TermSet, on_dag: DagRights) -> bool {
        self.needs.iter().all(|clause| clause.anywhere & held != 0 || clause.on_dag.meets(on_dag))
    }
}

/// Anything that a person can have which is not tied to one DAG.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Feature {
    Ability(Ability),
    Detour(Detour),
    Menu(Menu),
}

impl Feature {
    pub fn label(&self) -> String {
        match self {
            Self::Ability(ability) => ability.label().to_owned(),
            Self::Detour(detour) => detour.label().to_owned(),
            Self::Menu(menu) => format!("Menu: {menu}"),
        }
    }

    /// The words after "can".
    pub fn verb(&self) -> String {
        match self {
            Self::Ability(ability) => ability.verb().to_owned(),
            Self::Detour(detour) => detour.verb().to_owned(),
            Self::Menu(menu) => format!("see the menu entry {menu}"),
        }
    }
}

/// An entry of Airflow's menu bar.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Menu {
    pub group: Option<Text>,
    pub label: Text,
}

impl fmt::Display for Menu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.group {
            Some(group) => write!(f, "{group} > {}", self.label),
            None => f.write_str(&self.label),
        }
    }
}
