//! Expectations also cover the DAGs whose ids or existence could not be worked out.

use super::{Outcome, try_on};
use crate::engine::{self, Engine, Survey};
use crate::model::{Cause, Claim, Dag, DagId, DagScope, Environment, Expectation, UnnamedDag};
use std::collections::BTreeMap;

/// An engine in which one DAG stands for those of each open place.
pub struct StandIns {
    pub engine: Engine,
    places: BTreeMap<DagId, UnnamedDag>,
}

impl StandIns {
    /// Nothing, if no place is open.
    pub fn of(environment: &Environment) -> Option<Self> {
        if environment.unnamed_dags.is_empty() {
            return None;
        }
        let (extended, places) = engine::with_stand_ins(environment);
        Some(Self { engine: Engine::new(extended), places })
    }

    /// Revises an outcome that rests on the named DAGs alone. `survey` is of this engine.
    pub fn revise(
        &self,
        named: Outcome,
        survey: &Survey<'_>,
        expectation: &Expectation,
    ) -> Outcome {
        let Some(scope) = &expectation.dags else { return named };
        let place = match (&named, try_on(survey, expectation)) {
            (Outcome::Fails(_), _) => return named,
            (_, Outcome::Fails(example)) => {
                let place = example.question.dag().and_then(|dag| self.places.get(dag));
                // Otherwise a stand-in's grant has opened something that needs one on any DAG.
                place.or(self.places.values().next())
            }
            (_, Outcome::Holds) if expectation.claim == Claim::Can => self.usurper(scope),
            (_, Outcome::Holds) => None,
            _ => return named,
        };
        place.map_or(Outcome::Holds, |place| Outcome::Unnamed(place.clone()))
    }

    /// A place that may take over a DAG in scope, and so take its grants away.
    fn usurper(&self, scope: &DagScope) -> Option<&UnnamedDag> {
        let is_in_scope = |dag: &&Dag| match scope {
            DagScope::All => true,
            DagScope::Folder(folder) => dag.folder() == Some(folder),
            DagScope::Dag(id) => dag.id == *id,
        };
        let all = self.engine.environment().dags.iter();
        let named: Vec<&Dag> =
            all.filter(is_in_scope).filter(|dag| !self.places.contains_key(&dag.id)).collect();
        let may_take = |place: &UnnamedDag, dag: &Dag| {
            let gives_the_same = place.file.folder() == dag.folder()
                && place.access_control.same_value(&dag.access_control);
            place.id.allows(&dag.id) && !gives_the_same
        };
        let mut places = self.places.values().filter(|place| place.cause != Cause::OnlyListed);
        places.find(|place| named.iter().any(|dag| may_take(place, dag)))
    }
}
