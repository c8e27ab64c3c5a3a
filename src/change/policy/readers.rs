//! The grant that lets a team's readers read each DAG of its folder.
//!
//! With per-folder roles, a DAG's sync wipes every grant that its `access_control` does not name,
//! so only an entry there lasts. Without the source, a grant by hand is the next best on Airflow 2,
//! which syncs a DAG only when it changes. Airflow 1 and 3 would wipe it within minutes.

use super::{Compiled, Drift, DriftKind, goal::Goal};
use crate::change::access_control::AccessMap;
use crate::engine::{Declared, Engine, Rest, Settings};
use crate::model::{Dag, DagRight, Edit, RoleName, Team};
use crate::text::words::{count, some_of};

/// What a DAG needs so that a role reads it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Nothing,
    Entry,
    GrantByHand,
    /// Only an entry would do, and its `access_control` cannot be rewritten.
    Source,
}

/// `settings` are those that the policy leads to.
pub(super) fn need(engine: &Engine, settings: &Settings, dag: &Dag, role: &RoleName) -> Need {
    let environment = engine.environment();
    let declared = Declared::of(dag, environment, settings);
    let is_declared = declared.rights_of(role).contains(DagRight::Read);
    if declared.rest == Rest::Nothing && Declared::creates_roles(settings) && !is_declared {
        return Need::Entry;
    }
    let stored = environment.grants.get(&dag.id).map(|grants| grants.of(role).certain);
    // Switching per-folder roles on syncs every DAG.
    let stays = is_declared || engine.settings().per_folder.is_some();
    if stays && stored.is_some_and(|rights| rights.contains(DagRight::Read)) {
        Need::Nothing
    } else if is_declared || !settings.catalog.behaviour.syncs_unchanged_dags {
        Need::GrantByHand
    } else {
        Need::Source
    }
}

pub(super) fn compare(goal: &Goal<'_>, compiled: &mut Compiled) {
    let mut by_hand = 0;
    for (name, _) in goal.policy.teams.iter().filter(|(_, team)| !team.readers().is_empty()) {
        let (role, place) = (Team::readers_role(name), ["teams", name, "readers"]);
        let (mut ungranted, mut unread) = (Vec::new(), Vec::new());
        for dag in goal.folders.get(&**name).into_iter().flatten() {
            match need(goal.engine, &goal.settings, dag, &role) {
                Need::Nothing => {}
                Need::GrantByHand => ungranted.push(&dag.id),
                Need::Source => unread.push(&dag.id),
                Need::Entry => {
                    let message = format!("The access_control of {} must let {role} read.", dag.id);
                    let edits = vec![entry(goal, dag, &role)];
                    let drift = Drift::new(DriftKind::Setup, &place, message, edits);
                    compiled.drift.push(Drift { dag: Some(dag.id.clone()), ..drift });
                }
            }
        }
        if !ungranted.is_empty() {
            by_hand += ungranted.len();
            let message = format!("{role} lacks a grant on {}.", some_of(ungranted.iter(), 3));
            let grants = ungranted.into_iter().map(|dag| Edit::DagGrant {
                role: role.clone(),
                dag: dag.clone(),
                right: DagRight::Read,
                held: true,
            });
            compiled.drift.push(Drift::new(DriftKind::Setup, &place, message, grants.collect()));
        }
        if !unread.is_empty() {
            let advice = if Declared::creates_roles(&goal.settings) {
                "Name the role in their access_control, which Rolecall could not read."
            } else {
                "Before Airflow 2.1.4 a folder's role also overrules access_control."
            };
            let dags = some_of(unread.iter(), 3);
            let message = format!(
                "{role} lacks a grant on {dags}, and this version wipes one made by hand. {advice}"
            );
            compiled.drift.push(Drift::new(DriftKind::Unknown, &place, message, Vec::new()));
        }
    }
    if by_hand > 0 {
        compiled.notes.push(format!(
            "Readers get {} by hand, which lasts until the DAG next changes. An entry in its access_control lasts for good.",
            count(by_hand, "DAG")
        ));
    }
}

fn entry(goal: &Goal<'_>, dag: &Dag, role: &RoleName) -> Edit {
    let mut map = AccessMap::new(&dag.access_control, goal.engine.catalog());
    map.set(role, map.rights(role) | DagRight::Read.into());
    Edit::AccessControl { dag: dag.id.clone(), value: map.value() }
}
