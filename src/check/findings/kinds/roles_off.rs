use crate::catalog::keys;
use crate::change::settings;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};

pub static KIND: Kind = Kind {
    id: "roles-off",
    severity: Severity::Error,
    title: "Airflow's roles are off",
    help: &[
        "Airflow 1 has users and roles only with [webserver]rbac=True. In its classic UI, whoever \
         passes IAM can do everything with every DAG, connection and variable.",
        "Once it is on, the first people to sign in become Admin. The recipe \"Set up the first \
         admins\" turns it on and lowers that default.",
    ],
    needs_roles: false,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    if scene.settings.rbac {
        return Vec::new();
    }
    let message = "[webserver]rbac is off, so whoever passes IAM can do everything.".to_owned();
    let finding = KIND.about("rbac", message).on_every_dag();
    let people = scene.engine.people().iter().map(|person| person.who());
    vec![
        finding
            .affecting(people)
            .fixed_by("Turn roles on", vec![settings::switch(keys::RBAC, true)]),
    ]
}
