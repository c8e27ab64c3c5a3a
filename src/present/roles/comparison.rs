//! Roles side by side.

use super::by_resource;
use crate::catalog::{Catalog, Composer};
use crate::engine::Engine;
use crate::model::{Basis, Release, Role, RoleName};
use crate::present::grants::{action_word, dags_of};
use crate::text::{query::Query, words::count};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    pub roles: Vec<RoleName>,
    pub rows: Vec<ComparisonRow>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComparisonRow {
    pub resource: String,
    /// Each role's actions, such as `edit, read`.
    pub cells: Vec<String>,
    pub differs: bool,
}

impl Comparison {
    /// Names that are no role's are left out.
    pub fn of(engine: &Engine, names: &[&str]) -> Self {
        let roles: Vec<_> =
            names.iter().filter_map(|name| engine.environment().roles.get(name)).collect();
        let mut comparison = Self::new(&roles);
        let grants = &engine.environment().grants;
        let differs = grants.iter().any(|on| {
            roles.iter().any(|role| {
                Some(on.of(&role.name)) != roles.first().map(|first| on.of(&first.name))
            })
        });
        let cell = |role: &&Role| match dags_of(engine, &role.name, &Query::default()).len() {
            0 => String::new(),
            dags => count(dags, "DAG"),
        };
        let cells = roles.iter().map(cell).collect();
        comparison
            .rows
            .insert(0, ComparisonRow { resource: "Grants on single DAGs".into(), cells, differs });
        comparison
    }

    /// A version's default roles from the least to the most, with Composer's role for folders.
    pub fn defaults(release: Release) -> Self {
        let catalog = Catalog::of(release);
        let name = Composer::of(release.version()).no_dags_role.into();
        let no_dags =
            Role { permissions: catalog.no_dags_permissions(), ..Role::empty(name, Basis::Known) };
        let stock =
            [Role::PUBLIC, "Viewer", "User", "Op", Role::ADMIN].map(|name| catalog.built_in(name));
        Self::new(&stock.into_iter().flatten().chain([&no_dags]).collect::<Vec<_>>())
    }

    fn new(roles: &[&Role]) -> Self {
        let held: Vec<_> = roles.iter().map(|role| by_resource(role.permissions.iter())).collect();
        let row = |resource: &str| {
            let cell = |(role, held): (&&Role, &BTreeMap<&str, BTreeSet<&str>>)| match held
                .get(resource)
            {
                Some(actions) => {
                    actions.iter().map(|action| action_word(action)).collect::<Vec<_>>().join(", ")
                }
                None if role.basis == Basis::Unknown => "unknown".to_owned(),
                None => String::new(),
            };
            let cells: Vec<_> = roles.iter().zip(&held).map(cell).collect();
            let differs = cells.iter().any(|cell| Some(cell) != cells.first());
            ComparisonRow { resource: resource.to_owned(), cells, differs }
        };
        let resources: BTreeSet<&str> = held.iter().flat_map(|held| held.keys().copied()).collect();
        Self {
            roles: roles.iter().map(|role| role.name.clone()).collect(),
            rows: resources.into_iter().map(row).collect(),
        }
    }
}
