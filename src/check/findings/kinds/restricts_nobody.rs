use crate::change::access_control::rewritten;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{DeclaredGrant, Verdict};
use crate::model::{Dag, DagAbility, DagRight, DagRights};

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
    scene.declared_grants().filter_map(|(dag, asked)| about(scene, dag, asked)).collect()
}

fn about(scene: &Scene<'_>, dag: &Dag, asked: &DeclaredGrant) -> Option<Finding> {
    let role = &asked.role;
    let is_written = dag.access_control.entries().iter().any(|entry| entry.role == *role);
    let is_read_only =
        (asked.written - DagRight::Read.into() - DagRight::ReadRuns.into()).is_empty();
    let is_overruled = asked.is_folder && scene.settings.folders_overrule();
    if !is_written || !is_read_only || asked.fault.is_some() || is_overruled {
        return None;
    }
    let edits_all =
        || scene.engine.view_with(&[role]).on_other_dags().of(DagAbility::Pause) == Verdict::Allow;
    let reason = match scene.wide_roles.contains(&**role) {
        _ if asked.is_folder => "its folder lets it edit the DAG",
        true if edits_all() => "it can edit every DAG",
        true if asked.written.is_empty() => "it can read every DAG",
        _ => return None,
    };
    let message = format!("The access_control of {} does not restrict {role}: {reason}.", dag.id);
    let edits = rewritten(scene.engine, dag, &[(role, DagRights::NONE)]);
    let finding = KIND.about(format_args!("{}:{role}", dag.id), message).at(dag, asked.line);
    Some(finding.for_role(role).fixed_by("Drop the entry, which does nothing", edits))
}
