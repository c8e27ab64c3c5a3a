//! A decision in words: the four gates as a chain.

mod reply;

pub use reply::{reply, setting};

use crate::catalog::{Effect, MissingRole, Term};
use crate::engine::{
    Decision, Engine, Holder, Holding, IamGate, Need, OtherWay, Question, Rest, SignIn, Verdict,
    Who,
};
use crate::model::{Basis, DagAbility, DagId, MANIFEST_ADVICE, RoleName};
use crate::review::reasons::{
    headline, iam_reason, origin_story, other_way, sign_in_story, way_condition,
};
use crate::text::words::{count, list};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Why {
    pub verdict: Verdict,
    pub headline: String,
    pub gates: Vec<Gate>,
    /// Requests that have the same effect although the button is refused, or may be.
    pub other_ways: Vec<Check>,
    /// What else is worth knowing, such as where the id of a hidden DAG shows.
    pub notes: Vec<String>,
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
        if let Some(role) = &self.role {
            write!(f, "{role} ")?;
        }
        f.write_str(&self.text)
    }
}

/// More reasons than this for one check are counted, not listed.
const MOST_REASONS: usize = 8;

impl Why {
    /// The heading of `other_ways`.
    pub const OTHER_WAYS: &str = "Other ways to the same effect";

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
            other_ways: (decision.other_ways.iter())
                .map(|other| other_way_check(engine, question, other))
                .collect(),
            notes: [manifest_note(engine, question, &decision), id_note(engine, who, question)]
                .into_iter()
                .flatten()
                .collect(),
            footnote: footnote(engine, question, &decision),
        }
    }
}

fn other_way_check(engine: &Engine, question: &Question, other: &OtherWay<'_>) -> Check {
    let OtherWay { way, verdict, needs } = other;
    let mut reasons = vec![Reason::from(format!("The request is {}.", way.rule.request))];
    for need in needs {
        if need.verdict() != Verdict::Allow && need.clause.is_met_by_having_no_dag() {
            let text = "It skips its filter for someone who has no DAG at all.";
            reasons.push(text.to_owned().into());
        } else {
            reasons.extend(need_check(engine, need, question.dag()).reasons.into_iter().take(1));
        }
    }
    let dag = question.dag().and_then(|dag| engine.environment().dags.get(dag));
    if let Some(condition) = dag.and_then(|dag| way_condition(way, dag)) {
        reasons.push(condition.to_owned().into());
    }
    Check { verdict: *verdict, title: other_way(&question.verb(), way, *verdict), reasons }
}

/// For an unknown that comes from Python which could not be worked out.
fn manifest_note(engine: &Engine, question: &Question, decision: &Decision<'_>) -> Option<String> {
    let environment = engine.environment();
    let dag = environment.dags.get(question.dag()?)?;
    let is_computed = engine.declared(dag).rest == Rest::Computed
        || environment.unnamed_dags.iter().any(|unnamed| unnamed.id.allows(&dag.id));
    let is_in_doubt =
        |need: &Need<'_>| need.verdict() == Verdict::Unknown && !need.clause.on_dag.is_empty();
    if decision.verdict != Verdict::Unknown
        || !is_computed
        || !decision.needs.iter().any(is_in_doubt)
    {
        return None;
    }
    Some(format!("What this DAG asks for is decided at run time. {MANIFEST_ADVICE}"))
}

fn id_note(engine: &Engine, who: &Who, question: &Question) -> Option<String> {
    let Question::Dag(DagAbility::List | DagAbility::View, dag) = question else { return None };
    let view = engine.view(who);
    if view.by_any_way(&Question::Dag(DagAbility::List, dag.clone())) != Verdict::Deny {
        return None;
    }
    let mut places = Vec::new();
    for (way, verdict) in view.ways_to(Effect::ShowsId, Some(dag)) {
        if verdict == Verdict::Allow && !places.contains(&&*way.how) {
            places.push(&way.how);
        }
    }
    if places.is_empty() {
        return None;
    }
    Some(format!("Its id is no secret from them. They can see it {}.", places.join("; ")))
}

fn footnote(engine: &Engine, question: &Question, decision: &Decision<'_>) -> Option<String> {
    let rule = decision.rule?;
    let version = engine.environment().release.version();
    Some(match (question, &*rule.request) {
        (Question::Console(..), _) => "Google does not publish which Airflow permissions the console checks. They are taken to be those of the Airflow UI.".to_owned(),
        (_, "") => format!("The Airflow permissions were measured on Airflow {version}."),
        (_, request) if engine.catalog().has_every_route => format!("The Airflow permissions were measured on Airflow {version}, with {request}."),
        (_, request) => format!("The Airflow permissions were measured on Airflow {version}, with {request}. Other requests may have the same effect, and most were not tried on this version."),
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
    let mut reasons = Vec::new();
    if bound {
        reasons.push("Role bindings replace their stored roles at each sign-in.".to_owned().into());
    }
    Some(Check { verdict: Verdict::Allow, title, reasons })
}

fn spell(engine: &Engine, term: &Term, dag: Option<&DagId>) -> String {
    match term {
        Term::Global(permission) => permission.to_string(),
        Term::OnDag(right) => engine.catalog().spell(*right, dag.map_or("", |dag| dag)).to_string(),
        Term::OnAnyDag(right) => format!("{} on any one DAG", right.action()),
        Term::Role(role) => format!("the role {role}"),
    }
}

fn need_check(engine: &Engine, need: &Need<'_>, dag: Option<&DagId>) -> Check {
    let verdict = need.verdict();
    let holders = need.holders.iter().filter(|holder| holder.verdict == verdict);
    let reasons = holders
        .map(|holder| Reason { role: Some(holder.role.clone()), text: holding(engine, holder) });
    check(
        verdict,
        list(need.clause.terms.iter().map(|term| spell(engine, term, dag)), "or"),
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
