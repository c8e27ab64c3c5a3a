//! Changing the config overrides, and previewing another version.

use super::Proposal;
use crate::catalog::keys;
use crate::engine::Settings;
use crate::model::{Edit, Environment, Release};
use crate::text::words::config_key;

/// Sets a boolean override.
pub fn switch(key: &str, on: bool) -> Edit {
    Edit::Override { key: key.into(), value: Some(if on { "True" } else { "False" }.into()) }
}

/// Gives every newcomer this role, wherever they first sign in.
///
/// Airflow 3 gets both of its keys, because early builds read only the old one.
pub fn register_as(settings: &Settings, role: &str) -> Vec<Edit> {
    let keys = settings.composer.ui_keys.iter().copied().chain(settings.composer.rest_key);
    keys.map(|key| Edit::Override { key: key.into(), value: Some(role.into()) }).collect()
}

/// As [`register_as`], and leaves Airflow 1's classic UI, in which no role counts.
pub fn use_roles(settings: &Settings, newcomers_role: &str) -> Vec<Edit> {
    let mut edits = register_as(settings, newcomers_role);
    if !settings.rbac {
        edits.push(switch(keys::RBAC, true));
    }
    edits
}

pub fn set_switch(key: &str, on: bool) -> Proposal {
    let label = format!("Turned {} {}", config_key(key), if on { "on" } else { "off" });
    Proposal::one(label, switch(key, on))
}

pub fn set_newcomers_role(settings: &Settings, role: &str) -> Proposal {
    Proposal { label: format!("Newcomers now get {role}"), edits: register_as(settings, role) }
}

pub fn remove_override(key: &str) -> Proposal {
    let label = format!("Removed the override {}", config_key(key));
    Proposal::one(label, Edit::Override { key: key.into(), value: None })
}

/// With no release, it ends the preview.
pub fn preview(current: &Environment, release: Option<Release>) -> Proposal {
    match release {
        Some(release) => Proposal::one(
            format!("Previewing Airflow {release}"),
            Edit::Version { airflow: release.version(), release },
        ),
        None => Proposal::one(
            "Ended the preview".to_owned(),
            Edit::Version { airflow: current.airflow, release: current.release },
        ),
    }
}
