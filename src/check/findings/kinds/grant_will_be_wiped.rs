use crate::catalog::Revocation;
use crate::change::access_control::{widened, writable};
use crate::check::findings::{
    Finding, Kind, Severity,
    scene::{Placed, Scene},
};
use crate::text::words::some_of;

pub static KIND: Kind = Kind {
    id: "grant-will-be-wiped",
    severity: Severity::Warning,
    title: "A hand-made grant will be wiped",
    help: &[
        "When Airflow syncs a DAG that has an access_control or a folder role, it strips every \
         other grant on that DAG from every role but Admin. That includes grants made in the UI.",
        "Airflow 2 syncs a DAG when it changes and at sync-perm --include-dags, Airflow 3 at \
         every parse, and Airflow 1 at sync_perm. To keep a grant, write it into access_control.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    scene.dags.iter().filter_map(|placed| about(scene, placed)).collect()
}

fn about(scene: &Scene<'_>, placed: &Placed<'_>) -> Option<Finding> {
    let (dag, catalog) = (placed.dag, scene.engine.catalog());
    let will = match placed.declared.others {
        Revocation::Keeps => return None,
        Revocation::Wipes => "will",
        Revocation::Unknown => "may",
    };
    let doomed: Vec<_> = placed.unasked().collect();
    doomed.first()?;
    let when = if catalog.behaviour.syncs_unchanged_dags {
        "at the next sync"
    } else {
        "when the DAG next changes"
    };
    let roles: Vec<_> = doomed.iter().map(|(role, _)| (*role).clone()).collect();
    let message =
        format!("{} {will} lose a hand-made grant on {} {when}.", some_of(roles.iter(), 3), dag.id);
    let can_write = doomed.iter().all(|(_, rights)| (*rights - writable(catalog)).is_empty());
    let edits = if can_write { widened(scene.engine, dag, &doomed) } else { Vec::new() };
    let finding = KIND.about(&dag.id, message).at(dag, None);
    Some(Finding { roles, ..finding.fixed_by("Write it into access_control", edits) })
}
