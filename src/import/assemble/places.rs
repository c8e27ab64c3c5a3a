//! The places whose DAG ids the source leaves open, and the DAGs that something else names for them.

use crate::model::{AccessControl, Cause, Dag, Schedule, UnnamedDag};
use rustc_hash::FxHashMap;

pub struct Places<'a> {
    by_file: FxHashMap<&'a str, Vec<&'a UnnamedDag>>,
}

impl<'a> Places<'a> {
    pub fn new(places: impl IntoIterator<Item = &'a UnnamedDag>) -> Self {
        let mut by_file = FxHashMap::<&str, Vec<_>>::default();
        for place in places {
            by_file.entry(&place.file).or_default().push(place);
        }
        by_file.values_mut().for_each(|places| places.sort_by_key(|place| place.line));
        Self { by_file }
    }

    fn in_file(&self, file: &str) -> impl Iterator<Item = &'a UnnamedDag> {
        self.by_file.get(file).into_iter().flatten().copied()
    }

    /// A DAG with what its file's places say of it. Nothing, if none of them may define it.
    pub fn settle(&self, dag: &Dag) -> Option<Dag> {
        let mut places = self.in_file(dag.file.as_ref()?).filter(|place| place.id.allows(&dag.id));
        let first = places.next()?;
        let mut settled = first.named(dag.id.clone());
        for other in places {
            if !other.access_control.same_value(&first.access_control) {
                let (line, inputs) = (first.line, first.inputs.clone());
                settled.access_control =
                    AccessControl::Computed { line, cause: Cause::DiffersWithinFile, inputs };
            }
            if other.schedule != first.schedule {
                settled.schedule = Schedule::Computed;
            }
        }
        Some(settled)
    }

    /// The one of these that `place`, which is among `now`, was before a comment moved its line.
    pub fn earlier_self(&self, place: &UnnamedDag, now: &Places<'_>) -> Option<&'a UnnamedDag> {
        let is_alike = |other: &&UnnamedDag| other.is_unchanged_from(place);
        let rank = now.in_file(&place.file).filter(is_alike).position(|other| other == place)?;
        self.in_file(&place.file).filter(is_alike).nth(rank)
    }
}
