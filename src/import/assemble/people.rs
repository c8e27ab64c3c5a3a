//! Airflow's list of users replaces the known one. A sheet only adds to it.

use super::roles::is_but_for_spaces;
use crate::catalog::Catalog;
use crate::engine::Settings;
use crate::import::{ImportReport, part::People};
use crate::model::{Assumption, Email, Environment, RoleName, User};
use crate::text::words::some_of;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

pub fn join(environment: &mut Environment, parts: Vec<People>, report: &mut ImportReport) {
    if parts.is_empty() {
        return;
    }
    let (sheets, exports): (Vec<_>, Vec<_>) = parts.into_iter().partition(|people| people.is_sheet);
    let is_exported = !exports.is_empty();
    let mut users: BTreeMap<Email, User> = BTreeMap::new();
    let mut differing = BTreeSet::new();
    if is_exported {
        environment.set_assumed(
            Assumption::EveryoneActive,
            exports.iter().all(|people| !people.has_active_flag),
        );
        environment.set_assumed(Assumption::RegisteredByAddress, false);
    } else {
        users.extend(environment.users.iter().map(|user| (user.email.clone(), user.clone())));
    }
    for mut people in exports {
        if people.may_lack_spaces {
            respell(&mut people, environment, is_but_for_spaces);
        }
        for mut user in people.users {
            let known = users.get(&user.email).or_else(|| environment.users.get(&user.email));
            user.inactive |= !people.has_active_flag && known.is_some_and(|known| known.inactive);
            differing.extend(
                users
                    .get(&user.email)
                    .filter(|other| other.roles != user.roles)
                    .map(|other| other.email.clone()),
            );
            users.insert(user.email.clone(), user);
        }
    }
    let known: FxHashMap<String, Email> =
        users.keys().map(|email| (email.to_lowercase(), email.clone())).collect();
    for mut people in sheets {
        respell(&mut people, environment, str::eq_ignore_ascii_case);
        for user in people.users {
            match known.get(&user.email.to_lowercase()).and_then(|email| users.get_mut(email)) {
                Some(record) if is_exported => {
                    differing.extend((record.roles != user.roles).then_some(user.email))
                }
                Some(record) => {
                    record.inactive =
                        if people.has_active_flag { user.inactive } else { record.inactive };
                    record.roles = user.roles;
                }
                None => {
                    environment.set_assumed(Assumption::RegisteredByAddress, true);
                    let roles = user.roles.clone();
                    users.entry(user.email.clone()).or_insert(user).roles.extend(roles);
                }
            }
        }
    }
    if !differing.is_empty() {
        let people = some_of(differing.iter(), 5);
        report.note(format!("The files disagree about the roles of {people}: Airflow's own export is used, and of two the last by name."));
    }
    environment.users = users.into_values().collect();
}

/// A role that does not exist, but is like exactly one that does, is that one.
fn respell(people: &mut People, environment: &Environment, is_like: fn(&str, &str) -> bool) {
    let settings = Settings::of(environment);
    let built_in = Catalog::of(environment.release).roles.iter();
    let mut known: BTreeSet<&str> =
        environment.roles.iter().chain(built_in).map(|role| &*role.name).collect();
    known.insert(settings.composer.no_dags_role);
    for dag in environment.dags.iter() {
        known.extend(dag.file.as_ref().and_then(|file| settings.folder_role(file)));
        known.extend(dag.access_control.entries().iter().map(|entry| &*entry.role));
    }
    let mut spellings = FxHashMap::<RoleName, RoleName>::default();
    let mut spell = |role: &RoleName| {
        let spelling = spellings.entry(role.clone()).or_insert_with(|| {
            let mut alike =
                known.iter().filter(|name| !known.contains(&**role) && is_like(name, role));
            alike
                .next()
                .filter(|_| alike.next().is_none())
                .map_or_else(|| role.clone(), |&name| name.into())
        });
        spelling.clone()
    };
    for user in &mut people.users {
        user.roles = user.roles.iter().map(&mut spell).collect();
    }
}
