//! What a list of edits leaves behind, syncs included.

use super::apply::{Outcome, apply};
use super::{Declared, Refusal, Rest, Settings, dag_sync, moves::move_files, role_sync};
use crate::model::{Basis, DagRights, Edit, Environment};

/// The result of edits. It depends on what they set, and never on the order in which they were made.
#[derive(Clone, Debug)]
pub struct Draft {
    /// Those that changed something, in the order in which they applied.
    pub edits: Vec<Edit>,
    pub refused: Vec<(Edit, Refusal)>,
    /// After the overrides, the new roles, the parse of the DAG folder and the role sync.
    /// The way from here to `environment` is all commands.
    pub parsed: Environment,
    pub environment: Environment,
    /// Whether it counts on a role sync, so that a plan must cause one.
    pub syncs_roles: bool,
}

impl Draft {
    /// Of edits with one target, the last counts.
    pub fn new(current: &Environment, edits: &[Edit]) -> Self {
        let edits = in_order(edits);
        let (early, late) = edits.split_at(edits.partition_point(Edit::precedes_parse));
        let mut draft = Self {
            edits: Vec::new(),
            refused: Vec::new(),
            parsed: current.clone(),
            environment: current.clone(),
            syncs_roles: false,
        };
        draft.apply(early);
        if !draft.edits.is_empty() {
            dag_sync::sync_changed(current, &mut draft.environment);
        }
        let environment = &mut draft.environment;
        // A new override or version restarts the web server, which syncs roles.
        let restarts =
            environment.overrides != current.overrides || environment.airflow != current.airflow;
        draft.syncs_roles = restarts || environment.roles.len() != current.roles.len();
        if draft.syncs_roles {
            role_sync::sync(environment, |_| true);
        }
        draft.parsed = environment.clone();
        revoke_what_may_linger(current, environment);
        draft.apply(late);
        let changes_roles = draft.edits.iter().any(|edit| matches!(edit, Edit::Permission { .. }));
        if changes_roles && Settings::of(&draft.environment).catalog.behaviour.copies_user_role {
            draft.syncs_roles = true;
            role_sync::sync(&mut draft.environment, |_| true);
        }
        draft
    }

    fn apply(&mut self, edits: &[Edit]) {
        let is_move = |edit: &Edit| matches!(edit, Edit::MoveFile { .. });
        for batch in edits.chunk_by(|a, b| is_move(a) == is_move(b)) {
            let outcomes: Vec<Outcome> = if batch.first().is_some_and(is_move) {
                move_files(&mut self.environment, batch)
            } else {
                batch.iter().map(|edit| apply(&mut self.environment, edit)).collect()
            };
            for (edit, outcome) in batch.iter().zip(outcomes) {
                match outcome {
                    Ok(true) => self.edits.push(edit.clone()),
                    Ok(false) => {}
                    Err(refusal) => self.refused.push((edit.clone(), refusal)),
                }
            }
        }
    }
}

fn in_order(edits: &[Edit]) -> Vec<Edit> {
    let mut keyed: Vec<_> = edits.iter().rev().map(|edit| (edit.target(), edit)).collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    keyed.dedup_by(|a, b| a.0 == b.0);
    keyed.into_iter().map(|(_, edit)| edit.clone()).collect()
}

/// Where it is unknown whether Composer takes a grant away, the plan does, so that the draft is certain.
fn revoke_what_may_linger(current: &Environment, draft: &mut Environment) {
    let (then, now) = (Settings::of(current), Settings::of(draft));
    if draft.grants.shares(&current.grants) || now.per_folder.is_none() {
        return;
    }
    let parsed = draft.grants.clone();
    for (before, after) in current.grants.differences(&parsed) {
        let (Some(before), Some(after)) = (before, after) else { continue };
        let Some(old) = current.dags.get(&after.dag) else { continue };
        let was = Declared::of(old, current, &then);
        let rest =
            draft.dags.get(&after.dag).map_or(was.rest, |dag| Declared::of(dag, draft, &now).rest);
        let mut grants = after.clone();
        for grant in &after.roles {
            let (held, _) = before.of(&grant.role);
            let from_folder = held == DagRights::FOLDER
                && was.wish(&grant.role).is_some_and(|wish| wish.is_folder);
            let explained = rest == Rest::Nothing || rest == Rest::NotRead && from_folder;
            let exported =
                draft.roles.get(&grant.role).is_some_and(|role| role.basis == Basis::Known);
            if explained && exported {
                grants.revoke(&grant.role, grant.maybe & held);
            }
        }
        draft.store_grants(grants);
    }
}
