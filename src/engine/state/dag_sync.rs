//! What Airflow does to a DAG's stored grants when it syncs the DAG.

use super::{Declared, Fault, Rest, Settings, rivals::Rivals, role_sync};
use crate::catalog::Revocation;
use crate::model::{
    AccessControl, Cause, Dag, DagGrants, DagId, DagRight, DagRights, Doubt, Environment, Role,
    RoleName, UnnamedDag,
};
use std::borrow::Cow;

impl Declared {
    /// What a sync gives a DAG that had no grants.
    pub fn asked(&self, dag: &DagId) -> DagGrants {
        self.sync(&DagGrants::none(dag.clone()), None)
    }

    /// Whether it is known to ask for a grant that is not stored.
    pub fn asks_for_more(&self, stored: &DagGrants) -> bool {
        let asked = self.asked(&stored.dag);
        asked.roles.iter().any(|grant| !(grant.rights - stored.of(&grant.role).certain).is_empty())
    }

    /// The grants after a sync. `former_folder` is the role that the DAG's folder gave it until now.
    pub fn sync(&self, stored: &DagGrants, former_folder: Option<&str>) -> DagGrants {
        if self
            .declarations
            .iter()
            .any(|declaration| matches!(declaration.fault, Some((Fault::NoDagsKey, _))))
        {
            // Google's policy fails before the sync. That is read from its source, not measured.
            return DagGrants { doubt: Doubt::AnyRole, ..stored.clone() };
        }
        let mut grants = self.revoke(stored, former_folder);
        for declaration in &self.declarations {
            let rights =
                declaration.fault.as_ref().map_or(declaration.rights(), |(_, granted)| *granted);
            grants.add(&declaration.role, rights, DagRights::NONE);
            if declaration.fault.is_some() {
                break;
            }
        }
        grants
    }

    fn revoke(&self, stored: &DagGrants, former_folder: Option<&str>) -> DagGrants {
        let mut grants = revoke_unless(stored, |role, held| {
            // An unread map is taken not to repeat what the folder already gave.
            let from_folder = former_folder == Some(role) && held == DagRights::FOLDER;
            let fate = match self.rest {
                Rest::Nothing => self.others,
                Rest::NotRead if from_folder => self.others,
                Rest::NotRead | Rest::Computed => Revocation::Unknown,
            };
            (self.rights_of(role), fate)
        });
        grants.doubt = match (self.rest, self.others) {
            (Rest::Computed, _) => Doubt::AnyRole,
            (Rest::Nothing, Revocation::Wipes) => Doubt::Nobody,
            _ => stored.doubt,
        };
        grants
    }
}

/// `judge` gives the rights that a role keeps for certain, and the fate of its others. Admin keeps all.
fn revoke_unless(
    stored: &DagGrants,
    judge: impl Fn(&str, DagRights) -> (DagRights, Revocation),
) -> DagGrants {
    let mut grants = DagGrants { doubt: stored.doubt, ..DagGrants::none(stored.dag.clone()) };
    for grant in &stored.roles {
        let (kept, fate) = judge(&grant.role, grant.rights);
        let (rights, maybe) = match fate {
            _ if *grant.role == *Role::ADMIN => (grant.rights, grant.maybe),
            Revocation::Keeps => (grant.rights, grant.maybe),
            Revocation::Wipes => (grant.rights & kept, grant.maybe & kept),
            Revocation::Unknown => (grant.rights & kept, grant.rights | grant.maybe),
        };
        grants.set(&grant.role, rights, maybe);
    }
    grants
}

/// The grants that are left when a DAG's file is deleted.
fn after_removal(stored: &DagGrants, settings: &Settings) -> DagGrants {
    let fate = settings.per_folder.map_or(Revocation::Keeps, |per_folder| per_folder.on_delete);
    revoke_unless(stored, |_, _| (DagRights::NONE, fate))
}

/// Whether Airflow gives a role this right back by itself, with no change to the DAG.
pub(in crate::engine) fn comes_back(
    role: &str,
    right: DagRight,
    dag: &DagId,
    environment: &Environment,
    settings: &Settings,
) -> bool {
    let holds = |grants: DagGrants, role| grants.of(role).certain.contains(right);
    let is_copied = role_sync::follows_user(role, settings.catalog)
        && holds(environment.grants_on(dag), role_sync::USER);
    let soon_synced =
        environment.dags.get(dag).filter(|_| settings.catalog.behaviour.syncs_unchanged_dags);
    is_copied
        || soon_synced.is_some_and(|source| {
            let declared = Declared::of(source, environment, settings);
            holds(declared.asked(dag), role)
        })
}

/// The roles that a parse of the DAG creates, if they are missing.
pub(in crate::engine) fn created_roles<'a>(
    declared: &'a Declared,
    settings: &Settings,
) -> impl Iterator<Item = &'a RoleName> + use<'a> {
    let all = Declared::creates_roles(settings);
    declared
        .declarations
        .iter()
        .filter(move |declaration| all || declaration.is_folder)
        .map(|declaration| &declaration.role)
}

/// Syncs each DAG that Airflow would sync on the way from `before` to `after`, and creates their roles.
pub(in crate::engine) fn sync_changed(before: &Environment, after: &mut Environment) {
    let passage = Passage::new(before, after);
    let (dags, places) = (after.dags.clone(), after.unnamed_dags.clone());
    let rivals = Rivals::new(&places, after, &passage.now);
    for (old, dag) in before.dags.join(&dags) {
        let Some(dag) = dag else {
            if let Some(old) = old {
                after.store_grants(after_removal(&after.grants_on(&old.id), &passage.now));
            }
            continue;
        };
        let dag = without_stale_mark(old, dag, after);
        if let Some(mut grants) = passage.sync(old, &dag, after) {
            rivals.widen(&mut grants);
            after.store_grants(grants);
        }
    }
    let is_known = |place: &UnnamedDag| {
        let mut known = before.unnamed_dags.iter();
        passage.has_same_rules
            && known.any(|known| known == place || place.is_unchanged_from(known))
    };
    let is_new = |place: &&UnnamedDag| !is_known(place);
    if !passage.has_same_rules || before.unnamed_dags != places {
        let rivals = Rivals::new(places.iter().filter(is_new), after, &passage.now);
        for dag in dags.iter().filter(|_| !rivals.is_empty()) {
            let mut grants = after.grants_on(&dag.id);
            rivals.widen(&mut grants);
            after.store_grants(grants);
        }
    }
    role_sync::copy_user_grants(after, passage.now.catalog, |_| true);
}

/// Once an edit changes a DAG, what a cluster policy makes of it is no longer known.
fn without_stale_mark<'a>(
    old: Option<&Dag>,
    dag: &'a Dag,
    after: &mut Environment,
) -> Cow<'a, Dag> {
    let is_edited = |old: &Dag| {
        old.is_final
            && old.inputs == dag.inputs
            && (old.file != dag.file || !old.access_control.same_value(&dag.access_control))
    };
    if !dag.is_final || after.cluster_policy.is_none() || !old.is_some_and(is_edited) {
        return Cow::Borrowed(dag);
    }
    let unmarked = Dag { is_final: false, ..dag.clone() };
    after.dags.insert(unmarked.clone());
    Cow::Owned(unmarked)
}

/// What is the same for every DAG on the way from one environment to the next.
struct Passage<'a> {
    before: &'a Environment,
    then: Settings,
    now: Settings,
    is_upgrade: bool,
    has_same_policy: bool,
    /// Whether the version, per-folder roles and the cluster policy all stay.
    has_same_rules: bool,
    stoppers: Vec<DagId>,
}

impl<'a> Passage<'a> {
    fn new(before: &'a Environment, after: &Environment) -> Self {
        let (then, now) = (Settings::of(before), Settings::of(after));
        let is_upgrade = before.airflow != after.airflow;
        let has_same_policy = before.has_same_policy(after);
        let has_same_rules = !is_upgrade && has_same_policy && then.per_folder == now.per_folder;
        let stoppers = stoppers(after, &now);
        Self { before, then, now, is_upgrade, has_same_policy, has_same_rules, stoppers }
    }

    /// The DAG's grants after its sync. Nothing, if Airflow has no reason to sync it.
    fn sync(&self, old: Option<&Dag>, dag: &Dag, after: &mut Environment) -> Option<DagGrants> {
        let always = self.now.catalog.behaviour.syncs_unchanged_dags;
        let is_untouched = self.has_same_rules && old.is_some_and(|old| std::ptr::eq(old, dag));
        if is_untouched && !(always && names_new_role(dag, self.before, after)) {
            return None;
        }
        let declared = Declared::of(dag, after, &self.now);
        let stored = after.grants_on(&dag.id);
        let has_same_source = old.is_some_and(|old| self.has_same_source(old, dag, after));
        if let Some(old) =
            old.filter(|old| has_same_source && self.is_stored_alike(old, dag, &declared))
        {
            // Airflow syncs a DAG whatever has changed in it, which brings back what was revoked by hand.
            let mut grants = stored;
            grants.allow_for(&DagGrants { doubt: Doubt::Nobody, ..declared.asked(&dag.id) });
            return (old.inputs != dag.inputs).then_some(grants);
        }
        for role in created_roles(&declared, &self.now) {
            role_sync::ensure(after, role);
        }
        let former_folder = old.and_then(|old| self.then.folder_role(old.file.as_ref()?));
        let mut synced = declared.sync(&stored, former_folder);
        if has_same_source
            && declared.rest == Rest::Computed
            && old.is_some_and(|old| self.was_in_effect(old))
        {
            // The same source asks for the same again, and the stored grants show the most that can be.
            synced.doubt = stored.doubt;
        }
        if old.is_some_and(|old| is_first_known(old, dag)) {
            // It may well be what Airflow has had all along, and then nothing syncs.
            synced.allow_for(&stored);
        }
        // Composer syncs a folder's DAG by itself, without `sync_perm`.
        let may_be_skipped = self.stoppers.iter().any(|stopper| *stopper != dag.id)
            && !declared.declarations.iter().any(|declaration| declaration.is_folder);
        Some(if may_be_skipped { either(stored, &synced) } else { synced })
    }

    /// Whether all that could not be worked out about the DAG is certain to be as it was.
    fn has_same_source(&self, old: &Dag, dag: &Dag, after: &Environment) -> bool {
        let same_unread =
            dag.access_control.is_read() || old.access_control.same_value(&dag.access_control);
        // A policy may look at anything in a DAG.
        let same_for_policy = || {
            self.has_same_policy
                && (&old.file, &old.inputs) == (&dag.file, &dag.inputs)
                && old.access_control.same_value(&dag.access_control)
        };
        let is_under_policy = after.cluster_policy.is_some() && !dag.is_final;
        same_unread && old.also_in == dag.also_in && (!is_under_policy || same_for_policy())
    }

    /// Whether Airflow would store the same map, and so see no reason to sync.
    fn is_stored_alike(&self, old: &Dag, dag: &Dag, declared: &Declared) -> bool {
        let was = Declared::of(old, self.before, &self.then);
        let is_synced_anyway = self.now.catalog.behaviour.syncs_unchanged_dags
            && (declared.rest == Rest::Nothing || was.others != declared.others);
        !self.is_upgrade && old.file == dag.file && was.is_same(declared) && !is_synced_anyway
    }

    /// Whether the stored grants came from the very thing that is unknown about the DAG.
    fn was_in_effect(&self, old: &Dag) -> bool {
        let was_overruled = self.then.per_folder.is_some_and(|per_folder| !per_folder.merges);
        old.file.is_some() && old.also_in.is_empty() && !was_overruled && self.then.rbac
    }
}

/// Whether a DAG's `access_control` has come to light, which does not mean that it has changed.
fn is_first_known(old: &Dag, dag: &Dag) -> bool {
    let was_unread = matches!(
        old.access_control,
        AccessControl::Computed { cause: Cause::EarlierSourceUnread, .. }
    );
    was_unread || dag.is_final && !old.is_final
}

/// Up to two DAGs at which Airflow 1's `sync_perm` fails, in an order that the file system picks.
fn stoppers(environment: &Environment, settings: &Settings) -> Vec<DagId> {
    if !settings.catalog.behaviour.fault_stops_other_dags {
        return Vec::new();
    }
    let is_faulty = |dag: &&Dag| {
        !dag.access_control.entries().is_empty()
            && Declared::of(dag, environment, settings)
                .declarations
                .iter()
                .any(|w| w.fault.is_some())
    };
    environment.dags.iter().filter(is_faulty).take(2).map(|dag| dag.id.clone()).collect()
}

/// What is known of grants that are one or the other.
fn either(ours: DagGrants, theirs: &DagGrants) -> DagGrants {
    let doubt = ours.doubt.max(theirs.doubt);
    let mut grants = DagGrants { doubt, ..DagGrants::none(ours.dag.clone()) };
    for grant in ours.roles.iter().chain(&theirs.roles) {
        let certain = ours.of(&grant.role).certain & theirs.of(&grant.role).certain;
        grants.add(&grant.role, certain, grant.rights | grant.maybe);
    }
    grants
}

fn names_new_role(dag: &Dag, before: &Environment, after: &Environment) -> bool {
    let is_new = |role: &str| !before.roles.contains(role) && after.roles.contains(role);
    !before.roles.shares(&after.roles)
        && dag.access_control.entries().iter().any(|entry| is_new(&entry.role))
}
