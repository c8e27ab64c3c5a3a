//! What several kinds of finding look at, worked out once.

use crate::change::dags;
use crate::engine::{Declared, DeclaredGrant, Engine, Origin, Settings, Survey, Verdict, Who};
use crate::model::{Dag, DagGrants, DagRights, Edit, Environment, Role, RoleName, User};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

pub struct Scene<'a> {
    pub survey: &'a Survey<'a>,
    pub engine: &'a Engine,
    pub environment: &'a Environment,
    pub settings: &'a Settings,
    /// The environment before the draft's edits.
    pub current: &'a Environment,
    pub dags: Vec<Placed<'a>>,
    /// The DAGs of each folder directly below `dags/`. Empty unless per-folder roles are on.
    pub folders: BTreeMap<&'a str, Vec<&'a Dag>>,
    /// The roles that show every DAG.
    pub wide_roles: FxHashSet<&'a str>,
}

/// A DAG, what it asks for, and what is stored.
pub struct Placed<'a> {
    pub dag: &'a Dag,
    pub declared: Declared,
    pub grants: Option<&'a DagGrants>,
}

impl<'a> Placed<'a> {
    /// The stored rights that the DAG is known not to ask for. A sync never touches Admin's.
    pub fn unasked(&self) -> impl Iterator<Item = (&'a RoleName, DagRights)> {
        let grants = self.grants.into_iter().flat_map(|grants| &grants.roles);
        grants.filter(|grant| *grant.role != *Role::ADMIN).filter_map(|grant| {
            let by_hand = |right: &_| self.declared.origin(&grant.role, *right) == Origin::ByHand;
            let rights: DagRights = grant.rights.iter().filter(by_hand).collect();
            (!rights.is_empty()).then_some((&grant.role, rights))
        })
    }
}

impl<'a> Scene<'a> {
    pub fn new(survey: &'a Survey<'a>, current: &'a Environment) -> Self {
        let engine = survey.engine;
        let (environment, settings) = (engine.environment(), engine.settings());
        let dags = environment.dags.join(&environment.grants).filter_map(|(dag, grants)| {
            Some(Placed { dag: dag?, declared: engine.declared(dag?), grants })
        });
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        for dag in environment.dags.iter().filter(|_| settings.per_folder.is_some()) {
            if let Some(folder) = dag.folder() {
                folders.entry(folder).or_default().push(dag);
            }
        }
        let roles = environment.roles.iter().filter(|role| engine.is_wide(role));
        let wide_roles = roles.map(|role| &*role.name).collect();
        let dags = dags.collect();
        Self { survey, engine, environment, settings, current, dags, folders, wide_roles }
    }

    /// What each DAG asks for each role.
    pub fn declared_grants(&self) -> impl Iterator<Item = (&'a Dag, &DeclaredGrant)> {
        self.dags
            .iter()
            .flat_map(|placed| placed.declared.declarations.iter().map(|asked| (placed.dag, asked)))
    }

    pub fn has_members(&self, role: &str) -> bool {
        self.survey.holders(role).next().is_some()
    }

    /// The members of a role whom IAM and sign-in do not keep out.
    pub fn members(&self, role: &str) -> Vec<Who> {
        let cohorts =
            self.survey.holders(role).filter(|cohort| cohort.view.gate() != Verdict::Deny);
        cohorts.flat_map(|cohort| cohort.people.iter().cloned()).collect()
    }

    /// Whether users' records decide their roles, and so can be edited.
    pub fn records_count(&self) -> bool {
        self.environment.role_bindings.is_empty()
    }

    /// The record through which someone's roles can be changed.
    pub fn record(&self, who: &Who) -> Option<&'a User> {
        self.engine.sign_in(who).user().filter(|_| self.records_count())
    }

    /// The files of a folder, each by its path below that.
    fn files(&self, folder: &str) -> BTreeSet<&'a str> {
        let dags = self.folders.get(folder).into_iter().flatten();
        dags.filter_map(|dag| Some(dag.file.as_ref()?.object().split_once('/')?.1)).collect()
    }

    /// Moves a folder's files to another. Nothing, if one would be overwritten.
    pub fn rename_folder(&self, folder: &str, name: &str) -> Vec<Edit> {
        let files = self.files(folder);
        if !files.is_disjoint(&self.files(name)) {
            return Vec::new();
        }
        dags::rename_folder(&files, folder, name)
    }
}
