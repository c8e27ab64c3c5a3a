//! Which roles' grants differ between two environments. A small edit touches few, and whoever holds
//! none of them need not be compared DAG by DAG.

use crate::engine::access::{Engine, Verdict, View, standing::Standing};
use crate::model::Doubt;

pub(super) struct Touched<'e> {
    sides: [&'e Engine; 2],
    /// By each role's number before: its number after, unless its grants differ.
    untouched: Vec<Option<u32>>,
    /// Whether no DAG was added or removed.
    same_dags: bool,
}

impl<'e> Touched<'e> {
    /// None if the difference may reach any role.
    pub fn between(before: &'e Engine, after: &'e Engine) -> Option<Self> {
        let (old, new) = (&before.environment, &after.environment);
        let same_rules = old.release == new.release && before.settings.rbac == after.settings.rbac;
        if !same_rules {
            return None;
        }
        let on_one_side =
            Vec::from_iter(old.dags.differences(&new.dags).filter_map(|sides| match sides {
                (Some(dag), None) => Some(old.grants.get(&dag.id)),
                (None, Some(dag)) => Some(new.grants.get(&dag.id)),
                _ => None,
            }));
        let same_dags = on_one_side.is_empty();
        let mut untouched = Vec::new();
        for role in old.roles.iter() {
            let stays = new.roles.get(&role.name).is_some_and(|new| new.basis == role.basis);
            untouched.push(stays.then(|| after.index.number(&role.name)));
        }
        let same_roles = old.roles.len() == new.roles.len() && !untouched.contains(&None);
        if !same_roles && !same_dags {
            return None;
        }
        // The last number stands for any role that is not listed.
        untouched.push(Some(new.roles.len() as u32));
        let changed = old.grants.differences(&new.grants).flat_map(|(old, new)| [old, new]);
        for grants in changed.chain(on_one_side).flatten() {
            if grants.doubt != Doubt::Nobody {
                return None;
            }
            for grant in &grants.roles {
                if let Some(role) = untouched.get_mut(before.index.number(&grant.role) as usize) {
                    *role = None;
                }
            }
        }
        Some(Self { sides: [before, after], untouched, same_dags })
    }

    /// Whether someone with these standings is certain to hold the same on each DAG on both sides.
    pub fn keeps_grants_of(&self, [old, new]: [&Standing; 2]) -> bool {
        let stays = |(&(old, held), &(new, still_held)): (&(u32, Verdict), &(u32, Verdict))| {
            self.untouched.get(old as usize) == Some(&Some(new)) && held == still_held
        };
        old.roles.len() == new.roles.len() && old.roles.iter().zip(&new.roles).all(stays)
    }

    /// Whether they are certain to get the same answers on both sides.
    pub fn changes_nothing_for(&self, [old, new]: [&Standing; 2]) -> bool {
        let [before, after] = self.sides;
        self.keeps_grants_of([old, new])
            && old.global_access(before) == new.global_access(after)
            && (self.same_dags || View::new(before, old).elsewhere.is_none())
    }
}
