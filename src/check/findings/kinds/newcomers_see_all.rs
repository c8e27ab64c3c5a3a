use crate::change::settings;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{EntryPoint, Verdict, Who};
use crate::model::DagAbility;
use crate::text::words::config_key;

pub static KIND: Kind = Kind {
    id: "newcomers-see-all",
    severity: Severity::Error,
    title: "Newcomers see every DAG",
    help: &[
        "Whoever passes IAM is registered at their first sign-in, with the registration role. \
         Composer's default is Op, and Admin on Airflow 1.",
        "Airflow 2 has a second key for people whose first contact is the REST API. It makes the \
         same record, so they hold that role in the UI too: set both keys.",
        "A new registration role changes nobody who has already signed in. A read-only role is \
         only a warning while per-folder roles are off.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    scene.settings.entry_points().iter().filter_map(|&entry| at_entry(scene, entry)).collect()
}

fn at_entry(scene: &Scene<'_>, entry: EntryPoint) -> Option<Finding> {
    let (who, registration) = (Who::Newcomer(entry), scene.settings.registration(entry));
    let access = scene.engine.view(&who).on_other_dags();
    let can = |ability| access.of(ability) == Verdict::Allow;
    if !can(DagAbility::List) && !can(DagAbility::View) {
        return None;
    }
    let (role, key) = (&registration.role, config_key(registration.key));
    let through = if entry == EntryPoint::Rest { " who calls the REST API first" } else { "" };
    let source = if registration.is_default { "the default of" } else { "set by" };
    let deed = if can(DagAbility::Trigger) { "trigger" } else { "see" };
    let message =
        format!("Someone new{through} becomes {role}, {source} {key}, and can {deed} every DAG.");
    let narrow = scene.engine.narrow_registration_role();
    let is_mild = !can(DagAbility::Pause) && scene.settings.per_folder.is_none();
    let finding = KIND
        .about(format_args!("{}:{role}", who.id()), message)
        .lowered_if(is_mild, Severity::Warning)
        .fixed_by(
            format!("Register newcomers as {narrow}"),
            settings::register_as(scene.settings, narrow),
        );
    Some(finding.affecting([who]).on_every_dag())
}
