//! A decision in words: the four gates as a chain.

use crate::catalog::{MissingRole, Term};
use crate::engine::{
    Decision, Engine, Holder, Holding, IamGate, Need, Question, SignIn, Verdict, Who,
};
use crate::model::{Basis, DagId, RoleName};
use crate::review::reasons::{headline, iam_reason, origin_story, sign_in_story};
use crate::text::words::{count, list};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Why {
    pub verdict: Verdict,
    pub headline: String,
    pub gates: Vec<Gate>,
    /// Where the rule comes from.
    pub footnote: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gate {
    pub title: &'static str,
    pub checks: Vec<Check>,
}

impl Gate {
    pub fn verdict(&self) -> Verdict {
        self.checks.iter().map(|check| check.verdict).min().unwrap_or(Verdict::Allow)
    }
}

/// One thing that must hold, and why it does or does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    pub verdict: Verdict,
    pub title: String,
    pub reasons: Vec<Reason>,
}

/// A sentence, which starts with the role if there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub role: Option<RoleName>,
    pub text: String,
}

impl From<String> for Reason {
    fn from(text: String) -> Self {
        Self { role: None, text }
    }
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.role.iter().try_for_each(|role| write!(f, "{role} "))?;
        f.write_str(&self.text)
    }
}

/// More reasons than this for one check are counted, not listed.
const MOST_REASONS: usize = 8;

impl Why {
    pub fn new(engine: &Engine, who: &Who, question: &Question) -> Self {
        let decision = engine.explain(who, question);
        let check = |need: &Need<'_>| need_check(engine, need, question.dag());
        let (on_dag, elsewhere): (Vec<_>, Vec<_>) =
            decision.needs.iter().partition(|need| need.is_about_the_dag());
        let gates = [
            ("IAM", decision.iam.iter().map(iam_check).collect()),
            ("Sign-in", decision.sign_in.map(sign_in_check).into_iter().collect()),
            (
                "Roles",
                roles_check(engine, &decision)
                    .into_iter()
                    .chain(elsewhere.into_iter().map(check))
                    .collect(),
            ),
            ("Grant on the DAG", on_dag.into_iter().map(check).collect::<Vec<_>>()),
        ];
        Self {
            verdict: decision.verdict,
            headline: headline(who, question, decision.verdict),
            gates: gates
                .into_iter()
                .filter(|(_, checks)| !checks.is_empty())
                .map(|(title, checks)| Gate { title, checks })
                .collect(),
            footnote: footnote(engine, question, &decision),
        }
    }
}

fn footnote(engine: &Engine, question: &Question, decision: &Decision<'_>) -> Option<String> {
    let rule = decision.rule?;
    let version = engine.environment().release.version();
    Some(match (question, &*rule.request) {
        (Question::Console(..), _) => "Google does not publish which Airflow permissions the console checks. They are taken to be those of the Airflow UI.".to_owned(),
        (_, "") => format!("The Airflow permissions were measured on Airflow {version}."),
        (_, request) => format!("The Airflow permissions were measured on Airflow {version}, with {request}."),
    })
}

fn iam_check(gate: &IamGate) -> Check {
    let verdict = gate.verdict();
    // Once one way is certain, the doubtful ones do not matter.
    let reasons = gate
        .reasons
        .iter()
        .filter(|reason| reason.verdict == verdict)
        .map(|reason| iam_reason(reason).into());
    check(
        verdict,
        gate.permission.name().to_owned(),
        reasons.collect(),
        "No binding gives it to them.",
    )
}

fn sign_in_check(sign_in: SignIn<'_>) -> Check {
    Check {
        verdict: sign_in.verdict(),
        title: sign_in_title(sign_in).to_owned(),
        reasons: vec![sign_in_story(sign_in).into()],
    }
}

pub fn sign_in_title(sign_in: SignIn<'_>) -> &'static str {
    match sign_in {
        SignIn::ClassicUi => "Classic UI",
        SignIn::Returning(_) => "Signed in",
        SignIn::PreRegistered(_) => "Pre-registered",
        SignIn::Inactive(_) => "Inactive",
        SignIn::Collision(_) => "Locked out",
        SignIn::Registers(_)
        | SignIn::RegistersBound
        | SignIn::MissingRole(_, MissingRole::RegistersWithoutRoles | MissingRole::Unknown) => {
            "Never signed in"
        }
        SignIn::MissingRole(_, MissingRole::Refuses) | SignIn::AddressTooLong { .. } => {
            "Cannot register"
        }
    }
}

/// Which roles they have. It fails only where the thing asked about does not exist.
fn roles_check(engine: &Engine, decision: &Decision<'_>) -> Option<Check> {
    if !decision.exists {
        return Some(check(
            Verdict::Deny,
            "Not in this environment".to_owned(),
            Vec::new(),
            "There is no such DAG, page or menu entry here.",
        ));
    }
    decision.rule?;
    let names = decision.roles.iter().map(|&(role, held)| {
        if held == Verdict::Allow { role.to_string() } else { format!("perhaps {role}") }
    });
    let title = if decision.roles.is_empty() {
        "No role".to_owned()
    } else {
        format!("Member of {}", list(names, "and"))
    };
    let bound = !engine.environment().role_bindings.is_empty();
    let reasons = bound
        .then(|| "Role bindings replace their stored roles at each sign-in.".to_owned().into());
    Some(Check { verdict: Verdict::Allow, title, reasons: reasons.into_iter().collect() })
}

fn need_check(engine: &Engine, need: &Need<'_>, dag: Option<&DagId>) -> Check {
    let spell = |term: &Term| match term {
        Term::Global(permission) => permission.to_string(),
        Term::OnDag(right) => engine.catalog().spell(*right, dag.map_or("", |dag| dag)).to_string(),
        Term::OnAnyDag(right) => format!("{} on any one DAG", right.action()),
        Term::Role(role) => format!("the role {role}"),
    };
    let verdict = need.verdict();
    let holders = need.holders.iter().filter(|holder| holder.verdict == verdict);
    let reasons = holders
        .map(|holder| Reason { role: Some(holder.role.clone()), text: holding(engine, holder) });
    check(
        verdict,
        list(need.clause.terms.iter().map(spell), "or"),
        reasons.collect(),
        "None of their roles has it.",
    )
}

fn holding(engine: &Engine, holder: &Holder<'_>) -> String {
    let environment = engine.environment();
    let has = if holder.verdict == Verdict::Allow { "has" } else { "may give them" };
    let assumed =
        environment.roles.get(holder.role).is_some_and(|role| role.basis == Basis::Assumed);
    let assumed = if assumed { " (assumed)" } else { "" };
    match &holder.holding {
        Holding::Global(permission) => format!("{has} {permission}{assumed}."),
        Holding::Name => "passes by its name alone.".to_owned(),
        Holding::Unknown => "was not exported, so it may have it.".to_owned(),
        Holding::OnDag { dag, right, origin } => {
            format!(
                "{has} {}{assumed}: {}.",
                engine.catalog().spell(*right, dag),
                origin_story(engine, dag, *origin)
            )
        }
    }
}

fn check(verdict: Verdict, title: String, mut reasons: Vec<Reason>, otherwise: &str) -> Check {
    let hidden = reasons.len().saturating_sub(MOST_REASONS);
    reasons.truncate(MOST_REASONS);
    if hidden > 0 {
        reasons.push(format!("And {}.", count(hidden, "other way")).into());
    } else if reasons.is_empty() {
        reasons.push(otherwise.to_owned().into());
    }
    Check { verdict, title, reasons }
}
