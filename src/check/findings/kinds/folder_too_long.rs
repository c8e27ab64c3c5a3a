use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::model::{Dag, RoleName};

pub static KIND: Kind = Kind {
    id: "folder-too-long",
    severity: Severity::Warning,
    title: "A folder's name is too long for a role",
    help: &[
        "A role's name has at most 64 characters. For a longer folder Composer logs a warning and \
         makes no role, so only people with a global role see its DAGs.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let folders = scene.folders.iter();
    let long = folders.filter(|(folder, _)| folder.chars().count() > RoleName::MAX_CHARS);
    long.map(|(folder, dags)| about(scene, folder, dags)).collect()
}

fn about(scene: &Scene<'_>, folder: &str, dags: &[&Dag]) -> Finding {
    let message =
        format!("dags/{folder} has {} characters, so it gets no role.", folder.chars().count());
    let short: String = folder.chars().take(RoleName::MAX_CHARS).collect();
    let edits = scene.rename_folder(folder, short.trim());
    KIND.about(folder, message).on_dags(dags).fixed_by("Shorten the folder's name", edits)
}
