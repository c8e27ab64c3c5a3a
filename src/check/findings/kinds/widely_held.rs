use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::check::privileged::Privilege;
use crate::engine::Verdict;
use crate::text::words::{count, list};

pub static KIND: Kind = Kind {
    id: "widely-held",
    severity: Severity::Warning,
    title: "Many people hold a privileged role",
    help: &[
        "Composer registers everyone as Op unless it is told otherwise, and Op reads every \
         connection and runs every DAG. This is reported for any role that does either, or manages \
         users, once 10 people who can sign in hold it.",
        "Give each team its own folder on the Teams screen. With an event log imported, Changes \
         shows who would lose something that they use.",
    ],
    needs_roles: true,
    find,
};

/// More than a team of administrators.
const MANY_PEOPLE: usize = 10;

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for role in scene.environment.roles.iter().map(|role| &role.name) {
        let cohorts = scene.survey.holders(role).filter(|cohort| {
            cohort.holds(role) == Verdict::Allow && cohort.view.gate() != Verdict::Deny
        });
        let mut people: Vec<_> = cohorts.flat_map(|cohort| &cohort.people).collect();
        people.retain(|who| who.email().is_some());
        if people.len() < MANY_PEOPLE {
            continue;
        }
        let view = scene.engine.view_with(&[role]);
        let mut privileges = Vec::from(Privilege::ALL);
        privileges.retain(|each| {
            *each != Privilege::BypassRoles && each.lasting(&view) == Verdict::Allow
        });
        if privileges.is_empty() {
            continue;
        }
        let deeds = list(privileges.iter().map(|privilege| privilege.verb()), "and");
        let message = format!("{} hold {role}, and so can {deeds}.", count(people.len(), "person"));
        findings
            .push(KIND.about(role, message).affecting(people.into_iter().cloned()).with_cases());
    }
    findings
}
