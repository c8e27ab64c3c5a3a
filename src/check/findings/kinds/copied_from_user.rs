use crate::check::findings::{
    Finding, Kind, Severity,
    scene::{Placed, Scene},
};
use crate::model::DagRights;

pub static KIND: Kind = Kind {
    id: "copied-from-user",
    severity: Severity::Error,
    title: "A grant to User goes to every custom role",
    help: &[
        "At each role sync, Airflow 1 copies User's permissions into every custom role, NoDags and \
         the folders' roles included. A grant to User on one DAG so opens that DAG to everyone.",
        "User holds every DAG anyway. Take the grant from User, and then the copies from the \
         other roles.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let about = |Placed { dag, declared, grants }: &Placed<'_>| {
        let stored = grants.map_or(DagRights::NONE, |grants| grants.of("User").certain);
        (!(stored | declared.rights_of("User")).is_empty()).then(|| {
            let message =
                format!("User has a grant on {}, which every custom role inherits.", dag.id);
            KIND.about(&dag.id, message)
                .at(dag, declared.declaration("User").and_then(|asked| asked.line))
        })
    };
    let copies = scene.engine.catalog().behaviour.copies_user_role;
    scene.dags.iter().filter(|_| copies).filter_map(about).collect()
}
