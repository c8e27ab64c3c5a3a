use crate::change::access_control::{rewritten, writable};
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{DeclaredGrant, Fault, actions_for};
use crate::model::{Actions, Dag, DagRight, DagRights};

pub static KIND: Kind = Kind {
    id: "invalid-access-control",
    severity: Severity::Error,
    title: "Airflow rejects an access_control entry",
    help: &[
        "An action or form that the version does not take is an import error, and the roles after \
         it in the map get nothing.",
        "The flat form takes can_read, can_edit and, in later versions, can_delete. Triggering \
         needs can_edit on the DAG and can_create on DAG Runs. From Airflow 2.10 the nested form \
         gives that for one DAG: {\"DAGs\": {\"can_edit\"}, \"DAG Runs\": {\"can_create\"}}. \
         Before it, can_create on DAG Runs must come from a role. Airflow 1 takes only \
         can_dag_read and can_dag_edit, which Airflow 3 rejects.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    scene.declared_grants().filter_map(|(dag, asked)| about(scene, dag, asked)).collect()
}

fn about(scene: &Scene<'_>, dag: &Dag, asked: &DeclaredGrant) -> Option<Finding> {
    let (fault, _) = asked.fault.as_ref().filter(|(fault, _)| *fault != Fault::MissingRole)?;
    let (role, catalog) = (&asked.role, scene.engine.catalog());
    let entry = dag.access_control.entries().iter().find(|entry| entry.role == *role)?;
    let rights = meant(&entry.actions) & writable(catalog);
    let message = format!("The access_control of {} fails at {role}: {fault}.", dag.id);
    let label = if rights.is_empty() {
        format!("Drop the entry for {role}")
    } else {
        format!("Write {} for {role}", actions_for(rights, catalog))
    };
    let edits = rewritten(scene.engine, dag, &[(role, rights)]);
    let finding = KIND.about(format_args!("{}:{role}", dag.id), message);
    Some(finding.at(dag, asked.line).for_role(role).fixed_by(label, edits))
}

/// What the actions would mean in some version, or to someone who wants runs to be triggered.
fn meant(actions: &Actions) -> DagRights {
    let right = |resource: &str, action: &str| match &*action.to_lowercase() {
        "can_create" | "can_dag_run" | "can_trigger" => Some(DagRight::CreateRuns),
        action => {
            let on_runs = resource.to_lowercase().contains("run");
            let resource = if on_runs { DagRight::DAG_RUNS } else { DagRight::DAGS };
            DagRight::find(&action.replace("can_dag_", "can_"), resource)
        }
    };
    let resources = actions.by_resource().into_iter();
    resources
        .flat_map(|(resource, actions)| {
            actions.iter().filter_map(move |action| right(resource, action))
        })
        .collect()
}
