//! Who gains an ability's effect by another way than its button, which a [`Diff`](super::Diff)
//! leaves out.

use super::touched::Touched;
use crate::catalog::{Effect, Way};
use crate::engine::access::{Engine, Verdict, View, Who};
use crate::model::{Dag, DagId, Schedule};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;
use std::collections::BTreeSet;

/// People who can now do something by one way, and could not for certain by any way before.
#[derive(Clone, Debug)]
pub struct GainByAnotherWay {
    pub way: &'static Way,
    pub people: BTreeSet<Who>,
    /// Those that it opens to any of them. Empty if it is not about DAGs.
    pub dags: BTreeSet<DagId>,
}

/// DAGs that have one class before and one after, by their class after.
type Cells<'e> = FxHashMap<u32, Vec<Cell<'e>>>;

struct Cell<'e> {
    /// Where the first of them was before, unless they are new.
    before: Option<usize>,
    dags: Vec<&'e DagId>,
}

impl GainByAnotherWay {
    pub fn between(before: &Engine, after: &Engine) -> Vec<Self> {
        let cells = cells(before, after);
        let ways = &after.catalog().ways;
        let mut found: Vec<_> =
            ways.iter().map(|_| (BTreeSet::new(), FxHashSet::default())).collect();
        for people in alike_people(before, after) {
            let Some(someone) = people.first() else { continue };
            let (old, new) = (LazyCell::new(|| before.view(someone)), after.view(someone));
            for (at, way) in new.ways_past_buttons() {
                let Some((gainers, opened)) = found.get_mut(at) else { continue };
                let places = newly_opened(way, [&old, &new], after, &cells);
                if !places.is_empty() || is_new_feature(way, &old) {
                    gainers.extend(people.iter().cloned());
                    opened.extend(places);
                }
            }
        }
        let mut gains = Vec::new();
        for (way, (people, opened)) in ways.iter().zip(found) {
            let opened = opened.into_iter().filter_map(|(class, at)| cells.get(&class)?.get(at));
            let dags = opened.flat_map(|cell| &cell.dags).map(|&dag| dag.clone()).collect();
            if !people.is_empty() {
                gains.push(Self { way, people, dags });
            }
        }
        gains
    }
}

fn cells<'e>(before: &Engine, after: &'e Engine) -> Cells<'e> {
    let mut by_classes = FxHashMap::<(Option<u32>, u32), Cell<'e>>::default();
    for (dag, &class) in after.environment.dags.iter().zip(&after.index.class_of) {
        let position = before.environment.dags.position(&dag.id);
        let classes = (position.and_then(|at| before.class_of(at)), class);
        by_classes
            .entry(classes)
            .or_insert(Cell { before: position, dags: Vec::new() })
            .dags
            .push(&dag.id);
    }
    let mut cells = Cells::default();
    for ((_, class), cell) in by_classes {
        cells.entry(class).or_default().push(cell);
    }
    cells
}

/// Groups of people who get the same answers on each side, less those whom nothing has touched.
fn alike_people(before: &Engine, after: &Engine) -> Vec<Vec<Who>> {
    let mut changed_dags = before.environment.dags.differences(&after.environment.dags);
    let has_new_schedule = changed_dags.any(|(old, new)| {
        let waits = |dag: Option<&Dag>| dag.is_some_and(|dag| dag.schedule == Schedule::OnAssets);
        waits(new) && !waits(old)
    });
    let touched = Touched::between(before, after).filter(|_| !has_new_schedule);
    let mut groups = FxHashMap::<_, Vec<Who>>::default();
    for who in after.newcomers().chain(after.people.iter().map(|person| person.who())) {
        groups.entry((before.standing(&who), after.standing(&who))).or_default().push(who);
    }
    let is_touched = |people: &Vec<Who>| {
        !touched
            .as_ref()
            .zip(people.first())
            .is_some_and(|(touched, who)| touched.changes_nothing_for(who))
    };
    groups.into_values().filter(is_touched).collect()
}

/// Each cell's class, and its place among that class's cells.
fn newly_opened(
    way: &Way,
    [old, new]: [&View<'_>; 2],
    after: &Engine,
    cells: &Cells<'_>,
) -> Vec<(u32, usize)> {
    let Effect::OnDag(ability) = way.effect else { return Vec::new() };
    let mut opened = Vec::new();
    for dags in new.dags_opened_by(way, Verdict::Allow) {
        let Some(class) = dags.first().and_then(|&at| after.class_of(at as usize)) else {
            continue;
        };
        for (place, cell) in cells.get(&class).into_iter().flatten().enumerate() {
            if cell.before.is_none_or(|at| old.by_any_way_at(ability, at) != Verdict::Allow) {
                opened.push((class, place));
            }
        }
    }
    opened
}

fn is_new_feature(way: &Way, old: &View<'_>) -> bool {
    let Effect::Ability(ability) = way.effect else { return false };
    old.by_any_way(&ability.into()) != Verdict::Allow
}
