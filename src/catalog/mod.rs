//! Per-version facts, as data.
//!
//! A [`Catalog`] is recorded from a real Airflow by `tests/airflow`. [`Composer`] is read from
//! Google's source and documentation.

mod behaviour;
mod commands;
mod composer;
mod events;
mod iam_roles;
mod recording;
mod rule;
mod way;

pub use behaviour::{Behaviour, Spelling};
pub use commands::Commands;
pub use composer::{Composer, MissingRole, PerFolder, Revocation, keys};
pub use events::abilities_of_event;
pub use iam_roles::predefined_iam_role;
pub use rule::{Clause, Feature, Menu, NO_DAG, Rule, Term, TermSet};
pub use way::{DagTrait, Effect, Way};

use crate::model::{DagAbility, DagRight, DagRights, Permission, Release, Role, Text};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

/// One Airflow release: its roles, and what each request needs.
#[derive(Debug)]
pub struct Catalog {
    pub release: Release,
    pub behaviour: Behaviour,
    /// The five built-in roles with their default permissions.
    pub roles: Vec<Role>,
    /// The pairs that Airflow creates for each DAG.
    pub dag_rights: DagRights,
    /// Those that this release has.
    pub dag_abilities: Vec<(DagAbility, Rule)>,
    /// The other abilities, then the menu entries in the order of the menu bar.
    pub features: Vec<(Feature, Rule)>,
    pub ways: Vec<Way>,
    /// Whether every route was accounted for. Otherwise there may be ways that are not known.
    pub has_every_route: bool,
    /// The abilities that each event of the log may stand for.
    events: BTreeMap<Text, Vec<Effect>>,
    /// The terms that do not depend on the DAG asked about. A [`TermSet`] has one bit for each.
    terms: Vec<Term>,
}

impl Catalog {
    pub fn of(release: Release) -> &'static Self {
        macro_rules! recorded {
            ($file:literal) => {{
                static CATALOG: OnceLock<Catalog> = OnceLock::new();
                let main = include_str!(concat!("recorded/", $file, ".json"));
                (&CATALOG, main, include_str!(concat!("recorded/", $file, ".ways.json")))
            }};
        }
        let (catalog, json, ways) = match release {
            Release::V1_10 => recorded!("1.10"),
            Release::V2_1 => recorded!("2.1"),
            Release::V2_6 => recorded!("2.6"),
            Release::V2_7 => recorded!("2.7"),
            Release::V2_9 => recorded!("2.9"),
            Release::V2_10 => recorded!("2.10"),
            Release::V2_11 => recorded!("2.11"),
            Release::V3_1 => recorded!("3.1"),
            Release::V3_2 => recorded!("3.2"),
            Release::V3_3 => recorded!("3.3"),
            Release::V3_4 => recorded!("3.4"),
        };
        #[expect(clippy::expect_used, reason = "the data is compiled in, and a test reads it all")]
        catalog.get_or_init(|| recording::read(release, json, ways).expect("a recorded catalog"))
    }

    pub fn built_in(&self, role: &str) -> Option<&Role> {
        self.roles.iter().find(|built_in| *built_in.name == *role)
    }

    fn defaults(&self, role: &str) -> impl Iterator<Item = &Permission> {
        self.built_in(role).into_iter().flat_map(|role| &role.permissions)
    }

    /// Every permission that is not tied to one DAG, which is what Admin holds.
    pub fn assignable(&self) -> impl Iterator<Item = &Permission> {
        self.defaults(Role::ADMIN)
    }

    /// Composer's role for people who see only their folders: User without the grants on every DAG.
    pub fn no_dags_permissions(&self) -> BTreeSet<Permission> {
        let every_dag = self.behaviour.spelling.every_dag();
        self.defaults("User").filter(|held| &*held.resource != every_dag).cloned().collect()
    }

    /// A right on one DAG, as this release names it.
    pub fn spell(&self, right: DagRight, dag: &str) -> Permission {
        let spelling = self.behaviour.spelling;
        Permission::new(spelling.action(right), &spelling.resource(right, dag))
    }

    pub fn dag_rule(&self, ability: DagAbility) -> Option<&Rule> {
        self.dag_abilities.iter().find(|(each, _)| *each == ability).map(|(_, rule)| rule)
    }

    /// [`DagAbility::ALL`], less those that this release lacks.
    pub fn abilities_on_dags(&self) -> impl Iterator<Item = DagAbility> + Clone {
        self.dag_abilities.iter().map(|(ability, _)| *ability)
    }

    pub fn ways_to(&self, effect: Effect) -> impl Iterator<Item = &Way> {
        self.ways.iter().filter(move |way| way.effect == effect)
    }

    pub fn feature_rule(&self, feature: &Feature) -> Option<&Rule> {
        self.features.iter().find(|(each, _)| each == feature).map(|(_, rule)| rule)
    }

    pub fn menus(&self) -> impl Iterator<Item = &Menu> {
        self.features.iter().filter_map(|(feature, _)| match feature {
            Feature::Menu(menu) => Some(menu),
            _ => None,
        })
    }

    /// Each term that does not depend on the DAG asked about, with its bit.
    pub fn terms(&self) -> impl Iterator<Item = (&Term, TermSet)> {
        self.terms.iter().zip(0..).map(|(term, bit)| (term, 1 << bit))
    }
}
