use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::text::words::some_of;

pub static KIND: Kind = Kind {
    id: "custom-roles-follow-user",
    severity: Severity::Note,
    title: "Airflow 1 adds User's permissions to custom roles",
    help: &[
        "At each role sync, Airflow 1 gives every custom role all of User's permissions except \
         those on all_dags. A role that was made with two permissions can then trigger, clear and \
         delete any DAG that it may edit.",
        "Removing them does not last. From Airflow 2 on, a sync adds only can_read on Website.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let names = scene.environment.roles.iter().map(|role| &role.name);
    let roles: Vec<_> = names.filter(|role| !scene.settings.is_built_in(role)).cloned().collect();
    if roles.is_empty() || !scene.engine.catalog().behaviour.copies_user_role {
        return Vec::new();
    }
    let message = format!("Each sync gives User's permissions to {}.", some_of(roles.iter(), 3));
    vec![Finding { roles, ..KIND.about("roles", message) }]
}
