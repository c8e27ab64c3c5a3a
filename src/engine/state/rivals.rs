//! A DAG whose id or existence is unknown may be any DAG that its known parts allow, in any folder.
//! Airflow then gives that DAG the grants of whichever file it parsed last.

use super::{Declared, Settings, dag_sync, role_sync};
use crate::model::{
    AccessControl, Cause, Dag, DagGrants, DagId, Doubt, Environment, IdPattern, UnnamedDag,
};
use std::collections::BTreeMap;

/// Past this many roles, a DAG is marked as open to any, which keeps its grants small.
const MOST_ROLES: usize = 32;

/// What the DAGs of some places may be granted, by the ids that they may have.
pub(super) struct Rivals<'a>(BTreeMap<&'a IdPattern, DagGrants>);

impl<'a> Rivals<'a> {
    pub fn new(
        places: impl IntoIterator<Item = &'a UnnamedDag>,
        environment: &Environment,
        settings: &Settings,
    ) -> Self {
        let mut by_pattern = BTreeMap::new();
        // A file that is only listed is like any whose source was not given.
        for place in places.into_iter().filter(|place| place.cause != Cause::OnlyListed) {
            let dag = place.named("".into());
            let asked = Declared::of(&dag, environment, settings).asked(&dag.id);
            let all = by_pattern.entry(&place.id).or_insert_with(|| DagGrants::none(dag.id));
            all.allow_for(&asked);
            if all.roles.len() > MOST_ROLES {
                (all.roles, all.doubt) = (Vec::new(), Doubt::AnyRole);
            }
        }
        by_pattern.retain(|_, asked| !asked.is_empty());
        Self(by_pattern)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds, as possible, what a rival for this id would be granted.
    pub fn widen(&self, grants: &mut DagGrants) {
        for (pattern, asked) in &self.0 {
            if pattern.allows(&grants.dag) {
                grants.allow_for(asked);
            }
        }
    }
}

/// The environment with one DAG for each open place, to stand for those that it may define. Each
/// comes with its place, under an id that no real DAG can have.
pub fn with_stand_ins(environment: &Environment) -> (Environment, BTreeMap<DagId, UnnamedDag>) {
    let settings = Settings::of(environment);
    let orphans =
        environment.grants.iter().filter(|grants| !environment.dags.contains(&grants.dag));
    let orphans: Vec<&DagGrants> = orphans.collect();
    let (mut extended, mut places) = (environment.clone(), BTreeMap::new());
    let (mut dags, mut all_grants) = (Vec::new(), Vec::new());
    for (number, place) in environment.unnamed_dags.iter().enumerate() {
        let mut dag: Dag = place.named(format!("{} ({number})", place.id).into());
        if dag.access_control == AccessControl::NotRead {
            dag.access_control = AccessControl::computed(place.line, place.cause.clone());
        }
        let declared = Declared::of(&dag, environment, &settings);
        for role in dag_sync::created_roles(&declared, &settings) {
            role_sync::ensure(&mut extended, role);
        }
        let mut grants = declared.asked(&dag.id);
        for orphan in orphans.iter().filter(|orphan| place.id.allows(&orphan.dag)) {
            grants.allow_for(orphan);
        }
        places.insert(dag.id.clone(), place.clone());
        all_grants.push(grants);
        dags.push(dag);
    }
    extended.dags = environment.dags.iter().cloned().chain(dags).collect();
    extended.grants = environment.grants.iter().cloned().chain(all_grants).collect();
    (extended, places)
}
