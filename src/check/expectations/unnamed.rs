//! Expectations also cover the DAGs whose ids or existence could not be worked out.

use super::Outcome;
use crate::engine::{self, Engine};
use crate::model::{Cause, Claim, Dag, DagId, DagScope, Environment, Expectation, UnnamedDag};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// An engine in which one DAG stands for those of each open place.
pub struct StandIns {
    pub engine: Engine,
    places: BTreeMap<DagId, UnnamedDag>,
    /// The positions of each folder's DAGs.
    folders: FxHashMap<String, Vec<usize>>,
}

impl StandIns {
    /// Nothing, if no place is open.
    pub fn of(environment: &Environment) -> Option<Self> {
        if environment.unnamed_dags.is_empty() {
            return None;
        }
        let (extended, places) = engine::with_stand_ins(environment);
        let mut folders = FxHashMap::<String, Vec<usize>>::default();
        for (position, dag) in extended.dags.iter().enumerate() {
            if let Some(folder) = dag.folder() {
                folders.entry(folder.to_owned()).or_default().push(position);
            }
        }
        Some(Self { engine: Engine::new(extended), places, folders })
    }

    /// Revises an outcome that rests on the named DAGs alone. `try_here` gives the one in this engine.
    pub fn revise(
        &self,
        named: Outcome,
        expectation: &Expectation,
        try_here: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let Some(scope) = &expectation.dags else { return named };
        if matches!(named, Outcome::Fails(_)) {
            return named;
        }
        let place = match try_here() {
            Outcome::Fails(example) => {
                let place = example.question.dag().and_then(|dag| self.places.get(dag));
                // Otherwise a stand-in's grant has opened something that needs one on any DAG.
                place.or(self.places.values().next())
            }
            Outcome::Holds if expectation.claim == Claim::Can => self.usurper(scope),
            Outcome::Holds => None,
            _ => return named,
        };
        place.map_or(Outcome::Holds, |place| Outcome::Unnamed(place.clone()))
    }

    /// A place that may take over a DAG in scope, and so take its grants away.
    fn usurper(&self, scope: &DagScope) -> Option<&UnnamedDag> {
        let dags = &self.engine.environment().dags;
        let in_scope = match scope {
            DagScope::All => (0..dags.len()).collect(),
            DagScope::Folder(folder) => self.folders.get(&**folder).cloned().unwrap_or_default(),
            DagScope::Dag(id) => Vec::from_iter(dags.position(id)),
        };
        let in_scope = in_scope.into_iter().filter_map(|position| dags.at(position));
        let named: Vec<&Dag> = in_scope.filter(|dag| !self.places.contains_key(&dag.id)).collect();
        let may_take = |place: &UnnamedDag, dag: &Dag| {
            let gives_the_same = place.file.folder() == dag.folder()
                && place.access_control.same_value(&dag.access_control);
            place.id.allows(&dag.id) && !gives_the_same
        };
        let mut places = self.places.values().filter(|place| place.cause != Cause::OnlyListed);
        places.find(|place| named.iter().any(|dag| may_take(place, dag)))
    }
}
