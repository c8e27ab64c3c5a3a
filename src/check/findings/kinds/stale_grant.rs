use crate::catalog::Revocation;
use crate::change::grants::by_hand;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::model::{AccessControl, Dag, DagRights, RoleName};
use crate::text::words::some_of;
use std::collections::BTreeMap;

pub static KIND: Kind = Kind {
    id: "stale-grant",
    severity: Severity::Warning,
    title: "A role keeps grants that no DAG asks for",
    help: &[
        "Leaving access_control out takes nothing away, except on Airflow 2.6. An empty {} \
         revokes from Airflow 2.6 on, and a map always replaces the other grants. So a role that \
         was dropped with the whole argument keeps its access, as does a folder's role once \
         per-folder roles are off.",
        "Grants that were made in the UI on purpose look the same, so this is only a note unless \
         the DAG has an empty {}.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let mut by_role = BTreeMap::<_, Vec<_>>::new();
    for placed in scene.dags.iter().filter(|placed| placed.declared.others == Revocation::Keeps) {
        for (role, rights) in placed.unasked() {
            by_role.entry(role).or_default().push((placed.dag, rights));
        }
    }
    by_role.iter().map(|(role, grants)| about(scene, role, grants)).collect()
}

fn about(scene: &Scene<'_>, role: &RoleName, grants: &[(&Dag, DagRights)]) -> Finding {
    let dags: Vec<_> = grants.iter().map(|(dag, _)| *dag).collect();
    let emptied = dags.iter().any(|dag| matches!(dag.access_control, AccessControl::Map(_)));
    let names = some_of(dags.iter().map(|dag| &dag.id), 3);
    let hint =
        if emptied { " An empty access_control revokes nothing in this version." } else { "" };
    let revocable = grants.iter().filter(|_| scene.environment.is_exported(role));
    let edits = revocable.flat_map(|(dag, rights)| by_hand(role, &dag.id, *rights, false));
    KIND.about(
        role,
        format!("{role} has grants on {names} that no folder or access_control asks for.{hint}"),
    )
    .lowered_if(!emptied, Severity::Note)
    .for_role(role)
    .on_dags(&dags)
    .with_cases()
    .fixed_by("Revoke the grants", edits.collect())
}
