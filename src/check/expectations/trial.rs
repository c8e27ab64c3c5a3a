//! The search for a counter-example, over cohorts of people and classes of DAGs.

use super::{CounterExample, groups, wording};
use crate::engine::{CohortView, DagAccess, Question, Survey, Verdict, View, Who};
use crate::model::{Audience, Claim, Dag, DagId, DagScope, Expectation};
use std::collections::BTreeSet;

/// An expectation with its names looked up.
pub struct Trial<'a, 'e> {
    survey: &'a Survey<'e>,
    expectation: &'a Expectation,
    /// Its DAG is a placeholder.
    question: Question,
    /// Those whom it names one by one.
    named: BTreeSet<Who>,
    /// Positions of DAGs that stand for all in scope. Missing when every DAG is in scope.
    samples: Option<Vec<usize>>,
    /// See [`Self::find_suspects`].
    suspects: Vec<usize>,
}

impl<'a, 'e> Trial<'a, 'e> {
    pub fn new(survey: &'a Survey<'e>, expectation: &'a Expectation) -> Result<Self, String> {
        let (engine, dags) = (survey.engine, &survey.engine.environment().dags);
        let question = wording::question(engine, expectation)
            .ok_or_else(|| format!("There is no ability \"{}\" here.", expectation.ability))?;
        let samples = match &expectation.dags {
            Some(DagScope::All) if dags.is_empty() => return Err("There is no DAG.".to_owned()),
            Some(DagScope::All) | None => None,
            Some(DagScope::Dag(dag)) => {
                Some(vec![dags.position(dag).ok_or_else(|| format!("There is no DAG \"{dag}\"."))?])
            }
            Some(DagScope::Folder(folder)) => match survey.samples(folder) {
                [] => return Err(format!("There is no DAG in dags/{folder}.")),
                samples => Some(samples.to_vec()),
            },
        };
        let mut named = BTreeSet::new();
        for audience in &expectation.who {
            named.extend(individuals(survey, audience, expectation)?);
        }
        if expectation.who.is_empty() {
            return Err("It names nobody.".to_owned());
        }
        let trial = Self { survey, expectation, question, named, samples, suspects: Vec::new() };
        Ok(Self { suspects: trial.find_suspects(), ..trial })
    }

    /// The first person in its scope who gets this answer.
    pub fn counter_example(&self, verdict: Verdict) -> Option<CounterExample> {
        let mut failed: Vec<(&Who, Option<&DagId>)> = Vec::new();
        let is_only = self.expectation.claim == Claim::Only;
        for cohort in self.suspects.iter().filter_map(|&number| self.survey.cohorts.get(number)) {
            let Some(dag) = self.failure(cohort, verdict) else { continue };
            let people = cohort.people.iter().filter(|who| !self.named.contains(who));
            failed.extend(people.map(|who| (who, dag)));
        }
        for who in self.named.iter().filter(|_| !is_only) {
            if let Some(dag) = self.find(&self.survey.engine.view(who), verdict, &|_| true) {
                failed.push((who, dag));
            }
        }
        let &(who, dag) = failed.iter().min_by_key(|(who, _)| (who.email().is_none(), *who))?;
        let question = self.survey.engine.question(&self.expectation.ability, dag)?;
        Some(CounterExample { who: who.clone(), question, verdict, others: failed.len() - 1 })
    }

    /// Only these cohorts can break it. With an expectation for each team, to look at every cohort
    /// for each would take time by the square.
    fn find_suspects(&self) -> Vec<usize> {
        let (survey, Expectation { who, claim, .. }) = (self.survey, self.expectation);
        let everyone = || (0..survey.cohorts.len()).collect();
        let samples =
            self.samples.iter().flatten().filter_map(|&at| survey.engine.environment().dags.at(at));
        let mut numbers = Vec::new();
        if *claim == Claim::Only || who.contains(&Audience::Everyone) {
            match (&self.question, claim, &self.samples) {
                (Question::Dag(ability, _), Claim::Only | Claim::Cannot, Some(_)) => {
                    numbers.extend(samples.flat_map(|dag| survey.within_reach(*ability, dag)));
                }
                _ => return everyone(),
            }
        } else {
            for audience in who {
                match audience {
                    Audience::Role(role) => numbers.extend(survey.holder_numbers(role)),
                    Audience::OwnTeam if self.samples.is_none() => return everyone(),
                    Audience::OwnTeam => {
                        let teams = samples.clone().filter_map(Dag::folder);
                        numbers.extend(teams.flat_map(|team| survey.holder_numbers(team)));
                    }
                    _ => {}
                }
            }
        }
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// Whether it covers a cohort that gets this answer, and on which DAG.
    fn failure(&self, cohort: &CohortView<'e>, verdict: Verdict) -> Option<Option<&'e DagId>> {
        let (who, view) = (&self.expectation.who, &cohort.view);
        let belongs = who.iter().map(|audience| match audience {
            Audience::Everyone => Verdict::Allow,
            Audience::Role(role) => cohort.holds(role),
            _ => Verdict::Deny,
        });
        let by_team = who.contains(&Audience::OwnTeam);
        let in_team = |dag: &Dag| dag.folder().map_or(Verdict::Deny, |team| cohort.holds(team));
        // Someone who only may belong is held to the claim, and is not excused from it.
        match (self.expectation.claim, belongs.max().unwrap_or_default()) {
            (Claim::Only, Verdict::Allow) => None,
            (Claim::Only, _) => {
                self.find(view, verdict, &|dag| !by_team || in_team(dag) != Verdict::Allow)
            }
            (_, Verdict::Deny) if !by_team => None,
            (_, Verdict::Deny) if self.samples.is_some() => {
                self.find(view, verdict, &|dag| in_team(dag) != Verdict::Deny)
            }
            (_, Verdict::Deny) => cohort.roles.iter().find_map(|(team, _)| {
                self.find_among(self.survey.samples(team), view, verdict, &|_| true)
            }),
            _ => self.find(view, verdict, &|_| true),
        }
    }

    fn find(
        &self,
        view: &View<'e>,
        verdict: Verdict,
        counts: &dyn Fn(&Dag) -> bool,
    ) -> Option<Option<&'e DagId>> {
        match (&self.question, &self.samples) {
            (Question::Feature(feature), _) => {
                let answer = if self.counts_other_ways() {
                    view.by_any_way(&self.question)
                } else {
                    view.feature(feature)
                };
                if answer == verdict { Some(None) } else { None }
            }
            (_, Some(samples)) => self.find_among(samples, view, verdict, counts),
            (Question::Dag(ability, _), None) if self.counts_other_ways() => {
                let dags = &self.survey.engine.environment().dags;
                let mut found =
                    view.dags_by_any_way(*ability, verdict).filter_map(|at| dags.at(at));
                found.find(|dag| counts(dag)).map(|dag| Some(&dag.id))
            }
            (_, None) => {
                let pick = |access| self.answer(view, access) == verdict;
                let found = self.survey.dags_where(view, &pick).find(|dag| counts(dag));
                found.map(|dag| Some(&dag.id))
            }
        }
    }

    fn find_among(
        &self,
        samples: &[usize],
        view: &View<'e>,
        verdict: Verdict,
        counts: &dyn Fn(&Dag) -> bool,
    ) -> Option<Option<&'e DagId>> {
        let answer = |position| match self.question {
            Question::Dag(ability, _) if self.counts_other_ways() => {
                view.by_any_way_at(ability, position)
            }
            _ => self.answer(view, view.at(position)),
        };
        let answered = samples.iter().filter(|&&at| answer(at) == verdict);
        let mut dags = answered.filter_map(|&at| self.survey.engine.environment().dags.at(at));
        dags.find(|dag| counts(dag)).map(|dag| Some(&dag.id))
    }

    /// A promise is about the button. A ban is about the effect, however it is brought about.
    fn counts_other_ways(&self) -> bool {
        self.expectation.claim != Claim::Can
    }

    fn answer(&self, view: &View<'e>, access: DagAccess) -> Verdict {
        match &self.question {
            Question::Dag(ability, _) => access.of(*ability),
            Question::Console(action, _) => view.console(*action, access),
            Question::Feature(feature) => view.feature(feature),
        }
    }
}

/// Those whom an audience names one by one, or why it stands for nobody.
fn individuals(
    survey: &Survey<'_>,
    audience: &Audience,
    expectation: &Expectation,
) -> Result<Vec<Who>, String> {
    let engine = survey.engine;
    let is_promise = expectation.claim == Claim::Can;
    let mut held = survey.cohorts.iter().flat_map(|cohort| &cohort.roles);
    match audience {
        Audience::SomeoneNew => Ok(engine.newcomers().collect()),
        Audience::SomeoneNewInUi => Ok(vec![Who::NEWCOMER]),
        Audience::SomeoneNewInApi => Ok(engine.newcomers().last().into_iter().collect()),
        // Someone who is gone still has an answer: what their next sign-in would give them.
        Audience::Person(email) => Ok(vec![
            engine.find_person(email).map_or_else(|| Who::person(email), |found| found.who()),
        ]),
        Audience::Group(group) => groups::people(engine, group, expectation.claim),
        Audience::OwnTeam if expectation.dags.is_none() => {
            Err("A DAG's own team means nothing without a DAG.".to_owned())
        }
        Audience::OwnTeam
            if is_promise && held.all(|(role, _)| survey.samples(role).is_empty()) =>
        {
            Err("Nobody holds a folder's role.".to_owned())
        }
        // To excuse a role that is gone only makes the claim stricter.
        Audience::Role(role)
            if expectation.claim != Claim::Only && !engine.environment().roles.contains(role) =>
        {
            Err(format!("There is no role \"{role}\"."))
        }
        Audience::Role(role) if is_promise && survey.holders(role).next().is_none() => {
            Err(format!("Nobody holds the role {role}."))
        }
        Audience::Everyone | Audience::OwnTeam | Audience::Role(_) => Ok(Vec::new()),
    }
}
