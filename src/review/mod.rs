//! Who gains and who loses what, in sentences, grouped by cause.

mod cause;
pub mod edits;
mod headcount;
pub mod reasons;
mod render;
mod sections;
mod sentence;
mod side_effects;
mod teams;
mod used;
pub mod who_can;

pub use cause::ShiftCause;
pub(crate) use headcount::moves;
pub use headcount::{Headcount, Reached};
pub use render::Lead;
pub use side_effects::{SideEffect, gains_by_other_ways, side_effects};
pub use teams::{BeforeAndAfter, DagRange, TeamChange};
pub(crate) use teams::{gives_control, role_names};
pub use used::{LostUse, UsedAccess};

use crate::catalog::Feature;
use crate::engine::{DagSet, Diff, Engine, Question, Verdict, Who};
use crate::model::{DagAbility, DagId, Environment};
use cause::Causes;
use sections::Sections;

#[derive(Clone, Debug)]
pub struct Review {
    /// Gains first, and of each kind those that reach the most people first.
    pub sections: Vec<Section>,
    diff: Diff,
    /// The two sides, for the DAGs' folders.
    environments: [Environment; 2],
}

/// The gains, or the losses, that have one cause.
#[derive(Clone, Debug)]
pub struct Section {
    pub is_gain: bool,
    pub cause: ShiftCause,
    pub lines: Vec<Line>,
}

/// One sentence of the review: these people went from one verdict to another on these things.
#[derive(Clone, Debug)]
pub struct Line {
    pub before: Verdict,
    pub after: Verdict,
    pub what: What,
    /// The number of each group in the diff, with its DAGs.
    parts: Vec<(usize, Vec<DagSet>)>,
    /// How many people, newcomers included.
    pub reach: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum What {
    OnDags(Vec<DagAbility>),
    Features(Vec<Feature>),
}

impl Line {
    pub fn is_only_menus(&self) -> bool {
        let is_menu = |feature| matches!(feature, &Feature::Menu(_));
        matches!(&self.what, What::Features(features) if features.iter().all(is_menu))
    }
}

impl Review {
    pub fn between(before: &Engine, after: &Engine) -> Self {
        Self::of(Diff::between(before, after), before, after)
    }

    /// For a caller that already has the diff of these two.
    pub fn of(diff: Diff, before: &Engine, after: &Engine) -> Self {
        let sections = [true, false].into_iter().flat_map(|is_gain| {
            Sections::of(&diff, &Causes::new(&diff, before, after, is_gain), is_gain).in_order()
        });
        Self {
            sections: sections.collect(),
            diff,
            environments: [before, after].map(|engine| engine.environment().clone()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    pub(crate) fn diff(&self) -> &Diff {
        &self.diff
    }

    /// Before and after.
    pub fn environments(&self) -> &[Environment; 2] {
        &self.environments
    }

    /// Whether an event log shows which of the losses were in use.
    pub fn has_log(&self) -> bool {
        self.environments.iter().any(|side| !side.usage.periods.is_empty())
    }

    pub fn headcount(&self) -> Headcount {
        Headcount::of(&self.diff)
    }

    pub fn gains(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| section.is_gain)
    }

    pub fn losses(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| !section.is_gain)
    }

    fn members(&self, group: usize) -> &[Who] {
        self.diff.groups.get(group).map_or(&[], |group| &group.people)
    }

    /// The people of a line in order, each with how many DAGs it is about for them.
    pub fn people(&self, line: &Line) -> Vec<(&Who, usize)> {
        let counted =
            line.parts.iter().map(|(group, sets)| (self.members(*group), self.count(sets)));
        let mut people: Vec<_> = counted
            .flat_map(|(members, dags)| members.iter().map(move |who| (who, dags)))
            .collect();
        people.sort_unstable();
        people
    }

    /// The DAGs that a line is about for one person, in order.
    pub fn dags(&self, line: &Line, who: &Who) -> Vec<&DagId> {
        let sets = line
            .parts
            .iter()
            .filter(|(group, _)| self.members(*group).contains(who))
            .flat_map(|(_, sets)| sets);
        let mut dags: Vec<_> = sets.flat_map(|set| self.diff.dags(set)).collect();
        dags.sort_unstable();
        dags
    }

    /// What a line is about for one person: its first ability on each DAG, or each feature.
    pub fn questions(&self, line: &Line, who: &Who) -> Vec<Question> {
        match &line.what {
            What::Features(features) => features.iter().cloned().map(Question::Feature).collect(),
            What::OnDags(abilities) => {
                let ask = |dag: &DagId| Some(Question::Dag(*abilities.first()?, dag.clone()));
                self.dags(line, who).into_iter().filter_map(ask).collect()
            }
        }
    }

    fn count(&self, sets: &[DagSet]) -> usize {
        sets.iter().map(|set| self.diff.count(set)).sum()
    }
}
