use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::model::{Dag, RoleName};
use rustc_hash::FxHashMap;

pub static KIND: Kind = Kind {
    id: "folder-case",
    severity: Severity::Warning,
    title: "A folder differs from a role only by case",
    help: &[
        "Role names are case-sensitive. dags/Finance makes a new role Finance, and the members of \
         finance get nothing from it.",
        "Rename the folder, or give people the role that is spelt like it.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let mut spellings = FxHashMap::<String, Vec<&RoleName>>::default();
    for role in scene.environment.roles.iter() {
        spellings.entry(role.name.to_lowercase()).or_default().push(&role.name);
    }
    let about = |(folder, dags): (&&str, &Vec<&Dag>)| {
        // An empty twin, such as the one that a renamed folder leaves, misleads nobody.
        let in_use = |role: &&&RoleName| ****role != **folder && scene.has_members(role);
        let role = spellings.get(&folder.to_lowercase())?.iter().find(in_use)?;
        // A team may well be called `admin` or `public`, once it has members of its own.
        if scene.settings.is_built_in(role) && scene.has_members(folder) {
            return None;
        }
        let message = format!("dags/{folder} goes to the role {folder}, not to {role}.");
        let is_meant = !scene.settings.is_built_in(role) && !scene.has_members(folder);
        let edits = if is_meant { scene.rename_folder(folder, role) } else { Vec::new() };
        let finding = KIND.about(folder, message).for_role(role).on_dags(dags).with_cases();
        Some(finding.fixed_by(format!("Rename the folder to {role}"), edits))
    };
    scene.folders.iter().filter_map(about).collect()
}
