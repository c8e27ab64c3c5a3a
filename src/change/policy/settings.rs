//! The overrides that a policy needs: per-folder roles, and what newcomers get.

use super::{Compiled, Drift, DriftKind, goal::Goal};
use crate::catalog::keys;
use crate::change::settings::{register_as, switch};
use crate::engine::EntryPoint;
use crate::model::Edit;

pub(super) fn compare(goal: &Goal<'_>, compiled: &mut Compiled) {
    let now = goal.engine.settings();
    let is_on = now.per_folder.is_some();
    if let Some(on) = goal.per_folder.filter(|on| *on != is_on) {
        let mut edits = vec![switch(keys::PER_FOLDER, on)];
        if !now.rbac {
            edits.push(switch(keys::RBAC, true));
        }
        let (state, wanted) = if on { ("off", "on") } else { ("on", "off") };
        let message = format!("Per-folder roles are {state}, and should be {wanted}.");
        let key = if goal.policy.teams.is_empty() { "per_folder_roles" } else { "teams" };
        compiled.drift.push(Drift::new(DriftKind::Setup, &[key], message, edits));
    }
    for &entry in now.entry_points() {
        let (who, wanted) = match entry {
            EntryPoint::Ui => ("Newcomers", &goal.newcomers),
            EntryPoint::Rest => ("Newcomers to the REST API", &goal.api_newcomers),
        };
        let registration = now.registration(entry);
        if registration.role == *wanted {
            continue;
        }
        let is_for_rest = |edit: &Edit| matches!(edit, Edit::Override { key, .. } if **key == *keys::REST_REGISTRATION);
        let mut edits = register_as(now, wanted);
        edits.retain(|edit| is_for_rest(edit) == (entry == EntryPoint::Rest));
        let kind = if registration.is_default { DriftKind::Setup } else { DriftKind::ByHand };
        let message = format!("{who} get {}, and should get {wanted}.", registration.role);
        let key = if goal.policy.newcomers.is_some() { "newcomers" } else { "base_role" };
        compiled.drift.push(Drift::new(kind, &[key], message, edits));
    }
}
