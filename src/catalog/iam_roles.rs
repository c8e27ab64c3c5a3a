//! Google's predefined IAM roles, from github.com/iann0036/iam-dataset at 2073fa52ac.

use crate::model::{IamPermission, Text};
use serde::Deserialize;
use std::sync::LazyLock;

/// Roles that hold the same permissions.
#[derive(Deserialize)]
struct Alike {
    permissions: Vec<IamPermission>,
    roles: Vec<Text>,
}

#[expect(clippy::expect_used, reason = "the data is compiled in, and a test reads it")]
static ROLES: LazyLock<Vec<Alike>> =
    LazyLock::new(|| serde_json::from_str(include_str!("iam_roles.json")).expect("the IAM roles"));

/// The basic roles that the data set lacks.
const UNLISTED: [&str; 3] = ["admin", "writer", "reader"];

/// What a predefined or basic role holds of the permissions that matter here, if that is known.
pub fn predefined_iam_role(role: &str) -> Option<&'static [IamPermission]> {
    let name = role.strip_prefix("roles/").filter(|name| !UNLISTED.contains(name))?;
    match ROLES.iter().find(|alike| alike.roles.iter().any(|each| **each == *name)) {
        Some(alike) => Some(&alike.permissions),
        // A policy read at version 1 renames conditional roles, and hides the condition.
        None if name.contains("_withcond_") => None,
        // The data lists every role of these two services, so this one is newer, or mistyped.
        None if name.starts_with("composer.") || name.starts_with("storage.") => None,
        None => Some(&[]),
    }
}
