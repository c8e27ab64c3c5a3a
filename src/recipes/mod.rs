//! What Google's guide has admins do: each a few questions, then edits and expectations.

mod add_team;
mod answers;
mod assign_dags;
mod first_admins;
mod isolate;
mod offboard;
mod pre_register;
mod share;

pub use answers::{Answers, Field, Input};

use crate::engine::{Engine, Survey};
use crate::expectations::{self, Outcome};
use crate::fixes::{self, Preview};
use crate::model::{Audience, Claim, DagAbility, DagScope, Edit, Expectation};
use crate::review::Review;
use crate::workspace::Workspace;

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
    write: fn(&Engine, &Answers) -> Result<Steps, String>,
}

/// What a recipe asks for.
#[derive(Clone, Debug, Default)]
struct Steps {
    edits: Vec<Edit>,
    /// What should be true afterwards.
    aims: Vec<Expectation>,
    notes: Vec<String>,
}

/// A recipe's result, before it is taken.
#[derive(Clone, Debug)]
pub struct Prepared {
    /// With the edits and the expectations.
    pub workspace: Workspace,
    pub edits: Vec<Edit>,
    /// The recipe's aims that hold afterwards. The others are among the notes.
    pub expectations: Vec<Expectation>,
    /// What it leaves undone, and what to know.
    pub notes: Vec<String>,
    pub preview: Preview,
}

impl Recipe {
    pub fn named(id: &str) -> Option<&'static Self> {
        RECIPES.into_iter().find(|recipe| recipe.id == id)
    }

    /// `draft` is the engine of the workspace's draft.
    pub fn prepare(
        &self,
        workspace: &Workspace,
        draft: &Engine,
        answers: &Answers,
    ) -> Result<Prepared, String> {
        let Steps { edits, aims, mut notes } = (self.write)(draft, answers)?;
        let edits = fixes::distinct(edits);
        let mut workspace = workspace.edit(edits.clone()).map_err(|refusal| refusal.to_string())?;
        let after = Engine::new(workspace.draft().environment.clone());
        let (survey, mut kept) = (Survey::new(&after), Vec::new());
        for aim in aims {
            match expectations::check(&survey, &aim) {
                Outcome::Holds => {
                    workspace = workspace.expecting(aim.clone());
                    kept.push(aim);
                }
                Outcome::Void(_) => {}
                outcome => notes.push(format!(
                    "Not yet true: \"{}\". {}",
                    expectations::sentence(&after, &aim),
                    outcome.story().unwrap_or_default()
                )),
            }
        }
        let preview = Preview::with(Review::between(draft, &after), draft, &after, &edits);
        Ok(Prepared { workspace, edits, expectations: kept, notes, preview })
    }
}

impl Steps {
    fn aim(&mut self, who: Vec<Audience>, claim: Claim, ability: DagAbility, dags: DagScope) {
        self.aims.push(Expectation { who, claim, ability: ability.id().into(), dags: Some(dags) });
    }
}
