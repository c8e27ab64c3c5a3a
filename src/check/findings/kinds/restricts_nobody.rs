use crate::change::fixes::rewritten;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{DeclaredGrant, Verdict};
use crate::model::{Dag, DagAbility, DagRight};

pub static KIND: Kind = Kind {
    id: "restricts-nobody",
    severity: Severity::Warning,
    title: "access_control tries to restrict",
    help: &[
        "Grants only add. Naming Op with can_read alone takes nothing from Op, and naming a \
         folder's own role does not make it read-only.",
        "To restrict someone, take the wider role from them, or move the DAG out of the folder.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    scene.wishes().filter_map(|(dag, wish)| about(scene, dag, wish)).collect()
}

fn about(scene: &Scene<'_>, dag: &Dag, wish: &DeclaredGrant) -> Option<Finding> {
    let role = &wish.role;
    let is_written = dag.access_control.entries().iter().any(|entry| entry.role == *role);
    let is_read_only =
        (wish.written - DagRight::Read.into() - DagRight::ReadRuns.into()).is_empty();
    let merges = scene.settings.per_folder.is_none_or(|per_folder| per_folder.merges);
    if !is_written || !is_read_only || wish.fault.is_some() || wish.is_folder && !merges {
        return None;
    }
    let edits_all =
        || scene.engine.view_with(&[role]).on_other_dags().of(DagAbility::Pause) == Verdict::Allow;
    let reason = match scene.wide_roles.contains(&**role) {
        _ if wish.is_folder => "its folder lets it edit the DAG",
        true if edits_all() => "it can edit every DAG",
        true if wish.written.is_empty() => "it can read every DAG",
        _ => return None,
    };
    let message = format!("The access_control of {} does not restrict {role}: {reason}.", dag.id);
    let edits = rewritten(scene.engine, dag, &[(role, None)]);
    let finding = KIND.about(format_args!("{}:{role}", dag.id), message).at(dag, wish.line);
    Some(finding.for_role(role).fixed_by("Drop the entry, which does nothing", edits))
}
