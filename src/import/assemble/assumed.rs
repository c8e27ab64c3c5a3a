//! What an export lacks, and what is assumed instead. Each is withdrawn once a later import settles it.

use crate::model::Environment;

pub const SETTINGS: &str = "No description of the environment was given: its Airflow version is assumed, and so are Composer's default settings, in which per-folder roles are off.";
pub const ACTIVE: &str =
    "Airflow's exports do not say who is inactive: everyone is taken to be active.";
pub const SHEET: &str =
    "A spreadsheet has no usernames: its people are taken to be registered under their addresses.";
pub const EMPTY_ROLES: &str = "The list of permissions leaves out roles that have none: only those that someone holds are taken to exist.";
pub const NO_FILES: &str = "The list of DAGs does not name every DAG's file: those without one are taken to be in no folder.";
pub const MEMBER_TYPES: &str = "A group's member list does not say which members are groups: those that are not known to be are taken for people.";

pub fn set(environment: &mut Environment, assumption: &str, is_needed: bool) {
    match (is_needed, holds(environment, assumption)) {
        (true, false) => environment.assumed.push(assumption.into()),
        (false, true) => environment.assumed.retain(|said| **said != *assumption),
        _ => {}
    }
}

pub fn holds(environment: &Environment, assumption: &str) -> bool {
    environment.assumed.iter().any(|said| **said == *assumption)
}
