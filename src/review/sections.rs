//! Sorts a diff's gains, or its losses, by cause and into lines.

use super::{
    Line, Section, What,
    cause::{Causes, ShiftCause},
};
use crate::engine::{DagAccess, DagSet, Diff, Verdict};
use crate::model::DagAbility;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// Things that went from one verdict to another.
struct Shift {
    before: Verdict,
    after: Verdict,
    what: What,
}

/// One group of the diff on some of its DAGs, or on features.
struct Part {
    group: usize,
    people: usize,
    dags: Option<DagSet>,
}

pub(super) struct Sections {
    is_gain: bool,
    numbers: FxHashMap<ShiftCause, usize>,
    sections: Vec<Section>,
}

impl Sections {
    pub fn of(diff: &Diff, causes: &Causes<'_>, is_gain: bool) -> Self {
        let mut all = Self { is_gain, numbers: FxHashMap::default(), sections: Vec::new() };
        let mut known_shifts = FxHashMap::default();
        for (number, group) in diff.groups.iter().enumerate() {
            let Some(someone) = group.people.first().filter(|_| group.has(is_gain)) else {
                continue;
            };
            let person = causes.of_person(someone);
            let part = |dags| Part { group: number, people: group.people.len(), dags };
            for change in group.dags.iter() {
                let shifts = known_shifts
                    .entry((change.before, change.after))
                    .or_insert_with(|| all.dag_shifts(change.before, change.after));
                if shifts.is_empty() {
                    continue;
                }
                for (cause, dags) in causes.of_dags(&person, &change.dags) {
                    for shift in shifts.iter() {
                        all.add(cause.clone(), shift, part(Some(dags.clone())));
                    }
                }
            }
            let features =
                group.features.iter().map(|one| (one.before, one.after, one.feature.clone()));
            for shift in all.shifts(features, What::Features) {
                all.add(person.cause(), &shift, part(None));
            }
        }
        all
    }

    fn shifts<T>(
        &self,
        changes: impl Iterator<Item = (Verdict, Verdict, T)>,
        what: fn(Vec<T>) -> What,
    ) -> Vec<Shift> {
        let mut found = Vec::<(Verdict, Verdict, Vec<T>)>::new();
        for (before, after, thing) in changes {
            match found.iter_mut().find(|shift| (shift.0, shift.1) == (before, after)) {
                _ if before == after || (after > before) != self.is_gain => {}
                Some((_, _, things)) => things.push(thing),
                None => found.push((before, after, vec![thing])),
            }
        }
        let shift = |(before, after, things)| Shift { before, after, what: what(things) };
        found.into_iter().map(shift).collect()
    }

    fn dag_shifts(&self, before: DagAccess, after: DagAccess) -> Vec<Shift> {
        let changes = DagAbility::ALL.map(|each| (before.of(each), after.of(each), each));
        self.shifts(changes.into_iter(), What::OnDags)
    }

    /// The parts of one group must come one after another.
    fn add(&mut self, cause: ShiftCause, shift: &Shift, part: Part) {
        let Shift { before, after, ref what } = *shift;
        let number = *self.numbers.entry(cause).or_insert_with_key(|cause| {
            let (is_gain, cause) = (self.is_gain, cause.clone());
            self.sections.push(Section { is_gain, cause, lines: Vec::new() });
            self.sections.len() - 1
        });
        let Some(Section { lines, .. }) = self.sections.get_mut(number) else { return };
        let is_same = |line: &Line| (line.before, line.after, &line.what) == (before, after, what);
        let new = || Line { before, after, what: what.clone(), parts: Vec::new(), reach: 0 };
        let line = match lines.iter().position(is_same).and_then(|at| lines.get_mut(at)) {
            Some(line) => line,
            None => lines.push_mut(new()),
        };
        match line.parts.last_mut().filter(|(group, _)| *group == part.group) {
            Some((_, sets)) => sets.extend(part.dags),
            None => {
                line.parts.push((part.group, Vec::from_iter(part.dags)));
                line.reach += part.people;
            }
        }
    }

    /// Certain changes before uncertain ones, menus last, and otherwise the most people first.
    pub fn in_order(mut self) -> Vec<Section> {
        let rank = |line: &Line| {
            let is_uncertain = line.before == Verdict::Unknown || line.after == Verdict::Unknown;
            (line.is_only_menus(), is_uncertain)
        };
        let is_features = |line: &Line| matches!(line.what, What::Features(_));
        for section in &mut self.sections {
            section.lines.sort_by_key(|line| (rank(line), is_features(line), Reverse(line.reach)));
        }
        let best = |section: &Section| {
            section.lines.iter().map(|line| (rank(line), Reverse(line.reach))).min()
        };
        self.sections.sort_by_key(best);
        self.sections
    }
}
