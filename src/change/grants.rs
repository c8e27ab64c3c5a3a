//! Grants on single DAGs that are made or removed by hand.

use super::Proposal;
use crate::engine::Engine;
use crate::model::{DagId, DagRights, Edit, RoleName};

pub(crate) fn by_hand(role: &RoleName, dag: &DagId, rights: DagRights, held: bool) -> Vec<Edit> {
    let edit = |right| Edit::DagGrant { role: role.clone(), dag: dag.clone(), right, held };
    rights.iter().map(edit).collect()
}

/// Leaves a role with exactly these rights.
pub fn set(engine: &Engine, role: &RoleName, dag: &DagId, wanted: DagRights) -> Proposal {
    let held = engine.environment().grants_on(dag).of(role);
    let mut edits = by_hand(role, dag, wanted - held.certain, true);
    edits.extend(by_hand(role, dag, held.possible() - wanted, false));
    Proposal { label: format!("Changed what {role} holds on {dag}"), edits }
}
