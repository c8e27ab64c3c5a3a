use crate::check::findings::{
    Finding, Kind, Severity,
    scene::{Placed, Scene},
};
use crate::text::words::some_of;

pub static KIND: Kind = Kind {
    id: "access-control-ignored",
    severity: Severity::Warning,
    title: "access_control is ignored in a folder",
    help: &[
        "Before Airflow 2.1.4, a folder's role replaces the DAG's access_control and does not \
         join it. The other roles that it names get nothing.",
        "Move the DAG to the top level, give those people the folder's role, or upgrade.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let about = |Placed { dag, declared, .. }: &Placed<'_>| {
        let named = dag.access_control.entries().iter().map(|entry| &entry.role);
        let ignored: Vec<_> =
            named.filter(|role| declared.declaration(role).is_none()).cloned().collect();
        ignored.first()?;
        let names = some_of(ignored.iter(), 3);
        let message = format!("The folder of {} overrules its access_control for {names}.", dag.id);
        Some(Finding { roles: ignored, ..KIND.about(&dag.id, message).at(dag, None) })
    };
    scene.dags.iter().filter_map(about).collect()
}
