use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::model::Dag;
use crate::text::words::some_of;

pub static KIND: Kind = Kind {
    id: "duplicate-dag-id",
    severity: Severity::Error,
    title: "One DAG id is in two files",
    help: &[
        "Airflow keeps whichever file it parsed last, and grants go by the id. The DAG, and who \
         can see it, may change at any parse: one team can take over another's DAG this way.",
        "Give one of them another id, or delete the copy.",
    ],
    needs_roles: false,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let about = |dag: &Dag| {
        let files: Vec<_> =
            dag.file.iter().chain(&dag.also_in).map(|file| format!("dags/{file}")).collect();
        let message = format!("{} is defined in {}.", dag.id, some_of(files.iter(), 4));
        let cases = Some(files.into_iter().map(Into::into).collect());
        Finding { cases, ..KIND.about(&dag.id, message).at(dag, None) }
    };
    scene.environment.dags.iter().filter(|dag| !dag.also_in.is_empty()).map(about).collect()
}
