//! An expectation while it is put together from pickers.

use crate::change::ChangeError;
use crate::engine::{Engine, Question};
use crate::model::{Audience, Claim, DagId, DagScope, Expectation};
use crate::present::choices;
use crate::text::query::Choice;

/// Each part is the value of one of its choices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    pub who: Vec<String>,
    pub claim: String,
    pub ability: String,
    pub dags: String,
}

const CLAIMS: [(&str, Claim); 3] = [
    ("All of them can", Claim::Can),
    ("None of them can", Claim::Cannot),
    ("Only they can", Claim::Only),
];
const AUDIENCES: [(&str, Audience); 3] = [
    ("Everyone", Audience::Everyone),
    ("Someone new", Audience::SomeoneNew),
    ("Each DAG's own team", Audience::OwnTeam),
];
const ALL_DAGS: &str = "All DAGs";
const ROLE: &str = "Members of ";
const FOLDER: &str = "dags/";

impl Default for Form {
    fn default() -> Self {
        let [(claim, _), ..] = CLAIMS;
        Self { who: Vec::new(), claim: claim.into(), ability: "view".into(), dags: ALL_DAGS.into() }
    }
}

fn audience(choice: &str) -> Audience {
    if let Some((_, audience)) = AUDIENCES.into_iter().find(|(own, _)| *own == choice) {
        audience
    } else if let Some(role) = choice.strip_prefix(ROLE) {
        Audience::Role(role.into())
    } else if let Some(group) = choice.strip_prefix("group:") {
        Audience::Group(group.into())
    } else {
        Audience::Person(choice.into())
    }
}

fn prefixed(prefix: &str, name: &str) -> Choice {
    Choice { keywords: name.to_owned(), ..Choice::new(&format!("{prefix}{name}"), "") }
}

impl Form {
    pub fn audiences(engine: &Engine) -> Vec<Choice> {
        let roles = engine.environment().roles.iter().map(|role| prefixed(ROLE, &role.name));
        let fixed = AUDIENCES.iter().map(|(name, _)| Choice::new(name, ""));
        fixed.chain(roles).chain(choices::groups(engine)).chain(choices::people(engine)).collect()
    }

    pub fn claims() -> Vec<Choice> {
        CLAIMS.map(|(words, _)| Choice::new(words, "")).into()
    }

    pub fn abilities(engine: &Engine) -> Vec<Choice> {
        let questions = [Some(&DagId::from("a DAG")), None].map(|dag| engine.questions(dag));
        let choice = |question: &Question| Choice {
            value: question.id(),
            ..Choice::new(&question.verb(), "")
        };
        questions.iter().flatten().map(choice).collect()
    }

    pub fn scopes(engine: &Engine) -> Vec<Choice> {
        let folders = choices::folders(engine).into_iter();
        let folders = folders.map(|folder| prefixed(FOLDER, &folder.value));
        [Choice::new(ALL_DAGS, "")]
            .into_iter()
            .chain(folders)
            .chain(choices::dags(engine))
            .collect()
    }

    pub fn is_about_dags(&self, engine: &Engine) -> bool {
        engine.question(&self.ability, None).is_none()
    }

    pub fn expectation(&self, engine: &Engine) -> Result<Expectation, ChangeError> {
        let scope = || match self.dags.strip_prefix(FOLDER) {
            _ if self.dags == ALL_DAGS => DagScope::All,
            Some(folder) => DagScope::Folder(folder.into()),
            None => DagScope::Dag(self.dags.as_str().into()),
        };
        let claim = CLAIMS.into_iter().find(|(words, _)| *words == self.claim);
        let (_, claim) = claim
            .filter(|_| !self.who.is_empty())
            .ok_or(ChangeError::Missing("whom it is about"))?;
        Ok(Expectation {
            who: self.who.iter().map(|name| audience(name)).collect(),
            claim,
            ability: self.ability.as_str().into(),
            dags: self.is_about_dags(engine).then(scope),
        })
    }
}
