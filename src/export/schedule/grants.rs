//! The phases that give or take permissions, IAM bindings and membership of groups.

use super::{Progress, structure};
use crate::engine::{Declared, Draft, Settings};
use crate::export::{BoundMember, Step};
use crate::model::{DagRights, Edit, Environment, Held, Permission, RoleName, Text};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Keeps a command short enough to read, and far below any limit on its length.
const MOST_RESOURCES: usize = 200;

/// Whether an edit of the draft is left for a phase to take.
pub fn is_pending(edit: &Edit, draft: &Draft) -> bool {
    match edit {
        Edit::AddUser { .. } | Edit::Membership { .. } | Edit::Active { .. } => false,
        // A later edit may have deleted the role, or made the grant again.
        Edit::DagGrant { role, dag, right, held: false } => {
            let Held { certain, maybe } = draft.environment.grants_on(dag).of(role);
            draft.environment.roles.contains(role) && !(certain | maybe).contains(*right)
        }
        _ => true,
    }
}

pub fn permissions(progress: &mut Progress<'_>, held: bool) {
    let settings = Settings::of(&progress.environment);
    let readiness = Readiness::of(progress, &settings);
    let mut changes = Vec::new();
    for edit in progress.take(&|progress, edit| readiness.allows(progress, edit, held)) {
        match edit {
            Edit::Permission { role, permission, .. } => {
                if let Some(role) = progress.environment.roles.get_mut(&role) {
                    set(&mut role.permissions, &permission, held);
                }
                changes.push((role, permission));
            }
            Edit::DagGrant { role, dag, right, .. } => {
                let Held { certain, maybe } = progress.target().grants_on(&dag).of(&role);
                let (right_only, mut grants) =
                    (DagRights::from(right), progress.environment.grants_on(&dag));
                grants.revoke(&role, right_only);
                grants.add(&role, certain & right_only, maybe & right_only);
                progress.environment.store_grants(grants);
                changes.push((role, settings.catalog.spell(right, &dag)));
            }
            _ => {}
        }
    }
    progress.steps = batches(changes, held);
}

/// What a sync that is still to come would undo.
struct Readiness {
    is_parsed: bool,
    awaits_policy: bool,
    /// Airflow 1's role sync copies User, so it must see User as the draft's first sync does.
    awaits_copy: bool,
    now: Settings,
    last: Settings,
}

impl Readiness {
    fn of(progress: &Progress<'_>, settings: &Settings) -> Self {
        let (environment, is_parsed) = (&progress.environment, progress.is_parsed());
        let is_synced = || Draft::after_role_sync(environment) == *environment;
        Self {
            is_parsed,
            awaits_policy: structure::awaits_policy(progress),
            awaits_copy: settings.catalog.behaviour.copies_user_role
                && !(is_parsed && (!progress.draft.syncs_roles || is_synced())),
            now: settings.clone(),
            last: Settings::of(progress.target()),
        }
    }

    fn allows(&self, progress: &Progress<'_>, edit: &Edit, giving: bool) -> bool {
        let exists = |role: &str| progress.environment.roles.contains(role);
        let Self { now, last, .. } = self;
        match edit {
            Edit::Permission { role, held, .. } if *held == giving => {
                let is_topped_up = self.awaits_policy && **role == *now.composer.no_dags_role;
                exists(role) && !self.awaits_copy && !is_topped_up
            }
            Edit::DagGrant { role, dag, right, held } if *held == giving => {
                let asks_for_it = |side: &Environment, settings| {
                    let declared = side.dags.get(dag).map(|dag| Declared::of(dag, side, settings));
                    declared.is_some_and(|declared| declared.rights_of(role).contains(*right))
                };
                let stays_revoked = || {
                    progress.environment.grants_on(dag).of(role).certain.contains(*right)
                        && !asks_for_it(&progress.environment, now)
                        && !asks_for_it(progress.target(), last)
                };
                exists(role) && !self.awaits_copy && (self.is_parsed || !held && stays_revoked())
            }
            _ => false,
        }
    }
}

/// One command takes roles times actions times resources, so it groups those that are alike.
fn batches(changes: Vec<(RoleName, Permission)>, held: bool) -> Vec<Step> {
    fn group<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
        let mut groups = BTreeMap::<K, Vec<V>>::new();
        for (key, value) in pairs {
            groups.entry(key).or_default().push(value);
        }
        groups
    }
    let actions = group(changes.into_iter().map(|(role, it)| ((role, it.resource), it.action)));
    let resources = group(actions.into_iter().map(|((role, resource), mut actions)| {
        actions.sort_unstable();
        actions.dedup();
        ((role, actions), resource)
    }));
    let roles = group(resources.into_iter().map(|((role, actions), all)| ((all, actions), role)));
    let mut steps = Vec::new();
    for ((resources, actions), roles) in roles {
        steps.extend(resources.chunks(MOST_RESOURCES).map(|resources: &[Text]| {
            Step::Permissions {
                roles: roles.clone(),
                actions: actions.clone(),
                resources: resources.to_vec(),
                held,
            }
        }));
    }
    steps
}

pub fn bindings(progress: &mut Progress<'_>, giving: bool) {
    let is_due = |_: &Progress<'_>, edit: &Edit| matches!(edit, Edit::IamBinding { held, .. } if *held == giving);
    for edit in progress.take(&is_due) {
        let Edit::IamBinding { binding, held } = edit else { continue };
        let bindings = &mut Arc::make_mut(&mut progress.environment.iam).bindings;
        set(bindings, &binding, held);
        progress.steps.push(Step::Binding { binding, held });
    }
}

/// All at one stroke, once their roles exist: each update takes minutes.
pub fn role_bindings(progress: &mut Progress<'_>) {
    let lacks_role = |edit: &Edit| matches!(edit, Edit::RoleBinding { role, held: true, .. } if !progress.environment.roles.contains(role));
    if progress.pending.iter().any(lacks_role) {
        return;
    }
    let mut changes = Vec::new();
    for edit in progress.take(&|_, edit| matches!(edit, Edit::RoleBinding { .. })) {
        let Edit::RoleBinding { role, member, held } = edit else { continue };
        changes.push(BoundMember { role, member, held });
    }
    if !changes.is_empty() {
        progress.environment.role_bindings = progress.target().role_bindings.clone();
        progress.steps.push(Step::RoleBindings(changes));
    }
}

pub fn groups(progress: &mut Progress<'_>, giving: bool) {
    let is_due = |_: &Progress<'_>, edit: &Edit| matches!(edit, Edit::GroupMember { held, .. } if *held == giving);
    for edit in progress.take(&is_due) {
        let Edit::GroupMember { group, member, held } = edit else { continue };
        if let Some(members) = Arc::make_mut(&mut progress.environment.iam).groups.get_mut(&group) {
            set(members, &member, held);
        }
        progress.steps.push(Step::GroupMember { group, member, held });
    }
}

fn set<T: Ord + Clone>(items: &mut BTreeSet<T>, item: &T, held: bool) {
    if held {
        items.insert(item.clone());
    } else {
        items.remove(item);
    }
}
