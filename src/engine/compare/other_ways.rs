//! Who gains an ability's effect by another way than its button, which a [`Diff`](super::Diff)
//! leaves out.

use super::cells::{Cell, cells, patchwork};
use super::pairs::{Pair, pairs};
use super::patches::{Patch, Patchwork, Targets};
use super::touched::Touched;
use crate::catalog::{Effect, Way};
use crate::engine::access::{Engine, Verdict, View, Who, other_ways::waits_for_assets};
use crate::model::DagId;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// People for whom one way is now nearer to allowed than any way was before.
#[derive(Clone, Debug)]
pub struct GainByAnotherWay {
    pub way: &'static Way,
    /// Allowed, or unknown where it was denied.
    pub verdict: Verdict,
    pub people: BTreeSet<Who>,
    /// Those that it opens to any of them. Empty if it is not about DAGs.
    pub dags: BTreeSet<DagId>,
}

/// A way with a verdict that it may newly have.
#[derive(Clone, Copy)]
struct Opening {
    way: &'static Way,
    verdict: Verdict,
}

impl GainByAnotherWay {
    pub fn between(before: &Engine, after: &Engine) -> Vec<Self> {
        let sides = [before, after];
        let (cells, pairs) = (cells(sides), pairs(sides));
        let mut ways = Vec::new();
        for verdict in [Verdict::Allow, Verdict::Unknown] {
            ways.extend(after.catalog().ways.iter().map(|way| Opening { way, verdict }));
        }
        let mut patchwork = patchwork(sides, &cells);
        let touched = Touched::between(before, after).filter(|_| !has_new_target(before, after));
        let mut known = FxHashMap::default();
        let mut found: Vec<_> = ways.iter().map(|_| Found::default()).collect();
        for (number, pair) in pairs.iter().enumerate().filter(|(_, pair)| is_in(after, pair)) {
            let Some([old, new]) = &pair.standings(sides) else { continue };
            if touched.as_ref().is_some_and(|touched| touched.changes_nothing_for([old, new])) {
                continue;
            }
            let new_ways = (known.entry([old.global_access(before), new.global_access(after)]))
                .or_insert_with(|| {
                    NewWays::new(&ways, View::new(before, old), View::new(after, new))
                });
            for &way in &new_ways.to_features {
                if let Some(found) = found.get_mut(way) {
                    found.add_pair(number);
                }
            }
            let same_grants = touched.as_ref().is_some_and(|it| it.keeps_grants_of([old, new]));
            for patch in patchwork.patches([old, new], same_grants) {
                for &way in new_ways.on_dags(patch.targets) {
                    if let Some(found) = found.get_mut(way) {
                        found.add_pair(number);
                        found.add_patch(&patch, &patchwork, cells.len());
                    }
                }
            }
        }
        let gained = ways.iter().zip(found).filter(|(_, found)| !found.pairs.is_empty());
        gained.map(|(&way, found)| found.into_gain(way, &pairs, &cells)).collect()
    }
}

/// A new DAG, or one that starts to wait for assets, opens a way without touching any role.
fn has_new_target(before: &Engine, after: &Engine) -> bool {
    before.environment.dags.differences(&after.environment.dags).any(|sides| match sides {
        (Some(old), Some(new)) => waits_for_assets(new.schedule) > waits_for_assets(old.schedule),
        (None, Some(_)) => true,
        (_, None) => false,
    })
}

fn is_in(after: &Engine, pair: &Pair) -> bool {
    pair.cohorts.1.is_some() || after.newcomers().any(|who| pair.people.contains(&who))
}

/// The ways that newly open, by their places in `ways`, for everyone who has one global access
/// before and one after.
struct NewWays<'e> {
    ways: &'e [Opening],
    /// Of any one of them.
    old: View<'e>,
    new: View<'e>,
    to_features: Vec<usize>,
    judged: Vec<(Targets<2>, Vec<usize>)>,
}

impl<'e> NewWays<'e> {
    fn new(ways: &'e [Opening], old: View<'e>, new: View<'e>) -> Self {
        let to_features = places(ways, &|Opening { way, verdict }| match way.effect {
            Effect::Ability(ability) => {
                new.opens_feature(way, verdict) && old.by_any_way(&ability.into()) < verdict
            }
            Effect::OnDag(_) | Effect::ShowsId => false,
        });
        Self { ways, old, new, to_features, judged: Vec::new() }
    }

    fn on_dags(&mut self, targets: Targets<2>) -> &[usize] {
        let known = self.judged.iter().position(|(known, _)| *known == targets);
        let at = known.unwrap_or_else(|| {
            self.judged.push((targets, places(self.ways, &|way| self.is_new(way, targets))));
            self.judged.len() - 1
        });
        self.judged.get(at).map_or(&[], |(_, ways)| ways)
    }

    fn is_new(&self, Opening { way, verdict }: Opening, [was, is]: Targets<2>) -> bool {
        let (Effect::OnDag(ability), Some(is)) = (way.effect, is) else { return false };
        self.new.opens(way, is, verdict)
            && was.is_none_or(|was| self.old.judge_all(ability, was) < verdict)
    }
}

fn places(ways: &[Opening], pick: &dyn Fn(Opening) -> bool) -> Vec<usize> {
    ways.iter().enumerate().filter(|(_, way)| pick(**way)).map(|(place, _)| place).collect()
}

/// To whom one way opens, and what.
#[derive(Default)]
struct Found {
    pairs: Vec<usize>,
    /// By cell. Like `closed`, it is empty until the first DAG opens.
    is_open: Vec<bool>,
    /// By kind: the cells that may still be closed. So a whole kind is gone through only once.
    closed: Vec<Vec<u32>>,
}

impl Found {
    fn add_pair(&mut self, number: usize) {
        if self.pairs.last() != Some(&number) {
            self.pairs.push(number);
        }
    }

    fn add_patch(&mut self, patch: &Patch<2>, patchwork: &Patchwork<'_, 2>, cells: usize) {
        if self.is_open.is_empty() {
            self.is_open = vec![false; cells];
            self.closed = patchwork.kinds.iter().map(|kind| kind.cells.clone()).collect();
        }
        let mut open = |cell: u32| {
            if let Some(is_open) = self.is_open.get_mut(cell as usize) {
                *is_open = true;
            }
        };
        for &cell in &patch.named {
            open(cell);
        }
        if patch.named.is_empty()
            && let Some(closed) = self.closed.get_mut(patch.kind)
        {
            for cell in closed.extract_if(.., |cell| !patchwork.is_named(*cell)) {
                open(cell);
            }
        }
    }

    fn into_gain(self, opening: Opening, pairs: &[Pair], cells: &[Cell]) -> GainByAnotherWay {
        let pairs = self.pairs.iter().filter_map(|&number| pairs.get(number));
        let cells = cells.iter().zip(self.is_open).filter(|(_, is_open)| *is_open);
        GainByAnotherWay {
            way: opening.way,
            verdict: opening.verdict,
            people: pairs.flat_map(|pair| &pair.people).cloned().collect(),
            dags: cells.flat_map(|(cell, _)| &cell.dags).cloned().collect(),
        }
    }
}
