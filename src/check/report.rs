//! All findings and expectations of one environment, as `rolecall check` prints them.

use super::{
    Location, PolicyReport,
    findings::{Finding, Kind, Severity, find, still_accepted},
};
use crate::change::policy::Drift;
use crate::check::expectations::{self, Outcome};
use crate::engine::{Engine, Survey};
use crate::import::Problem;
use crate::model::{Expectation, Text};
use crate::review::LostUse;
use crate::text::words::{count, list, number};
use crate::workspace::Workspace;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub struct CheckReport {
    /// Accepted ones included.
    pub findings: Vec<Finding>,
    /// The reason for each finding that is accepted as it stands, by its id.
    pub accepted: BTreeMap<Text, Text>,
    pub expectations: Vec<(Expectation, Outcome)>,
    /// What was given but not read. Each fails the check.
    pub unread: Vec<Problem>,
    pub policy: Option<PolicyReport>,
    /// Lost access that was in use, if the check was asked to fail on it.
    pub used: Vec<LostUse>,
}

/// Where the checked files are, as the user gave them.
pub struct Paths {
    /// For whatever is not about one DAG file.
    pub source: String,
    pub dag_folder: String,
}

impl Paths {
    fn of(&self, location: Option<&Location>) -> (String, Option<u32>) {
        let Some(Location { file, line }) = location else { return (self.source.clone(), None) };
        let path = match self.dag_folder.trim_end_matches('/') {
            "" | "." => file.object().to_owned(),
            folder => format!("{folder}/{}", file.object()),
        };
        // A line of a zip's member is no line of the zip.
        (path, line.filter(|_| file.object() == &**file))
    }
}

/// An open finding or a failed expectation, in the one shape that logs have.
struct Diagnostic<'a> {
    severity: Severity,
    id: &'a str,
    message: String,
    place: (String, Option<u32>),
    fix: Option<&'a str>,
    kind: Option<&'static Kind>,
}

impl CheckReport {
    /// `engine` is for the workspace's draft or its current environment.
    pub fn new(workspace: &Workspace, engine: &Engine) -> Self {
        let survey = Survey::new(engine);
        let outcomes = expectations::check_all(&survey, workspace.expectations());
        let mut findings = find(&survey, workspace.current());
        Self {
            accepted: still_accepted(workspace, &mut findings),
            findings,
            expectations: workspace.expectations().iter().cloned().zip(outcomes).collect(),
            unread: Vec::new(),
            policy: None,
            used: Vec::new(),
        }
    }

    pub fn open(&self, severity: Severity) -> usize {
        severity.open(&self.findings, &self.accepted)
    }

    /// The expectations that do not hold.
    pub fn failed(&self) -> impl Iterator<Item = &(Expectation, Outcome)> {
        self.expectations.iter().filter(|(_, outcome)| *outcome != Outcome::Holds)
    }

    fn drift(&self) -> &[(Drift, Option<u32>)] {
        self.policy.as_ref().map_or(&[], |policy| &policy.drift)
    }

    /// The DAG that must change, or else the line of the policy that says otherwise.
    fn place_of(
        &self,
        (drift, line): &(Drift, Option<u32>),
        engine: &Engine,
        paths: &Paths,
    ) -> (String, Option<u32>) {
        let dag = drift.dag.as_ref().and_then(|dag| engine.environment().dags.get(dag));
        let location = dag.and_then(|dag| Location::of(dag, None));
        match self.policy.as_ref().and_then(|policy| policy.path.clone()) {
            Some(path) if location.is_none() => (path, *line),
            _ => paths.of(location.as_ref()),
        }
    }

    /// Open errors, drift, expectations that do not hold, and what was not read. A check passes with none.
    pub fn failures(&self) -> usize {
        let others = self.unread.len() + self.drift().len() + self.used.len();
        self.open(Severity::Error) + self.failed().count() + others
    }

    /// "1 error, 2 warnings and 3 notes. 2 of 3 expectations hold."
    pub fn summary(&self) -> String {
        let open = Severity::ALL.map(|severity| (self.open(severity), severity.word()));
        let accepted = self.findings.len() - open.iter().map(|(many, _)| many).sum::<usize>();
        let mut summary = list(open.map(|(many, word)| count(many, word)), "and");
        if accepted > 0 {
            summary += &format!("; {} accepted", number(accepted));
        }
        if !self.unread.is_empty() {
            summary += &format!("; {} not read", count(self.unread.len(), "source"));
        }
        if !self.used.is_empty() {
            summary += &format!("; {} in use lost", count(self.used.len(), "thing"));
        }
        match &self.policy {
            Some(policy) if policy.drift.is_empty() => summary += ". In step with the policy",
            Some(policy) => {
                summary += &format!(". Out of step with the policy: {}", policy.summary)
            }
            None => {}
        }
        let all = self.expectations.len();
        match all - self.failed().count() {
            _ if all == 0 => format!("{summary}."),
            1 => format!("{summary}. 1 of {} holds.", count(all, "expectation")),
            held => format!("{summary}. {} of {} hold.", number(held), count(all, "expectation")),
        }
    }

    fn diagnostics(&self, engine: &Engine, paths: &Paths) -> Vec<Diagnostic<'_>> {
        let failed = self.failed().map(|(expectation, outcome)| Diagnostic {
            severity: Severity::Error,
            id: "expectation",
            message: format!(
                "\"{}\" is {}. {}",
                expectations::sentence(engine, expectation),
                outcome.word(),
                outcome.full_story(engine).unwrap_or_default()
            ),
            place: paths.of(outcome.location(engine).as_ref()),
            fix: None,
            kind: None,
        });
        let open = self.findings.iter().filter(|finding| !self.accepted.contains_key(&finding.id));
        let open = open.map(|finding| Diagnostic {
            severity: finding.severity,
            id: &finding.id,
            message: finding.message.clone(),
            place: paths.of(finding.location.as_ref()),
            fix: finding.fix.as_ref().map(|fix| &*fix.label),
            kind: Some(finding.kind),
        });
        let unread = self.unread.iter().map(|problem| Diagnostic {
            severity: Severity::Error,
            id: "not-read",
            message: format!("The check cannot pass on what it did not read: {}.", problem.why),
            place: (problem.file.clone(), problem.line.and_then(|line| line.try_into().ok())),
            fix: None,
            kind: None,
        });
        let drift = self.drift().iter().map(|located| Diagnostic {
            severity: Severity::Error,
            id: located.0.kind.id(),
            message: located.0.message.clone(),
            place: self.place_of(located, engine, paths),
            fix: None,
            kind: None,
        });
        let used = self.used.iter().map(|lost| Diagnostic {
            severity: Severity::Error,
            id: "in-use",
            message: format!("{}.", lost.sentence()),
            place: paths.of(None),
            fix: None,
            kind: None,
        });
        unread.chain(used).chain(drift).chain(failed).chain(open).collect()
    }

    /// Each kind's help follows its last finding.
    pub fn to_text(&self, engine: &Engine, paths: &Paths) -> String {
        let mut lines = Vec::new();
        let kind = |each: &Diagnostic<'_>| each.kind.map(|kind| kind.id);
        for alike in self.diagnostics(engine, paths).chunk_by(|a, b| kind(a) == kind(b)) {
            for Diagnostic { severity, id, message, place: (file, line), fix, .. } in alike {
                let line = line.map(|line| format!(":{line}")).unwrap_or_default();
                lines.push(format!("{file}{line}: {}: {message} [{id}]", severity.word()));
                lines.extend(fix.map(|fix| format!("  fix: {fix}")));
            }
            let help = alike.first().and_then(|first| first.kind).map_or(&[][..], |kind| kind.help);
            lines.extend(help.iter().map(|paragraph| format!("  help: {paragraph}")));
            lines.push(String::new());
        }
        lines.push(self.summary());
        // A name must not start a line of its own, or steer the terminal.
        lines.iter().map(|line| line.replace(char::is_control, "\u{fffd}") + "\n").collect()
    }

    /// Workflow commands, which GitHub shows beside the lines of a pull request.
    pub fn to_github(&self, engine: &Engine, paths: &Paths) -> String {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let command = |each: Diagnostic<'_>| {
            let (file, line) = &each.place;
            let line = line.map(|line| format!(",line={line}")).unwrap_or_default();
            let level =
                if each.severity == Severity::Note { "notice" } else { each.severity.word() };
            let mut paragraphs = vec![each.message];
            paragraphs.extend(each.fix.map(|fix| format!("Fix: {fix}.")));
            paragraphs.extend(each.kind.map(|kind| kind.help.join(" ")));
            let (file, title) = (property(file), property(each.id));
            format!(
                "::{level} file={file}{line},title={title}::{}\n",
                data(&paragraphs.join("\n\n"))
            )
        };
        let commands: String = self.diagnostics(engine, paths).into_iter().map(command).collect();
        commands + &self.summary() + "\n"
    }

    pub fn to_json(&self, engine: &Engine, paths: &Paths) -> Value {
        let finding = |finding: &Finding| {
            let (file, line) = paths.of(finding.location.as_ref());
            let fix =
                finding.fix.as_ref().map(|fix| json!({"label": fix.label, "edits": fix.edits}));
            let people: Vec<_> = finding.people.iter().map(|who| who.id()).collect();
            json!({
                "id": finding.id, "kind": finding.kind.id, "severity": finding.severity.word(),
                "message": finding.message, "file": file, "line": line,
                "people": people, "roles": finding.roles,
                "dags": finding.dags, "every_dag": finding.every_dag,
                "fix": fix, "accepted": self.accepted.get(&finding.id),
            })
        };
        let expectation = |(expectation, outcome): &(Expectation, Outcome)| {
            let (file, line) = paths.of(outcome.location(engine).as_ref());
            json!({
                "statement": expectations::sentence(engine, expectation),
                "outcome": outcome.word(), "reason": outcome.full_story(engine), "file": file, "line": line,
            })
        };
        let unread = |it: &Problem| json!({"file": it.file, "line": it.line, "reason": it.why});
        let drift = |located @ (drift, _): &(Drift, Option<u32>)| {
            let (file, line) = self.place_of(located, engine, paths);
            json!({
                "kind": drift.kind.id(), "message": drift.message, "file": file, "line": line,
                "person": drift.person, "teams": drift.teams, "edits": drift.edits,
            })
        };
        let help: BTreeMap<_, _> =
            self.findings.iter().map(|finding| (finding.kind.id, finding.kind.help)).collect();
        json!({
            "passed": self.failures() == 0,
            "expectations": self.expectations.iter().map(expectation).collect::<Vec<_>>(),
            "findings": self.findings.iter().map(finding).collect::<Vec<_>>(),
            "drift": self.drift().iter().map(drift).collect::<Vec<_>>(),
            "not_read": self.unread.iter().map(unread).collect::<Vec<_>>(),
            "used": self.used.iter().map(LostUse::to_json).collect::<Vec<_>>(),
            "help": help,
        })
    }
}
