use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::text::words::count;

pub static KIND: Kind = Kind {
    id: "slow-parsing",
    severity: Severity::Note,
    title: "Per-folder roles may slow parsing",
    help: &[
        "Google warns that per-folder roles can make parsing slower in an environment with over \
         100 DAGs.",
        "If it does, raise [scheduler]parsing_processes on Airflow 2, or [scheduler]max_threads \
         on Airflow 1. On Airflow 3 Composer blocks that override.",
    ],
    needs_roles: true,
    find,
};

/// The number in Google's guide.
const MANY_DAGS: usize = 100;

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let dags = scene.environment.dags.len();
    let about =
        || KIND.about("dags", format!("Per-folder roles are on, with {}.", count(dags, "DAG")));
    Vec::from_iter((scene.settings.per_folder.is_some() && dags > MANY_DAGS).then(about))
}
