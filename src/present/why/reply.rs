//! An answer as a few plain sentences, to paste into a ticket.

use crate::catalog::Term;
use crate::change::people::ENTRY_ROLE;
use crate::engine::{Decision, Engine, Question, Verdict, Who};
use crate::model::{IamPermission, RoleName};
use crate::review::reasons::{headline, iam_reason, other_way_story, sign_in_story};
use crate::review::who_can::{Entry, Means};
use crate::text::words::list;

/// Which environment an answer is about, and as of when.
pub fn setting(engine: &Engine, is_draft: bool) -> String {
    let environment = engine.environment();
    let name = match environment.address.name.as_str() {
        "" => "this environment".to_owned(),
        name => format!("the environment {name}"),
    };
    let date = match &environment.collected {
        Some(date) => format!("as it was on {date}"),
        None => "as it was last imported".to_owned(),
    };
    let airflow = environment.airflow;
    if is_draft {
        format!(
            "This is about planned changes, not yet applied, to {name} (Airflow {airflow}) {date}."
        )
    } else {
        format!("This is about {name} (Airflow {airflow}), {date}.")
    }
}

pub fn reply(engine: &Engine, who: &Who, question: &Question, is_draft: bool) -> String {
    let decision = engine.explain(who, question);
    let verdict = decision.verdict;
    let mut sentences = vec![format!("{}.", headline(who, question, verdict))];
    if verdict == Verdict::Deny {
        sentences.extend(obstacles(engine, question, &decision));
    } else {
        let entry = Entry {
            who: who.clone(),
            verdict,
            means: Means::Button,
            question: question.clone(),
            dags: None,
        };
        sentences.push(entry.reason(engine));
        let doubted = decision.iam.iter().filter(|gate| gate.verdict() == Verdict::Unknown);
        if decision.sign_in.is_some() {
            sentences.extend(doubted.filter_map(|gate| gate.reasons.first()).map(iam_reason));
        }
    }
    sentences.extend(other_way_story(engine, who, question));
    format!("{}\n\n{}", sentences.join(" "), setting(engine, is_draft))
}

/// Each gate that refuses them, and what to ask for.
fn obstacles(engine: &Engine, question: &Question, decision: &Decision<'_>) -> Vec<String> {
    if !decision.exists {
        return vec!["There is no such thing in this environment.".to_owned()];
    }
    let mut sentences = Vec::new();
    for gate in decision.iam.iter().filter(|gate| gate.verdict() == Verdict::Deny) {
        let permission = gate.permission.name();
        sentences.push(if gate.permission == IamPermission::GetEnvironment {
            format!("Google Cloud does not let them into the environment: ask for the IAM role {ENTRY_ROLE}.")
        } else {
            format!("They lack the IAM permission {permission}: ask for an IAM role that has it.")
        });
    }
    if let Some(sign_in) = decision.sign_in.filter(|sign_in| sign_in.verdict() == Verdict::Deny) {
        sentences
            .push(format!("{} Ask an Airflow admin to put that right.", sign_in_story(sign_in)));
    }
    let unmet: Vec<_> =
        decision.needs.iter().filter(|need| need.verdict() == Verdict::Deny).collect();
    if unmet.is_empty() {
        return sentences;
    }
    let held: Vec<&str> = decision.roles.iter().map(|(role, _)| &***role).collect();
    sentences.push(match held.as_slice() {
        [] => "They have no role in Airflow.".to_owned(),
        [one] => format!("Their Airflow role, {one}, does not allow it."),
        many => format!("Their Airflow roles, {}, do not allow it.", list(many, "and")),
    });
    let wanted = match narrow_roles(engine, &held, question).as_slice() {
        [] => {
            let terms = unmet.iter().filter_map(|need| {
                let on_dag = need.clause.terms.iter().find(|term| matches!(term, Term::OnDag(_)));
                on_dag.or(need.clause.terms.first())
            });
            let terms = terms.map(|term| super::spell(engine, term, question.dag()));
            format!("a role with {}", list(terms, "and"))
        }
        [one] => format!("the role {one}"),
        many => format!("the roles {}", list(many, "and")),
    };
    sentences.push(format!("Ask an Airflow admin for {wanted}."));
    sentences
}

/// The fewest roles that would allow it without opening every DAG. Empty if there are none.
fn narrow_roles<'e>(engine: &'e Engine, held: &[&str], question: &Question) -> Vec<&'e str> {
    let environment = engine.environment();
    let question = match question {
        Question::Console(action, dag) => Question::Dag(action.needs().1, dag.clone()),
        other => other.clone(),
    };
    let grants = question.dag().and_then(|dag| environment.grants.get(dag));
    let is_narrow =
        |role: &&RoleName| environment.roles.get(role).is_some_and(|role| !engine.is_wide(role));
    let granted = grants.into_iter().flat_map(|grants| &grants.roles).map(|grant| &grant.role);
    let mut teams: Vec<&str> = granted.filter(is_narrow).map(|role| &**role).collect();
    teams.sort_by_key(|role| engine.dags_granted(role));
    let base = engine.base_role();
    let alone = base.into_iter().chain(teams.iter().copied()).map(|role| vec![role]);
    let paired = teams.iter().filter_map(|team| Some(vec![*team, base?]));
    let allows = |extra: &Vec<&str>| {
        engine.view_with(&[held, extra.as_slice()].concat()).answer(&question) == Verdict::Allow
    };
    alone.chain(paired).find(allows).unwrap_or_default()
}
