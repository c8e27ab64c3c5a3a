//! Airflow's whole list of users replaces the known one. Part of it, or a sheet, removes nobody.

use super::roles::is_but_for_spaces;
use crate::catalog::Catalog;
use crate::engine::Settings;
use crate::import::ImportReport;
use crate::import::part::{People, Source};
use crate::model::{Account, Assumption, Email, Environment, RoleName, User};
use crate::text::words::some_of;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

pub fn join(environment: &mut Environment, mut parts: Vec<People>, report: &mut ImportReport) {
    if !parts.is_empty() {
        parts.sort_by_key(|people| people.source);
        let (sheets, exports) = parts.into_iter().partition(|it| it.source == Source::Sheet);
        let mut joined = Joined::default();
        joined.add_exports(exports, environment);
        joined.add_sheets(sheets, environment, report);
        if !joined.disputed.is_empty() {
            let people = some_of(joined.disputed.iter(), 5);
            report.note(format!(
                "The files disagree about the roles of {people}: Airflow's own export is used."
            ));
        }
        environment.users = joined.users.into_values().collect();
        super::iam::settle_members(environment);
    }
    judge_origin(environment, report);
}

#[derive(Default)]
struct Joined {
    users: BTreeMap<Email, User>,
    /// Those whom Airflow listed in this import.
    exported: FxHashSet<Email>,
    disputed: BTreeSet<Email>,
}

impl Joined {
    fn add_exports(&mut self, exports: Vec<People>, environment: &mut Environment) {
        if exports.iter().any(|people| people.source == Source::WholeList) {
            let has_flag = exports.iter().any(|people| people.has_active_flag);
            environment.set_assumed(Assumption::EveryoneActive, !has_flag);
            environment.set_assumed(Assumption::RegisteredByAddress, false);
        } else {
            let known = environment.users.iter();
            self.users.extend(known.map(|user| (user.email.clone(), user.clone())));
            if exports.iter().any(|people| !people.has_active_flag) {
                environment.set_assumed(Assumption::EveryoneActive, true);
            }
        }
        for mut people in exports {
            if people.may_lack_spaces {
                respell(&mut people, environment, is_but_for_spaces);
            }
            for mut user in people.users {
                let known = self.users.get(&user.email);
                if !self.exported.insert(user.email.clone())
                    && known.is_some_and(|other| other.roles != user.roles)
                {
                    self.disputed.insert(user.email.clone());
                }
                if !people.has_active_flag {
                    let known = known.or_else(|| environment.users.get(&user.email));
                    user.inactive = known.is_some_and(|known| known.inactive);
                }
                self.users.insert(user.email.clone(), user);
            }
        }
    }

    /// Someone who is on several sheets, such as one for each team, gets the roles of all.
    fn add_sheets(
        &mut self,
        sheets: Vec<People>,
        environment: &mut Environment,
        report: &mut ImportReport,
    ) {
        let spellings: FxHashMap<String, Email> =
            self.users.keys().map(|email| (email.to_lowercase(), email.clone())).collect();
        let mut given = FxHashMap::<Email, BTreeSet<RoleName>>::default();
        let mut combined = BTreeSet::new();
        for mut people in sheets {
            respell(&mut people, environment, str::eq_ignore_ascii_case);
            for user in people.users {
                let is_listed = people.with_listed_roles.contains(&user.email);
                let speaks_of = |role: &RoleName| is_listed || people.ticked_roles.contains(role);
                let email =
                    spellings.get(&user.email.to_lowercase()).unwrap_or(&user.email).clone();
                let given = given.entry(email.clone()).or_default();
                let is_combined =
                    !given.is_empty() && !user.roles.is_empty() && *given != user.roles
                        || given.iter().any(|role| speaks_of(role) && !user.roles.contains(role));
                given.extend(user.roles.iter().cloned());
                let Some(record) = self.users.get_mut(&email) else {
                    if user.account() == Account::PreRegistered {
                        environment.set_assumed(Assumption::RegisteredByAddress, true);
                    }
                    self.users.insert(email, user);
                    continue;
                };
                let untouched = record.roles.iter().filter(|role| !speaks_of(role));
                let roles = untouched.chain(given.iter()).cloned().collect();
                if self.exported.contains(&email) {
                    if record.roles != roles {
                        self.disputed.insert(user.email);
                    }
                    continue;
                }
                record.roles = roles;
                if people.with_active_cell.contains(&user.email) {
                    record.inactive = user.inactive;
                }
                if is_combined {
                    combined.insert(email);
                }
            }
        }
        if !combined.is_empty() {
            let people = some_of(combined.iter(), 5);
            report.note(format!("Several sheets give roles to {people}: they get those of all."));
        }
    }
}

/// Composer names a user after their Google account or their address. Where most have other names
/// and nobody has signed in through Google, the list is another Airflow's.
fn judge_origin(environment: &mut Environment, report: &mut ImportReport) {
    let with = |account| environment.users.iter().filter(|user| user.account() == account).count();
    let is_foreign =
        with(Account::SignedIn) == 0 && with(Account::Colliding) * 2 > environment.users.len();
    let is_described = !super::settings_are_assumed(environment);
    environment.set_assumed(Assumption::NotComposer, is_foreign && !is_described);
    if is_foreign && is_described {
        report.note("Most usernames are neither Google accounts nor addresses, so Composer would refuse their sign-in. If the users are from an Airflow that is not Composer, import them into a workspace of their own.".to_owned());
    }
}

/// The same for names that are alike in any of the ways that [`respell`] is given.
fn letters(name: &str) -> String {
    name.replace(' ', "").to_ascii_lowercase()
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
    let held = people.users.iter().flat_map(|user| &user.roles);
    let named: FxHashSet<&RoleName> = held.chain(&people.ticked_roles).collect();
    let mut by_letters = FxHashMap::<String, Vec<&str>>::default();
    for name in &known {
        by_letters.entry(letters(name)).or_default().push(name);
    }
    let mut spellings = FxHashMap::<RoleName, RoleName>::default();
    for role in named.into_iter().filter(|role| !known.contains(&***role)) {
        let near = by_letters.get(&letters(role)).into_iter().flatten();
        let mut alike = near.filter(|name| is_like(name, role));
        if let (Some(&name), None) = (alike.next(), alike.next()) {
            spellings.insert(role.clone(), name.into());
        }
    }
    if spellings.is_empty() {
        return;
    }
    let ticked = people.ticked_roles.iter().map(|role| spellings.get(role).unwrap_or(role));
    people.ticked_roles = ticked.cloned().collect();
    for user in &mut people.users {
        let spelt = user.roles.iter().map(|role| spellings.get(role).unwrap_or(role));
        user.roles = spelt.cloned().collect();
    }
}
