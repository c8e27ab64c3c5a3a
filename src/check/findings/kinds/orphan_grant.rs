use crate::change::grants::by_hand;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::model::{DagGrants, Role};
use crate::text::words::some_of;

pub static KIND: Kind = Kind {
    id: "orphan-grant",
    severity: Severity::Warning,
    title: "Grants outlive their DAG",
    help: &[
        "Deleting a DAG leaves its grants behind. A new DAG with the same id inherits them, \
         unless its own sync strips them.",
        "Where some DAGs' ids could not be worked out, the grant may belong to one of those: then \
         this is only a note, with no fix.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let environment = scene.environment;
    // With no DAG at all, the list of DAGs was not imported.
    let was_listed = !environment.dags.is_empty() || !scene.current.dags.is_empty();
    let pairs = environment.dags.join(&environment.grants).filter(|_| was_listed);
    let orphans = pairs.filter_map(|(dag, grants)| grants.filter(|_| dag.is_none()));
    orphans.filter_map(|grants| about(scene, grants)).collect()
}

fn about(scene: &Scene<'_>, stored: &DagGrants) -> Option<Finding> {
    let (id, is_gone) = (&stored.dag, scene.environment.unnamed_dags.is_empty());
    let grants =
        stored.roles.iter().filter(|grant| *grant.role != *Role::ADMIN && !grant.rights.is_empty());
    let roles: Vec<_> = grants.clone().map(|grant| grant.role.clone()).collect();
    roles.first()?;
    let state = if is_gone { "is gone" } else { "may be gone" };
    let message = format!(
        "The DAG {id} {state}, and grants on it are left with {}.",
        some_of(roles.iter(), 3)
    );
    let can_revoke = is_gone && roles.iter().all(|role| scene.environment.is_exported(role));
    let edits = grants
        .filter(|_| can_revoke)
        .flat_map(|grant| by_hand(&grant.role, id, grant.rights | grant.maybe, false));
    let finding = KIND.about(id, message).lowered_if(!is_gone, Severity::Note);
    Some(Finding {
        roles,
        dags: vec![id.clone()],
        ..finding.fixed_by("Revoke the grants", edits.collect())
    })
}
