//! What each step does, and why.

use super::{Override, SPARE_ROLE, Sign, Step};
use crate::model::Scope;
use crate::text::words::{config_key, count, list, some_of};
use std::fmt;

/// How many names a title spells out.
const NAMED: usize = 3;

impl Step {
    /// One line in the imperative, without a full stop.
    pub fn title(&self) -> String {
        let give = |held: bool, what: &str, whom: &str| {
            if held { format!("Give {whom} {what}") } else { format!("Take {what} from {whom}") }
        };
        match self {
            Self::CreateRoles(roles) => {
                let noun = if roles.len() == 1 { "role" } else { "roles" };
                format!("Create the {noun} {}", some_of(roles.iter(), NAMED))
            }
            Self::DeleteRole(role) => format!("Delete the role {role}"),
            Self::Configure(overrides) => {
                format!("Update the overrides: {}", list(overrides, "and"))
            }
            Self::MoveFile { from, to, dags } if dags.len() > 1 => {
                format!("Move dags/{from} to dags/{to}, with its {}", count(dags.len(), "DAG"))
            }
            Self::MoveFile { from, to, .. } => format!("Move dags/{from} to dags/{to}"),
            Self::Deploy(changes) => {
                format!("Deploy {} to the DAGs' source", count(changes.len(), "change"))
            }
            Self::Wait(_) => "Wait until Airflow has taken that in".to_owned(),
            Self::AwaitParse(dags) => {
                format!("Wait until Airflow has parsed {}", some_of(dags.iter(), NAMED))
            }
            Self::SyncRoles => "Sync the roles".to_owned(),
            Self::Permissions { roles, actions, resources, held } => {
                let what =
                    format!("{} on {}", list(actions, "and"), some_of(resources.iter(), NAMED));
                give(*held, &what, &some_of(roles.iter(), NAMED))
            }
            Self::CreateUser { user, role } => format!("Pre-register {} as {role}", user.email),
            Self::DeleteUser { user, .. } => format!("Delete the user {}", user.email),
            Self::Membership { email, role, held } => {
                give(*held, &format!("the role {role}"), email)
            }
            Self::ImportUsers(changes) if changes.len() <= NAMED => {
                format!("Change the roles of {}", list(changes.iter().map(|it| &it.email), "and"))
            }
            Self::ImportUsers(changes) => {
                format!("Change the roles of {}", count(changes.len(), "person"))
            }
            Self::Active { email, active: true } => format!("Reactivate {email}"),
            Self::Active { email, active: false } => format!("Deactivate {email}"),
            Self::RoleBindings(changes) => match changes.as_slice() {
                [only] => {
                    give(only.held, &format!("the role {}", only.role), &only.member)
                        + ", in the role bindings"
                }
                _ => format!("Make {} to the role bindings", count(changes.len(), "change")),
            },
            Self::Binding { binding, held } => {
                let what = format!("{} on the {}", binding.role, binding.scope.name());
                give(*held, &what, &binding.member)
            }
            Self::GroupMember { group, member, held: true } => {
                format!("Add {member} to the group {group}")
            }
            Self::GroupMember { group, member, held: false } => {
                format!("Take {member} out of the group {group}")
            }
        }
    }

    /// One sentence on why the step is there, or is as it is. It holds no name, so it can be a comment.
    pub fn why(&self) -> &'static str {
        match self {
            Self::CreateRoles(roles) if roles.iter().any(|role| **role == *SPARE_ROLE) => {
                "Airflow's commands refuse a user with no role, so this empty one stands in for a moment."
            }
            Self::DeleteRole(role) if **role == *SPARE_ROLE => {
                "Those who were given it are left with no role, as intended."
            }
            Self::CreateRoles(_) => "A role must exist before a person, a grant or a DAG names it.",
            Self::DeleteRole(_) => "Its members lose it. No DAG names it any more.",
            Self::Configure(_) => "This restarts Airflow and takes minutes. Other overrides stay.",
            Self::MoveFile { .. } => "Every DAG in the file moves with it. No file is overwritten.",
            Self::Deploy(_) => "No command edits a DAG's source.",
            Self::Wait(_) => "Airflow changes the grants only when it next parses the DAG folder.",
            Self::AwaitParse(_) => "A later parse would undo the grants that follow.",
            Self::SyncRoles => {
                "A sync gives roles what Airflow adds to them, such as opening the UI."
            }
            Self::Permissions { held: true, .. } => "Everyone with the role gets this at once.",
            Self::Permissions { .. } => "No sync can be counted on to take this away.",
            Self::CreateUser { .. } => {
                "Their first sign-in takes over this record, so they never get the registration role."
            }
            Self::DeleteUser { is_replaced: true, .. } => {
                "The address is needed for the record that follows."
            }
            Self::DeleteUser { .. } => {
                "If IAM still lets them in, they come back with the registration role."
            }
            Self::Membership { .. } => "The address finds them whether or not they have signed in.",
            Self::ImportUsers(_) => {
                "One import changes each person at a stroke. Roles given since the export stay."
            }
            Self::RoleBindings(_) => {
                "gcloud has no flag for this, so it calls Composer's API. Other members stay."
            }
            Self::Active { .. } => "Airflow has no command for this.",
            Self::Binding { binding, .. } if binding.scope == Scope::Bucket => {
                "The bucket holds the source of every DAG."
            }
            Self::Binding { .. } => "This affects every Composer environment of the project.",
            Self::GroupMember { .. } => "A group's IAM roles come and go only with its membership.",
        }
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Some(value) => write!(f, "set {} to {value}", config_key(&self.key)),
            None => write!(f, "unset {}", config_key(&self.key)),
        }
    }
}

impl fmt::Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.held { "has" } else { "no longer has" };
        write!(f, "{} {verb} {}", self.role, self.permission)
    }
}
