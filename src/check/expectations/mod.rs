//! Checks [`Expectation`]s. Unknown does not pass, and neither does a statement about nothing.

mod bystanders;
mod groups;
mod trial;
mod unnamed;
mod unsettled;
mod wording;

pub use wording::sentence;

use crate::check::Location;
use crate::engine::{Engine, EntryPoint, Holding, Origin, Question, Survey, Verdict, Who};
use crate::model::{Audience, Claim, DagScope, Expectation, MANIFEST_ADVICE, UnnamedDag};
use crate::review::reasons::{headline, other_way_story};
use crate::text::{
    label::{Label, Tone},
    words::count,
};
use bystanders::Bystanders;
use trial::Trial;
use unnamed::StandIns;
use unsettled::Unsettled;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Holds,
    /// Someone's answer is the wrong one, or unknown.
    Fails(CounterExample),
    /// It names a role, person, DAG or ability that is not there, so it guards nothing.
    Void(String),
    /// It covers DAGs whose ids, and so whose grants, could not be worked out.
    Unnamed(UnnamedDag),
    /// It depends on who is in this group, whose members were not read.
    UnreadGroup(crate::model::MemberId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CounterExample {
    pub who: Who,
    pub question: Question,
    pub verdict: Verdict,
    /// How many more people have such an answer.
    pub others: usize,
}

impl Outcome {
    /// Whether the expectation is true.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Holds => Verdict::Allow,
            Self::UnreadGroup(_) => Verdict::Unknown,
            Self::Unnamed(_) | Self::Fails(CounterExample { verdict: Verdict::Unknown, .. }) => {
                Verdict::Unknown
            }
            Self::Fails(_) | Self::Void(_) => Verdict::Deny,
        }
    }

    /// "holds", "unknown" or "broken".
    pub fn word(&self) -> &'static str {
        match self.verdict() {
            Verdict::Allow => "holds",
            Verdict::Unknown => "unknown",
            Verdict::Deny => "broken",
        }
    }

    pub fn label(&self) -> Label {
        match self.verdict() {
            Verdict::Allow => Label::new(Tone::Good, "Holds", "Every answer is the expected one."),
            Verdict::Unknown => Label::new(Tone::Warn, "Unknown", "It cannot be shown to hold."),
            Verdict::Deny => Label::new(Tone::Bad, "Broken", "It is not true."),
        }
    }

    /// The line that grants the counter-example its access, or else the one that defines its DAG.
    pub fn location(&self, engine: &Engine) -> Option<Location> {
        let CounterExample { who, question, .. } = match self {
            Self::Holds | Self::Void(_) | Self::UnreadGroup(_) => return None,
            Self::Unnamed(note) => {
                return Some(Location { file: note.file.clone(), line: Some(note.line) });
            }
            Self::Fails(example) => example,
        };
        let dag = engine.environment().dags.get(question.dag()?)?;
        if let Some(unsettled) = self.unsettled(engine) {
            return unsettled.location;
        }
        let needs = engine.explain(who, question).needs;
        let line =
            needs.iter().flat_map(|need| &need.holders).find_map(|holder| match &holder.holding {
                Holding::OnDag { dag: id, origin: Origin::AccessControl { line }, .. }
                    if *id == dag.id =>
                {
                    *line
                }
                _ => None,
            });
        Location::of(dag, line)
    }

    fn unsettled(&self, engine: &Engine) -> Option<Unsettled> {
        let Self::Fails(CounterExample { question, verdict: Verdict::Unknown, .. }) = self else {
            return None;
        };
        Unsettled::of(engine.environment().dags.get(question.dag()?)?, engine.environment())
    }

    /// As [`Self::story`], with what in the DAG folder makes it unknown and the step that settles that.
    pub fn full_story(&self, engine: &Engine) -> Option<String> {
        let story = self.story()?;
        Some(match (self, self.unsettled(engine)) {
            (Self::Unnamed(_), _) => format!("{story} {MANIFEST_ADVICE}"),
            (_, Some(unsettled)) => format!("{story} {} {MANIFEST_ADVICE}", unsettled.story),
            (Self::Fails(CounterExample { who, question, .. }), None) => {
                match other_way_story(engine, who, question) {
                    Some(way) => format!("{story} {way}"),
                    None => story,
                }
            }
            _ => story,
        })
    }

    /// Why it does not hold.
    pub fn story(&self) -> Option<String> {
        Some(match self {
            Self::Holds => return None,
            Self::Void(why) => why.clone(),
            Self::UnreadGroup(group) => format!("The members of {group} were not read."),
            Self::Unnamed(note) => {
                format!("dags/{} defines DAGs whose ids could not be worked out.", note.file)
            }
            Self::Fails(example) => {
                let first = headline(&example.who, &example.question, example.verdict);
                match example.others {
                    0 => format!("{first}."),
                    others => {
                        format!("{first}. It fails for {} in all.", count(others + 1, "person"))
                    }
                }
            }
        })
    }
}

/// The expectation that an answer stays as it is. An unknown one is expected to become a denial.
pub fn pinned(who: &Who, question: &Question, verdict: Verdict) -> Expectation {
    Expectation {
        who: vec![audience_of(who)],
        claim: if verdict == Verdict::Allow { Claim::Can } else { Claim::Cannot },
        ability: question.id().into(),
        dags: question.dag().cloned().map(DagScope::Dag),
    }
}

pub fn check(survey: &Survey<'_>, expectation: &Expectation) -> Outcome {
    check_all(survey, std::slice::from_ref(expectation)).remove(0)
}

/// One outcome for each, in their order.
pub fn check_all(survey: &Survey<'_>, expectations: &[Expectation]) -> Vec<Outcome> {
    let mut bystanders = Bystanders::default();
    let outcomes =
        expectations.iter().map(|expectation| try_on(survey, &mut bystanders, expectation));
    let stand_ins = StandIns::of(survey.engine.environment()).filter(|_| !expectations.is_empty());
    let Some(stand_ins) = stand_ins else { return outcomes.collect() };
    let extended = Survey::new(&stand_ins.engine);
    let mut bystanders = Bystanders::default();
    let revise = |(outcome, expectation)| {
        let with_stand_ins = || try_on(&extended, &mut bystanders, expectation);
        stand_ins.revise(outcome, expectation, with_stand_ins)
    };
    outcomes.zip(expectations).map(revise).collect()
}

/// Over the DAGs that the survey's environment has.
fn try_on(survey: &Survey<'_>, bystanders: &mut Bystanders, expectation: &Expectation) -> Outcome {
    let trial = match Trial::new(survey, expectation) {
        Ok(trial) => trial,
        Err(why) => return Outcome::Void(why),
    };
    let wrong = Verdict::from(expectation.claim != Claim::Can);
    let example = trial
        .counter_example(wrong, bystanders)
        .or_else(|| trial.counter_example(Verdict::Unknown, bystanders));
    groups::revise(example.map_or(Outcome::Holds, Outcome::Fails), survey.engine, expectation)
}

fn audience_of(who: &Who) -> Audience {
    match who {
        Who::Newcomer(EntryPoint::Ui) => Audience::SomeoneNewInUi,
        Who::Newcomer(EntryPoint::Rest) => Audience::SomeoneNewInApi,
        Who::Person(email) => Audience::Person(email.clone()),
    }
}
