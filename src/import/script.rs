//! The script that collects an environment in Cloud Shell.

use crate::model::Address;
use crate::text::shell::quote;

/// What each part needs: the part, the IAM permissions, and a predefined role that has them.
pub const NEEDS: [[&str; 3]; 7] = [
    ["Version and settings", "composer.environments.get", "roles/composer.viewer"],
    [
        "People, roles and the DAG list",
        "composer.environments.executeAirflowCommand",
        "roles/composer.admin",
    ],
    [
        "DAG files, their data and plugins",
        "storage.objects.list, storage.objects.get",
        "roles/storage.objectViewer",
    ],
    [
        "Project and inherited IAM",
        "resourcemanager.projects.get, and getIamPolicy on the project, its folders and its organization",
        "roles/iam.securityReviewer",
    ],
    ["Bucket IAM", "storage.buckets.getIamPolicy", "roles/iam.securityReviewer"],
    ["Custom IAM roles", "iam.roles.get", "roles/iam.securityReviewer"],
    ["Group members", "the right to view each group's members, with the Cloud Identity API on", ""],
];

/// A part of the address as a shell word, or its placeholder while it is not known.
pub fn word(value: &str, placeholder: &str) -> String {
    quote(if value.trim().is_empty() { placeholder } else { value.trim() })
}

/// `with_activity` adds the event log, and when each person last signed in.
pub fn script(address: &Address, with_activity: bool) -> String {
    let activity = match include_str!("collect_activity.sh").split_once("\n\n") {
        Some((_, code)) if with_activity => format!("\n{code}"),
        _ => String::new(),
    };
    let line = |line: &str| {
        let (name, value, placeholder) = match line.trim().split_once('=') {
            Some((name @ "project", placeholder)) => (name, &address.project, placeholder),
            Some((name @ "location", placeholder)) => (name, &address.location, placeholder),
            Some((name @ "environment", placeholder)) => (name, &address.name, placeholder),
            _ => return format!("{line}\n"),
        };
        format!("  {name}={}\n", word(value, placeholder))
    };
    let script: String = include_str!("collect.sh").lines().map(line).collect();
    script.replacen("  # ACTIVITY\n", &activity, 1)
}
