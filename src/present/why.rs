//! A decision in words: the four gates as a chain.

use super::words::{config_key, count, list};
use crate::catalog::{MissingRole, Term};
use crate::engine::{
    Decision, Engine, Gap, Holder, Holding, IamGate, IamReason, IamSource, Need, Origin, Question,
    Registration, SignIn, Verdict, Who,
};
use crate::model::{AccessControl, Basis, DagId, Member, RoleName, Scope};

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

/// "ana@example.com cannot trigger payroll"
pub fn headline(who: &Who, question: &Question, verdict: Verdict) -> String {
    let modal = match verdict {
        Verdict::Allow => "can",
        Verdict::Deny => "cannot",
        Verdict::Unknown => "may or may not be able to",
    };
    format!("{who} {modal} {}", question.verb())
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

pub fn iam_reason(reason: &IamReason) -> String {
    let (binding, undefined_role, unlisted_group) = match &reason.source {
        IamSource::Binding { binding, undefined_role, unlisted_group } => (binding, *undefined_role, unlisted_group),
        IamSource::Newcomer => return "Someone new is a person who has just been given it.".to_owned(),
        IamSource::Gap(Gap::Project) if reason.verdict == Verdict::Allow => return "Assumed: the project's IAM policy was not given.".to_owned(),
        IamSource::Gap(Gap::Project) => return "The project's IAM policy was not given.".to_owned(),
        IamSource::Gap(Gap::Bucket) => return "The bucket's IAM policy was not given.".to_owned(),
        IamSource::Gap(Gap::Ancestors) => return "They may inherit it from a folder or the organization, whose policies were not given.".to_owned(),
    };
    let to = match binding.member.member() {
        Member::Person(_) => "them".to_owned(),
        _ => binding.member.to_string(),
    };
    let on = match &binding.scope {
        Scope::Ancestor(name) => name.to_string(),
        scope => format!("the {}", scope.name()),
    };
    let doubts = [
        undefined_role.then(|| "that role's permissions are not known".to_owned()),
        unlisted_group.as_ref().map(|group| format!("the members of {group} were not given")),
        binding
            .condition
            .as_ref()
            .map(|condition| format!("only under the condition \"{}\"", condition.title)),
    ];
    match list(doubts.into_iter().flatten(), "and") {
        doubts if doubts.is_empty() => format!("{} is granted to {to} on {on}.", binding.role),
        doubts => format!("{} is granted to {to} on {on}, but {doubts}.", binding.role),
    }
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
        | SignIn::MissingRole(_, MissingRole::RegistersWithoutRoles | MissingRole::Unknown) => {
            "Never signed in"
        }
        SignIn::MissingRole(_, MissingRole::Refuses) | SignIn::AddressTooLong { .. } => {
            "Cannot register"
        }
    }
}

/// What happens at their next sign-in.
pub fn sign_in_story(sign_in: SignIn<'_>) -> String {
    let source = |registration: &Registration| match registration.is_default {
        true => format!("the default of {}", config_key(registration.key)),
        false => format!("set by {}", config_key(registration.key)),
    };
    match sign_in {
        SignIn::ClassicUi => "[webserver]rbac is off, so Airflow has no users or roles: whoever passes IAM can do everything.".to_owned(),
        SignIn::Returning(user) => format!("Airflow knows them as {}.", user.username),
        SignIn::PreRegistered(_) => "Their first sign-in renames the record to their numeric id, and keeps its roles.".to_owned(),
        SignIn::Inactive(_) => "Their record is inactive, so Airflow refuses them and does not register them again.".to_owned(),
        SignIn::Collision(user) => format!("Their record has the username \"{}\", which no sign-in matches, and its e-mail address blocks a new record.", user.username),
        SignIn::Registers(registration) => format!("Their first sign-in registers them as {}, {}.", registration.role, source(registration)),
        SignIn::MissingRole(registration, outcome) => {
            let outcome = match outcome {
                MissingRole::Refuses => "so their first sign-in fails with error 403",
                MissingRole::RegistersWithoutRoles => "so they are registered with no role",
                MissingRole::Unknown => "and what this version then does is not known",
            };
            format!("The registration role {}, {}, does not exist, {outcome}.", registration.role, source(registration))
        }
        SignIn::AddressTooLong { limit } => format!("This version cannot register an address of over {limit} characters."),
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

/// Where a grant on a DAG comes from, as a clause.
pub fn origin_story(engine: &Engine, dag: &str, origin: Origin) -> String {
    let environment = engine.environment();
    let Some(dag) = environment.dags.get(dag) else {
        return "left behind by a DAG that is gone".to_owned();
    };
    let file =
        dag.file.as_ref().map_or_else(|| "its file".to_owned(), |file| format!("dags/{file}"));
    match (origin, &dag.access_control, &environment.cluster_policy) {
        (Origin::Folder, ..) => {
            format!("the DAG is in the folder dags/{}", dag.folder().unwrap_or_default())
        }
        (Origin::AccessControl { line: Some(line) }, ..) => {
            format!("access_control grants it in {file}, line {line}")
        }
        (Origin::AccessControl { line: None }, ..) => format!("access_control grants it in {file}"),
        (Origin::ByHand, ..) => {
            "made by hand, or left over from an earlier folder or access_control".to_owned()
        }
        (Origin::Unread, AccessControl::Computed { line, reason }, _) => {
            format!("access_control in {file}, line {line}, could not be worked out ({reason})")
        }
        (Origin::Unread, _, Some(policy)) => format!(
            "a cluster policy in {}, line {}, may set access_control",
            policy.file, policy.line
        ),
        (Origin::Unread, ..) if !dag.also_in.is_empty() => {
            format!("the DAG is also defined in {}", list(&dag.also_in, "and"))
        }
        (Origin::Unread, ..) => {
            "made by hand or by its access_control, which was not read".to_owned()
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
