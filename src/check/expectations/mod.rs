//! Checks [`Expectation`]s. Unknown does not pass, and neither does a statement about nothing.

mod trial;
mod wording;

pub use wording::sentence;

use crate::check::Location;
use crate::engine::{Engine, EntryPoint, Holding, Origin, Question, Survey, Verdict, Who};
use crate::model::{AccessControl, Audience, Claim, DagScope, Expectation, UnnamedDag};
use crate::review::reasons::headline;
use crate::text::{
    label::{Label, Tone},
    words::count,
};
use trial::Trial;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Holds,
    /// Someone's answer is the wrong one, or unknown.
    Fails(CounterExample),
    /// It names a role, person, DAG or ability that is not there, so it guards nothing.
    Void(String),
    /// It covers DAGs whose ids, and so whose grants, could not be worked out.
    Unnamed(UnnamedDag),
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
            Self::Holds | Self::Void(_) => return None,
            Self::Unnamed(note) => {
                return Some(Location { file: note.file.clone(), line: Some(note.line) });
            }
            Self::Fails(example) => example,
        };
        let dag = engine.environment().dags.get(question.dag()?)?;
        if let AccessControl::Computed { line, .. } = dag.access_control {
            return Location::of(dag, Some(line));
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

    /// Why it does not hold.
    pub fn story(&self) -> Option<String> {
        Some(match self {
            Self::Holds => return None,
            Self::Void(why) => why.clone(),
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
    let trial = match Trial::new(survey, expectation) {
        Ok(trial) => trial,
        Err(why) => return Outcome::Void(why),
    };
    let wrong = Verdict::from(expectation.claim != Claim::Can);
    let example = trial.counter_example(wrong).or_else(|| trial.counter_example(Verdict::Unknown));
    let covers = |note: &&UnnamedDag| match &expectation.dags {
        Some(DagScope::All) => true,
        Some(DagScope::Folder(folder)) => note.file.folder() == Some(folder),
        Some(DagScope::Dag(_)) | None => false,
    };
    match (example, survey.engine.environment().unnamed_dags.iter().find(covers)) {
        (Some(example), _) => Outcome::Fails(example),
        (None, Some(note)) => Outcome::Unnamed(note.clone()),
        (None, None) => Outcome::Holds,
    }
}

fn audience_of(who: &Who) -> Audience {
    match who {
        Who::Newcomer(EntryPoint::Ui) => Audience::SomeoneNewInUi,
        Who::Newcomer(EntryPoint::Rest) => Audience::SomeoneNewInApi,
        Who::Person(email) => Audience::Person(email.clone()),
    }
}
