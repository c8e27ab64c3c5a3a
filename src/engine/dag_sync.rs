//! What Airflow does to a DAG's stored grants when it syncs the DAG.

use super::{Declared, Fault, Rest, Settings, role_sync};
use crate::catalog::Revocation;
use crate::model::{Dag, DagGrants, DagRights, Doubt, Environment, Role, RoleName};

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

/// The roles that a parse of the DAG creates, if they are missing.
pub(super) fn created_roles<'a>(
    declared: &'a Declared,
    settings: &Settings,
) -> impl Iterator<Item = &'a RoleName> + use<'a> {
    let all = Declared::creates_roles(settings);
    declared.wishes.iter().filter(move |wish| all || wish.is_folder).map(|wish| &wish.role)
}

/// Syncs each DAG that Airflow would sync on the way from `before` to `after`, and creates their roles.
pub(super) fn sync_changed(before: &Environment, after: &mut Environment) {
    let (then, now) = (Settings::of(before), Settings::of(after));
    let always = now.catalog.behaviour.syncs_unchanged_dags;
    let upgraded = before.airflow != after.airflow;
    let same_policy = !upgraded && then.per_folder == now.per_folder;
    let dags = after.dags.clone();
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
            after.store_grants(declared.sync(&after.grants_on(&dag.id), former_folder));
        }
    }
}

fn names_new_role(dag: &Dag, before: &Environment, after: &Environment) -> bool {
    let is_new = |role: &str| !before.roles.contains(role) && after.roles.contains(role);
    !before.roles.shares(&after.roles)
        && dag.access_control.entries().iter().any(|entry| is_new(&entry.role))
}
