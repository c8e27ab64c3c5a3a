//! What to know before running a plan.

use super::{Plan, SourceChange, Step};
use crate::catalog::keys;
use crate::engine::{Engine, PlanSafety, Question, Settings, Verdict, Who};
use crate::model::{Ability, Email, Scope};
use crate::text::words::number;

/// How many Airflow commands Composer allows a project each day.
const DAILY_QUOTA: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Warning {
    #[error(
        "This leaves no Admin: nobody will be able to manage users in Airflow, and only gcloud can give the role again."
    )]
    NoAdmin,
    #[error(
        "No order of these steps is safe to stop in: for a while, {} could do something that neither side allows. Split the draft in two.",
        name(.0)
    )]
    OverGrants(Who),
    #[error(
        "While the record of {0} is being replaced, a sign-in would give them the registration role."
    )]
    Replaces(Email),
    #[error(
        "This takes {} Airflow commands, and Composer allows {} a day. Split the draft, and run one part a day.",
        number(*.0),
        number(DAILY_QUOTA)
    )]
    OverQuota(usize),
    #[error(
        "While it runs, some people, such as {}, lose an ability that they get back by the end.",
        name(.0)
    )]
    Interrupts(Who),
    #[error(
        "Make the same moves in the repository that the DAGs are deployed from, and in any import of those files, or the next deploy brings the old ones back."
    )]
    MovesFiles,
    #[error("IAM bindings on the project affect every Composer environment in it.")]
    ProjectWide,
    #[error("A change to a group also affects everything else that the group is used for.")]
    GroupWide,
    #[error(
        "Changing role bindings follows Composer's published API, and has not been tried on a real environment. Try it outside production first."
    )]
    UntriedRoleBindings,
    #[error(
        "Some steps by hand need Airflow's Security menu while [webserver]rbac is off, and then there is no such menu. Make those changes in a draft that has it on."
    )]
    NoSecurityMenu,
    #[error(
        "Early builds of Airflow 3 read only [webserver]rbac_user_registration_role, which is not set. Set it too, or newcomers may still become Op."
    )]
    OneRegistrationKey,
    /// Each is a sentence, with its verdict.
    #[error("The plan does not achieve all that you expect. {}", some_sentences(.0))]
    UnmetExpectations(Vec<String>),
}

fn some_sentences(sentences: &[String]) -> String {
    const SHOWN: usize = 5;
    let mut text = sentences.iter().take(SHOWN).cloned().collect::<Vec<_>>().join(" ");
    if sentences.len() > SHOWN {
        text += &format!(" `rolecall check` lists {} more.", number(sentences.len() - SHOWN));
    }
    text
}

fn name(who: &Who) -> &str {
    who.email().map_or("someone new", |email| email)
}

impl Warning {
    /// Whether it is a reason to think again, and not only something to know.
    pub fn is_grave(&self) -> bool {
        matches!(self, Self::NoAdmin | Self::OverGrants(_) | Self::OverQuota(_))
    }
}

pub(super) fn about(
    plan: &Plan,
    safety: PlanSafety,
    before: &Engine,
    after: &Engine,
) -> Vec<Warning> {
    let replaced = plan.steps.iter().find_map(|step| match step {
        Step::DeleteUser { user, is_replaced: true } => Some(user.email.clone()),
        _ => None,
    });
    let moves = |step: &Step| match step {
        Step::Deploy(changes) => changes.iter().any(|it| matches!(it, SourceChange::Move { .. })),
        step => matches!(step, Step::MoveFile { .. }),
    };
    let on_project = |step: &Step| matches!(step, Step::Binding { binding, .. } if binding.scope == Scope::Project);
    let commands = plan.airflow_commands() + plan.airflow_checks().len();
    let mut warnings = Vec::new();
    if admin(after) < admin(before) {
        warnings.push(Warning::NoAdmin);
    }
    if let Some(who) = safety.over_granted {
        warnings.push(Warning::OverGrants(who));
    }
    if commands > DAILY_QUOTA {
        warnings.push(Warning::OverQuota(commands));
    }
    if let Some(email) = replaced {
        warnings.push(Warning::Replaces(email));
    }
    if let Some(who) = safety.locked_out {
        warnings.push(Warning::Interrupts(who));
    }
    if plan.steps.iter().any(moves) {
        warnings.push(Warning::MovesFiles);
    }
    if plan.steps.iter().any(on_project) {
        warnings.push(Warning::ProjectWide);
    }
    if plan.steps.iter().any(|step| matches!(step, Step::GroupMember { .. })) {
        warnings.push(Warning::GroupWide);
    }
    if plan.steps.iter().any(|step| matches!(step, Step::RoleBindings(_))) {
        warnings.push(Warning::UntriedRoleBindings);
    }
    let sets_new_key =
        plan.overrides().iter().any(|it| *it.key == *keys::API_REGISTRATION && it.value.is_some());
    if sets_new_key && !plan.final_overrides.contains_key(keys::WEBSERVER_REGISTRATION) {
        warnings.push(Warning::OneRegistrationKey);
    }
    if lacks_security_menu(plan, before, after) {
        warnings.push(Warning::NoSecurityMenu);
    }
    warnings
}

fn lacks_security_menu(plan: &Plan, before: &Engine, after: &Engine) -> bool {
    let mut has_menu = Settings::of(before.environment()).rbac;
    for step in &plan.steps {
        match step {
            Step::Configure(changes) if changes.iter().any(|it| *it.key == *keys::RBAC) => {
                has_menu = Settings::of(after.environment()).rbac;
            }
            step if !has_menu && step.needs_security_menu(plan.commands()) => return true,
            _ => {}
        }
    }
    false
}

/// Whether anyone who is known can manage users.
fn admin(engine: &Engine) -> Verdict {
    let question = Question::from(Ability::ManageUsers);
    let mut best = Verdict::Deny;
    for cohort in engine.cohorts() {
        best = best.or(engine.cohort_view(cohort).answer(&question));
        if best == Verdict::Allow {
            break;
        }
    }
    best
}
