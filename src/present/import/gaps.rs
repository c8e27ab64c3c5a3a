//! What the DAG folder left unknown, for the user to fill in.

use crate::model::{AccessControl, Cause, Dag, DagFile, Environment, Fact};
use crate::present::{
    choices::dag_route,
    route::{Place, Route},
};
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
    let gap = |file: &DagFile, line: u32, what: &str, reason: String, route| Gap {
        place: format!("{file}:{line}"),
        what: what.to_owned(),
        reason,
        route,
    };
    let policy = (environment.cluster_policy.iter())
        .map(|it| gap(&it.file, it.line, "A cluster policy", it.cause.to_string(), None));
    let unnamed = (environment.unnamed_dags.iter())
        .map(|it| gap(&it.file, it.line, "DAG ids", it.reason(), Some(Place::Dags.route())));
    let computed = environment.dags.iter().filter_map(|dag| {
        let AccessControl::Computed { line, cause, .. } = &dag.access_control else { return None };
        let what = format!("access_control of {}", dag.id);
        Some(gap(dag.file.as_ref()?, *line, &what, cause.to_string(), Some(dag_route(&dag.id))))
    });
    policy.chain(unnamed).chain(computed).collect()
}

/// For someone who knows that each listed file holds one DAG of its own name. A name that two files
/// share, or that cannot be an id, is left open.
pub fn name_after_files(environment: &Environment) -> Vec<Fact> {
    let listed = environment.unnamed_dags.iter().filter(|note| note.cause == Cause::OnlyListed);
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
