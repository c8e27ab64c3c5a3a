//! The rows of someone's DAG list: their own folders first, and in a long list, alike DAGs as one.

use super::Surface;
use crate::engine::{DagAccess, Engine, Verdict, Who};
use crate::model::Schedule;
use rustc_hash::FxHashMap;
use std::{cmp::Reverse, collections::BTreeSet};

/// A list of up to this many DAGs is shown whole.
const SHORT_LIST: usize = 40;
/// Fewer alike DAGs than this are not worth a click.
const SMALLEST_FOLD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// The position of its DAG, or of the first of those that it stands for.
    pub dag: u32,
    pub kind: RowKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    Single,
    /// It stands for this many DAGs of one folder, which have the same answers.
    Fold {
        count: usize,
        is_open: bool,
    },
    /// A DAG below its open fold.
    InFold,
}

/// All that a row's marks depend on.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'e> {
    folder: Option<&'e str>,
    before: DagAccess,
    after: DagAccess,
    other_ways: Vec<Verdict>,
}

impl Surface {
    /// `dags` are positions in `after`. A fold is open if `open` has its first DAG.
    pub fn rows(
        self,
        [before, after]: [&Engine; 2],
        who: &Who,
        dags: &[u32],
        open: &BTreeSet<u32>,
    ) -> Vec<Row> {
        let (old, new) = (before.view(who), after.view(who));
        let mut other_ways = FxHashMap::<(Option<u32>, Schedule), Vec<Verdict>>::default();
        let mut alike = FxHashMap::<Likeness<'_>, Vec<u32>>::default();
        for &position in dags {
            let at = position as usize;
            let Some(dag) = after.environment().dags.at(at) else { continue };
            let by_any_way = || {
                let abilities = after.catalog().abilities_on_dags();
                abilities.map(|ability| new.by_any_way_at(ability, at)).collect()
            };
            let likeness = Likeness {
                folder: dag.folder(),
                before: old.on(&dag.id),
                after: new.at(at),
                other_ways: other_ways
                    .entry((after.class_of(at), dag.schedule))
                    .or_insert_with(by_any_way)
                    .clone(),
            };
            alike.entry(likeness).or_default().push(position);
        }

        let roles = after.roles_of(who);
        let is_own = |folder: &str| roles.iter().any(|(role, _)| ***role == *folder);
        let mut groups: Vec<_> = alike.into_iter().collect();
        groups.sort_by_cached_key(|(likeness, dags)| {
            let is_foreign = !likeness.folder.is_some_and(is_own);
            let allowed = Reverse(likeness.after.with(Verdict::Allow).count());
            (is_foreign, allowed, likeness.folder.is_none(), likeness.folder, dags.first().copied())
        });

        let mut rows = Vec::new();
        for (_, group) in groups {
            let mut kind = RowKind::Single;
            if let Some(&first) = group.first()
                && dags.len() > SHORT_LIST
                && group.len() >= SMALLEST_FOLD
            {
                let is_open = open.contains(&first);
                rows.push(Row { dag: first, kind: RowKind::Fold { count: group.len(), is_open } });
                if !is_open {
                    continue;
                }
                kind = RowKind::InFold;
            }
            rows.extend(group.into_iter().map(|dag| Row { dag, kind }));
        }
        rows
    }
}
