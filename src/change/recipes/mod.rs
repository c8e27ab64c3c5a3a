//! What Google's guide has admins do: each a few questions, then edits and expectations.

mod add_team;
mod answers;
mod assign_dags;
mod first_admins;
mod isolate;
mod offboard;
mod pre_register;
mod share;

pub use answers::{Answers, Field, Input, Options};

use crate::engine::Engine;
use crate::model::{Audience, Claim, DagAbility, DagScope, Edit, Expectation};

pub static RECIPES: [&Recipe; 7] = [
    &first_admins::RECIPE,
    &isolate::RECIPE,
    &add_team::RECIPE,
    &share::RECIPE,
    &assign_dags::RECIPE,
    &pre_register::RECIPE,
    &offboard::RECIPE,
];

#[derive(Debug)]
pub struct Recipe {
    pub id: &'static str,
    pub title: &'static str,
    pub lead: &'static str,
    /// The questions, with first answers that suit the draft.
    pub fields: fn(&Engine) -> Vec<Field>,
    pub(crate) write: fn(&Engine, &Answers) -> Result<Steps, String>,
}

/// What a recipe asks for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Steps {
    pub edits: Vec<Edit>,
    /// What should be true afterwards.
    pub aims: Vec<Expectation>,
    pub notes: Vec<String>,
}

impl Recipe {
    pub fn named(id: &str) -> Option<&'static Self> {
        RECIPES.into_iter().find(|recipe| recipe.id == id)
    }
}

impl Steps {
    fn aim(&mut self, who: Vec<Audience>, claim: Claim, ability: DagAbility, dags: DagScope) {
        self.aims.push(Expectation { who, claim, ability: ability.id().into(), dags: Some(dags) });
    }
}
