//! Whose access differs between two environments.
//!
//! People who had one standing and now have another form a group; DAGs that were in one class and
//! are now in another form a cell. Only groups and cells are compared, never people and DAGs.

use super::touched::Touched;
use crate::catalog::Feature;
use crate::engine::access::{DagAccess, Engine, Verdict, View, Who, view::FeatureKey};
use crate::model::{Dag, DagFile, DagId};
use rustc_hash::FxHashMap;
use std::{collections::BTreeSet, sync::Arc};

#[derive(Clone, Debug, Default)]
pub struct Diff {
    /// Only those for whom something changed.
    pub groups: Vec<Group>,
    cells: Vec<Cell>,
    /// How many DAGs both sides have.
    common: usize,
}

/// People for whom the same things changed in the same way.
#[derive(Clone, Debug)]
pub struct Group {
    pub people: Vec<Who>,
    /// No DAG is in two of these.
    pub dags: Arc<[DagChange]>,
    pub features: Arc<[FeatureChange]>,
}

impl Group {
    /// Whether they gain anything, or with `false` lose anything.
    pub fn has(&self, gain: bool) -> bool {
        let on_dags = |DagChange { before, after, .. }: &DagChange| {
            if gain { after.exceeds(*before) } else { before.exceeds(*after) }
        };
        self.features.iter().any(|change| (change.after > change.before) == gain)
            || self.dags.iter().any(on_dags)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DagChange {
    pub dags: DagSet,
    pub before: DagAccess,
    pub after: DagAccess,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FeatureChange {
    pub feature: Feature,
    pub before: Verdict,
    pub after: Verdict,
}

/// DAGs, by the number of their cell. [`Diff::dags`] lists them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DagSet {
    Cell(u32),
    /// Every DAG that both sides have, but for these cells, which are in order.
    AllBut(Vec<u32>),
}

/// DAGs with the same class on each side, to which the same was done. A side that lacks them has no class.
#[derive(Clone, Debug)]
struct Cell {
    before: Option<u32>,
    after: Option<u32>,
    dags: Vec<DagId>,
}

impl Cell {
    fn is_common(&self) -> bool {
        self.before.is_some() && self.after.is_some()
    }
}

impl Diff {
    pub fn between(before: &Engine, after: &Engine) -> Self {
        if std::ptr::eq(before, after) {
            return Self::default();
        }
        let cells = cells(before, after);
        let mut comparer = Comparer::new(before, after, &cells);
        let groups = pairs(before, after)
            .into_iter()
            .filter_map(|people| comparer.compare(people))
            .collect();
        let common = cells.iter().filter(|cell| cell.is_common()).map(|cell| cell.dags.len()).sum();
        Self { groups, cells, common }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    fn cells(&self, set: &DagSet) -> Vec<u32> {
        match set {
            DagSet::Cell(number) => vec![*number],
            DagSet::AllBut(others) => {
                let is_in = |(number, cell): &(u32, &Cell)| {
                    cell.is_common() && others.binary_search(number).is_err()
                };
                (0..).zip(&self.cells).filter(is_in).map(|(number, _)| number).collect()
            }
        }
    }

    /// All the DAGs of several sets, as sets that do not overlap.
    pub fn union<'a>(&self, sets: impl Iterator<Item = &'a DagSet>) -> Vec<DagSet> {
        let (mut numbers, mut missing) = (Vec::new(), None::<Vec<u32>>);
        for set in sets {
            match (set, &mut missing) {
                (DagSet::Cell(number), _) => numbers.push(*number),
                (DagSet::AllBut(others), Some(missing)) => {
                    missing.retain(|number| others.binary_search(number).is_ok())
                }
                (DagSet::AllBut(others), None) => missing = Some(others.clone()),
            }
        }
        numbers.sort_unstable();
        numbers.dedup();
        if let Some(missing) = &mut missing {
            missing.retain(|number| numbers.binary_search(number).is_err());
            numbers.retain(|&number| {
                self.cells.get(number as usize).is_some_and(|cell| !cell.is_common())
            });
        }
        numbers.into_iter().map(DagSet::Cell).chain(missing.map(DagSet::AllBut)).collect()
    }

    pub fn cell(&self, number: u32) -> &[DagId] {
        self.cells.get(number as usize).map_or(&[], |cell| &cell.dags)
    }

    pub fn dags(&self, set: &DagSet) -> impl Iterator<Item = &DagId> + use<'_> {
        self.cells(set).into_iter().flat_map(|number| self.cell(number))
    }

    pub fn count(&self, set: &DagSet) -> usize {
        match set {
            DagSet::Cell(number) => self.cell(*number).len(),
            DagSet::AllBut(others) => {
                self.common - others.iter().map(|&number| self.cell(number).len()).sum::<usize>()
            }
        }
    }
}

fn cells(before: &Engine, after: &Engine) -> Vec<Cell> {
    let (mut old_classes, mut new_classes) =
        (before.index.class_of.iter(), after.index.class_of.iter());
    let mut numbers = FxHashMap::default();
    let mut cells = Vec::<Cell>::new();
    for (old, new) in before.environment.dags.join(&after.environment.dags) {
        let classes = (
            old.and_then(|_| old_classes.next().copied()),
            new.and_then(|_| new_classes.next().copied()),
        );
        let id = old.or(new).map(|dag| dag.id.clone());
        let number =
            *numbers.entry((classes, old.zip(new).and_then(treatment))).or_insert(cells.len());
        match cells.get_mut(number) {
            Some(cell) => cell.dags.extend(id),
            None => cells.push(Cell {
                before: classes.0,
                after: classes.1,
                dags: id.into_iter().collect(),
            }),
        }
    }
    cells
}

/// For a DAG that changed: its folder on each side, and whether its `access_control` stayed.
fn treatment<'a>((old, new): (&'a Dag, &'a Dag)) -> Option<([Option<&'a str>; 2], bool)> {
    let changed = !std::ptr::eq(old, new) && old != new;
    changed.then(|| {
        (
            [old, new].map(|dag| dag.file.as_ref().map(DagFile::directory)),
            old.access_control.same_value(&new.access_control),
        )
    })
}

/// People with their cohort on each side. Someone whom a side does not list has none there.
struct Pair {
    people: Vec<Who>,
    cohorts: (Option<usize>, Option<usize>),
}

fn pairs(before: &Engine, after: &Engine) -> Vec<Pair> {
    let alone = |who, cohorts| Pair { people: vec![who], cohorts };
    let newcomers: BTreeSet<Who> = before.newcomers().chain(after.newcomers()).collect();
    let mut pairs: Vec<_> = newcomers.into_iter().map(|who| alone(who, (None, None))).collect();
    let mut numbers = FxHashMap::default();
    let mut later = after.people.iter().peekable();
    for old in &before.people {
        while let Some(new) = later.next_if(|new| new.email < old.email) {
            pairs.push(alone(new.who(), (None, Some(new.cohort))));
        }
        let cohorts =
            (Some(old.cohort), later.next_if(|new| new.email == old.email).map(|new| new.cohort));
        let number = if cohorts.1.is_some() {
            *numbers.entry(cohorts).or_insert(pairs.len())
        } else {
            pairs.len()
        };
        match pairs.get_mut(number) {
            Some(pair) => pair.people.push(old.who()),
            None => pairs.push(alone(old.who(), cohorts)),
        }
    }
    pairs.extend(later.map(|new| alone(new.who(), (None, Some(new.cohort)))));
    pairs
}

struct Comparer<'a> {
    before: &'a Engine,
    after: &'a Engine,
    cells: &'a [Cell],
    /// The cells of each class, on each side.
    cells_of: [Vec<Vec<u32>>; 2],
    /// The cells of DAGs that were added or removed.
    one_sided: Vec<u32>,
    touched: Option<Touched<'a>>,
    features: BTreeSet<Feature>,
    feature_changes: FxHashMap<[FeatureKey; 2], Arc<[FeatureChange]>>,
}

impl<'a> Comparer<'a> {
    fn new(before: &'a Engine, after: &'a Engine, cells: &'a [Cell]) -> Self {
        let mut cells_of =
            [before, after].map(|engine| vec![Vec::new(); engine.index.classes.len()]);
        let mut one_sided = Vec::new();
        for (number, cell) in (0..).zip(cells) {
            if !cell.is_common() {
                one_sided.push(number);
                continue;
            }
            for (by_class, class) in cells_of.iter_mut().zip([cell.before, cell.after]) {
                if let Some(numbers) = class.and_then(|class| by_class.get_mut(class as usize)) {
                    numbers.push(number);
                }
            }
        }
        let features = before.features().chain(after.features()).collect();
        Self {
            before,
            after,
            cells,
            cells_of,
            one_sided,
            touched: Touched::between(before, after),
            features,
            feature_changes: FxHashMap::default(),
        }
    }

    fn compare(&mut self, pair: Pair) -> Option<Group> {
        let someone = pair.people.first()?;
        let view = |engine: &'a Engine, cohort: Option<usize>| match cohort
            .and_then(|number| engine.cohorts.get(number))
        {
            Some(cohort) => engine.cohort_view(cohort),
            None => engine.view(someone),
        };
        let [old, new] = self.spared(&pair).unwrap_or_else(|| {
            [view(self.before, pair.cohorts.0), view(self.after, pair.cohorts.1)]
        });
        let (dags, features) = (self.dag_changes(&old, &new), self.feature_changes(&old, &new));
        if dags.is_empty() && features.is_empty() {
            return None;
        }
        Some(Group { people: pair.people, dags: dags.into(), features })
    }

    fn spared(&self, pair: &Pair) -> Option<[View<'a>; 2]> {
        let old = &self.before.cohorts.get(pair.cohorts.0?)?.standing;
        let new = &self.after.cohorts.get(pair.cohorts.1?)?.standing;
        self.touched.as_ref()?.spared(old, new)
    }

    fn dag_changes(&self, old: &View<'_>, new: &View<'_>) -> Vec<DagChange> {
        let mut named = Vec::new();
        for (by_class, view) in self.cells_of.iter().zip([old, new]) {
            named.extend(
                view.exceptions
                    .iter()
                    .filter_map(|(class, _)| by_class.get(*class as usize))
                    .flatten(),
            );
        }
        named.sort_unstable();
        named.dedup();
        let on = |view: &View<'_>, class: Option<u32>| {
            class.map_or_else(DagAccess::default, |class| view.on_class(class))
        };
        let mut changes = Vec::new();
        for &number in named.iter().chain(&self.one_sided) {
            let Some(cell) = self.cells.get(number as usize) else { continue };
            let (before, after) = (on(old, cell.before), on(new, cell.after));
            if before != after {
                changes.push(DagChange { dags: DagSet::Cell(number), before, after });
            }
        }
        if old.elsewhere != new.elsewhere && named.len() + self.one_sided.len() < self.cells.len() {
            changes.push(DagChange {
                dags: DagSet::AllBut(named),
                before: old.elsewhere,
                after: new.elsewhere,
            });
        }
        changes
    }

    fn feature_changes(&mut self, old: &View<'_>, new: &View<'_>) -> Arc<[FeatureChange]> {
        let compare = || {
            let change = |feature: &Feature| FeatureChange {
                feature: feature.clone(),
                before: old.feature(feature),
                after: new.feature(feature),
            };
            self.features
                .iter()
                .map(change)
                .filter(|change| change.before != change.after)
                .collect()
        };
        self.feature_changes
            .entry([old.feature_key(), new.feature_key()])
            .or_insert_with(compare)
            .clone()
    }
}
