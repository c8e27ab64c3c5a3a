//! A recipe's questions, and how their answers are read.

use super::Steps;
use crate::change::fixes::{enrol, members_of};
use crate::change::people::{ENTRY_ROLE, grant_entry};
use crate::engine::{Engine, Verdict, Who};
use crate::model::{Dag, Email, IamPermission, RoleName};
use crate::text::{pasted, words::some_of};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug)]
pub struct Field {
    pub key: &'static str,
    pub label: &'static str,
    pub hint: &'static str,
    pub input: Input,
    pub default: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Input {
    Line,
    Lines,
    One(Options),
    /// Its answer has one value on each line.
    Many(Options),
    /// Any answer but the empty one is yes.
    Switch,
}

/// What a picker offers.
#[derive(Clone, Copy, Debug)]
pub enum Options {
    People,
    Roles,
    Dags,
    Folders,
}

impl Field {
    pub(super) fn new(key: &'static str, label: &'static str, input: Input) -> Self {
        Self { key, label, hint: "", input, default: String::new() }
    }

    pub(super) fn people(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, Input::Lines)
            .hint("E-mail addresses, as you have them. A group stands for its listed members.")
    }

    /// Whether to give IAM to those who lack it. It is asked only where the policy is known.
    pub(super) fn let_in(engine: &Engine) -> Option<Self> {
        let field = Self::new(
            "let_in",
            "Grant roles/composer.user to those whom IAM keeps out",
            Input::Switch,
        );
        engine.environment().iam.project_known.then_some(field)
    }

    pub(super) fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    pub(super) fn default(self, default: String) -> Self {
        Self { default, ..self }
    }
}

/// By the fields' keys.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answers(BTreeMap<&'static str, String>);

impl FromIterator<(&'static str, String)> for Answers {
    fn from_iter<I: IntoIterator<Item = (&'static str, String)>>(answers: I) -> Self {
        Self(answers.into_iter().collect())
    }
}

impl Answers {
    pub(super) fn text(&self, key: &str) -> &str {
        self.0.get(key).map_or("", |text| text.trim())
    }

    pub(super) fn is_yes(&self, key: &str) -> bool {
        !self.text(key).is_empty()
    }

    /// `what` completes "choose …".
    pub(super) fn required(&self, key: &str, what: &str) -> Result<&str, String> {
        Some(self.text(key)).filter(|text| !text.is_empty()).ok_or_else(|| format!("choose {what}"))
    }

    pub(super) fn people(&self, engine: &Engine, key: &str) -> Result<BTreeSet<Email>, String> {
        Directory::new(engine).read(&pasted::addresses(self.text(key)))
    }

    pub(super) fn dags<'e>(&self, engine: &'e Engine, key: &str) -> Result<Vec<&'e Dag>, String> {
        let dag = |id| {
            engine.environment().dags.get(id).ok_or_else(|| format!("there is no DAG \"{id}\""))
        };
        self.text(key).lines().map(dag).collect()
    }

    /// The name of a team's role, which need not exist.
    pub(super) fn team(&self, engine: &Engine, key: &str) -> Result<RoleName, String> {
        let name = RoleName::from(self.required(key, "a role's name")?);
        name.validate().map_err(|invalid| invalid.to_string())?;
        let mut roles = engine.environment().roles.iter().map(|role| &role.name);
        match roles.find(|role| role.eq_ignore_ascii_case(&name)) {
            _ if engine.settings().is_built_in(&name) => {
                Err(format!("{name} is a built-in role: choose another name"))
            }
            Some(twin) if !engine.environment().roles.contains(&name) => Err(format!(
                "the role {twin} exists, and \"{name}\" would differ from it only by case"
            )),
            _ => Ok(name),
        }
    }
}

/// Turns typed addresses into people.
pub(super) struct Directory<'e> {
    engine: &'e Engine,
    groups: BTreeSet<String>,
}

impl<'e> Directory<'e> {
    pub fn new(engine: &'e Engine) -> Self {
        Self { engine, groups: engine.environment().group_names() }
    }

    pub fn read(&self, words: &[&str]) -> Result<BTreeSet<Email>, String> {
        let mut people = BTreeSet::new();
        for word in words {
            let address = match word.split_once(':') {
                Some(("principal", _)) => Email::from(*word),
                Some(("user" | "group" | "serviceAccount", address)) => {
                    address.to_lowercase().into()
                }
                _ => word.to_lowercase().into(),
            };
            address.validate().map_err(|invalid| invalid.to_string())?;
            if word.starts_with("group:") || self.groups.contains(&*address) {
                people
                    .extend(members_of(self.engine.environment(), &address).ok_or_else(|| {
                    format!(
                        "{address} is a group, and Airflow registers only people: list its members"
                    )
                })?);
            } else {
                people.insert(address);
            }
        }
        Ok(people.into_iter().map(|email| self.spelt(email)).collect())
    }

    /// As their record has it, so that one person is never two.
    fn spelt(&self, email: Email) -> Email {
        let who = Who::Person(email.clone());
        self.engine.sign_in(&who).user().map_or(email, |user| user.email.clone())
    }
}

impl Steps {
    /// Gives each person the roles, and says who still cannot get in.
    pub(super) fn enrol(
        &mut self,
        engine: &Engine,
        answers: &Answers,
        people: &BTreeSet<Email>,
        roles: &[&str],
    ) {
        self.edits.extend(people.iter().flat_map(|email| enrol(engine, email, roles)));
        self.let_in(engine, answers, &mut people.iter());
    }

    pub(super) fn let_in(
        &mut self,
        engine: &Engine,
        answers: &Answers,
        people: &mut dyn Iterator<Item = &Email>,
    ) {
        let is_out = |email: &&Email| {
            engine.view(&Who::Person((*email).clone())).iam(IamPermission::GetEnvironment)
                == Verdict::Deny
        };
        let out: Vec<_> = people.filter(is_out).collect();
        if answers.is_yes("let_in") {
            self.edits.extend(out.iter().flat_map(|email| grant_entry(email).edits));
        } else if !out.is_empty() {
            let names = some_of(out.iter(), 3);
            self.notes
                .push(format!("IAM keeps {names} out until they get {ENTRY_ROLE} or the like."));
        }
    }
}
