//! The phases that Airflow follows with a sync: roles and overrides.

use super::{Progress, wait};
use crate::catalog::keys;
use crate::engine::{Draft, Settings, Stage};
use crate::export::{Override, Step};
use crate::model::{Edit, Environment};
use std::collections::BTreeSet;

/// Composer would create these by itself. Made beforehand, they have their members when a DAG arrives.
pub fn roles_to_create_early(current: &Environment, draft: &Draft) -> Vec<Edit> {
    let mut named = BTreeSet::new();
    for edit in &draft.edits {
        match edit {
            Edit::Membership { role, .. }
            | Edit::Permission { role, .. }
            | Edit::RoleBinding { role, held: true, .. } => {
                named.insert(role);
            }
            Edit::AddUser { user } => named.extend(&user.roles),
            _ => {}
        }
    }
    let no_dags_role = Settings::of(current).composer.no_dags_role;
    named.retain(|role| !current.roles.contains(role) && ***role != *no_dags_role);
    // A DAG that names a missing role syncs differently once the role is there.
    for entry in current.dags.iter().flat_map(|dag| dag.access_control.entries()) {
        named.remove(&entry.role);
    }
    named.into_iter().map(|role| Edit::CreateRole { role: role.clone() }).collect()
}

pub fn create_roles(progress: &mut Progress<'_>) {
    let edits = progress.take(&|_, edit| Stage::of(edit) == Some(Stage::Roles));
    let name = |edit: &Edit| match edit {
        Edit::CreateRole { role } => Some(role.clone()),
        _ => None,
    };
    let roles: BTreeSet<_> = edits.iter().filter_map(name).collect();
    if !roles.is_empty() {
        progress.steps.push(Step::CreateRoles(roles.into_iter().collect()));
        parse(progress, &edits);
    }
}

pub fn switches_policy(key: &str) -> bool {
    [keys::PER_FOLDER, keys::RBAC].contains(&key)
}

pub fn configure_all(progress: &mut Progress<'_>) {
    configure(progress, |_| true);
}

/// Changes the overrides whose keys `pick` chooses, in one update, once it is their turn.
pub fn configure(progress: &mut Progress<'_>, pick: fn(&str) -> bool) {
    let switches = |edit: &Edit| matches!(edit, Edit::Override { key, .. } if pick(key) && switches_policy(key));
    let awaits_files = progress.draft.files_first
        && progress.awaits(Stage::Files)
        && progress.pending.iter().any(switches);
    if !awaits_files && !progress.awaits(Stage::Roles) {
        update(progress, &pick);
    }
}

/// Airflow 1 has no Security menu until `rbac` is on, and most of its steps are done by hand there.
pub fn switch_roles_on(progress: &mut Progress<'_>) {
    if Settings::of(&progress.environment).rbac || !Settings::of(progress.target()).rbac {
        return;
    }
    // Per-folder roles still come on only after the new roles and the moves.
    let folders_wait = progress.awaits(Stage::Roles) || progress.awaits(Stage::Files);
    update(progress, &|key| key != keys::PER_FOLDER || !folders_wait);
}

fn update(progress: &mut Progress<'_>, pick: &dyn Fn(&str) -> bool) {
    let edits = progress.take(&|_, edit| matches!(edit, Edit::Override { key, .. } if pick(key)));
    let change = |edit: &Edit| match edit {
        Edit::Override { key, value } => Some(Override { key: key.clone(), value: value.clone() }),
        _ => None,
    };
    if !edits.is_empty() {
        progress.steps.push(Step::Configure(edits.iter().filter_map(change).collect()));
        parse(progress, &edits);
    }
}

pub fn awaits_policy(progress: &Progress<'_>) -> bool {
    let switches = |edit: &Edit| matches!(edit, Edit::Override { key, .. } if switches_policy(key));
    progress.pending.iter().any(switches)
}

/// Lets Airflow take the edits in, and waits until it has.
pub fn parse(progress: &mut Progress<'_>, edits: &[Edit]) {
    let before = progress.environment.clone();
    let mut after = Draft::after_stage(&before, edits);
    let behaviour = Settings::of(&after).catalog.behaviour;
    if after.overrides != before.overrides {
        // The web server restarts before the parse creates any role.
        let restarted = Environment { overrides: after.overrides.clone(), ..before.clone() };
        let restarted = Draft::after_role_sync(&restarted);
        for role in restarted.roles.iter() {
            after.roles.insert(role.clone());
        }
    }
    if behaviour.copies_user_role && after.grants != before.grants {
        // Airflow 1 reads access_control only in a role sync.
        progress.steps.push(Step::SyncRoles);
        after = Draft::after_role_sync(&after);
    }
    progress.environment = after;
    let waits = wait::after_parse(&before, progress);
    progress.steps.extend(waits);
}

pub fn sync_roles(progress: &mut Progress<'_>) {
    // A pending update restarts the web server, which does the same.
    if !progress.draft.syncs_roles || progress.awaits(Stage::Settings) {
        return;
    }
    let synced = Draft::after_role_sync(&progress.environment);
    if synced != progress.environment {
        progress.steps.push(Step::SyncRoles);
        progress.environment = synced;
    }
}

/// Only after the last parse, since a DAG that names a role would break, or bring it back.
pub fn delete_roles(progress: &mut Progress<'_>) {
    if !progress.is_parsed() {
        return;
    }
    let mut roles = BTreeSet::new();
    for edit in progress.take(&|_, edit| matches!(edit, Edit::DeleteRole { .. })) {
        let Edit::DeleteRole { role } = edit else { continue };
        roles.insert(role);
    }
    if !roles.is_empty() {
        progress.environment.remove_roles(&roles);
        progress.steps.extend(roles.into_iter().map(Step::DeleteRole));
    }
}
