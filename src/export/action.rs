//! How each step is carried out on a version: by which command, or by hand.

use super::{Override, RoleChange, Sign, Step, bash::json, source};
use crate::catalog::Commands;
use crate::model::{Address, Binding, Condition, DagFile, Member, RoleName, Scope, Text, User};
use crate::text::{
    shell::{gcloud_list, line, quote},
    words::list,
};

pub(super) enum Action {
    /// `done` matches the error that it gives when there is nothing left to do.
    Airflow {
        command: &'static str,
        arguments: Vec<String>,
        done: Option<&'static str>,
    },
    /// `users create`, for a version that can give the role to a record that exists.
    Register {
        email: String,
        role: String,
        arguments: Vec<String>,
    },
    Configure(Vec<Override>),
    Move {
        from: DagFile,
        to: DagFile,
    },
    Wait(Vec<Sign>),
    /// One line of JSON for each person.
    ChangeUsers(Vec<String>),
    /// One line of JSON for each member.
    ChangeRoleBindings(Vec<String>),
    Binding {
        binding: Binding,
        held: bool,
    },
    /// `verb` is gcloud's. `otherwise` is what to do by hand where gcloud is refused.
    Group {
        verb: &'static str,
        group: String,
        address: String,
        otherwise: String,
    },
    ByHand(String),
}

/// The shell words that name the environment.
pub(super) struct Names {
    pub project: String,
    pub location: String,
    pub environment: String,
    pub bucket: String,
}

impl Names {
    /// A part that is not known must come from a variable, or the command does not run.
    pub fn of(address: &Address) -> Self {
        let word = |part: &str, variable| match part {
            "" => format!("\"${{{variable}:?}}\""),
            _ => quote(part),
        };
        Self {
            project: word(&address.project, "PROJECT"),
            location: word(&address.location, "LOCATION"),
            environment: word(&address.name, "ENVIRONMENT"),
            bucket: word(&address.bucket, "BUCKET"),
        }
    }
}

/// What follows gcloud's own flags.
pub(super) fn tail(command: &str, arguments: &[String]) -> String {
    match arguments {
        [] => command.to_owned(),
        _ => format!("{command} -- {}", line(arguments)),
    }
}

pub(super) fn binding_command(
    binding: &Binding,
    held: bool,
    project: &str,
    bucket: &str,
) -> String {
    let verb = if held { "add-iam-policy-binding" } else { "remove-iam-policy-binding" };
    let flags = binding_flags(binding);
    if binding.scope == Scope::Bucket {
        format!("gcloud storage buckets {verb} gs://{bucket} \\\n  {flags}")
    } else {
        format!("gcloud projects {verb} {project} \\\n  {flags}")
    }
}

impl Action {
    pub fn airflow_commands(&self) -> usize {
        match self {
            Self::Airflow { .. } | Self::Register { .. } | Self::Wait(_) => 1,
            Self::ChangeUsers(_) => 2,
            _ => 0,
        }
    }
}

impl Step {
    pub(super) fn needs_bucket(&self) -> bool {
        match self {
            Self::Binding { binding, .. } => binding.scope == Scope::Bucket,
            step => matches!(step, Self::MoveFile { .. } | Self::ImportUsers(_)),
        }
    }

    pub(super) fn is_by_hand(&self, has: Commands) -> bool {
        matches!(self.action(has), Action::ByHand(_))
    }

    /// Whether it is done by hand in Airflow's Security menu.
    pub(super) fn needs_security_menu(&self, has: Commands) -> bool {
        matches!(self.action(has), Action::ByHand(text) if text.starts_with(SECURITY_MENU))
    }

    pub(super) fn action(&self, has: Commands) -> Action {
        let airflow = |command, arguments, done| Action::Airflow { command, arguments, done };
        match self {
            Self::CreateRoles(roles) if has.assigns_roles => {
                airflow("roles create", with_roles(roles, Vec::new()), None)
            }
            Self::DeleteRole(role) if has.deletes_roles => {
                let arguments = with_roles(std::slice::from_ref(role), Vec::new());
                airflow("roles delete", arguments, Some("Role named .* does not exist"))
            }
            Self::Configure(changes) => Action::Configure(changes.clone()),
            Self::MoveFile { from, to, .. } if !has_wildcard(from) && !has_wildcard(to) => {
                Action::Move { from: from.clone(), to: to.clone() }
            }
            Self::Wait(signs) if has.edits_permissions => Action::Wait(signs.clone()),
            Self::SyncRoles if has.creates_users => airflow("sync-perm", Vec::new(), None),
            Self::Permissions { roles, actions, resources, held } if has.edits_permissions => {
                let mut options = vec!["-a".to_owned()];
                options.extend(actions.iter().map(Text::to_string));
                options.push("-r".to_owned());
                options.extend(resources.iter().map(Text::to_string));
                let command = if *held { "roles add-perms" } else { "roles del-perms" };
                airflow(command, with_roles(roles, options), None)
            }
            Self::CreateUser { user, role } if has.creates_users => create_user(user, role, has),
            Self::DeleteUser { user, is_replaced } if has.creates_users => {
                // The address would find the new record in a second run.
                let arguments = if has.deletes_by_email && !is_replaced {
                    option("-e", "--email", &user.email)
                } else {
                    option("-u", "--username", &user.username)
                };
                // A first sign-in renames a pre-registered record, which must not pass for deleted.
                let is_certain = has.deletes_by_email || !user.username.contains('@');
                let done = if is_certain { Some("User .* does not exist") } else { None };
                airflow("users delete", arguments, done)
            }
            Self::Membership { email, role, held } if has.assigns_roles => {
                let arguments =
                    [option("-e", "--email", email), option("-r", "--role", role)].concat();
                if *held {
                    airflow("users add-role", arguments, Some("is already a member of"))
                } else {
                    airflow("users remove-role", arguments, Some(NOT_A_MEMBER))
                }
            }
            Self::ImportUsers(changes) => Action::ChangeUsers(changes.iter().map(row).collect()),
            Self::RoleBindings(changes) => {
                Action::ChangeRoleBindings(changes.iter().map(json).collect())
            }
            Self::Binding { binding, held } => {
                Action::Binding { binding: binding.clone(), held: *held }
            }
            Self::GroupMember { group, member, held } => match member.member() {
                // Only a Google group has an address. Any other is the identity provider's.
                Member::Person(address) | Member::Group(address)
                    if is_address(group) && is_address(address) =>
                {
                    Action::Group {
                        verb: if *held { "add" } else { "delete" },
                        group: group.to_string(),
                        address: address.to_owned(),
                        otherwise: self.by_hand(),
                    }
                }
                _ => Action::ByHand(self.by_hand()),
            },
            _ => Action::ByHand(self.by_hand()),
        }
    }

    fn by_hand(&self) -> String {
        let at = |page: &str, what: String| format!("{SECURITY_MENU} > {page}. {what}");
        match self {
            Self::Deploy(changes) => source::instructions(changes),
            Self::MoveFile { from, to, .. } => format!(
                "Move dags/{from} to dags/{to} in the Cloud console: gcloud would take the name for a pattern."
            ),
            Self::Wait(signs) => at("List Roles", format!("Wait until {}.", list(signs, "and"))),
            Self::AwaitParse(dags) => format!(
                "Wait until Airflow has parsed {} again: each DAG's details show its file, and when it was last parsed.",
                list(dags, "and")
            ),
            Self::SyncRoles => "Restart the Airflow web server, which syncs the roles.".to_owned(),
            Self::CreateRoles(roles) => {
                at("List Roles", format!("Add {}, with no permissions.", list(roles, "and")))
            }
            Self::Permissions { roles, actions, resources, held } => {
                let verb = if *held { "add" } else { "remove" };
                let [roles, actions, resources] =
                    [list(roles, "and"), list(actions, "and"), list(resources, "and")];
                at("List Roles", format!("Edit {roles}, and {verb} {actions} on {resources}."))
            }
            Self::CreateUser { user, role } => at(
                "List Users",
                format!(
                    "Add an active user with the username {}, the e-mail address {} and the role {role}.",
                    user.username, user.email
                ),
            ),
            Self::GroupMember { .. } => format!(
                "{}, wherever that group is managed: Google Groups, the Admin console or your identity provider.",
                self.title()
            ),
            Self::DeleteRole(_) => at("List Roles", self.title() + "."),
            _ => at("List Users", self.title() + "."),
        }
    }
}

/// In a second run, the user or the role may be gone too: a later step deletes them.
const NOT_A_MEMBER: &str = "is not a member of|is not a valid role|User .* does not exist";

const SECURITY_MENU: &str = "In Airflow, open Security";

fn is_address(text: &str) -> bool {
    text.contains('@') && !text.contains('/')
}

fn has_wildcard(file: &str) -> bool {
    file.contains(['*', '?', '[', ']', '#'])
}

/// Airflow would take a value with a leading dash for another option.
fn option(short: &str, long: &str, value: &str) -> Vec<String> {
    if value.starts_with('-') && value.len() > 1 {
        vec![format!("{long}={value}")]
    } else {
        vec![short.to_owned(), value.to_owned()]
    }
}

/// Roles go first, since `-a` and `-r` swallow what follows them, unless one looks like an option.
fn with_roles(roles: &[RoleName], options: Vec<String>) -> Vec<String> {
    let names = roles.iter().map(ToString::to_string).collect();
    if roles.iter().any(|role| role.starts_with('-')) {
        [options, vec!["--".to_owned()], names].concat()
    } else {
        [names, options].concat()
    }
}

fn create_user(user: &User, role: &str, has: Commands) -> Action {
    let arguments = [
        option("-r", "--role", role),
        option("-e", "--email", &user.email),
        option("-u", "--username", &user.username),
        option("-f", "--firstname", &user.first_name),
        option("-l", "--lastname", &user.last_name),
        vec!["--use-random-password".to_owned()],
    ]
    .concat();
    if has.assigns_roles {
        Action::Register { email: user.email.to_string(), role: role.into(), arguments }
    } else {
        Action::Airflow { command: "users create", arguments, done: None }
    }
}

fn row(change: &RoleChange) -> String {
    let RoleChange { email, add, remove, create } = change;
    let create = create.as_ref().map(|user| {
        let User { username, first_name, last_name, .. } = user;
        let record =
            serde_json::json!({"username": username, "first_name": first_name, "last_name": last_name});
        format!(r#", "create": {}"#, json(&record))
    });
    let [email, add, remove] = [json(email), json(add), json(remove)];
    format!(
        r#"{{"email": {email}, "add": {add}, "remove": {remove}{}}}"#,
        create.unwrap_or_default()
    )
}

fn binding_flags(binding: &Binding) -> String {
    // Without the flag, gcloud asks which condition is meant as soon as the policy has any.
    let condition = binding.condition.as_ref().map_or("None".to_owned(), |condition| {
        let Condition { title, expression, description } = condition;
        let mut parts = vec![format!("expression={expression}"), format!("title={title}")];
        if !description.is_empty() {
            parts.push(format!("description={description}"));
        }
        gcloud_list(&parts)
    });
    line(&[
        format!("--member={}", binding.member),
        format!("--role={}", binding.role),
        format!("--condition={condition}"),
        "--format=none".to_owned(),
    ])
}
