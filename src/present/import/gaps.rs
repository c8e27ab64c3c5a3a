//! What the DAG folder left unknown, for the user to fill in.

use crate::model::{AccessControl, Dag, Environment, Fact, SourceNote};
use crate::present::choices::dag_route;
use crate::present::route::{Place, Route};
use rustc_hash::FxHashSet;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// The file and the line.
    pub place: String,
    pub what: String,
    pub reason: String,
    /// Where it can be filled in.
    pub route: Option<Route>,
}

pub fn gaps(environment: &Environment) -> Vec<Gap> {
    let noted = |note: &SourceNote, what: &str, route| Gap {
        place: format!("{}:{}", note.file, note.line),
        what: what.to_owned(),
        reason: note.reason.to_string(),
        route,
    };
    let policy =
        environment.cluster_policy.iter().map(|note| noted(note, "A cluster policy", None));
    let unnamed = environment
        .unnamed_dags
        .iter()
        .map(|note| noted(note, "DAG ids", Some(Place::Dags.route())));
    let computed = environment.dags.iter().filter_map(|dag| {
        let AccessControl::Computed { line, reason } = &dag.access_control else { return None };
        let note = SourceNote { file: dag.file.clone()?, line: *line, reason: reason.clone() };
        Some(noted(&note, &format!("access_control of {}", dag.id), Some(dag_route(&dag.id))))
    });
    policy.chain(unnamed).chain(computed).collect()
}

/// For someone who knows that each listed file holds one DAG of its own name. A name that two files
/// share, or that cannot be an id, is left open.
pub fn name_after_files(environment: &Environment) -> Vec<Fact> {
    let listed =
        environment.unnamed_dags.iter().filter(|note| *note.reason == *crate::import::ONLY_LISTED);
    let named = listed.filter_map(|note| {
        let stem = note.file.rsplit('/').next()?.strip_suffix(".py")?;
        Some(Dag {
            line: Some(note.line),
            ..Dag::new(stem.into(), note.file.clone(), AccessControl::NotRead)
        })
    });
    let dags: Vec<Dag> = named.collect();
    let mut seen = FxHashSet::default();
    let shared: FxHashSet<&str> =
        dags.iter().map(|dag| &*dag.id).filter(|id| !seen.insert(*id)).collect();
    let is_free =
        |dag: &&Dag| environment.dags.get(&dag.id).is_none_or(|known| known.file.is_none());
    let fits = |dag: &&Dag| dag.id.validate().is_ok() && !shared.contains(&*dag.id);
    dags.iter().filter(is_free).filter(fits).cloned().map(Fact::Dag).collect()
}
