//! The People screen: its rows and its filters.

pub mod deletion;
pub mod groups;

use super::why::sign_in_title;
use crate::change::{Proposal, iam, people::record};
use crate::engine::{Cohort, Engine, Person, SignIn, Tally, Verdict, Who};
use crate::model::{
    DagAbility, Detour, Email, IamPermission, LastActive, RoleName, User, fold_case,
};
use crate::review::reasons::{iam_reason, sign_in_story};
use crate::text::{
    label::{Label, Tone},
    query::{Choice, Query},
    words::{count, list, number},
};

/// An empty part lets everyone through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub query: Query,
    pub role: String,
    /// A group's address. Those in the groups inside it count too.
    pub group: String,
    /// The value of one of [`statuses`].
    pub status: String,
}

pub fn exists(engine: &Engine, email: &str) -> bool {
    engine.people().binary_search_by(|person| (*person.email).cmp(email)).is_ok()
}

pub fn statuses() -> Vec<Choice> {
    Choice::labelled(&[
        ("", "Everyone"),
        ("signed-in", "Signed in"),
        ("pre-registered", "Pre-registered"),
        ("never", "Never signed in"),
        ("refused", "Inactive or locked out"),
        ("no-iam", "No IAM access"),
        ("iam-unknown", "IAM unknown"),
    ])
}

impl Filter {
    /// In the order of their addresses.
    pub fn people(&self, engine: &Engine) -> Vec<Email> {
        let cohorts: Vec<_> =
            engine.cohorts().iter().map(|cohort| self.roles_if_passing(engine, cohort)).collect();
        let in_group = groups::members(engine, &self.group);
        let passes = |person: &&Person| {
            if !self.group.is_empty() && !in_group.contains(&*fold_case(&person.email)) {
                return false;
            }
            let roles = cohorts.get(person.cohort).and_then(Option::as_ref);
            roles.is_some_and(|roles| {
                self.has_status(engine, person) && self.matches(engine, person, roles)
            })
        };
        engine.people().iter().filter(passes).map(|person| person.email.clone()).collect()
    }

    /// The roles that a cohort shares, unless it lacks the one asked for.
    fn roles_if_passing<'e>(&self, engine: &'e Engine, cohort: &Cohort) -> Option<Vec<&'e str>> {
        if self.query.is_empty() && self.role.is_empty() {
            return Some(Vec::new());
        }
        let roles: Vec<&str> = engine.cohort_roles(cohort).map(|role| &*role.name).collect();
        (self.role.is_empty() || roles.contains(&self.role.as_str())).then_some(roles)
    }

    fn has_status(&self, engine: &Engine, person: &Person) -> bool {
        let sign_in = || engine.sign_in(&person.who());
        let iam = || {
            let [opens_airflow, ..] = engine.iam_verdicts(&person.who());
            opens_airflow
        };
        match self.status.as_str() {
            "signed-in" => matches!(sign_in(), SignIn::Returning(_)),
            "pre-registered" => matches!(sign_in(), SignIn::PreRegistered(_)),
            "never" => sign_in().user().is_none(),
            "refused" => sign_in().verdict() == Verdict::Deny,
            "no-iam" => iam() == Verdict::Deny,
            "iam-unknown" => iam() == Verdict::Unknown,
            _ => true,
        }
    }

    fn matches(&self, engine: &Engine, person: &Person, roles: &[&str]) -> bool {
        self.query.is_empty() || {
            let user = engine.environment().users.get(&person.email);
            let names = user.map(|user| [&*user.first_name, &user.last_name, &user.username]);
            self.query.matches(&[&[&*person.email], &names.unwrap_or_default()[..], roles].concat())
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub name: String,
    pub roles: Vec<HeldRole>,
    pub sign_in: Label,
    /// What happens at their next sign-in.
    pub sign_in_story: String,
    pub iam: Label,
    /// How many DAGs are on their list, such as `9` or `0 to 9`.
    pub dags: String,
    /// Missing for someone who has no user record.
    pub is_active: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldRole {
    pub role: RoleName,
    /// The name, with `+` if the draft gives it and `?` if it is uncertain.
    pub text: String,
    pub tone: Tone,
}

impl Row {
    /// What `engine` has beyond `current` is marked as new.
    pub fn new(engine: &Engine, current: &Engine, email: &Email) -> Self {
        let who = Who::Person(email.clone());
        let (view, sign_in, before) =
            (engine.view(&who), engine.sign_in(&who), current.roles_of(&who));
        let held = |(role, verdict): (&RoleName, Verdict)| {
            let (text, tone) = match verdict {
                Verdict::Allow if before.contains(&(role, verdict)) => {
                    (role.to_string(), Tone::Neutral)
                }
                Verdict::Allow => (format!("+ {role}"), Tone::Accent),
                _ => (format!("{role}?"), Tone::Warn),
            };
            HeldRole { role: role.clone(), text, tone }
        };
        let user = record(engine, email);
        Self {
            name: user.and_then(User::full_name).unwrap_or_default(),
            roles: engine.roles_of(&who).into_iter().map(held).collect(),
            sign_in: sign_in_label(sign_in),
            sign_in_story: sign_in_story(sign_in),
            iam: iam_label(engine, view.iam(IamPermission::GetEnvironment)),
            dags: range(view.tally(DagAbility::List)),
            is_active: user.map(|user| !user.inactive),
        }
    }
}

/// How many are allowed: `9`, or `0 to 9` when some are unknown.
pub(super) fn range(tally: Tally) -> String {
    match tally.unknown {
        0 => number(tally.allowed),
        more => format!("{} to {}", number(tally.allowed), number(tally.allowed + more)),
    }
}

fn sign_in_label(sign_in: SignIn<'_>) -> Label {
    let tone = match (sign_in, sign_in.verdict()) {
        (SignIn::Inactive(_), _) | (_, Verdict::Unknown) => Tone::Warn,
        (_, Verdict::Deny) => Tone::Bad,
        (SignIn::Returning(_) | SignIn::ClassicUi, _) => Tone::Neutral,
        _ => Tone::Accent,
    };
    Label::new(tone, sign_in_title(sign_in), "")
}

fn iam_label(engine: &Engine, verdict: Verdict) -> Label {
    match verdict {
        Verdict::Allow if !engine.environment().iam.project_known => {
            Label::new(Tone::Neutral, "Assumed", "No IAM policy was given")
        }
        Verdict::Allow => Label::new(Tone::Good, "Passes", "IAM lets them open Airflow"),
        Verdict::Unknown => Label::new(Tone::Warn, "Unknown", "IAM may let them open Airflow"),
        Verdict::Deny => Label::new(Tone::Bad, "No access", "IAM keeps them out of Airflow"),
    }
}

/// Whether anything says when people were last active.
pub fn has_activity(engine: &Engine) -> bool {
    !engine.environment().usage.is_empty()
}

/// The day of their last sign-in or logged action.
pub fn last_active(engine: &Engine, email: &Email) -> String {
    match record(engine, email).map(|user| engine.environment().usage.last_active(user)) {
        Some(LastActive::On(day)) => day.to_string(),
        Some(LastActive::Unknown) => "Not known".to_owned(),
        Some(LastActive::Never) | None => "Never".to_owned(),
    }
}

/// What [`last_active`] rests on. Nothing without [`has_activity`].
pub fn activity_note(engine: &Engine) -> Option<String> {
    let usage = &engine.environment().usage;
    let source = match (usage.logins.is_empty(), usage.period()) {
        (true, None) => return None,
        (true, Some(period)) => format!("the last action in the log of {period}"),
        (false, None) => "the last sign-in".to_owned(),
        (false, Some(period)) => format!("the last sign-in, or action in the log of {period}"),
    };
    Some(format!("Last active is {source}. Airflow does not log views."))
}

/// The line under the heading.
pub fn summary(engine: &Engine) -> String {
    let (all, registered) = (engine.people().len(), engine.environment().users.len());
    match all.saturating_sub(registered) {
        0 => count(all, "person"),
        others => {
            format!("{}, {} with no Airflow record yet", count(all, "person"), number(others))
        }
    }
}

/// One way in which someone passes IAM, or may.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub text: String,
    /// Only for a binding of the project that names them alone.
    pub revoke: Option<Proposal>,
}

pub fn entries(engine: &Engine, email: &Email) -> Vec<Entry> {
    let reasons = engine.iam_reasons(&Who::Person(email.clone()), IamPermission::GetEnvironment);
    let revoke = |reason| iam::own_binding(reason).and_then(iam::unbind);
    reasons
        .iter()
        .map(|reason| Entry { text: iam_reason(reason), revoke: revoke(reason) })
        .collect()
}

/// What IAM lets them do whatever their Airflow roles, if anything.
pub fn detours(engine: &Engine, email: &Email) -> Option<String> {
    let view = engine.view(&Who::Person(email.clone()));
    let open =
        Detour::ALL.into_iter().filter(|detour| view.iam(detour.permission()) == Verdict::Allow);
    Some(list(open.map(Detour::verb), "and"))
        .filter(|verbs| !verbs.is_empty())
        .map(|verbs| format!("Whatever their roles, IAM lets them {verbs}."))
}
