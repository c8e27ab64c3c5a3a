//! Which part of the DAG folder leaves an answer about a DAG unknown.

use crate::check::Location;
use crate::model::{AccessControl, Dag, Environment};
use crate::text::words::list;

pub struct Unsettled {
    pub location: Option<Location>,
    /// A sentence.
    pub story: String,
}

impl Unsettled {
    /// Nothing, if the DAG's source is settled.
    pub fn of(dag: &Dag, environment: &Environment) -> Option<Self> {
        let id = &dag.id;
        let policy = environment.cluster_policy.as_ref().filter(|_| !dag.is_final);
        let rival = environment.unnamed_dags.iter().find(|place| place.id.allows(id));
        let (location, story) =
            if let AccessControl::Computed { line, cause, .. } = &dag.access_control {
                (
                    Location::of(dag, Some(*line)),
                    format!("The access_control of {id} is unknown: {cause}."),
                )
            } else if let Some(policy) = policy {
                let story =
                    format!("The cluster policy in {} may set its access_control.", policy.file);
                (Location::of(dag, None), story)
            } else if let Some(other) = dag.also_in.first() {
                let story = format!("It is also defined in {}.", list(&dag.also_in, "and"));
                (Some(Location { file: other.clone(), line: None }), story)
            } else {
                let place = rival?;
                let story = format!("dags/{} may define it too: {}.", place.file, place.reason());
                (Some(Location { file: place.file.clone(), line: Some(place.line) }), story)
            };
        Some(Self { location, story })
    }
}
