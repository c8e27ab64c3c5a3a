use crate::change::grants::by_hand;
use crate::check::findings::{
    Finding, Kind, Severity,
    scene::{Placed, Scene},
};
use crate::model::{Held, RoleName};
use crate::text::words::some_of;

pub static KIND: Kind = Kind {
    id: "grant-not-stored",
    severity: Severity::Warning,
    title: "A DAG's grant has not taken effect",
    help: &[
        "The DAG's folder or access_control asks for a grant that the role does not hold. Airflow \
         2 syncs a DAG only when it changes, so a role that was created later, or a grant that \
         was removed by hand, stays as it is.",
        "The next change to the DAG, or sync-perm --include-dags, gives the grant. The fix gives \
         it now.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    scene.dags.iter().filter_map(|placed| about(scene, placed)).collect()
}

fn about(scene: &Scene<'_>, Placed { dag, declared, grants }: &Placed<'_>) -> Option<Finding> {
    // A fault or a second file explains it, and has a finding of its own.
    if declared.declarations.iter().any(|asked| asked.fault.is_some()) || !dag.also_in.is_empty() {
        return None;
    }
    let (mut roles, mut edits) = (Vec::<RoleName>::new(), Vec::new());
    for asked in &declared.declarations {
        let Held { certain: held, maybe } =
            grants.map(|grants| grants.of(&asked.role)).unwrap_or_default();
        let missing = asked.rights() - held - maybe;
        if !missing.is_empty() && scene.environment.is_exported(&asked.role) {
            roles.push(asked.role.clone());
            edits.extend(by_hand(&asked.role, &dag.id, missing, true));
        }
    }
    let line = declared.declaration(roles.first()?)?.line;
    let message = format!(
        "{} asks for a grant to {}, which is not stored.",
        dag.id,
        some_of(roles.iter(), 3)
    );
    let finding = KIND.about(&dag.id, message).at(dag, line).fixed_by("Store the grant now", edits);
    Some(Finding { roles, ..finding })
}
