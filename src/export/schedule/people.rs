//! The phases that change users and their roles.

use super::Progress;
use crate::export::{RoleChange, SPARE_ROLE, Step};
use crate::model::{Edit, Email, Role, RoleName, User};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Beyond this many single commands, one import does the work.
const MOST_SINGLE_COMMANDS: usize = 6;

type Roles = BTreeSet<RoleName>;

/// Someone's record as it is now, and as the draft has it.
struct Record<'a> {
    now: Option<&'a User>,
    last: Option<&'a User>,
    /// Whether the record that they have now is to be deleted.
    is_to_be_deleted: bool,
}

impl Record<'_> {
    /// The roles that they have and are to have, if they keep their record and those differ.
    fn kept(&self) -> Option<(&Roles, &Roles)> {
        let (now, last) = (self.now?, self.last?);
        // Most rows are shared, and to compare their roles would be slow.
        if self.is_to_be_deleted || std::ptr::eq(now, last) || now.roles == last.roles {
            return None;
        }
        Some((&now.roles, &last.roles))
    }

    fn newcomer(&self) -> Option<&User> {
        self.last.filter(|_| self.now.is_none() || self.is_to_be_deleted)
    }
}

pub fn register(progress: &mut Progress<'_>) {
    let changes = changes(progress, true, &|record| Some(record.newcomer()?.roles.clone()));
    carry_out(progress, changes, false);
}

/// Where roles are given only in Airflow's Security menu, someone must be able to open it first.
pub fn register_first_admin(progress: &mut Progress<'_>) {
    let is_admin = |user: &&User| user.roles.contains(Role::ADMIN);
    if progress.commands.assigns_roles || progress.environment.users.iter().any(|it| is_admin(&it))
    {
        return;
    }
    let changes = changes(progress, true, &|record| {
        record.newcomer().filter(is_admin).map(|_| Roles::from([Role::ADMIN.into()]))
    });
    carry_out(progress, changes, false);
}

/// Keeps them from the registration role while they cannot yet have their own roles.
pub fn register_without_roles(progress: &mut Progress<'_>) {
    let changes = changes(progress, true, &|record| record.newcomer().map(|_| Roles::new()));
    carry_out(progress, changes, false);
}

pub fn join(progress: &mut Progress<'_>) {
    let exists = |role: &&RoleName| progress.environment.roles.contains(role);
    let changes = changes(progress, false, &|record| {
        record
            .kept()
            .map(|(now, last)| now.iter().chain(last.iter().filter(exists)).cloned().collect())
    });
    carry_out(progress, changes, false);
}

/// A role that is to be deleted takes its members with it.
pub fn leave(progress: &mut Progress<'_>) {
    let changes = changes(progress, false, &|record| {
        let (now, last) = record.kept()?;
        let stays =
            |role: &&RoleName| last.contains(*role) || !progress.target().roles.contains(role);
        Some(now.iter().filter(stays).cloned().collect())
    });
    carry_out(progress, changes, false);
}

/// Takes away now what deleting a user or a role would take away later.
pub fn strip(progress: &mut Progress<'_>) {
    let changes = changes(progress, false, &|record| {
        if record.is_to_be_deleted {
            Some(Roles::new())
        } else {
            record.kept().map(|(now, last)| now & last)
        }
    });
    carry_out(progress, changes, false);
}

/// Takes all roles from those who hold one of these sets. [`join`] gives them back.
pub fn suspend(progress: &mut Progress<'_>, held: &[&Roles]) {
    let changes =
        changes(progress, false, &|record| held.contains(&&record.now?.roles).then(Roles::new));
    carry_out(progress, changes, false);
}

/// Old roles for new at one stroke, where neither giving nor taking can go first.
pub fn swap(progress: &mut Progress<'_>) {
    let mut changes = final_roles(progress);
    changes.retain(|change| !change.add.is_empty() && !change.remove.is_empty());
    carry_out(progress, changes, true);
}

pub fn swap_many(progress: &mut Progress<'_>) {
    let mut changes = final_roles(progress);
    let outlives = |role: &RoleName| progress.target().roles.contains(role);
    changes.retain(|change| change.add.iter().chain(&change.remove).any(outlives));
    if is_many(&changes) {
        carry_out(progress, changes, true);
    }
}

fn final_roles(progress: &Progress<'_>) -> Vec<RoleChange> {
    let mut changes = changes(progress, true, &|record| {
        let new = record.last.filter(|_| record.now.is_none()).map(|user| &user.roles);
        new.or(record.kept().map(|(_, last)| last)).cloned()
    });
    changes.retain(|change| can_import(progress, change));
    changes
}

/// The changes that give each person the roles that `wanted` returns for them. Someone is left for
/// later if one of those roles does not exist yet. With `creates`, new records are made too.
fn changes(
    progress: &Progress<'_>,
    creates: bool,
    wanted: &dyn Fn(&Record<'_>) -> Option<Roles>,
) -> Vec<RoleChange> {
    let environment = &progress.environment;
    if !environment.role_bindings.is_empty() {
        return Vec::new();
    }
    let to_delete = to_delete(progress);
    let change =
        |(now, last): (Option<&User>, Option<&User>)| {
            let email = &now.or(last)?.email;
            let record = Record { now, last, is_to_be_deleted: to_delete.contains(email) };
            let roles = wanted(&record)?;
            let create = record.newcomer().filter(|_| creates).cloned();
            let had =
                now.filter(|_| create.is_none()).map(|user| user.roles.clone()).unwrap_or_default();
            let (add, remove) = (&roles - &had, &had - &roles);
            let is_due = create.is_some() || roles != had;
            (is_due && add.iter().all(|role| environment.roles.contains(role)))
                .then(|| RoleChange { email: email.clone(), add, remove, create })
        };
    environment.users.join(&progress.target().users).filter_map(change).collect()
}

fn to_delete<'a>(progress: &'a Progress<'_>) -> FxHashSet<&'a Email> {
    let email = |edit: &'a Edit| match edit {
        Edit::RemoveUser { email } => Some(email),
        _ => None,
    };
    progress.pending.iter().filter_map(email).collect()
}

fn is_many(changes: &[RoleChange]) -> bool {
    let commands = |change: &RoleChange| (change.add.len() + change.remove.len()).max(1);
    changes.iter().map(commands).sum::<usize>() > MOST_SINGLE_COMMANDS
}

fn ends_without_roles(progress: &Progress<'_>, change: &RoleChange) -> bool {
    let had = progress.environment.users.get(&change.email).filter(|_| change.create.is_none());
    change.add.is_empty() && had.is_none_or(|user| user.roles.is_subset(&change.remove))
}

/// `users import` refuses the whole file for one address that is not a plain one.
fn can_import(progress: &Progress<'_>, change: &RoleChange) -> bool {
    let is_plain = |part: &str, separator: char, marks: &str| {
        part.split(separator).all(|word| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        })
    };
    let is_valid = change.email.split_once('@').is_some_and(|(name, domain)| {
        let ending = domain.rsplit_once('.').map_or(0, |(_, ending)| ending.len());
        is_plain(name, '.', "_+-'") && is_plain(&domain.replace('-', "."), '.', "") && ending > 1
    });
    let is_replaced = change.create.is_some() && progress.environment.users.contains(&change.email);
    progress.commands.assigns_roles
        && is_valid
        && !is_replaced
        && (progress.commands.deletes_roles || !ends_without_roles(progress, change))
}

fn carry_out(progress: &mut Progress<'_>, changes: Vec<RoleChange>, at_one_stroke: bool) {
    let (mut batch, mut singles): (Vec<_>, Vec<_>) =
        changes.iter().cloned().partition(|change| can_import(progress, change));
    if !at_one_stroke && !is_many(&batch) {
        singles = changes.clone();
        batch.clear();
    }
    let created = singles.iter().filter(|change| change.create.is_some());
    let needs_spare = progress.commands.deletes_roles
        && created.chain(&batch).any(|change| ends_without_roles(progress, change));
    let mut steps = Vec::new();
    if needs_spare {
        steps.push(Step::CreateRoles(vec![SPARE_ROLE.into()]));
    }
    for change in &singles {
        single_commands(progress, change, &mut steps);
    }
    if !batch.is_empty() {
        steps.push(Step::ImportUsers(batch));
    }
    if needs_spare {
        steps.push(Step::DeleteRole(SPARE_ROLE.into()));
    }
    progress.steps = steps;

    let mut registered = FxHashSet::default();
    for RoleChange { email, add, remove, create } in changes {
        let users = &mut progress.environment.users;
        if let Some(user) = create {
            users.insert(User { roles: add, inactive: false, ..user });
            registered.insert(email);
        } else if let Some(user) = users.get_mut(&email) {
            user.roles = &(&user.roles - &remove) | &add;
        }
    }
    progress
        .take(&|_, edit| matches!(edit, Edit::RemoveUser { email } if registered.contains(email)));
}

fn single_commands(progress: &Progress<'_>, change: &RoleChange, steps: &mut Vec<Step>) {
    let membership = |role: &RoleName, held| Step::Membership {
        email: change.email.clone(),
        role: role.clone(),
        held,
    };
    let mut add = change.add.iter();
    if let Some(user) = change.create.clone() {
        if let Some(old) = progress.environment.users.get(&change.email) {
            steps.push(Step::DeleteUser { user: old.clone(), is_replaced: true });
        }
        match add.next() {
            Some(role) => steps.push(Step::CreateUser { user, role: role.clone() }),
            None if progress.commands.deletes_roles => {
                steps.push(Step::CreateUser { user, role: SPARE_ROLE.into() })
            }
            None => {
                let role = RoleName::from(Role::PUBLIC);
                steps.extend([
                    Step::CreateUser { user, role: role.clone() },
                    membership(&role, false),
                ]);
            }
        }
    }
    steps.extend(add.map(|role| membership(role, true)));
    steps.extend(change.remove.iter().map(|role| membership(role, false)));
}

pub fn delete(progress: &mut Progress<'_>) {
    let is_for_good = |progress: &Progress<'_>, edit: &Edit| match edit {
        Edit::RemoveUser { email } => !progress.target().users.contains(email),
        _ => false,
    };
    for edit in progress.take(&is_for_good) {
        let Edit::RemoveUser { email } = edit else { continue };
        if let Some(user) = progress.environment.users.get(&email) {
            progress.steps.push(Step::DeleteUser { user: user.clone(), is_replaced: false });
        }
        progress.environment.users.remove(&email);
    }
}

pub fn activate(progress: &mut Progress<'_>, active: bool) {
    let (users, to_delete) = (progress.environment.users.clone(), to_delete(progress));
    let is_due = |(now, last): (Option<&User>, Option<&User>)| {
        let email = &now?.email;
        (now?.inactive == active && last?.inactive != active && !to_delete.contains(email))
            .then(|| email.clone())
    };
    let due: Vec<_> = users.differences(&progress.target().users).filter_map(is_due).collect();
    for email in due {
        if let Some(user) = progress.environment.users.get_mut(&email) {
            user.inactive = !active;
        }
        progress.steps.push(Step::Active { email, active });
    }
}
