//! Which roles' grants differ between two environments. A small edit touches few, and whoever holds
//! none of them need not be compared DAG by DAG.

use super::{Engine, view::Standing};
use crate::model::Doubt;
use rustc_hash::FxHashSet;

/// The roles' numbers, which are the same on both sides.
pub(super) struct Touched(FxHashSet<u32>);

impl Touched {
    /// None if the difference may reach any role.
    pub fn between(before: &Engine, after: &Engine) -> Option<Self> {
        let (old, new) = (&before.environment, &after.environment);
        let same_rules = old.release == new.release && before.settings.rbac == after.settings.rbac;
        let same_roles = old
            .roles
            .differences(&new.roles)
            .all(|(old, new)| old.zip(new).is_some_and(|(old, new)| old.basis == new.basis));
        if !same_rules || !same_roles {
            return None;
        }
        let changed = old.grants.differences(&new.grants).flat_map(|(old, new)| [old, new]);
        let on_one_side = old.dags.differences(&new.dags).map(|sides| match sides {
            (Some(dag), None) => old.grants.get(&dag.id),
            (None, Some(dag)) => new.grants.get(&dag.id),
            _ => None,
        });
        let mut roles = FxHashSet::default();
        for grants in changed.chain(on_one_side).flatten() {
            if grants.doubt != Doubt::Nobody {
                return None;
            }
            roles.extend(grants.roles.iter().map(|grant| before.index.number(&grant.role)));
        }
        Some(Self(roles))
    }

    pub fn spares(&self, standing: &Standing) -> bool {
        standing.roles.iter().all(|(role, _)| !self.0.contains(role))
    }
}
