//! Composer's layer. The expected values are read from Google's source and documentation, as
//! `docs/rules.md` lists them: none was measured on a real environment.

mod folders;
mod iam;
mod other_ways;
mod role_bindings;
mod sign_in;
mod syncs;
mod versions;

use crate::build::{setting, who};
use rolecall::catalog::keys;
use rolecall::engine::{Draft, Engine, Question, Refusal, Verdict, Who};
use rolecall::model::*;

/// Airflow 1 needs it for any role to count, and later versions ignore it.
pub fn rbac() -> Edit {
    setting(keys::RBAC, "True")
}

fn ask(environment: &Environment, name: &str, question: impl Into<Question>) -> Verdict {
    Engine::new(environment.clone()).check(&who(name), &question.into())
}

/// The roles that someone has once signed in, with `?` after an uncertain one.
fn roles_of(environment: &Environment, who: &Who) -> Vec<String> {
    let engine = Engine::new(environment.clone());
    let mark = |held| if held == Verdict::Allow { "" } else { "?" };
    engine.roles_of(who).into_iter().map(|(role, held)| format!("{role}{}", mark(held))).collect()
}

/// The stored grants on a DAG, such as `finance: Read Edit; ops: Read?`.
fn grants(environment: &Environment, dag: &str) -> String {
    let describe = |grant: &Grant| {
        let certain = grant.rights.iter().map(|right| format!(" {right:?}"));
        let doubted = grant.maybe.iter().map(|right| format!(" {right:?}?"));
        format!("{}:{}", grant.role, certain.chain(doubted).collect::<String>())
    };
    environment.grants_on(&dag.into()).roles.iter().map(describe).collect::<Vec<_>>().join("; ")
}

/// What Composer makes of the edits by itself, before any command of a plan.
fn parsed(current: &Environment, edits: &[Edit]) -> Environment {
    let draft = Draft::new(current, edits);
    assert_eq!(draft.refused, []);
    draft.parsed
}

fn refusal(current: &Environment, edit: Edit) -> Option<Refusal> {
    Draft::new(current, &[edit]).refused.pop().map(|(_, refusal)| refusal)
}

fn set_access_control(dag: &str, value: AccessControl) -> Edit {
    Edit::AccessControl { dag: dag.into(), value }
}
