use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::Verdict;
use crate::model::{Dag, DagAbility};
use crate::text::words::count;

pub static KIND: Kind = Kind {
    id: "folder-named-like-built-in",
    severity: Severity::Error,
    title: "A folder is named like a built-in role",
    help: &[
        "A folder's DAGs go to the role of that name, built in or not. dags/Viewer lets every \
         Viewer trigger or pause its DAGs, and dags/UserNoDags opens them to everyone.",
        "Rename the folder. For Admin, Op and User, which hold every DAG anyway, this is only a \
         warning: the folder belongs to no team.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let folders = scene.folders.iter().filter(|(folder, _)| scene.settings.is_built_in(folder));
    folders.map(|(folder, dags)| about(scene, folder, dags)).collect()
}

fn about(scene: &Scene<'_>, folder: &str, dags: &[&Dag]) -> Finding {
    let anyway = scene.engine.view_with(&[folder]).on_other_dags().of(DagAbility::Pause);
    let (name, many) = (format!("{}_team", folder.to_lowercase()), count(dags.len(), "DAG"));
    KIND.about(folder, format!("dags/{folder} lets every {folder} read and edit its {many}."))
        .lowered_if(anyway == Verdict::Allow, Severity::Warning)
        .for_role(folder)
        .affecting(scene.members(folder))
        .on_dags(dags)
        .with_cases()
        .fixed_by(format!("Rename the folder to {name}"), scene.rename_folder(folder, &name))
}
