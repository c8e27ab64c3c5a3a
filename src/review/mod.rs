//! Who gains and who loses what, in sentences, grouped by cause.

mod cause;
mod headcount;
mod render;
mod sentence;
mod side_effects;

pub use cause::Cause;
pub use headcount::Headcount;
pub use side_effects::{SideEffect, side_effects};

use crate::catalog::Feature;
use crate::engine::{DagAccess, DagSet, Diff, Engine, Question, Verdict, Who};
use crate::model::{DagAbility, DagId, Environment};
use cause::Causes;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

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
    pub cause: Cause,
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

impl Review {
    pub fn between(before: &Engine, after: &Engine) -> Self {
        Self::of(Diff::between(before, after), before, after)
    }

    /// For a caller that already has the diff of these two.
    pub fn of(diff: Diff, before: &Engine, after: &Engine) -> Self {
        let mut causes = Causes::new(before, after);
        let mut sections = Sections::default();
        let mut known_shifts = FxHashMap::default();
        for (number, group) in diff.groups.iter().enumerate() {
            let Some(someone) = group.people.first() else { continue };
            let person = causes.of_person(someone);
            let part = |dags| Part { group: number, people: group.people.len(), dags };
            for change in &group.dags {
                let cause = causes.of_dags(&person, &change.dags, &diff);
                let shifts = known_shifts
                    .entry((change.before, change.after))
                    .or_insert_with(|| dag_shifts(change.before, change.after));
                shifts
                    .iter()
                    .for_each(|shift| sections.add(&cause, shift, part(Some(&change.dags))));
            }
            let features = group
                .features
                .iter()
                .map(|change| (change.before, change.after, change.feature.clone()));
            for shift in shifts(features, What::Features) {
                sections.add(&person.cause(), &shift, part(None));
            }
        }
        Self {
            sections: sections.in_order(),
            diff,
            environments: [before, after].map(|engine| engine.environment().clone()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sections.is_empty()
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

/// Things that went from one verdict to another.
struct Shift {
    before: Verdict,
    after: Verdict,
    what: What,
}

fn shifts<T>(
    changes: impl Iterator<Item = (Verdict, Verdict, T)>,
    what: fn(Vec<T>) -> What,
) -> Vec<Shift> {
    let mut found = Vec::<(Verdict, Verdict, Vec<T>)>::new();
    for (before, after, thing) in changes.filter(|(before, after, _)| before != after) {
        match found.iter_mut().find(|shift| (shift.0, shift.1) == (before, after)) {
            Some((_, _, things)) => things.push(thing),
            None => found.push((before, after, vec![thing])),
        }
    }
    found
        .into_iter()
        .map(|(before, after, things)| Shift { before, after, what: what(things) })
        .collect()
}

fn dag_shifts(before: DagAccess, after: DagAccess) -> Vec<Shift> {
    shifts(
        DagAbility::ALL.into_iter().map(|ability| (before.of(ability), after.of(ability), ability)),
        What::OnDags,
    )
}

struct Part<'a> {
    group: usize,
    people: usize,
    dags: Option<&'a DagSet>,
}

#[derive(Default)]
struct Sections {
    numbers: FxHashMap<(bool, Cause), usize>,
    sections: Vec<Section>,
}

impl Sections {
    /// The parts of one group must come one after another.
    fn add(&mut self, cause: &Cause, shift: &Shift, part: Part<'_>) {
        let Shift { before, after, ref what } = *shift;
        let is_gain = after > before;
        let number = *self.numbers.entry((is_gain, cause.clone())).or_insert_with(|| {
            self.sections.push(Section { is_gain, cause: cause.clone(), lines: Vec::new() });
            self.sections.len() - 1
        });
        let Some(lines) = self.sections.get_mut(number).map(|section| &mut section.lines) else {
            return;
        };
        let found = lines
            .iter()
            .position(|line| (line.before, line.after, &line.what) == (before, after, what));
        let line = match found.and_then(|at| lines.get_mut(at)) {
            Some(line) => line,
            None => lines.push_mut(Line {
                before,
                after,
                what: what.clone(),
                parts: Vec::new(),
                reach: 0,
            }),
        };
        match line.parts.last_mut().filter(|(group, _)| *group == part.group) {
            Some((_, sets)) => sets.extend(part.dags.cloned()),
            None => {
                line.parts.push((part.group, part.dags.into_iter().cloned().collect()));
                line.reach += part.people;
            }
        }
    }

    fn in_order(mut self) -> Vec<Section> {
        for section in &mut self.sections {
            section
                .lines
                .sort_by_key(|line| (matches!(line.what, What::Features(_)), Reverse(line.reach)));
        }
        self.sections.sort_by_cached_key(|section| {
            Reverse((section.is_gain, section.lines.iter().map(|line| line.reach).max()))
        });
        self.sections
    }
}
