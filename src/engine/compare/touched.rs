//! Which roles' grants differ between two environments. A small edit touches few, and whoever holds
//! none of them need not be compared DAG by DAG.

use crate::engine::access::{Engine, View, Who, view::Standing};
use crate::model::Doubt;
use rustc_hash::FxHashSet;

pub(super) struct Touched<'e> {
    sides: [&'e Engine; 2],
    /// The roles' numbers, which are the same on both sides.
    roles: FxHashSet<u32>,
    /// Whether no DAG was added or removed.
    same_dags: bool,
}

impl<'e> Touched<'e> {
    /// None if the difference may reach any role.
    pub fn between(before: &'e Engine, after: &'e Engine) -> Option<Self> {
        let (old, new) = (&before.environment, &after.environment);
        let same_rules = old.release == new.release && before.settings.rbac == after.settings.rbac;
        let same_roles = old
            .roles
            .differences(&new.roles)
            .all(|(old, new)| old.zip(new).is_some_and(|(old, new)| old.basis == new.basis));
        if !same_rules || !same_roles {
            return None;
        }
        let on_one_side =
            Vec::from_iter(old.dags.differences(&new.dags).filter_map(|sides| match sides {
                (Some(dag), None) => Some(old.grants.get(&dag.id)),
                (None, Some(dag)) => Some(new.grants.get(&dag.id)),
                _ => None,
            }));
        let same_dags = on_one_side.is_empty();
        let changed = old.grants.differences(&new.grants).flat_map(|(old, new)| [old, new]);
        let mut roles = FxHashSet::default();
        for grants in changed.chain(on_one_side).flatten() {
            if grants.doubt != Doubt::Nobody {
                return None;
            }
            roles.extend(grants.roles.iter().map(|grant| before.index.number(&grant.role)));
        }
        Some(Self { sides: [before, after], roles, same_dags })
    }

    /// For people whose exceptions are certain to be the same on both sides: views that lack them.
    pub fn spared(&self, old: &Standing, new: &Standing) -> Option<[View<'e>; 2]> {
        if old != new || old.roles.iter().any(|(role, _)| self.roles.contains(role)) {
            return None;
        }
        let [old, new] = self.sides.map(|side| View::without_exceptions(side, old));
        (old.feature_key() == new.feature_key()).then_some([old, new])
    }

    /// Whether someone is certain to get the same answers on both sides.
    pub fn changes_nothing_for(&self, who: &Who) -> bool {
        let [old, new] = self.sides.map(|side| side.standing(who));
        self.spared(&old, &new).is_some_and(|[view, _]| self.same_dags || view.elsewhere.is_none())
    }
}
