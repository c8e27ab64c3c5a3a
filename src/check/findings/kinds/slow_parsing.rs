use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::text::words::count;

pub static KIND: Kind = Kind {
    id: "slow-parsing",
    severity: Severity::Note,
    title: "Per-folder roles may slow parsing",
    help: &[
        "Google warns that per-folder roles can make parsing slower in an environment with over \
         100 DAGs.",
        "If it does, give the DAG processor more CPU on Composer 3, which blocks the override \
         [scheduler]parsing_processes. On Composer 1 and 2 raise that override, or \
         [scheduler]max_threads on Airflow 1.",
    ],
    needs_roles: true,
    find,
};

/// The number in Google's guide.
const MANY_DAGS: usize = 100;

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let dags = scene.environment.dags.len();
    if scene.settings.per_folder.is_none() || dags <= MANY_DAGS {
        return Vec::new();
    }
    vec![KIND.about("dags", format!("Per-folder roles are on, with {}.", count(dags, "DAG")))]
}
