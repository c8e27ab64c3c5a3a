//! The people who have no grant on an expectation's DAGs, and so get the same answer on any others.
//!
//! They are counted once for all expectations. To ask each of them about each expectation would take
//! time by the square.

use crate::engine::{CohortView, Survey, Verdict};
use crate::model::{DagAbility, RoleName, Schedule};
use rustc_hash::FxHashMap;

/// All of an expectation that a bystander's answer depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Subject {
    /// Whose holders it covers. Without one, it covers everyone.
    pub role: Option<RoleName>,
    pub ability: DagAbility,
    pub counts_other_ways: bool,
    /// The different schedules of its DAGs.
    pub schedules: Vec<Schedule>,
}

/// Those who would get one verdict if they had no grant.
#[derive(Default)]
struct Crowd {
    /// The numbers of their cohorts, in order.
    cohorts: Vec<usize>,
    people: usize,
}

/// For one survey.
#[derive(Default)]
pub struct Bystanders(FxHashMap<(Subject, Verdict), Crowd>);

/// The bystanders who get one verdict.
#[derive(Default)]
pub struct Found {
    /// The number of their first cohort, which has the first of them.
    pub first: Option<usize>,
    pub people_in_other_cohorts: usize,
}

impl Bystanders {
    /// `suspects` are the numbers of the cohorts that are no bystanders, in order.
    pub fn find(
        &mut self,
        survey: &Survey<'_>,
        subject: &Subject,
        verdict: Verdict,
        suspects: &[usize],
    ) -> Found {
        let crowd = self.0.entry((subject.clone(), verdict));
        let crowd = crowd.or_insert_with(|| subject.crowd(survey, verdict));
        let first = crowd.cohorts.iter().find(|number| suspects.binary_search(number).is_err());
        let mut people = crowd.people;
        for number in suspects.iter().chain(first) {
            if crowd.cohorts.binary_search(number).is_ok() {
                people -= survey.cohorts.get(*number).map_or(0, |cohort| cohort.people.len());
            }
        }
        Found { first: first.copied(), people_in_other_cohorts: people }
    }
}

impl Subject {
    fn crowd(&self, survey: &Survey<'_>, verdict: Verdict) -> Crowd {
        let covered = match &self.role {
            Some(role) => survey.holder_numbers(role).to_vec(),
            None => (0..survey.cohorts.len()).collect(),
        };
        let mut crowd = Crowd::default();
        for number in covered {
            if let Some(cohort) = survey.cohorts.get(number)
                && self.gives(cohort, verdict)
            {
                crowd.cohorts.push(number);
                crowd.people += cohort.people.len();
            }
        }
        crowd
    }

    fn gives(&self, cohort: &CohortView<'_>, verdict: Verdict) -> bool {
        if self.role.as_ref().is_some_and(|role| cohort.holds(role) == Verdict::Deny) {
            return false;
        }
        let view = &cohort.view;
        if !self.counts_other_ways {
            return view.on_other_dags().of(self.ability) == verdict;
        }
        let answer = |&schedule| view.by_any_way_on_other_dag(self.ability, schedule);
        self.schedules.iter().map(answer).any(|answer| answer == verdict)
    }
}
