//! Changing people's records and roles. Each function takes the draft's engine.

use super::{ChangeError, Proposal, directory::Directory, iam, role_bindings};
use crate::engine::{Engine, SignIn, Verdict, Who};
use crate::model::{Account, Edit, Email, IamPermission, Role, RoleName, Scope, User};
use crate::text::words::name_or_count;
use std::collections::BTreeSet;

/// The least predefined role that opens the Airflow UI and lets one work in the console's DAG UI.
pub const ENTRY_ROLE: &str = "roles/composer.user";

pub fn record<'a>(engine: &'a Engine, email: &Email) -> Option<&'a User> {
    let listed = engine.environment().users.get(email);
    listed.or_else(|| engine.sign_in(&Who::Person(email.clone())).user())
}

fn membership(email: &Email, role: &str, held: bool) -> Edit {
    Edit::Membership { email: email.clone(), role: role.into(), held }
}

/// The roles are edits of their own, so that the person stays in the draft if a role leaves it.
pub(super) fn register(email: &Email, roles: &[&str]) -> Vec<Edit> {
    let mut edits = vec![Edit::AddUser { user: User::pre_registered(email.clone()) }];
    edits.extend(roles.iter().map(|role| membership(email, role, true)));
    edits
}

/// Replaces a record by one that a sign-in can match.
pub(crate) fn register_again(user: &User) -> Vec<Edit> {
    let again = User { username: (*user.email).into(), ..user.clone() };
    vec![delete_record(user), Edit::AddUser { user: again }]
}

pub(crate) fn delete_record(user: &User) -> Edit {
    Edit::RemoveUser { email: user.email.clone() }
}

/// Puts a deleted record back, with only the role Public.
pub(crate) fn restore_as_public(user: &User) -> Edit {
    let kept = match user.account() {
        Account::Colliding => User::pre_registered(user.email.clone()),
        _ => user.clone(),
    };
    Edit::AddUser { user: User { roles: [Role::PUBLIC.into()].into(), ..kept } }
}

/// Gives someone roles: pre-registers them if need be, and mends a record that locks them out.
pub(crate) fn give_roles(engine: &Engine, email: &Email, roles: &[&str]) -> Vec<Edit> {
    if role_bindings::are_in_use(engine) {
        return roles.iter().map(|role| role_bindings::bind(email, role)).collect();
    }
    let Some(user) = record(engine, email) else { return register(email, roles) };
    let mut edits = Vec::new();
    if let SignIn::Collision(user) = engine.sign_in(&Who::Person(email.clone())) {
        edits = register_again(user);
    }
    edits.extend(replace_roles(user, &[], roles));
    edits
}

/// Takes some roles from a record, and gives it others that it lacks.
pub(crate) fn replace_roles(user: &User, taken: &[&str], given: &[&str]) -> Vec<Edit> {
    let taken = taken.iter().filter(|role| !given.contains(role));
    let given = given.iter().filter(|role| !user.roles.contains(**role));
    let mut edits: Vec<_> = taken.map(|role| membership(&user.email, role, false)).collect();
    edits.extend(given.map(|role| membership(&user.email, role, true)));
    edits
}

/// Someone with no record needs one, or their first sign-in gives them the registration role.
pub(crate) fn leave_only_public(engine: &Engine, email: &Email) -> Vec<Edit> {
    let Some(user) = record(engine, email) else { return register(email, &[Role::PUBLIC]) };
    let held: Vec<&str> = user.roles.iter().map(|role| &**role).collect();
    replace_roles(user, &held, &[Role::PUBLIC])
}

fn roles_at_sign_in<'a>(engine: &'a Engine, email: &Email) -> Vec<&'a str> {
    engine.roles_of(&Who::Person(email.clone())).into_iter().map(|(role, _)| &**role).collect()
}

/// Someone with no record is pre-registered, with the roles that their row shows and this change.
pub fn set_role(engine: &Engine, people: &[Email], role: &str, held: bool) -> Proposal {
    let mut edits = Vec::new();
    for email in people {
        if role_bindings::are_in_use(engine) {
            if held {
                edits.push(role_bindings::bind(email, role));
            } else {
                edits.extend(role_bindings::unbind(engine.environment(), email, Some(role)));
            }
            continue;
        }
        if let Some(user) = record(engine, email) {
            edits.push(membership(&user.email, role, held));
            continue;
        }
        let mut roles = roles_at_sign_in(engine, email);
        if roles.contains(&role) == held {
            continue;
        }
        if held {
            roles.push(role);
        } else {
            roles.retain(|other| *other != role);
        }
        edits.extend(register(email, &roles));
    }
    let who = name_or_count(people, "person");
    let label =
        if held { format!("Gave {role} to {who}") } else { format!("Took {role} from {who}") };
    Proposal { label, edits }
}

/// As [`set_role`], but refuses to take a role that a group's role binding would leave them.
pub fn try_set_role(
    engine: &Engine,
    people: &[Email],
    role: &str,
    held: bool,
) -> Result<Proposal, ChangeError> {
    if !held && let Some((group, email)) = role_bindings::through_group(engine, people, role) {
        let (role, group, email) = (role.into(), group.to_owned(), email.clone());
        return Err(ChangeError::BoundToGroup { role, group, email });
    }
    Ok(set_role(engine, people, role, held))
}

/// Someone with no record needs one to be kept out.
pub fn set_active(engine: &Engine, people: &[Email], active: bool) -> Proposal {
    let mut edits = Vec::new();
    for email in people {
        match record(engine, email) {
            Some(user) => edits.push(Edit::Active { email: user.email.clone(), active }),
            None if active => {}
            None => {
                edits.extend(register(email, &roles_at_sign_in(engine, email)));
                edits.push(Edit::Active { email: email.clone(), active });
            }
        }
    }
    let verb = if active { "Reactivated" } else { "Deactivated" };
    Proposal { label: format!("{verb} {}", name_or_count(people, "person")), edits }
}

pub fn remove(engine: &Engine, people: &[Email]) -> Proposal {
    let records: Vec<_> = people.iter().filter_map(|email| record(engine, email)).collect();
    let emails: Vec<_> = records.iter().map(|user| &user.email).collect();
    Proposal {
        label: format!("Deleted the record of {}", name_or_count(&emails, "person")),
        edits: records.into_iter().map(delete_record).collect(),
    }
}

pub fn grant_entry(email: &Email) -> Proposal {
    iam::bind_person(email, ENTRY_ROLE, Scope::Project)
}

pub(super) fn is_kept_out_by_iam(engine: &Engine, email: &Email) -> bool {
    engine.view(&Who::Person(email.clone())).iam(IamPermission::GetEnvironment) == Verdict::Deny
}

/// Gives the roles to everyone in a pasted list. With `let_in`, those whom IAM keeps out get
/// [`ENTRY_ROLE`].
pub fn pre_register(
    engine: &Engine,
    text: &str,
    roles: &BTreeSet<RoleName>,
    let_in: bool,
) -> Result<Proposal, ChangeError> {
    let people = Vec::from_iter(Directory::new(engine).read(text)?);
    if people.is_empty() {
        return Err(ChangeError::Missing("at least one person"));
    }
    if roles.is_empty() {
        return Err(ChangeError::Missing("at least one role"));
    }
    let roles: Vec<&str> = roles.iter().map(|role| &**role).collect();
    let mut edits = Vec::new();
    for email in &people {
        edits.extend(give_roles(engine, email, &roles));
        if let_in && is_kept_out_by_iam(engine, email) {
            edits.extend(grant_entry(email).edits);
        }
    }
    Ok(Proposal { label: format!("Added {}", name_or_count(&people, "person")), edits })
}
