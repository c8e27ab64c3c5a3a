//! Counting over some of the DAGs or people, at a cost that does not grow with their number.

use super::{Cohort, Engine, Tally, View};
use crate::model::{DagAbility, Role};

/// Some of one engine's DAGs.
#[derive(Clone, Debug)]
pub struct Subset {
    /// How many of them each class has.
    by_class: Vec<usize>,
    total: usize,
}

impl Engine {
    /// The DAGs at these positions of the environment's table.
    pub fn subset(&self, positions: &[usize]) -> Subset {
        let mut by_class = vec![0; self.index.classes.len()];
        for &class in positions.iter().filter_map(|&position| self.index.class_of.get(position)) {
            if let Some(count) = by_class.get_mut(class as usize) {
                *count += 1;
            }
        }
        Subset { total: by_class.iter().sum(), by_class }
    }

    /// The roles that a cohort's members hold, or may.
    pub fn cohort_roles(&self, cohort: &Cohort) -> impl Iterator<Item = &Role> {
        let numbers = cohort.standing.roles.iter();
        numbers.filter_map(|&(number, _)| self.environment.roles.at(number as usize))
    }
}

impl View<'_> {
    pub fn tally_in(&self, subset: &Subset, ability: DagAbility) -> Tally {
        let mut tally = Tally::default();
        for (class, access) in self.exceptions() {
            tally.add(access.of(ability), subset.by_class.get(*class as usize).map_or(0, |n| *n));
        }
        tally.add(self.elsewhere.of(ability), subset.total - tally.total());
        tally
    }
}
