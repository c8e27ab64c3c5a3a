use crate::change::people;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{Verdict, Who};
use crate::model::Role;
use crate::text::words::{list, some_of};

pub static KIND: Kind = Kind {
    id: "global-role",
    severity: Severity::Warning,
    title: "A global role defeats a folder's role",
    help: &[
        "Roles only add up. Viewer, User, Op and any other role with a permission on all DAGs \
         open every folder, whatever folder roles the person holds too.",
        "People who signed in before the registration role was lowered still hold the old one. \
         Replace it with UserNoDags. Admins are not reported, and people in no team are only a note.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for cohort in scene.survey.known().filter(|cohort| cohort.view.gate() != Verdict::Deny) {
        let held = cohort.roles.iter().filter(|(_, held)| *held == Verdict::Allow);
        let (wide, mut teams): (Vec<&str>, Vec<_>) =
            held.map(|(role, _)| &***role).partition(|role| scene.wide_roles.contains(role));
        if wide.is_empty() || cohort.holds(Role::ADMIN) != Verdict::Deny {
            continue;
        }
        teams.retain(|role| scene.folders.contains_key(role) && !scene.settings.is_built_in(role));
        for who in &cohort.people {
            if !teams.is_empty() {
                findings.push(in_a_team(scene, who, &wide, &teams));
            } else if !scene.folders.is_empty() && scene.engine.sign_in(who).user().is_some() {
                let message =
                    format!("{} opens every folder to {who}, in no team.", list(&wide, "and"));
                findings.push(about(who, &wide, message).lowered_to(Severity::Note));
            }
        }
    }
    findings
}

/// Each person has a finding of their own, so that accepting one does not accept the next.
fn about(who: &Who, wide: &[&str], message: String) -> Finding {
    let finding = KIND.about(format_args!("{who}:{}", list(wide, "+")), message);
    finding.affecting([who.clone()]).on_every_dag()
}

fn in_a_team(scene: &Scene<'_>, who: &Who, wide: &[&str], teams: &[&str]) -> Finding {
    let (names, teams) = (list(wide, "and"), some_of(teams.iter(), 3));
    let message = format!("{who} holds {names} beside {teams}, and so sees every folder.");
    let edits = match scene.record(who) {
        Some(user) => people::replace_roles(user, wide, scene.engine.base_role().as_slice()),
        None => Vec::new(),
    };
    about(who, wide, message).fixed_by(format!("Take {names} from {who}"), edits)
}
