use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{Verdict, Who};
use crate::model::{Edit, Role, RoleName};
use crate::text::words::{list, some_of};
use std::collections::BTreeMap;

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
    let (mut findings, mut teamless) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for crowd in scene.survey.known().filter(|crowd| crowd.view.gate() != Verdict::Deny) {
        let held = crowd.roles.iter().filter(|(_, held)| *held == Verdict::Allow);
        let (wide, mut teams): (Vec<&RoleName>, Vec<_>) =
            held.map(|(role, _)| *role).partition(|role| scene.wide_roles.contains(&***role));
        if wide.is_empty() || crowd.holds(Role::ADMIN) != Verdict::Deny {
            continue;
        }
        teams.retain(|role| {
            scene.folders.contains_key(&***role) && !scene.settings.is_built_in(role)
        });
        if !teams.is_empty() {
            findings.extend(crowd.people.iter().map(|who| about(scene, who, &wide, &teams)));
        } else if !scene.folders.is_empty() {
            let named =
                crowd.people.iter().filter(|who| scene.engine.sign_in(who).user().is_some());
            wide.into_iter()
                .for_each(|role| teamless.entry(role).or_default().extend(named.clone()));
        }
    }
    teamless.retain(|_, people| !people.is_empty());
    findings.extend(teamless.into_iter().map(|(role, people)| outside_teams(role, people)));
    findings
}

fn outside_teams(role: &RoleName, mut people: Vec<&Who>) -> Finding {
    people.sort();
    let message =
        format!("{role} opens every folder to {}, in no team.", some_of(people.iter(), 2));
    let finding = KIND.about(role, message).lowered_to(Severity::Note);
    finding.affecting(people.into_iter().cloned()).on_every_dag()
}

fn about(scene: &Scene<'_>, who: &Who, wide: &[&RoleName], teams: &[&RoleName]) -> Finding {
    let (names, teams) = (list(wide, "and"), some_of(teams.iter(), 3));
    let message = format!("{who} holds {names} beside {teams}, and so sees every folder.");
    let mut edits = Vec::new();
    if let Some(user) = scene.record(who) {
        let set = |role: &str, held| Edit::Membership {
            email: user.email.clone(),
            role: role.into(),
            held,
        };
        edits.extend(wide.iter().map(|role| set(role, false)));
        let base = scene.engine.base_role().filter(|base| !user.roles.contains(*base));
        edits.extend(base.map(|base| set(base, true)));
    }
    KIND.about(format_args!("{who}:{}", list(wide, "+")), message)
        .affecting([who.clone()])
        .on_every_dag()
        .fixed_by(format!("Take {names} from {who}"), edits)
}
