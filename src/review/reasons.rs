//! The reasons behind one answer, as sentences.

use crate::catalog::MissingRole;
use crate::engine::{
    Engine, IamReason, IamSource, MissingPolicy, Origin, Question, Registration, SignIn, Verdict,
    Who,
};
use crate::model::{AccessControl, Member, Scope};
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

pub fn iam_reason(reason: &IamReason) -> String {
    let (binding, undefined_role, unlisted_group) = match &reason.source {
        IamSource::Binding { binding, undefined_role, unlisted_group } => (binding, *undefined_role, unlisted_group),
        IamSource::Newcomer => return "Someone new is a person who has just been given it.".to_owned(),
        IamSource::MissingPolicy(MissingPolicy::Project) if reason.verdict == Verdict::Allow => return "Assumed: the project's IAM policy was not given.".to_owned(),
        IamSource::MissingPolicy(MissingPolicy::Project) => return "The project's IAM policy was not given.".to_owned(),
        IamSource::MissingPolicy(MissingPolicy::Bucket) => return "The bucket's IAM policy was not given.".to_owned(),
        IamSource::MissingPolicy(MissingPolicy::Ancestors) => return "They may inherit it from a folder or the organization, whose policies were not given.".to_owned(),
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
