use super::scene::Scene;
use crate::change::Proposal;
use crate::check::Location;
use crate::engine::{Cohort, Engine, Person, Who};
use crate::model::{Dag, DagId, Edit, RoleName, Text};
use crate::text::label::{Label, Tone};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Note];

    /// How many findings of this severity are not accepted.
    pub fn open(self, findings: &[Finding], accepted: &BTreeMap<Text, Text>) -> usize {
        let is_open = |finding: &&Finding| !accepted.contains_key(&finding.id);
        findings.iter().filter(|finding| finding.severity == self).filter(is_open).count()
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }

    pub fn label(self) -> Label {
        match self {
            Self::Error => Label::new(Tone::Bad, "Error", "Something is wide open, or broken."),
            Self::Warning => {
                Label::new(Tone::Warn, "Warning", "It is probably not what was meant.")
            }
            Self::Note => Label::new(Tone::Neutral, "Note", "It is worth knowing."),
        }
    }
}

/// One sort of mistake.
#[derive(Debug)]
pub struct Kind {
    /// Workspaces store it, so it never changes.
    pub id: &'static str,
    /// That of its gravest findings.
    pub severity: Severity,
    pub title: &'static str,
    /// Plain paragraphs, for the page, the command line and the manual.
    pub help: &'static [&'static str],
    /// Whether it means nothing in Airflow 1's classic UI.
    pub(super) needs_roles: bool,
    pub(super) find: fn(&Scene<'_>) -> Vec<Finding>,
}

impl Kind {
    /// `subject` tells this finding from the kind's others, and stays while the mistake does.
    pub(super) fn about(&'static self, subject: impl Display, message: String) -> Finding {
        Finding {
            kind: self,
            id: format!("{}:{subject}", self.id).into(),
            severity: self.severity,
            message,
            people: Vec::new(),
            roles: Vec::new(),
            dags: Vec::new(),
            every_dag: false,
            cases: None,
            location: None,
            fix: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: &'static Kind,
    /// The kind's id and the subject, such as `no-base-role:ana@example.com`.
    pub id: Text,
    pub severity: Severity,
    pub message: String,
    /// Those affected, besides the members of `roles`.
    pub people: Vec<Who>,
    pub roles: Vec<RoleName>,
    /// Empty with `every_dag`.
    pub dags: Vec<DagId>,
    pub every_dag: bool,
    /// Where one id stands for several people, DAGs or files: their names. A later one is not accepted yet.
    pub(super) cases: Option<Vec<Text>>,
    pub location: Option<Location>,
    pub fix: Option<Proposal>,
}

#[derive(Clone, Debug)]
pub struct Affected {
    pub people: BTreeSet<Who>,
    pub dags: BTreeSet<DagId>,
    pub every_dag: bool,
}

impl Finding {
    /// Who and what any of these findings affects.
    pub fn affected(findings: &[Self], engine: &Engine) -> Affected {
        let roles: FxHashSet<_> = findings.iter().flat_map(|finding| &finding.roles).collect();
        let holds_one = |cohort: &&Cohort| {
            let someone = engine.members(cohort).next().map(Person::who);
            someone.is_some_and(|who| {
                engine.roles_of(&who).iter().any(|(role, _)| roles.contains(role))
            })
        };
        let cohorts = engine.cohorts().iter().filter(|_| !roles.is_empty()).filter(holds_one);
        let members = cohorts.flat_map(|cohort| engine.members(cohort)).map(Person::who);
        let named = findings.iter().flat_map(|finding| &finding.people).cloned();
        Affected {
            people: members.chain(named).collect(),
            dags: findings.iter().flat_map(|finding| &finding.dags).cloned().collect(),
            every_dag: findings.iter().any(|finding| finding.every_dag),
        }
    }

    /// The id changes too, so that accepting a mild finding does not accept a later, graver one.
    pub(super) fn lowered_to(self, severity: Severity) -> Self {
        Self { id: format!("{}:{}", self.id, severity.word()).into(), severity, ..self }
    }

    pub(super) fn lowered_if(self, condition: bool, severity: Severity) -> Self {
        if condition { self.lowered_to(severity) } else { self }
    }

    pub(super) fn affecting(mut self, people: impl IntoIterator<Item = Who>) -> Self {
        self.people.extend(people);
        self
    }

    pub(super) fn for_role(mut self, role: &str) -> Self {
        self.roles.push(role.into());
        self
    }

    /// Makes a case of each person and DAG that it has so far.
    pub(super) fn with_cases(self) -> Self {
        let people = self.people.iter().map(|who| Text::from(who.id()));
        let cases = people.chain(self.dags.iter().map(|dag| Text::from(&**dag))).collect();
        Self { cases: Some(cases), ..self }
    }

    pub(super) fn on_every_dag(self) -> Self {
        Self { every_dag: true, ..self }
    }

    /// It is located at the first.
    pub(super) fn on_dags(mut self, dags: &[&Dag]) -> Self {
        self.dags = dags.iter().map(|dag| dag.id.clone()).collect();
        self.location = dags.first().and_then(|dag| Location::of(dag, None));
        self
    }

    pub(super) fn at(self, dag: &Dag, line: Option<u32>) -> Self {
        Self { dags: vec![dag.id.clone()], location: Location::of(dag, line), ..self }
    }

    /// With no edits there is no fix.
    pub(super) fn fixed_by(self, label: impl Into<String>, edits: Vec<Edit>) -> Self {
        if edits.is_empty() {
            return self;
        }
        Self { fix: Some(Proposal { label: label.into(), edits }), ..self }
    }
}
