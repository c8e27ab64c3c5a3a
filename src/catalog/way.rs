//! Requests that have an ability's effect, and that need less than its button does.

use super::Rule;
use crate::model::{Ability, DagAbility, Text};
use serde::Deserialize;

#[derive(Debug)]
pub struct Way {
    pub effect: Effect,
    /// The words after "can trigger payroll", such as "through the REST API".
    pub how: Text,
    /// What the DAG must be like.
    pub when: Option<DagTrait>,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    OnDag(DagAbility),
    Ability(Ability),
    /// It tells that a DAG exists, which is no way to the DAG.
    ShowsId,
}

impl Effect {
    pub fn id(self) -> &'static str {
        match self {
            Self::OnDag(ability) => ability.id(),
            Self::Ability(ability) => ability.id(),
            Self::ShowsId => "see_id",
        }
    }

    /// The inverse of [`Self::id`].
    pub fn named(id: &str) -> Option<Self> {
        let on_dags = DagAbility::ALL.map(Self::OnDag).into_iter();
        let mut all = on_dags.chain(Ability::ALL.map(Self::Ability)).chain([Self::ShowsId]);
        all.find(|effect| effect.id() == id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DagTrait {
    WaitsForAssets,
    ProducesAssets,
}
