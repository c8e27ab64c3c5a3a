//! People by folders or DAGs, for one ability. Only the cells in sight are ever worked out.

use super::view_as::{another_way_words, matches};
use crate::engine::{Diff, Engine, Question, Tally, Verdict, View, Who};
use crate::model::{Dag, DagAbility, DagId};
use crate::text::{
    query::Query,
    words::{count, number},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Options {
    pub ability: DagAbility,
    pub by_folder: bool,
    /// Matches addresses, names and roles.
    pub people: Query,
    /// Matches ids and paths.
    pub dags: Query,
    /// Keeps only the DAGs of this folder directly below `dags/`, or of [`Matrix::TOP_LEVEL`].
    pub folder: Option<String>,
}

/// The engine that is shown, and the one against which changes are marked.
#[derive(Clone, Copy)]
pub struct Sides<'e> {
    pub before: &'e Engine,
    pub after: &'e Engine,
}

#[derive(Clone, Debug)]
pub struct Matrix {
    pub ability: DagAbility,
    /// Newcomers, then people with the same roles together, so that an outlier shows.
    pub rows: Vec<Who>,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub label: String,
    pub is_folder: bool,
    samples: Vec<Sample>,
}

/// A DAG that stands for those of its column with the same grants on both sides.
#[derive(Clone, Debug)]
struct Sample {
    dag: DagId,
    before: Option<usize>,
    /// Missing for a DAG that is removed, which only the list of changes has.
    after: Option<usize>,
    count: usize,
}

/// One person on the DAGs of one column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub tally: Tally,
    /// The DAGs on which another way comes to more than the button, by what it comes to.
    pub other_ways: Tally,
    pub gained: usize,
    pub lost: usize,
}

impl Matrix {
    pub const TOP_LEVEL: &str = "(top level)";

    /// Given a diff of the two sides, it keeps only the rows and columns that have a change.
    pub fn new(sides: Sides<'_>, options: &Options, only: Option<&Diff>) -> Self {
        let changed = only.map(|diff| changed(diff, options.ability));
        let mut rows = rows_of(sides.after, &options.people);
        if let Some((people, _)) = &changed {
            // Someone who is removed has a row only on the earlier side.
            rows.extend(rows_of(sides.before, &options.people));
            let mut unlisted = people.clone();
            rows.retain(|who| unlisted.remove(who));
        }
        let keep = |dag: &Dag| {
            changed.as_ref().is_none_or(|(_, dags)| dags.contains(&dag.id))
                && options.folder.as_deref().is_none_or(|folder| folder == folder_label(dag))
                && options.dags.matches(&[&dag.id, dag.file.as_deref().unwrap_or("")])
        };
        let (old, new) = (&sides.before.environment().dags, &sides.after.environment().dags);
        let removed = old.iter().filter(|dag| only.is_some() && !new.contains(&dag.id));
        let dags = new.iter().chain(removed).filter(|dag| keep(dag)).collect();
        Self { ability: options.ability, rows, columns: columns(sides, options.by_folder, dags) }
    }

    /// In pixels. A few columns spread out, so that their names can lie flat.
    pub fn column_width(&self) -> usize {
        match self.columns.len() {
            ..=7 => 112,
            8..=10 => 84,
            11..=20 => 42,
            _ => 24,
        }
    }

    /// Each cell of a window, with its row and column.
    pub fn cells(
        &self,
        sides: Sides<'_>,
        rows: Range<usize>,
        columns: Range<usize>,
    ) -> Vec<(usize, usize, Cell)> {
        let mut cells = Vec::new();
        for (row, who) in rows.clone().zip(self.rows.iter().skip(rows.start)) {
            let views = sides.views(who);
            let in_sight = columns.clone().zip(self.columns.iter().skip(columns.start));
            cells.extend(in_sight.map(|(at, column)| (row, at, self.cell(&views, column))));
        }
        cells
    }

    fn cell(&self, views: &[View<'_>; 2], column: &Column) -> Cell {
        let mut cell = Cell::default();
        for sample in &column.samples {
            let (before, after) = self.verdicts(views, sample);
            cell.tally.add(after, sample.count);
            let by_any_way = self.by_any_way(views, sample);
            if by_any_way > after {
                cell.other_ways.add(by_any_way, sample.count);
            }
            cell.gained += sample.count * usize::from(after > before);
            cell.lost += sample.count * usize::from(after < before);
        }
        cell
    }

    fn verdicts(&self, [old, new]: &[View<'_>; 2], sample: &Sample) -> (Verdict, Verdict) {
        let before = sample.before.map_or(Verdict::Deny, |at| old.at(at).of(self.ability));
        (before, sample.after.map_or(Verdict::Deny, |at| new.at(at).of(self.ability)))
    }

    fn by_any_way(&self, [_, new]: &[View<'_>; 2], sample: &Sample) -> Verdict {
        sample.after.map_or(Verdict::Deny, |at| new.by_any_way_at(self.ability, at))
    }

    /// What a click on a cell asks: about a DAG that changed, or that another way opens, or else
    /// the one nearest to allowed.
    pub fn question(
        &self,
        sides: Sides<'_>,
        row: usize,
        column: usize,
    ) -> Option<(&Who, Question)> {
        let who = self.rows.get(row)?;
        let views = sides.views(who);
        let sample = self.columns.get(column)?.samples.iter().rev().max_by_key(|sample| {
            let (before, after) = self.verdicts(&views, sample);
            let by_any_way = self.by_any_way(&views, sample);
            let is_open = by_any_way == Verdict::Allow && after != Verdict::Allow;
            (before != after, is_open, after, by_any_way)
        })?;
        Some((who, Question::Dag(self.ability, sample.dag.clone())))
    }

    /// A cell in words.
    pub fn describe(&self, sides: Sides<'_>, row: usize, column: usize) -> Option<String> {
        let (who, column) = (self.rows.get(row)?, self.columns.get(column)?);
        let Cell { tally, other_ways, gained, lost } = self.cell(&sides.views(who), column);
        let verb = self.ability.verb();
        let mut text = match column.samples.first() {
            Some(Sample { dag, .. }) if !column.is_folder => {
                let question = Question::Dag(self.ability, dag.clone());
                crate::review::reasons::headline(who, &question, sides.after.check(who, &question))
            }
            _ => {
                let (allowed, all) = (number(tally.allowed), count(tally.total(), "DAG"));
                format!("{who} can {verb} {allowed} of {all} in {}", column.label)
            }
        };
        let unknown = if column.is_folder { tally.unknown } else { 0 };
        let counts = [
            (unknown, "unknown"),
            (other_ways.allowed, another_way_words(Verdict::Allow)),
            (other_ways.unknown, another_way_words(Verdict::Unknown)),
            (gained, "gained"),
            (lost, "lost"),
        ];
        for (many, what) in counts {
            if many > 0 {
                text += &format!(" · {} {what}", number(many));
            }
        }
        Some(text)
    }
}

impl<'e> Sides<'e> {
    fn views(self, who: &Who) -> [View<'e>; 2] {
        [self.before.view(who), self.after.view(who)]
    }
}

/// Someone's roles, to show beside their name.
pub fn role_names(engine: &Engine, who: &Who) -> String {
    crate::review::role_names(engine, who).join(", ")
}

fn rows_of(engine: &Engine, query: &Query) -> Vec<Who> {
    let mut cohorts: Vec<_> = engine
        .cohorts()
        .iter()
        .filter_map(|cohort| {
            Some((role_names(engine, &engine.members(cohort).next()?.who()), cohort))
        })
        .collect();
    cohorts.sort_by(|a, b| a.0.cmp(&b.0));
    let members = cohorts.into_iter().flat_map(|(_, cohort)| engine.members(cohort));
    let mut rows: Vec<_> = engine.newcomers().chain(members.map(|person| person.who())).collect();
    rows.retain(|who| matches(engine, who, query));
    rows
}

fn folder_label(dag: &Dag) -> &str {
    dag.folder().unwrap_or(Matrix::TOP_LEVEL)
}

fn columns(sides: Sides<'_>, by_folder: bool, mut dags: Vec<&Dag>) -> Vec<Column> {
    dags.sort_by_cached_key(|dag| (dag.folder().is_none(), dag.folder()));
    let column = |dags: &[&Dag]| {
        let mut samples = FxHashMap::default();
        for dag in dags {
            let [before, after] =
                [sides.before, sides.after].map(|side| side.environment().dags.position(&dag.id));
            let classes = (
                before.and_then(|at| sides.before.class_of(at)),
                after.and_then(|at| sides.after.class_of(at)),
            );
            let first = || Sample { dag: dag.id.clone(), before, after, count: 0 };
            samples.entry(classes).or_insert_with(first).count += 1;
        }
        let mut samples: Vec<Sample> = samples.into_values().collect();
        samples.sort_unstable_by_key(|sample| (sample.after, sample.before));
        let first = dags.first()?;
        let label = if by_folder { folder_label(first) } else { &first.id };
        Some(Column { label: label.into(), is_folder: by_folder, samples })
    };
    dags.chunk_by(|a, b| by_folder && a.folder() == b.folder()).filter_map(column).collect()
}

/// The people and the DAGs for which this ability changed.
fn changed(diff: &Diff, ability: DagAbility) -> (FxHashSet<&Who>, FxHashSet<&DagId>) {
    let (mut people, mut sets) = (FxHashSet::default(), Vec::new());
    for group in &diff.groups {
        let changes =
            group.dags.iter().filter(|one| one.before.of(ability) != one.after.of(ability));
        let earlier = sets.len();
        sets.extend(changes.map(|change| &change.dags));
        people.extend(group.people.iter().filter(|_| sets.len() > earlier));
    }
    (people, diff.union(sets.into_iter()).iter().flat_map(|set| diff.dags(set)).collect())
}
