//! How a script can tell that Airflow has parsed a change.

use super::Progress;
use crate::engine::{Declared, Settings};
use crate::export::{Sign, SourceChange, Step};
use crate::model::{DagId, Edit, Environment};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// The waits for the parse that has just led from `before` to where `progress` is.
pub fn after_parse(before: &Environment, progress: &Progress<'_>) -> Vec<Step> {
    let after = &progress.environment;
    let mut signs = Vec::from_iter(no_dags_role(before, progress));
    let mut seen: FxHashSet<&DagId> = progress.steps.iter().flat_map(deployed).collect();
    for (old, new) in before.grants.differences(&after.grants) {
        let Some(dag) = old.or(new).map(|grants| &grants.dag) else { continue };
        if let Some(sign) = sign(dag, before, progress) {
            signs.push(sign);
            seen.insert(dag);
        }
    }
    let settings = Settings::of(after);
    let switched = Settings::of(before).per_folder != settings.per_folder;
    let is_undone_by_parse = |edit: &Edit| {
        let Edit::DagGrant { role, dag: id, right, held } = edit else { return None };
        let dag = after.dags.get(id).filter(|_| !seen.contains(id))?;
        let changed = before.dags.get(id) != Some(dag)
            || before.grants.get(id) != after.grants.get(id)
            || switched && dag.folder().is_some();
        let is_declared = || Declared::of(dag, after, &settings).rights_of(role).contains(*right);
        (changed && (*held || is_declared())).then(|| id.clone())
    };
    let unseen: BTreeSet<_> = progress.pending.iter().filter_map(is_undone_by_parse).collect();
    let mut steps = Vec::new();
    if !signs.is_empty() {
        steps.push(Step::Wait(signs));
    }
    if !unseen.is_empty() {
        steps.push(Step::AwaitParse(unseen.into_iter().collect()));
    }
    steps
}

/// These need no wait of their own: the step that deploys them already asks for one.
fn deployed(step: &Step) -> impl Iterator<Item = &DagId> {
    let changes = match step {
        Step::Deploy(changes) => changes.as_slice(),
        _ => &[],
    };
    changes.iter().filter_map(|change| match change {
        SourceChange::Write { dag, .. } => Some(dag),
        _ => None,
    })
}

fn no_dags_role(before: &Environment, progress: &Progress<'_>) -> Option<Sign> {
    let settings = Settings::of(&progress.environment);
    let role = progress.environment.roles.get(settings.composer.no_dags_role)?;
    let permission = role.permissions.first()?.clone();
    (!before.roles.contains(&role.name)).then(|| Sign {
        role: role.name.clone(),
        permission,
        held: true,
    })
}

/// A grant that certainly comes or goes with the parse. No later step may change it, or a second
/// run of the script would wait for ever.
fn sign(dag: &DagId, before: &Environment, progress: &Progress<'_>) -> Option<Sign> {
    let [old, new, last] =
        [before, &progress.environment, progress.target()].map(|side| side.grants_on(dag));
    let catalog = Settings::of(before).catalog;
    let gained = new.roles.iter().map(|grant| {
        let role = &grant.role;
        (role, (grant.rights & last.of(role).certain) - old.of(role).possible(), true)
    });
    let lost = old.roles.iter().map(|grant| {
        let role = &grant.role;
        (role, grant.rights - new.of(role).possible() - last.of(role).possible(), false)
    });
    gained.chain(lost).find_map(|(role, rights, held)| {
        Some(Sign {
            role: role.clone(),
            permission: catalog.spell(rights.iter().next()?, dag),
            held,
        })
    })
}
