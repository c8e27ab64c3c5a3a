//! An edit in words.

use crate::catalog::Catalog;
use crate::model::{AccessControl, Edit};
use crate::text::words::{config_key, list};

/// One line in the imperative, without a full stop.
pub fn describe(edit: &Edit, catalog: &Catalog) -> String {
    let give = |held: bool, what: &dyn std::fmt::Display, whom: &str| {
        if held { format!("Give {whom} {what}") } else { format!("Take {what} from {whom}") }
    };
    match edit {
        Edit::Version { airflow, .. } => format!("Preview Airflow {airflow}"),
        Edit::Override { key, value: Some(value) } => format!("Set {} to {value}", config_key(key)),
        Edit::Override { key, value: None } => format!("Unset {}", config_key(key)),
        Edit::CreateRole { role } => format!("Create the role {role}"),
        Edit::DeleteRole { role } => format!("Delete the role {role}"),
        Edit::RemoveDag { dag } => format!("Remove the DAG {dag}"),
        Edit::MoveFile { from, to } => format!("Move dags/{from} to dags/{to}"),
        Edit::AddDag { dag } => match &dag.file {
            Some(file) => format!("Add the DAG {} in dags/{file}", dag.id),
            None => format!("Add the DAG {}", dag.id),
        },
        Edit::AccessControl { dag, value } => match value {
            AccessControl::Absent => format!("Drop the access_control of {dag}"),
            AccessControl::Map(entries) if entries.is_empty() => {
                format!("Set the access_control of {dag} to {{}}")
            }
            AccessControl::Map(entries) => format!(
                "Set the access_control of {dag} to name {}",
                list(entries.iter().map(|entry| &entry.role), "and")
            ),
            AccessControl::NotRead | AccessControl::Computed { .. } => {
                format!("Compute the access_control of {dag} at run time")
            }
        },
        Edit::Folder(_) => "Upload the rest of the changed DAG folder".to_owned(),
        Edit::Permission { role, permission, held } => give(*held, permission, role),
        Edit::DagGrant { role, dag, right, held } => give(*held, &catalog.spell(*right, dag), role),
        Edit::RemoveUser { email } => format!("Delete the user {email}"),
        Edit::AddUser { user } if user.roles.is_empty() => format!("Pre-register {}", user.email),
        Edit::AddUser { user } => {
            format!("Pre-register {} as {}", user.email, list(&user.roles, "and"))
        }
        Edit::Membership { email, role, held } => {
            give(*held, &format_args!("the role {role}"), email)
        }
        Edit::Active { email, active: true } => format!("Reactivate {email}"),
        Edit::Active { email, active: false } => format!("Deactivate {email}"),
        Edit::GroupMember { group, member, held: true } => format!("Add {member} to {group}"),
        Edit::GroupMember { group, member, held: false } => format!("Take {member} out of {group}"),
        Edit::RoleBinding { role, member, held } => {
            give(*held, &format_args!("the role binding {role}"), member)
        }
        Edit::IamBinding { binding, held } => give(
            *held,
            &format_args!("{} on the {}", binding.role, binding.scope.name()),
            &binding.member,
        ),
    }
}
