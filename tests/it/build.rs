//! Short ways to write small environments.

use rolecall::catalog::keys;
use rolecall::change::settings::switch;
use rolecall::engine::{self, Engine, Question, Verdict, Who};
use rolecall::model::*;
use rolecall::workspace::Workspace;

/// A new environment of this version once the edits have been carried out.
pub fn environment(version: &str, edits: impl IntoIterator<Item = Edit>) -> Environment {
    let airflow: Version = version.parse().unwrap();
    let fresh = Environment { airflow, ..engine::fresh(airflow.release().unwrap()) };
    after(&fresh, edits)
}

pub fn after(current: &Environment, edits: impl IntoIterator<Item = Edit>) -> Environment {
    Workspace::new(current.clone()).edit(edits).unwrap().draft().environment.clone()
}

pub fn per_folder(on: bool) -> Edit {
    switch(keys::PER_FOLDER, on)
}

pub fn setting(key: &str, value: &str) -> Edit {
    Edit::Override { key: key.into(), value: Some(value.into()) }
}

pub fn role(name: &str) -> Edit {
    Edit::CreateRole { role: name.into() }
}

/// `permission` is written as `can_read on Website` or `can_read on DAG:payroll`.
pub fn grant(role: &str, permission: &str) -> Edit {
    Edit::permission(role.into(), Permission::try_from(permission.to_owned()).unwrap(), true)
}

pub fn revoke(role: &str, permission: &str) -> Edit {
    Edit::permission(role.into(), Permission::try_from(permission.to_owned()).unwrap(), false)
}

/// Someone who has signed in, as `NAME@example.com`.
pub fn user(name: &str, roles: &[&str]) -> Edit {
    let subject =
        name.bytes().fold(1u64, |id, byte| id.wrapping_mul(131).wrapping_add(byte.into()));
    Edit::AddUser {
        user: User {
            username: format!("{}{subject}", User::SUBJECT_PREFIX).into(),
            roles: roles.iter().map(|&role| role.into()).collect(),
            ..User::pre_registered(email(name))
        },
    }
}

pub fn email(name: &str) -> Email {
    format!("{name}@example.com").into()
}

pub fn who(name: &str) -> Who {
    Who::Person(email(name))
}

/// A DAG named after its file.
pub fn dag(file: &str, access_control: AccessControl) -> Edit {
    let id = file.rsplit('/').next().unwrap().trim_end_matches(".py");
    let dag = Dag::new(id.into(), file.into(), access_control);
    Edit::AddDag { dag: Dag { schedule: Schedule::NotOnAssets, ..dag } }
}

/// A flat `access_control`.
pub fn map(entries: &[(&str, &[&str])]) -> AccessControl {
    let entry = |&(role, actions): &(&str, &[&str])| AccessEntry {
        role: role.into(),
        actions: Actions::Flat(actions.iter().map(|&action| action.into()).collect()),
        line: None,
    };
    AccessControl::Map(entries.iter().map(entry).collect())
}

pub fn move_file(from: &str, to: &str) -> Edit {
    Edit::MoveFile { from: from.into(), to: to.into() }
}

pub fn binding(role: &str, member: &str) -> Binding {
    Binding { scope: Scope::Project, role: role.into(), member: member.into(), condition: None }
}

pub fn can(environment: &Environment, name: &str, ability: DagAbility, dag: &str) -> Verdict {
    Engine::new(environment.clone()).check(&who(name), &Question::Dag(ability, dag.into()))
}
