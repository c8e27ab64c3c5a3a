//! The reasons behind one answer, as sentences.

use crate::catalog::{DagTrait, MissingRole, Way};
use crate::engine::{
    Engine, IamReason, IamSource, MissingPolicy, Origin, Question, Registration, SignIn, Verdict,
    Who,
};
use crate::model::{AccessControl, Dag, Member, Schedule, Scope};
use crate::text::words::{config_key, list};

/// "ana@example.com cannot trigger payroll"
pub fn headline(who: &Who, question: &Question, verdict: Verdict) -> String {
    let modal = match verdict {
        Verdict::Allow => "can",
        Verdict::Deny => "cannot",
        Verdict::Unknown => "may or may not be able to",
    };
    format!("{who} {modal} {}", question.verb())
}

/// "They can still trigger payroll, through the REST API"
pub fn other_way(deed: &str, way: &Way, verdict: Verdict) -> String {
    let modal = if verdict == Verdict::Allow { "can still" } else { "may still be able to" };
    format!("They {modal} {deed}, {}", way.how)
}

/// For someone whom the button refuses, or may: the best other way that they have, as a sentence.
pub fn other_way_story(engine: &Engine, who: &Who, question: &Question) -> Option<String> {
    let ways = engine.view(who).other_ways(question);
    let &(way, verdict) = ways.first()?;
    let story =
        format!("The usual request is not open to them. {}.", other_way("do so", way, verdict));
    let dag = question.dag().and_then(|dag| engine.environment().dags.get(dag));
    Some(match dag.and_then(|dag| way_condition(way, dag)) {
        Some(condition) if verdict == Verdict::Unknown => format!("{story} {condition}"),
        _ => story,
    })
}

/// What is known of the trait that a way asks of a DAG.
pub fn way_condition(way: &Way, dag: &Dag) -> Option<&'static str> {
    Some(match (way.when?, dag.schedule) {
        (DagTrait::ProducesAssets, _) => "Whether it produces one is not known.",
        (_, Schedule::NotRead) => {
            "Its schedule was not read. The DAG folder or a manifest settles it."
        }
        (_, Schedule::Computed) => "Its schedule depends on run time. A manifest settles it.",
        (_, Schedule::OnAssets) => "It is scheduled on assets.",
        (_, Schedule::NotOnAssets) => "It is not scheduled on assets.",
    })
}

pub fn iam_reason(reason: &IamReason) -> String {
    let (binding, undefined_role, unlisted_group, through_cluster) = match &reason.source {
        IamSource::Binding { binding, undefined_role, unlisted_group, through_cluster } => {
            (binding, *undefined_role, unlisted_group, *through_cluster)
        }
        IamSource::Newcomer => {
            return "Someone new is a person who has just been given it.".to_owned();
        }
        IamSource::MissingPolicy(policy) => return missing_policy(*policy, reason.verdict).into(),
    };
    let to = match binding.member.member() {
        Member::Person(_) => "them".to_owned(),
        _ => binding.member.to_string(),
    };
    let on = match &binding.scope {
        Scope::Ancestor(name) => name.to_string(),
        scope => format!("the {}", scope.name()),
    };
    let mut doubts = Vec::new();
    if undefined_role {
        doubts.push("that role's permissions are not known".to_owned());
    }
    if let Some(group) = unlisted_group {
        doubts.push(match group.split_once(':') {
            Some(("maybeGroup", address)) => format!("{address}, which is in it, may be a group"),
            Some(("unlistedMembersOf", address)) => format!("the list of {address} is cut off"),
            _ => format!("the members of {group} were not given"),
        });
    }
    if let Some(condition) = &binding.condition {
        doubts.push(format!("only under the condition \"{}\"", condition.title));
    }
    let mut text = format!("{} is granted to {to} on {on}", binding.role);
    if !doubts.is_empty() {
        text += &format!(", but {}", list(doubts, "and"));
    }
    if through_cluster {
        text += ". It has container.pods.exec, which runs commands in the environment's cluster \
                 before Composer 2.4.0, and probably on any later Composer 2";
    }
    text + "."
}

fn missing_policy(policy: MissingPolicy, verdict: Verdict) -> &'static str {
    match policy {
        MissingPolicy::Project if verdict == Verdict::Allow => {
            "Assumed: the project's IAM policy was not given."
        }
        MissingPolicy::Project => "The project's IAM policy was not given.",
        MissingPolicy::Bucket => "The bucket's IAM policy was not given.",
        MissingPolicy::Ancestors => {
            "They may inherit it from a folder or the organization, whose policies were not given."
        }
    }
}

/// What happens at their next sign-in.
pub fn sign_in_story(sign_in: SignIn<'_>) -> String {
    let source = |registration: &Registration| {
        let how = if registration.is_default { "the default of" } else { "set by" };
        format!("{how} {}", config_key(registration.key))
    };
    match sign_in {
        SignIn::ClassicUi => "[webserver]rbac is off, so Airflow has no users or roles: whoever passes IAM can do everything.".to_owned(),
        SignIn::Returning(user) => format!("Airflow knows them as {}.", user.username),
        SignIn::PreRegistered(_) => "Their first sign-in renames the record to their numeric id, and keeps its roles.".to_owned(),
        SignIn::Inactive(_) => "Their record is inactive, so Airflow refuses them and does not register them again.".to_owned(),
        SignIn::Collision(user) => format!("Their record has the username \"{}\", which no sign-in matches, and its e-mail address blocks a new record.", user.username),
        SignIn::Registers(registration) => format!("Their first sign-in registers them as {}, {}.", registration.role, source(registration)),
        SignIn::RegistersBound => "Their first sign-in registers them with the roles that are bound to them. Role bindings void the registration role.".to_owned(),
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
        (Origin::Unread, AccessControl::Computed { line, cause, .. }, _) => {
            format!("access_control in {file}, line {line}, could not be worked out ({cause})")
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
