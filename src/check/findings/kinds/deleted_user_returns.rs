use crate::change::people;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{SignIn, Verdict, Who};
use crate::model::{DagAbility, Role, User};

pub static KIND: Kind = Kind {
    id: "deleted-user-returns",
    severity: Severity::Error,
    title: "A deleted person will come back",
    help: &[
        "Deleting a user revokes nothing. While IAM lets them in, their next sign-in registers \
         them again with the registration role, which may be stronger than what they had.",
        "Two things work: take composer.environments.get away, or keep the record with only the \
         role Public. If they would come back to no DAG, this is only a warning.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let pairs = scene.current.users.join(&scene.environment.users);
    let deleted = pairs.filter_map(|(before, after)| before.filter(|_| after.is_none()));
    deleted.filter_map(|user| about(scene, user)).collect()
}

fn about(scene: &Scene<'_>, user: &User) -> Option<Finding> {
    let (email, who) = (&user.email, Who::person(user.owner()));
    let SignIn::Registers(registration) = scene.engine.sign_in(&who) else { return None };
    let (role, view) = (&registration.role, scene.engine.view(&who));
    let is_group = scene.environment.iam.groups.contains_key(&*email.to_lowercase());
    if view.gate() == Verdict::Deny || **role == *Role::PUBLIC || is_group || !scene.records_count()
    {
        return None;
    }
    let will = if view.gate() == Verdict::Allow { "will" } else { "may" };
    let message =
        format!("The draft deletes {email}, who {will} pass IAM and come back as {role}.");
    let edits =
        if email.validate().is_ok() { vec![people::restore_as_public(user)] } else { Vec::new() };
    let finding = KIND
        .about(email, message)
        .lowered_if(view.tally(DagAbility::List).allowed == 0, Severity::Warning)
        .fixed_by("Keep the record, with only the role Public", edits);
    Some(finding.affecting([who]))
}
