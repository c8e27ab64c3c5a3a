//! Whether an environment on the way from one to another stays between the two.

use super::touched::Touched;
use crate::engine::access::{DagAccess, Engine, Verdict, View, Who};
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

/// A DAG's class before, in between and after. A side that lacks the DAG has none.
type Classes = [Option<u32>; 3];

impl PlanSafety {
    /// `sides` are before, in between and after, on one version of Airflow.
    pub fn find(sides: [&Engine; 3]) -> Self {
        let [before, between, after] = sides;
        let kinds = Kinds::of(sides);
        let mut features = Vec::new();
        for feature in before.features().chain(after.features()) {
            if !features.contains(&feature) {
                features.push(feature);
            }
        }
        let (mut found, mut feature_keys) = (Self::default(), FxHashSet::default());
        let halves = [Touched::between(before, between), Touched::between(between, after)];
        let is_at_an_end =
            |who: &Who| halves.iter().flatten().any(|half| half.changes_nothing_for(who));
        for who in
            between.newcomers().chain(one_of_each_kind(sides)).filter(|who| !is_at_an_end(who))
        {
            let views = sides.map(|side| side.view(&who));
            if feature_keys.insert(views.each_ref().map(View::feature_key)) {
                for feature in &features {
                    found.note(&who, views.each_ref().map(|view| view.feature(feature)));
                }
            }
            for access in kinds.accesses(&views).into_iter().filter(|[a, b, c]| a != b && b != c) {
                for ability in DagAbility::ALL {
                    found.note(&who, access.map(|access| access.of(ability)));
                }
            }
            if found.over_granted.is_some() {
                break;
            }
        }
        found
    }

    fn note(&mut self, who: &Who, [before, between, after]: [Verdict; 3]) {
        if between > before.or(after) {
            self.over_granted.get_or_insert_with(|| who.clone());
        } else if between < before.and(after) {
            self.locked_out.get_or_insert_with(|| who.clone());
        }
    }
}

/// One person for each way of going through the three sides' cohorts.
fn one_of_each_kind(sides: [&Engine; 3]) -> Vec<Who> {
    let mut rest = sides.map(|side| side.people.iter().peekable());
    let (mut seen, mut people) = (FxHashSet::default(), Vec::new());
    while let Some(email) = rest.iter_mut().filter_map(|side| Some(&side.peek()?.email)).min() {
        let cohorts =
            rest.each_mut().map(|side| Some(side.next_if(|next| next.email == *email)?.cohort));
        // Without a cohort, their standing depends on their address.
        if cohorts.contains(&None) || seen.insert(cohorts) {
            people.push(Who::Person(email.clone()));
        }
    }
    people
}

/// The kinds of DAG that there are in between.
#[derive(Default)]
struct Kinds {
    /// By a side's number and a class of that side.
    of_class: FxHashMap<(usize, u32), Vec<Classes>>,
    /// How many kinds are on each combination of sides.
    on_sides: FxHashMap<[bool; 3], usize>,
}

impl Kinds {
    fn of(sides: [&Engine; 3]) -> Self {
        let [_, between, _] = sides;
        let class = |side: &Engine, dag: &str| {
            side.index.class_of.get(side.environment.dags.position(dag)?).copied()
        };
        let all: FxHashSet<Classes> = between
            .environment
            .dags
            .iter()
            .map(|dag| sides.map(|side| class(side, &dag.id)))
            .collect();
        let mut kinds = Self::default();
        for classes in all {
            *kinds.on_sides.entry(classes.map(|class| class.is_some())).or_default() += 1;
            for key in
                classes.iter().enumerate().filter_map(|(side, class)| Some((side, (*class)?)))
            {
                kinds.of_class.entry(key).or_default().push(classes);
            }
        }
        kinds
    }

    /// What one person may do on each side: with each kind that their roles name, and with the rest.
    fn accesses(&self, views: &[View<'_>; 3]) -> Vec<[DagAccess; 3]> {
        let exceptions = views.iter().enumerate().flat_map(|(side, view)| {
            view.exceptions.iter().filter_map(move |(class, _)| self.of_class.get(&(side, *class)))
        });
        let named: FxHashSet<&Classes> = exceptions.flatten().collect();
        let on_each = |access: &dyn Fn(usize, &View<'_>) -> Option<DagAccess>| {
            std::array::from_fn(|side| {
                views.get(side).and_then(|view| access(side, view)).unwrap_or_default()
            })
        };
        let has_others = |&(sides, count): &(&[bool; 3], &usize)| {
            let is_there = |classes: &&&Classes| classes.map(|class| class.is_some()) == *sides;
            named.iter().filter(is_there).count() < *count
        };
        let others =
            self.on_sides.iter().filter(has_others).map(|(sides, _)| {
                on_each(&|side, view| sides.get(side)?.then_some(view.elsewhere))
            });
        named
            .iter()
            .map(|classes| on_each(&|side, view| Some(view.on_class((*classes.get(side)?)?))))
            .chain(others)
            .collect()
    }
}
