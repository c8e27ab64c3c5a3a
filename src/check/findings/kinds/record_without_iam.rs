use crate::change::people;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{SignIn, Verdict, Who};
use crate::model::{IamPermission, Role};
use crate::text::words::list;

pub static KIND: Kind = Kind {
    id: "record-without-iam",
    severity: Severity::Warning,
    title: "Someone who no longer passes IAM keeps their roles",
    help: &[
        "They have signed in before, and IAM now keeps them out. Their record still holds its \
         roles, so any later binding that lets them in, on any environment of the project, gives \
         all of it back.",
        "Leave the record only the role Public. Without a role that opens every DAG, this is only \
         a note.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    if !scene.records_count() {
        return Vec::new();
    }
    let kept_out = scene
        .survey
        .known()
        .filter(|cohort| cohort.view.iam(IamPermission::GetEnvironment) == Verdict::Deny);
    kept_out.flat_map(|cohort| &cohort.people).filter_map(|who| about(scene, who)).collect()
}

fn about(scene: &Scene<'_>, who: &Who) -> Option<Finding> {
    let SignIn::Returning(user) = scene.engine.sign_in(who) else { return None };
    let roles: Vec<&str> =
        user.roles.iter().map(|role| &**role).filter(|role| *role != Role::PUBLIC).collect();
    if roles.is_empty() {
        return None;
    }
    let is_wide = roles.iter().any(|role| scene.wide_roles.contains(role));
    let finding = KIND
        .about(who, format!("{who} no longer passes IAM, and still holds {}.", list(roles, "and")))
        .lowered_if(!is_wide, Severity::Note)
        .affecting([who.clone()]);
    let edits = people::leave_only_public(scene.engine, &user.email);
    Some(finding.fixed_by(format!("Leave {who} only the role Public"), edits))
}
