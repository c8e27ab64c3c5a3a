//! The steps that make a draft real.

use super::{
    Override, Step, Warning, action::Action, expected::Expected, schedule::StepOrder, warning,
};
use crate::catalog::Commands;
use crate::check::expectations::{check_all, sentence};
use crate::engine::{Draft, Engine, Survey, Verdict};
use crate::model::{Address, Expectation, Text, Version};
use crate::text::words::count;
use crate::workspace::Workspace;
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Plan {
    pub address: Address,
    pub airflow: Version,
    /// Stopping after any of them leaves nobody with an ability that they have neither before nor
    /// after. Where no order can promise that, a warning says so.
    pub steps: Vec<Step>,
    pub warnings: Vec<Warning>,
    /// For a rollback: what it cannot put back, one sentence each.
    pub left_behind: Option<Vec<String>>,
    pub(super) expected: Expected,
    pub(super) final_overrides: BTreeMap<Text, Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoPlan {
    #[error("a draft on another Airflow version is a preview, and has no plan")]
    Preview,
    /// How many edits no longer apply. A plan without them could leave people with no role.
    #[error("there is no plan until you settle or discard {} that cannot be made", count(*.0, "change"))]
    Stalled(usize),
}

impl Plan {
    /// The parts of an [`Address`]. In capitals, they are the variables that stand in for them.
    pub const NAMES: [&str; 4] = ["Project", "Location", "Environment", "Bucket"];

    pub fn of(workspace: &Workspace) -> Result<Self, NoPlan> {
        let draft = workspace.draft();
        let [before, after] =
            [&**workspace.current(), &draft.environment].map(|side| Engine::new(side.clone()));
        Ok(Self::new(&before, &after, draft)?.expecting(workspace.expectations(), &after))
    }

    /// Warns of the expectations that will be broken or unknown once the plan has run.
    pub fn expecting(mut self, expected: &[Expectation], after: &Engine) -> Self {
        if expected.is_empty() {
            return self;
        }
        let mut unmet = Vec::new();
        for (expectation, outcome) in expected.iter().zip(check_all(&Survey::new(after), expected))
        {
            if outcome.verdict() != Verdict::Allow {
                let sentence = sentence(after, expectation);
                unmet.push(format!(
                    "\"{}\" is {}.",
                    sentence.trim_end_matches('.'),
                    outcome.word()
                ));
            }
        }
        if !unmet.is_empty() {
            self.warnings.push(Warning::UnmetExpectations(unmet));
        }
        self
    }

    /// For a caller that has the engines of both sides of the draft.
    pub fn new(before: &Engine, after: &Engine, draft: &Draft) -> Result<Self, NoPlan> {
        let plan = Self::as_far_as_possible(before, after, draft)?;
        if !draft.refused.is_empty() {
            return Err(NoPlan::Stalled(draft.refused.len()));
        }
        Ok(plan)
    }

    /// Leaves out the edits that were refused.
    pub(super) fn as_far_as_possible(
        before: &Engine,
        after: &Engine,
        draft: &Draft,
    ) -> Result<Self, NoPlan> {
        let (current, target) = (before.environment(), after.environment());
        if (current.airflow, current.release) != (target.airflow, target.release) {
            return Err(NoPlan::Preview);
        }
        let StepOrder { steps, safety } = StepOrder::of(before, after, draft);
        let mut plan = Self {
            address: current.address.clone(),
            airflow: current.airflow,
            expected: Expected::of(&steps, current, draft),
            steps,
            warnings: Vec::new(),
            left_behind: None,
            final_overrides: target.overrides.clone(),
        };
        plan.warnings = warning::about(&plan, safety, before, after);
        Ok(plan)
    }

    pub fn overrides(&self) -> Vec<Override> {
        let of = |step: &Step| match step {
            Step::Configure(overrides) => overrides.clone(),
            _ => Vec::new(),
        };
        self.steps.iter().flat_map(of).collect()
    }

    /// How many its steps run if no wait has to look twice. Composer allows 1,000 a day.
    pub fn airflow_commands(&self) -> usize {
        self.actions().map(|action| action.airflow_commands()).sum()
    }

    /// Such as "3 steps, with 2 Airflow commands".
    pub fn size(&self) -> String {
        let steps = count(self.steps.len(), "step");
        match self.airflow_commands() {
            0 => steps,
            commands => format!("{steps}, with {}", count(commands, "Airflow command")),
        }
    }

    /// Those of [`Self::NAMES`] that a command needs and that are not known.
    pub fn missing(&self) -> Vec<&'static str> {
        let Address { project, location, name, bucket } = &self.address;
        let [project, location, name] = [project, location, name].map(String::is_empty);
        let bucket = bucket.is_empty() && self.needs_bucket();
        let parts = Self::NAMES.into_iter().zip([project, location, name, bucket]);
        parts.filter(|(_, is_missing)| *is_missing).map(|(name, _)| name).collect()
    }

    pub(super) fn needs_bucket(&self) -> bool {
        self.steps.iter().any(Step::needs_bucket)
    }

    pub(super) fn commands(&self) -> Commands {
        Commands::of(self.airflow)
    }

    pub(super) fn actions(&self) -> impl Iterator<Item = Action> {
        self.steps.iter().map(|step| step.action(self.commands()))
    }
}
