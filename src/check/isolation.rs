//! How far each team's folder is kept from everyone else.

use crate::engine::{Engine, Verdict};
use crate::model::{DagAbility, Role};
use std::{cmp::Reverse, collections::BTreeMap};

/// The people who reach any DAG of one folder. Each counts once, in the first field that fits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FolderReach {
    pub folder: String,
    pub dags: usize,
    pub admins: usize,
    /// Holders of the role that is named like the folder.
    pub team: usize,
    pub others_who_run: usize,
    pub others_who_view: usize,
    /// Those who may reach it, and others who view it and may also trigger.
    pub unknown: usize,
    /// Whether someone new can trigger any of its DAGs.
    pub newcomers: Verdict,
}

impl FolderReach {
    pub fn outsiders(&self) -> usize {
        self.others_who_run + self.others_who_view
    }
}

/// For the `most` folders that have the most DAGs.
pub fn isolation(engine: &Engine, most: usize) -> Vec<FolderReach> {
    let mut positions = BTreeMap::<&str, Vec<usize>>::new();
    for (position, dag) in engine.environment().dags.iter().enumerate() {
        if let Some(folder) = dag.folder() {
            positions.entry(folder).or_default().push(position);
        }
    }
    let mut folders = Vec::from_iter(positions);
    folders.sort_by_key(|(_, positions)| Reverse(positions.len()));
    folders.truncate(most);
    let subsets: Vec<_> = folders.iter().map(|(_, positions)| engine.subset(positions)).collect();
    let empty = |(folder, positions): &(&str, Vec<usize>)| FolderReach {
        folder: (*folder).to_owned(),
        dags: positions.len(),
        ..FolderReach::default()
    };
    let mut all: Vec<FolderReach> = folders.iter().map(empty).collect();

    for who in engine.newcomers() {
        let view = engine.view(&who);
        for (reach, subset) in all.iter_mut().zip(&subsets) {
            let runs = view.tally_in(subset, DagAbility::Trigger);
            reach.newcomers = reach.newcomers.or(runs.any());
        }
    }
    for cohort in engine.cohorts() {
        let view = engine.cohort_view(cohort);
        let holds = |name: &str| engine.cohort_roles(cohort).any(|role| *role.name == *name);
        for (reach, subset) in all.iter_mut().zip(&subsets) {
            let [runs, views] = [DagAbility::Trigger, DagAbility::View]
                .map(|ability| view.tally_in(subset, ability).any());
            let count = match runs.or(views) {
                Verdict::Deny => continue,
                Verdict::Unknown => &mut reach.unknown,
                Verdict::Allow if holds(Role::ADMIN) => &mut reach.admins,
                Verdict::Allow if holds(&reach.folder) => &mut reach.team,
                Verdict::Allow => match runs {
                    Verdict::Allow => &mut reach.others_who_run,
                    Verdict::Unknown => &mut reach.unknown,
                    Verdict::Deny => &mut reach.others_who_view,
                },
            };
            *count += cohort.members.len();
        }
    }
    all
}
