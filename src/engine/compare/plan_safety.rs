//! Whether an environment on the way from one to another stays between the two.

use super::patches::{Patchwork, Targets};
use super::touched::Touched;
use crate::engine::access::{Engine, Verdict, View, Who};
use crate::model::DagAbility;
use rustc_hash::{FxHashMap, FxHashSet};

/// The first person found on each wrong side.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlanSafety {
    /// Has an ability that they have neither before nor after.
    pub over_granted: Option<Who>,
    /// Lacks one that they have both before and after.
    pub locked_out: Option<Who>,
}

impl PlanSafety {
    /// `sides` are before, in between and after, on one version of Airflow.
    pub fn find(sides: [&Engine; 3]) -> Self {
        let [before, between, after] = sides;
        let mut patchwork = patchwork(sides);
        let mut features = Vec::new();
        for feature in before.features().chain(after.features()) {
            if !features.contains(&feature) {
                features.push(feature);
            }
        }
        let mut found = Self::default();
        // By global access: the targets that were judged. To judge them again would find nothing new.
        let mut judged = FxHashMap::<_, Vec<_>>::default();
        let halves = [Touched::between(before, between), Touched::between(between, after)];
        let newcomers = between.newcomers().map(|who| (who, [None; 3]));
        for (who, [first, second, third]) in newcomers.chain(one_of_each_kind(sides)) {
            let old = &*before.standing_in(first, &who);
            let midway = &*between.standing_in(second, &who);
            let new = &*after.standing_in(third, &who);
            let is_at_an_end =
                halves.iter().zip([[old, midway], [midway, new]]).any(|(half, ends)| {
                    half.as_ref().is_some_and(|half| half.changes_nothing_for(ends))
                });
            if is_at_an_end {
                continue;
            }
            let each_side = [(before, old), (between, midway), (after, new)];
            let views = || each_side.map(|(side, standing)| View::new(side, standing));
            let global = each_side.map(|(side, standing)| standing.global_access(side));
            let judged = judged.entry(global).or_insert_with(|| {
                let views = views();
                for feature in &features {
                    found.note(&who, views.each_ref().map(|view| view.feature(feature)));
                }
                Vec::new()
            });
            for patch in patchwork.patches([old, midway, new], false) {
                if !judged.contains(&patch.targets) {
                    judged.push(patch.targets);
                    found.note_dags(&who, &views(), patch.targets);
                }
            }
            if found.over_granted.is_some() {
                break;
            }
        }
        found
    }

    fn note_dags(&mut self, who: &Who, [old, midway, new]: &[View<'_>; 3], targets: Targets<3>) {
        let [first, second, third] = targets;
        let access = [old.on_target(first), midway.on_target(second), new.on_target(third)];
        for ability in DagAbility::ALL {
            self.note(who, access.map(|access| access.of(ability)));
        }
    }

    fn note(&mut self, who: &Who, [before, between, after]: [Verdict; 3]) {
        if between > before.or(after) {
            self.over_granted.get_or_insert_with(|| who.clone());
        } else if between < before.and(after) {
            self.locked_out.get_or_insert_with(|| who.clone());
        }
    }
}

/// One person for each way of going through the three sides' cohorts, with those cohorts.
fn one_of_each_kind(sides: [&Engine; 3]) -> Vec<(Who, [Option<usize>; 3])> {
    let mut rest = sides.map(|side| side.people.iter().peekable());
    let (mut seen, mut people) = (FxHashSet::default(), Vec::new());
    while let Some(email) = rest.iter_mut().filter_map(|side| Some(&side.peek()?.email)).min() {
        let cohorts =
            rest.each_mut().map(|side| Some(side.next_if(|next| next.email == *email)?.cohort));
        // Without a cohort, their standing depends on their address.
        if cohorts.contains(&None) || seen.insert(cohorts) {
            people.push((Who::Person(email.clone()), cohorts));
        }
    }
    people
}

/// Of the DAGs that there are in between. One DAG stands for all with its three classes.
fn patchwork(sides: [&Engine; 3]) -> Patchwork<'_, 3> {
    let [_, between, _] = sides;
    let (mut patchwork, mut seen) = (Patchwork::new(sides), FxHashSet::default());
    for dag in between.environment.dags.iter() {
        let classes = sides.map(|side| side.class_of(side.environment.dags.position(&dag.id)?));
        if seen.insert(classes) {
            patchwork.add_cell(classes, 1);
        }
    }
    patchwork
}
