use crate::change::roles;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::model::{Permission, Role};
use crate::text::words::list;

pub static KIND: Kind = Kind {
    id: "admin-in-effect",
    severity: Severity::Error,
    title: "A role amounts to Admin",
    help: &[
        "Whoever can edit users can give themselves Admin. Whoever can create users can register \
         an Admin, and whoever can edit roles can add any permission to their own.",
        "Give such people Admin openly, or take the permission away. A role that nobody holds is \
         only a warning.",
    ],
    needs_roles: true,
    find,
};

/// Actions and resources, in the spellings of Airflow 2 and of Airflow 1.
const KEYS_TO_ADMIN: [(&str, &str); 8] = [
    ("can_edit", "Users"),
    ("can_create", "Users"),
    ("can_edit", "Roles"),
    ("can_edit", "UserDBModelView"),
    ("can_add", "UserDBModelView"),
    ("can_edit", "UserRemoteUserModelView"),
    ("can_add", "UserRemoteUserModelView"),
    ("can_edit", "RoleModelView"),
];

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let keys = KEYS_TO_ADMIN.map(|(action, resource)| Permission::new(action, resource));
    let roles = scene.environment.roles.iter().filter(|role| *role.name != *Role::ADMIN);
    let about = |role: &Role| {
        let name = &role.name;
        let held: Vec<_> = keys.iter().filter(|key| scene.engine.confers(role, key)).collect();
        held.first()?;
        let edits = if scene.environment.is_exported(name) {
            roles::permissions(name, held.clone(), false)
        } else {
            Vec::new()
        };
        let held = list(held, "and");
        let finding = KIND
            .about(name, format!("{name} has {held}, so its members can make themselves Admin."))
            .lowered_if(!scene.has_members(name), Severity::Warning);
        Some(
            finding
                .for_role(name)
                .affecting(scene.members(name))
                .with_cases()
                .on_every_dag()
                .fixed_by(format!("Take {held} from {name}"), edits),
        )
    };
    roles.filter_map(about).collect()
}
