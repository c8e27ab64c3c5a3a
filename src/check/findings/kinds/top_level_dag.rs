use crate::check::findings::{
    Finding, Kind, Severity,
    scene::{Placed, Scene},
};
use crate::engine::Rest;

pub static KIND: Kind = Kind {
    id: "top-level-dag",
    severity: Severity::Warning,
    title: "A DAG belongs to no team",
    help: &[
        "A file directly in dags/ gets no folder role, so only people with a global role see its \
         DAGs.",
        "Move it into a team's folder, or name a role in its access_control. Composer's own \
         airflow_monitoring is not reported.",
    ],
    needs_roles: true,
    find,
};

/// Composer puts this DAG at the top level of every environment.
const MONITORING: &str = "airflow_monitoring";

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let about = |Placed { dag, declared, grants }: &Placed<'_>| {
        let file = dag.file.as_ref().filter(|file| file.directory().is_empty())?;
        let is_alone =
            declared.declarations.is_empty() && grants.is_none() && declared.rest != Rest::Computed;
        (is_alone && *dag.id != *MONITORING).then(|| {
            let message = format!("{} is in dags/{file}, outside every team's folder.", dag.id);
            KIND.about(&dag.id, message).at(dag, None)
        })
    };
    scene.dags.iter().filter(|_| scene.settings.per_folder.is_some()).filter_map(about).collect()
}
