//! The search for a counter-example, over cohorts of people and classes of DAGs.

use super::bystanders::{Bystanders, Found, Subject};
use super::{CounterExample, groups, wording};
use crate::engine::{CohortView, DagAccess, Question, Survey, Verdict, View, Who};
use crate::model::{Audience, Claim, Dag, DagId, DagScope, Doubt, Expectation, RoleName};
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
    /// The numbers of the cohorts that are asked one by one, in order.
    suspects: Vec<usize>,
    /// What the other cohorts' answers depend on. Missing if it does not cover them.
    subject: Option<Subject>,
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
        let mut trial = Self {
            survey,
            expectation,
            question,
            named,
            samples,
            suspects: Vec::new(),
            subject: None,
        };
        trial.choose_suspects();
        Ok(trial)
    }

    /// The first person in its scope who gets this answer.
    pub fn counter_example(
        &self,
        verdict: Verdict,
        bystanders: &mut Bystanders,
    ) -> Option<CounterExample> {
        let found = match &self.subject {
            Some(subject) => bystanders.find(self.survey, subject, verdict, &self.suspects),
            None => Found::default(),
        };
        let mut failed: Vec<(&Who, Option<&DagId>)> = Vec::new();
        let is_only = self.expectation.claim == Claim::Only;
        let numbers = self.suspects.iter().chain(&found.first);
        for cohort in numbers.filter_map(|&number| self.survey.cohorts.get(number)) {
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
        let others = failed.len() - 1 + found.people_in_other_cohorts;
        Some(CounterExample { who: who.clone(), question, verdict, others })
    }

    /// Decides which cohorts are asked one by one, and whether the rest are bystanders.
    fn choose_suspects(&mut self) {
        let (survey, Expectation { who, claim, .. }) = (self.survey, self.expectation);
        let is_only = *claim == Claim::Only;
        if is_only && who.contains(&Audience::Everyone) {
            return;
        }
        let covers_all = is_only || who.contains(&Audience::Everyone);
        let granted = self.holders_of_grants();
        let subject = match (&granted, who.as_slice()) {
            (Some(_), _) if covers_all => self.subject(None),
            (Some(granted), [Audience::Role(role)])
                if survey.holder_numbers(role).len() > granted.iter().map(|it| it.len()).sum() =>
            {
                self.subject(Some(role))
            }
            _ => None,
        };
        let mut numbers = Vec::new();
        if subject.is_some() {
            numbers = granted.unwrap_or_default().concat();
            numbers.extend(self.cohorts_of_named());
            if is_only {
                numbers.extend(self.holders_of_audience());
            }
        } else if covers_all || self.samples.is_none() && who.contains(&Audience::OwnTeam) {
            numbers.extend(0..survey.cohorts.len());
        } else {
            numbers = self.holders_of_audience();
        }
        numbers.sort_unstable();
        numbers.dedup();
        (self.suspects, self.subject) = (numbers, subject);
    }

    fn sampled_dags(&self) -> impl Iterator<Item = &'e Dag> {
        let dags = &self.survey.engine.environment().dags;
        self.samples.iter().flatten().filter_map(|&at| dags.at(at))
    }

    /// The cohorts of each role that has a grant on a sample. Nothing, if any role may have one.
    fn holders_of_grants(&self) -> Option<Vec<&'a [usize]>> {
        self.samples.as_ref()?;
        let all = &self.survey.engine.environment().grants;
        let mut holders = Vec::new();
        for grants in self.sampled_dags().filter_map(|dag| all.get(&dag.id)) {
            if grants.doubt != Doubt::Nobody {
                return None;
            }
            for grant in &grants.roles {
                holders.push(self.survey.holder_numbers(&grant.role));
            }
        }
        Some(holders)
    }

    fn holders_of_audience(&self) -> Vec<usize> {
        let mut numbers = Vec::new();
        for audience in &self.expectation.who {
            match audience {
                Audience::Role(role) => numbers.extend(self.survey.holder_numbers(role)),
                Audience::OwnTeam => {
                    for team in self.sampled_dags().filter_map(Dag::folder) {
                        numbers.extend(self.survey.holder_numbers(team));
                    }
                }
                _ => {}
            }
        }
        numbers
    }

    /// With those of someone new, named or not.
    fn cohorts_of_named(&self) -> Vec<usize> {
        let people = self.survey.engine.people();
        let mut numbers = Vec::from_iter(self.survey.known().count()..self.survey.cohorts.len());
        for email in self.named.iter().filter_map(Who::email) {
            let place = people.binary_search_by(|person| person.email.cmp(email)).ok();
            if let Some(person) = place.and_then(|place| people.get(place)) {
                numbers.push(person.cohort);
            }
        }
        numbers
    }

    /// Nothing, unless it is about a DAG in Airflow itself.
    fn subject(&self, role: Option<&RoleName>) -> Option<Subject> {
        let Question::Dag(ability, _) = self.question else { return None };
        let mut schedules = Vec::new();
        for dag in self.sampled_dags() {
            if !schedules.contains(&dag.schedule) {
                schedules.push(dag.schedule);
            }
        }
        let counts_other_ways = self.counts_other_ways();
        Some(Subject { role: role.cloned(), ability, counts_other_ways, schedules })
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
