use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::Verdict;
use crate::model::{Ability, Role};

pub static KIND: Kind = Kind {
    id: "no-admin",
    severity: Severity::Error,
    title: "Nobody is Admin",
    help: &[
        "Only an Admin manages users and roles in the UI. Without one, every change needs gcloud \
         and the IAM permission to run Airflow commands.",
        "The recipe \"Set up the first admins\" makes one. Where no user is listed at all, this \
         is only a warning.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    if scene.members(Role::ADMIN).iter().any(|who| who.email().is_some()) {
        return Vec::new();
    }
    // A role that was not exported may be an admin's by another name.
    let manages = crate::catalog::Feature::Ability(Ability::ManageUsers);
    let may_manage =
        scene.survey.known().any(|cohort| cohort.view.feature(&manages) != Verdict::Deny);
    let kept_out = scene.survey.known().any(|cohort| cohort.holds(Role::ADMIN) != Verdict::Deny);
    let message = if kept_out {
        "Everyone who holds Admin is kept out by IAM or at sign-in."
    } else {
        "Nobody holds the role Admin."
    };
    let is_mild = may_manage || scene.environment.users.is_empty();
    let finding = KIND.about(Role::ADMIN, message.to_owned());
    vec![finding.lowered_if(is_mild, Severity::Warning)]
}
