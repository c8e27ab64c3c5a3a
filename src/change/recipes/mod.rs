//! What Google's guide has admins do: each a few questions, then edits and expectations.

mod add_team;
mod assign_dags;
mod field;
mod first_admins;
mod isolate;
mod offboard;
mod pre_register;
mod share;
mod steps;
mod teams;

pub use field::{Field, Input, Options};
pub use steps::Steps;
pub(super) use steps::team_role;

use super::ChangeError;
use crate::engine::Engine;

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
    /// First answers that suit the draft.
    pub start: fn(&Engine) -> Box<dyn Answers>,
}

impl Recipe {
    /// Whether a policy says the same for good, so that its one-off edits would be out of step.
    pub fn overlaps_policy(&self) -> bool {
        let others = [&assign_dags::RECIPE, &pre_register::RECIPE, &offboard::RECIPE];
        others.iter().all(|other| other.id != self.id)
    }

    pub fn named(id: &str) -> Option<&'static Self> {
        RECIPES.into_iter().find(|recipe| recipe.id == id)
    }
}

/// The answers to one recipe's questions. Each method takes the draft's engine.
pub trait Answers {
    /// The questions in order, each with the place where its answer goes.
    fn fields(&mut self, engine: &Engine) -> Vec<Field<'_>>;

    fn steps(&self, engine: &Engine) -> Result<Steps, ChangeError>;
}
