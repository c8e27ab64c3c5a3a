use crate::change::people;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::check::privileged::Privilege;
use crate::engine::{Verdict, Who};
use crate::model::{Date, Environment, LastActive};

pub static KIND: Kind = Kind {
    id: "dormant-privileged",
    severity: Severity::Warning,
    title: "A privileged account is dormant",
    help: &[
        "They can manage users, go around Airflow's roles, read connections or trigger every DAG, \
         and have neither signed in nor done anything that is logged in the 90 days before the latest \
         sign-in of anyone. Someone who has never signed in is only a note.",
        "This needs the list of sign-ins: Airflow does not log views, so an event log alone cannot \
         show that someone is away. Use of the bucket or of gcloud is not seen.",
    ],
    needs_roles: true,
    find,
};

const DORMANT_DAYS: i64 = 90;

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let Some(as_of) = as_of(scene.environment) else { return Vec::new() };
    let mut findings = Vec::new();
    for cohort in scene.survey.known() {
        let held =
            Privilege::ALL.into_iter().find(|each| each.lasting(&cohort.view) == Verdict::Allow);
        if let Some(privilege) = held {
            findings
                .extend(cohort.people.iter().filter_map(|who| about(scene, who, privilege, as_of)));
        }
    }
    findings
}

/// The latest day that the sign-ins are known to cover. The day of a later import would make everyone
/// look dormant, so only the sign-ins themselves count.
fn as_of(environment: &Environment) -> Option<Date> {
    environment.usage.logins.values().filter_map(|login| login.last).max()
}

fn about(scene: &Scene<'_>, who: &Who, privilege: Privilege, as_of: Date) -> Option<Finding> {
    let (usage, user) = (&scene.environment.usage, scene.engine.sign_in(who).user()?);
    if usage.logins.get(&user.username)?.inactive {
        return None;
    }
    let last_active = usage.last_active(user);
    let absence = match last_active {
        LastActive::On(day) if as_of.days_since(day) > DORMANT_DAYS => {
            format!("was last active on {day}")
        }
        LastActive::Never => "has never signed in".to_owned(),
        LastActive::On(_) | LastActive::Unknown => return None,
    };
    let finding = KIND
        .about(who, format!("{who} can {}, and {absence}.", privilege.verb()))
        .lowered_if(last_active == LastActive::Never, Severity::Note)
        .affecting([who.clone()]);
    // No change of roles closes a way around them.
    let has_way_around = Privilege::BypassRoles.of(&scene.engine.view(who)) == Verdict::Allow;
    if has_way_around || !scene.records_count() {
        return Some(finding);
    }
    let edits = people::leave_only_public(scene.engine, &user.email);
    Some(finding.fixed_by(format!("Leave {who} only the role Public"), edits))
}
