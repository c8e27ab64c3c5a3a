//! Whose access differs between two environments.
//!
//! People who had one standing and now have another form a group; DAGs that were in one class and
//! are now in another form a cell. Only groups and cells are compared, never people and DAGs.

use super::cells::{Cell, cells, patchwork};
use super::pairs::{Pair, pairs};
use super::patches::{Patchwork, Targets};
use super::touched::Touched;
use crate::catalog::Feature;
use crate::engine::access::standing::{GlobalAccess, Standing};
use crate::engine::access::{DagAccess, Engine, Tally, Verdict, View, Who};
use crate::model::{DagAbility, DagId};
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
    /// Of every DAG, changed or not.
    shares: Arc<[Share]>,
}

/// How many DAGs give a group this access before and after. A side that lacks them gives none.
#[derive(Debug)]
struct Share {
    dags: usize,
    access: [Option<DagAccess>; 2],
}

impl Group {
    /// Over every DAG, before and after.
    pub fn tallies(&self, ability: DagAbility) -> [Tally; 2] {
        let mut tallies = [Tally::default(); 2];
        for share in self.shares.iter() {
            for (tally, access) in tallies.iter_mut().zip(share.access) {
                if let Some(access) = access {
                    tally.add(access.of(ability), share.dags);
                }
            }
        }
        tallies
    }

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
    /// In no set order.
    Cells(Arc<[u32]>),
    /// Every DAG that both sides have, but for these cells, which are in order.
    AllBut(Arc<[u32]>),
}

impl Diff {
    pub fn between(before: &Engine, after: &Engine) -> Self {
        if std::ptr::eq(before, after) {
            return Self::default();
        }
        let sides = [before, after];
        let cells = cells(sides);
        let mut comparer = Comparer::new(sides, &cells);
        let groups = pairs(sides).into_iter().filter_map(|pair| comparer.compare(pair)).collect();
        let common = cells.iter().filter(|cell| cell.is_common()).map(|cell| cell.dags.len()).sum();
        Self { groups, cells, common }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    fn cells(&self, set: &DagSet) -> Vec<u32> {
        match set {
            DagSet::Cells(numbers) => {
                let mut numbers = numbers.to_vec();
                numbers.sort_unstable();
                numbers
            }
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
        let mut is_listed = vec![false; self.cells.len()];
        for set in sets {
            match (set, &mut missing) {
                (DagSet::Cells(cells), _) => {
                    for &number in cells.iter() {
                        if let Some(listed @ false) = is_listed.get_mut(number as usize) {
                            *listed = true;
                            numbers.push(number);
                        }
                    }
                }
                (DagSet::AllBut(others), Some(missing)) => {
                    missing.retain(|number| others.binary_search(number).is_ok())
                }
                (DagSet::AllBut(others), None) => missing = Some(others.to_vec()),
            }
        }
        if let Some(missing) = &mut missing {
            missing.retain(|number| is_listed.get(*number as usize) != Some(&true));
            numbers.retain(|&number| {
                self.cells.get(number as usize).is_some_and(|cell| !cell.is_common())
            });
        }
        let mut union = vec![DagSet::Cells(numbers.into())];
        if let Some(missing) = missing {
            union.push(DagSet::AllBut(missing.into()));
        }
        union
    }

    /// The first DAG of each cell, in the order of the cells.
    pub fn samples(&self) -> impl Iterator<Item = &DagId> {
        self.cells.iter().filter_map(|cell| cell.dags.first())
    }

    fn cell(&self, number: u32) -> &[DagId] {
        self.cells.get(number as usize).map_or(&[], |cell| &cell.dags)
    }

    pub fn dags(&self, set: &DagSet) -> impl Iterator<Item = &DagId> + use<'_> {
        self.cells(set).into_iter().flat_map(|number| self.cell(number))
    }

    pub fn count(&self, set: &DagSet) -> usize {
        let (DagSet::Cells(numbers) | DagSet::AllBut(numbers)) = set;
        let listed = numbers.iter().map(|&number| self.cell(number).len()).sum();
        match set {
            DagSet::Cells(_) => listed,
            DagSet::AllBut(_) => self.common - listed,
        }
    }
}

struct Comparer<'e> {
    sides: [&'e Engine; 2],
    patchwork: Patchwork<'e, 2>,
    touched: Option<Touched<'e>>,
    features: BTreeSet<Feature>,
    answers: FxHashMap<[GlobalAccess; 2], Answers<'e>>,
}

impl<'e> Comparer<'e> {
    fn new(sides: [&'e Engine; 2], cells: &[Cell]) -> Self {
        let [before, after] = sides;
        Self {
            sides,
            patchwork: patchwork(sides, cells),
            touched: Touched::between(before, after),
            features: before.features().chain(after.features()).collect(),
            answers: FxHashMap::default(),
        }
    }

    fn compare(&mut self, pair: Pair) -> Option<Group> {
        let [before, after] = self.sides;
        let [old, new] = &pair.standings(self.sides)?;
        if self.touched.as_ref().is_some_and(|touched| touched.changes_nothing_for([old, new])) {
            return None;
        }
        let answers = (self.answers.entry([old.global_access(before), new.global_access(after)]))
            .or_insert_with(|| Answers::new(self.sides, [old, new], &self.features));
        let elsewhere = answers.views.each_ref().map(View::on_other_dags);
        let changes_elsewhere = matches!(elsewhere, [before, after] if before != after);
        let (mut dags, mut shares, mut exceptions) = (Vec::new(), Vec::new(), Vec::new());
        let mut has_other_dags = false;
        let same_grants = self.touched.as_ref().is_some_and(|it| it.keeps_grants_of([old, new]));
        for patch in self.patchwork.patches([old, new], same_grants) {
            let access = answers.on(patch.targets);
            shares.push(Share { dags: patch.dags, access });
            if access == elsewhere.map(Some) {
                has_other_dags = true;
                continue;
            }
            if changes_elsewhere && !access.contains(&None) {
                exceptions.extend_from_slice(&patch.named);
            }
            let [before, after] = access.map(Option::unwrap_or_default);
            if before != after {
                let cells = self.patchwork.cells_in(patch);
                dags.push(DagChange { dags: DagSet::Cells(cells.into()), before, after });
            }
        }
        if changes_elsewhere && has_other_dags {
            let [before, after] = elsewhere;
            exceptions.sort_unstable();
            dags.push(DagChange { dags: DagSet::AllBut(exceptions.into()), before, after });
        }
        if dags.is_empty() && answers.features.is_empty() {
            return None;
        }
        let features = answers.features.clone();
        Some(Group { people: pair.people, dags: dags.into(), features, shares: shares.into() })
    }
}

/// For everyone who has one global access before and one after.
struct Answers<'e> {
    /// Of any one of them.
    views: [View<'e>; 2],
    features: Arc<[FeatureChange]>,
    on_dags: Vec<(Targets<2>, [Option<DagAccess>; 2])>,
}

impl<'e> Answers<'e> {
    fn new(
        [before, after]: [&'e Engine; 2],
        [old, new]: [&Standing; 2],
        features: &BTreeSet<Feature>,
    ) -> Self {
        let (old, new) = (View::new(before, old), View::new(after, new));
        let change = |feature: &Feature| FeatureChange {
            feature: feature.clone(),
            before: old.feature(feature),
            after: new.feature(feature),
        };
        let changes = features.iter().map(change).filter(|change| change.before != change.after);
        Self { features: changes.collect(), views: [old, new], on_dags: Vec::new() }
    }

    fn on(&mut self, targets: Targets<2>) -> [Option<DagAccess>; 2] {
        if let Some((_, access)) = self.on_dags.iter().find(|(known, _)| *known == targets) {
            return *access;
        }
        let ([old, new], [was, is]) = (&self.views, targets);
        let access =
            [was.map(|was| old.with_rights(was.rights)), is.map(|is| new.with_rights(is.rights))];
        self.on_dags.push((targets, access));
        access
    }
}
