//! Everyone's access at once, for checks that look at a whole environment.

use super::standing::Standing;
use super::{DagAccess, Engine, Person, Verdict, View, Who};
use crate::model::{Dag, Permission, RoleName};
use rustc_hash::{FxHashMap, FxHashSet};

/// Its size goes with the number of cohorts and DAGs, never with their product.
pub struct Survey<'e> {
    pub engine: &'e Engine,
    /// The cohorts in their order, then someone new at each entry point.
    pub cohorts: Vec<CohortView<'e>>,
    folders: FxHashMap<&'e str, Vec<usize>>,
    /// The cohorts that hold each role, or may.
    holders: FxHashMap<&'e str, Vec<usize>>,
}

/// People who get the same answers.
pub struct CohortView<'e> {
    pub people: Vec<Who>,
    pub roles: Vec<(&'e RoleName, Verdict)>,
    pub view: View<'e>,
}

impl CohortView<'_> {
    pub fn holds(&self, role: &str) -> Verdict {
        let held = self.roles.iter().find(|(name, _)| ***name == *role);
        held.map_or(Verdict::Deny, |(_, verdict)| *verdict)
    }

    /// Whether they get into Airflow with this permission, for certain.
    pub fn has(&self, engine: &Engine, permission: &Permission) -> bool {
        let certain = self.roles.iter().filter(|(_, held)| *held == Verdict::Allow);
        let mut roles = certain.filter_map(|(role, _)| engine.environment.roles.get(role));
        self.view.gate() == Verdict::Allow && roles.any(|role| engine.confers(role, permission))
    }
}

impl<'e> Survey<'e> {
    pub fn new(engine: &'e Engine) -> Self {
        let viewed = |people, standing: &Standing| CohortView {
            people,
            roles: engine.roles_in(standing),
            view: View::new(engine, standing),
        };
        let mut cohorts: Vec<_> = engine
            .cohorts
            .iter()
            .map(|cohort| {
                viewed(engine.members(cohort).map(Person::who).collect(), &cohort.standing)
            })
            .collect();
        cohorts.extend(
            engine.newcomers().map(|who| viewed(vec![who.clone()], &engine.standing(&who))),
        );

        let mut folders = FxHashMap::<_, Vec<_>>::default();
        let mut seen = FxHashSet::default();
        let dags = engine.environment.dags.iter().zip(&engine.index.class_of).enumerate();
        for (position, (dag, class)) in dags {
            if let Some(folder) = dag.folder().filter(|&folder| seen.insert((folder, class))) {
                folders.entry(folder).or_default().push(position);
            }
        }
        let mut holders = FxHashMap::<&str, Vec<_>>::default();
        for (number, cohort) in cohorts.iter().enumerate() {
            for &(role, _) in &cohort.roles {
                holders.entry(role).or_default().push(number);
            }
        }
        Self { engine, cohorts, folders, holders }
    }

    /// The cohorts that hold a role, or may.
    pub fn holders(&self, role: &str) -> impl Iterator<Item = &CohortView<'e>> + use<'_, 'e> {
        self.holders.get(role).into_iter().flatten().filter_map(|&number| self.cohorts.get(number))
    }

    /// The numbers of the cohorts that hold a role, or may.
    pub fn holder_numbers(&self, role: &str) -> &[usize] {
        self.holders.get(role).map_or(&[], Vec::as_slice)
    }

    /// The cohorts of people who have a name.
    pub fn known(&self) -> impl Iterator<Item = &CohortView<'e>> {
        self.cohorts.iter().take(self.engine.cohorts.len())
    }

    /// Positions of DAGs that stand for a whole folder: each of its others has the grants of one.
    pub fn samples(&self, folder: &str) -> &[usize] {
        self.folders.get(folder).map_or(&[], Vec::as_slice)
    }

    /// The DAGs on which `pick` accepts someone's access, lazily and in no set order.
    pub fn dags_where<'a>(
        &'a self,
        view: &'a View<'e>,
        pick: &'a dyn Fn(DagAccess) -> bool,
    ) -> impl Iterator<Item = &'e Dag> + 'a {
        let classes = &self.engine.index.classes;
        let (every, named) = if pick(view.elsewhere) {
            (classes.len() as u32, &[][..])
        } else {
            (0, view.exceptions())
        };
        (0..every)
            .chain(named.iter().map(|(class, _)| *class))
            .filter(move |&class| pick(view.on_class(class)))
            .filter_map(|class| classes.get(class as usize))
            .flatten()
            .filter_map(|&position| self.engine.environment.dags.at(position as usize))
    }
}

impl Engine {
    fn roles_in(&self, standing: &Standing) -> Vec<(&RoleName, Verdict)> {
        let name = |number: u32| Some(&self.environment.roles.at(number as usize)?.name);
        standing.roles.iter().filter_map(|&(number, held)| Some((name(number)?, held))).collect()
    }
}
