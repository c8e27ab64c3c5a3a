//! Newer DAGs or settings with older roles: Airflow has synced since those were exported.

use super::settings_are_assumed;
use crate::engine::{self, Draft};
use crate::import::ImportReport;
use crate::model::{Basis, Edit, Environment, FolderChange};

pub fn resync(before: &Environment, now: &mut Environment, report: &mut ImportReport) {
    let has_stored_grants = before.roles.iter().any(|role| role.basis == Basis::Known);
    // With no DAGs before, these are not newer ones but the rest of one import.
    if !has_stored_grants || before.dags.is_empty() {
        return;
    }
    let mut before = before.clone();
    if settings_are_assumed(&before) {
        // They have not changed, but come to light.
        (before.airflow, before.release, before.overrides) =
            (now.airflow, now.release, now.overrides.clone());
    }
    let mut edits = engine::edits_between(&before, now);
    edits.retain(|edit| match edit {
        // A DAG that was only not named or placed yet has its grants in the export.
        Edit::AddDag { dag } => !before.dags.contains(&dag.id) && !before.grants.contains(&dag.id),
        Edit::RemoveDag { dag } => !now.dags.contains(dag),
        other => other.precedes_parse(),
    });
    // Source that is read for the first time is what the stored grants came from.
    if before.was_read_from_source() {
        edits
            .push(Edit::Folder(FolderChange::between(&before, now, |old, _| old.inputs.is_some())));
    }
    let synced = Draft::new(&before, &edits).parsed;
    if (&synced.roles, &synced.grants) != (&before.roles, &before.grants) {
        (now.roles, now.grants) = (synced.roles, synced.grants);
        report.note("The roles were not exported again: they are taken to be as Airflow's sync of what changed leaves them.".to_owned());
    }
}
