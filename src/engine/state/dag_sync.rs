//! What Airflow does to a DAG's stored grants when it syncs the DAG.

use super::{Declared, Fault, Rest, Settings, role_sync};
use crate::catalog::Revocation;
use crate::model::{
    Dag, DagGrants, DagId, DagRight, DagRights, Doubt, Environment, Role, RoleName,
};

impl Declared {
    /// The grants after a sync. `former_folder` is the role that the DAG's folder gave it until now.
    pub fn sync(&self, stored: &DagGrants, former_folder: Option<&str>) -> DagGrants {
        if self.wishes.iter().any(|wish| matches!(wish.fault, Some((Fault::NoDagsKey, _)))) {
            // Google's policy fails before the sync. That is read from its source, not measured.
            return DagGrants { doubt: Doubt::AnyRole, ..stored.clone() };
        }
        let mut grants = self.revoke(stored, former_folder);
        for wish in &self.wishes {
            let rights = wish.fault.as_ref().map_or(wish.rights(), |(_, granted)| *granted);
            grants.add(&wish.role, rights, DagRights::NONE);
            if wish.fault.is_some() {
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
            holds(declared.sync(&DagGrants::none(dag.clone()), None), role)
        })
}

/// The roles that a parse of the DAG creates, if they are missing.
pub(in crate::engine) fn created_roles<'a>(
    declared: &'a Declared,
    settings: &Settings,
) -> impl Iterator<Item = &'a RoleName> + use<'a> {
    let all = Declared::creates_roles(settings);
    declared.wishes.iter().filter(move |wish| all || wish.is_folder).map(|wish| &wish.role)
}

/// Syncs each DAG that Airflow would sync on the way from `before` to `after`, and creates their roles.
pub(in crate::engine) fn sync_changed(before: &Environment, after: &mut Environment) {
    let (then, now) = (Settings::of(before), Settings::of(after));
    let always = now.catalog.behaviour.syncs_unchanged_dags;
    let upgraded = before.airflow != after.airflow;
    let same_policy = !upgraded && then.per_folder == now.per_folder;
    let dags = after.dags.clone();
    let stoppers = stoppers(after, &now);
    for (old, dag) in before.dags.join(&dags) {
        let Some(dag) = dag else {
            if let Some(old) = old {
                after.store_grants(after_removal(&after.grants_on(&old.id), &now));
            }
            continue;
        };
        let untouched = same_policy && old.is_some_and(|old| std::ptr::eq(old, dag));
        if untouched && !(always && names_new_role(dag, before, after)) {
            continue;
        }
        let declared = Declared::of(dag, after, &now);
        let stored_alike = |old: &Dag| {
            let was = Declared::of(old, before, &then);
            let same_unread =
                dag.access_control.is_read() || old.access_control.same_value(&dag.access_control);
            let synced_anyway =
                always && (declared.rest == Rest::Nothing || was.others != declared.others);
            old.file == dag.file && was.is_same(&declared) && same_unread && !synced_anyway
        };
        if upgraded || !old.is_some_and(stored_alike) {
            created_roles(&declared, &now).for_each(|role| role_sync::ensure(after, role));
            let former_folder = old.and_then(|old| then.folder_role(old.file.as_ref()?));
            let stored = after.grants_on(&dag.id);
            let synced = declared.sync(&stored, former_folder);
            // Composer syncs a folder's DAG by itself, without `sync_perm`.
            let may_be_skipped = stoppers.iter().any(|stopper| *stopper != dag.id)
                && !declared.wishes.iter().any(|wish| wish.is_folder);
            after.store_grants(if may_be_skipped { either(stored, &synced) } else { synced });
        }
    }
    role_sync::copy_user_grants(after, now.catalog, |_| true);
}

/// Up to two DAGs at which Airflow 1's `sync_perm` fails, in an order that the file system picks.
fn stoppers(environment: &Environment, settings: &Settings) -> Vec<DagId> {
    if !settings.catalog.behaviour.fault_stops_other_dags {
        return Vec::new();
    }
    let is_faulty = |dag: &&Dag| {
        !dag.access_control.entries().is_empty()
            && Declared::of(dag, environment, settings).wishes.iter().any(|w| w.fault.is_some())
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
