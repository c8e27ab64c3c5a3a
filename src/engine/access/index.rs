//! Roles and grants as bits and numbers.
//!
//! DAGs with the same grants, and alike in waiting for assets, form a class. A person's access is one answer for most DAGs and an
//! exception for each class that their roles name, so nothing is ever people times DAGs in size.

use super::{Verdict, other_ways::waits_for_assets};
use crate::catalog::{Catalog, Term, TermSet};
use crate::model::{Basis, DagRights, Doubt, Environment, Grant, Permission, RoleName};
use rustc_hash::FxHashMap;
use std::{collections::BTreeMap, ops::BitOr};

/// What is held for certain, and what may be held, which includes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Bounds<T> {
    pub certain: T,
    pub possible: T,
}

impl<T: BitOr<Output = T> + Copy + Default> Bounds<T> {
    pub fn or(self, other: Self) -> Self {
        Self { certain: self.certain | other.certain, possible: self.possible | other.possible }
    }

    /// As seen by someone who holds the role for certain, or only perhaps.
    pub fn through(self, membership: Verdict) -> Self {
        if membership == Verdict::Allow { self } else { Self { certain: T::default(), ..self } }
    }
}

#[derive(Debug, Default)]
pub(in crate::engine) struct IndexedRole {
    pub terms: Bounds<TermSet>,
    /// In the order of the classes.
    pub classes: Vec<(u32, Bounds<DagRights>)>,
    /// What it holds on at least one class.
    pub on_some_dag: Bounds<DagRights>,
    /// The least doubt about a DAG that covers this role.
    pub doubted_from: Doubt,
}

/// Some classes, and how many DAGs they have together.
#[derive(Debug, Default)]
pub(in crate::engine) struct Classes {
    pub numbers: Vec<u32>,
    pub dags: usize,
}

#[derive(Debug, Default)]
pub(in crate::engine) struct Index {
    /// By position in the environment. One more, at the end, stands for any role that is not listed.
    pub roles: Vec<IndexedRole>,
    numbers: FxHashMap<RoleName, u32>,
    /// Each DAG's class, by the DAG's position.
    pub class_of: Vec<u32>,
    /// Each class's DAGs.
    pub classes: Vec<Vec<u32>>,
    /// Whether each class's DAGs wait for assets.
    pub waits_for_assets: Vec<Verdict>,
    pub by_waiting: BTreeMap<Verdict, Classes>,
    /// The classes on which unlisted roles may have grants.
    pub doubtful: Vec<(u32, Doubt)>,
}

/// Whether role bindings take this permission away from every role.
pub(in crate::engine) fn is_withheld(permission: &Permission, environment: &Environment) -> bool {
    !environment.role_bindings.is_empty()
        && &*permission.resource == "Users"
        && matches!(&*permission.action, "can_create" | "can_edit")
}

pub(in crate::engine) fn doubted_from(basis: Basis) -> Doubt {
    if basis == Basis::Known { Doubt::AnyRole } else { Doubt::AssumedRoles }
}

impl Index {
    pub fn new(environment: &Environment, catalog: &Catalog) -> Self {
        let mut index = Self::default();
        index.add_roles(environment, catalog);
        index.add_classes(environment);
        index.add_doubts(catalog);
        index.add_grants_on_any_dag(environment, catalog);
        index
    }

    pub fn number(&self, role: &str) -> u32 {
        self.numbers.get(role).copied().unwrap_or(self.numbers.len() as u32)
    }

    fn role_mut(&mut self, role: &str) -> Option<&mut IndexedRole> {
        self.roles.get_mut(*self.numbers.get(role)? as usize)
    }

    fn add_roles(&mut self, environment: &Environment, catalog: &Catalog) {
        let mut bits = FxHashMap::default();
        let (mut by_name, mut anything) = (Vec::new(), 0);
        for (term, bit) in catalog.terms() {
            match term {
                Term::Role(name) => by_name.push((name, bit)),
                Term::Global(permission) if is_withheld(permission, environment) => {}
                Term::Global(permission) => {
                    bits.insert(permission, bit);
                    anything |= bit;
                }
                Term::OnDag(_) | Term::OnAnyDag(_) => anything |= bit,
            }
        }
        let indexed = |certain, basis| IndexedRole {
            terms: Bounds {
                certain,
                possible: if basis == Basis::Unknown { certain | anything } else { certain },
            },
            classes: Vec::new(),
            on_some_dag: Bounds::default(),
            doubted_from: doubted_from(basis),
        };
        for (role, number) in environment.roles.iter().zip(0..) {
            let held = role.permissions.iter().filter_map(|permission| bits.get(permission));
            let named = by_name.iter().filter(|(name, _)| **name == role.name).map(|(_, bit)| bit);
            self.roles.push(indexed(held.chain(named).fold(0, BitOr::bitor), role.basis));
            self.numbers.insert(role.name.clone(), number);
        }
        self.roles.push(indexed(0, Basis::Unknown));
    }

    fn add_classes(&mut self, environment: &Environment) {
        let mut numbers = FxHashMap::<(&[Grant], Doubt, Verdict), u32>::default();
        let grants = environment
            .dags
            .join(&environment.grants)
            .filter_map(|(dag, grants)| Some((dag?, grants)));
        for ((dag, grants), position) in grants.zip(0..) {
            let (roles, doubt) =
                grants.map_or_else(Default::default, |grants| (&*grants.roles, grants.doubt));
            let waits = waits_for_assets(dag.schedule);
            let class = *numbers
                .entry((roles, doubt, waits))
                .or_insert_with(|| self.add_class(roles, doubt, waits));
            self.class_of.push(class);
            if let Some(dags) = self.classes.get_mut(class as usize) {
                dags.push(position);
            }
        }
        for ((dags, &waits), class) in self.classes.iter().zip(&self.waits_for_assets).zip(0..) {
            let alike = self.by_waiting.entry(waits).or_default();
            alike.numbers.push(class);
            alike.dags += dags.len();
        }
    }

    fn add_class(&mut self, grants: &[Grant], doubt: Doubt, waits: Verdict) -> u32 {
        let class = self.classes.len() as u32;
        self.classes.push(Vec::new());
        self.waits_for_assets.push(waits);
        if doubt != Doubt::Nobody {
            self.doubtful.push((class, doubt));
        }
        for grant in grants {
            if let Some(role) = self.role_mut(&grant.role) {
                let rights = Bounds { certain: grant.rights, possible: grant.rights | grant.maybe };
                role.classes.push((class, rights));
                role.on_some_dag = role.on_some_dag.or(rights);
            }
        }
        class
    }

    fn add_doubts(&mut self, catalog: &Catalog) {
        let doubt = self.doubtful.iter().map(|(_, doubt)| *doubt).max().unwrap_or_default();
        for role in self.roles.iter_mut().filter(|role| doubt >= role.doubted_from) {
            role.on_some_dag.possible = role.on_some_dag.possible | catalog.dag_rights;
        }
    }

    /// Grants on a deleted DAG count here too.
    fn add_grants_on_any_dag(&mut self, environment: &Environment, catalog: &Catalog) {
        for (term, bit) in catalog.terms() {
            let Term::OnAnyDag(right) = *term else { continue };
            let doubt =
                environment.grants.iter().map(|grants| grants.doubt).max().unwrap_or_default();
            for role in self.roles.iter_mut().filter(|role| doubt >= role.doubted_from) {
                role.terms.possible |= bit;
            }
            for grant in environment.grants.iter().flat_map(|grants| &grants.roles) {
                let held = |rights: DagRights| if rights.contains(right) { bit } else { 0 };
                if let Some(role) = self.role_mut(&grant.role) {
                    role.terms = role.terms.or(Bounds {
                        certain: held(grant.rights),
                        possible: held(grant.rights | grant.maybe),
                    });
                }
            }
        }
    }
}
