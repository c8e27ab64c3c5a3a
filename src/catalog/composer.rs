//! What Composer adds to Airflow. All of it is read from Google's source and documentation.

use crate::model::{Permission, Version};

/// The config overrides that bear on access, as `section-name`.
pub mod keys {
    pub const RBAC: &str = "webserver-rbac";
    pub const PER_FOLDER: &str = "webserver-rbac_autoregister_per_folder_roles";
    pub const WEBSERVER_REGISTRATION: &str = "webserver-rbac_user_registration_role";
    pub const API_REGISTRATION: &str = "api-rbac_user_registration_role";
    pub const REST_REGISTRATION: &str = "api-composer_auth_user_registration_role";
    pub const IGNORE_FILE_SYNTAX: &str = "core-dag_ignore_file_syntax";
    pub const SAFE_MODE: &str = "core-dag_discovery_safe_mode";

    /// A workspace keeps no other override, since others may hold passwords.
    pub const ALL: [&str; 7] = [
        RBAC,
        PER_FOLDER,
        WEBSERVER_REGISTRATION,
        API_REGISTRATION,
        REST_REGISTRATION,
        IGNORE_FILE_SYNTAX,
        SAFE_MODE,
    ];
}

#[derive(Clone, Copy, Debug)]
pub struct Composer {
    /// Whether roles apply only with `[webserver]rbac=True`.
    pub has_rbac_switch: bool,
    pub default_registration_role: &'static str,
    /// The keys that name the registration role for the UI. The first that is set wins.
    pub ui_keys: &'static [&'static str],
    /// The one of `ui_keys` that Google documents.
    pub ui_key: &'static str,
    /// The REST API's own key, where it has one.
    pub rest_key: Option<&'static str>,
    pub missing_registration_role: MissingRole,
    /// A longer address does not fit the user table, so its owner cannot register.
    pub longest_address: usize,
    /// Whether two e-mails that differ in case may both be stored: in PostgreSQL, not in MySQL.
    pub emails_keep_case: bool,
    /// The role that per-folder roles bring with them.
    pub no_dags_role: &'static str,
    /// Missing where the version has no per-folder roles.
    pub per_folder: Option<PerFolder>,
}

/// What a first sign-in does when the registration role does not exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissingRole {
    Refuses,
    RegistersWithoutRoles,
    Unknown,
}

/// How per-folder roles work while they are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PerFolder {
    /// Whether the folder's grant joins `access_control`, whose roles are then created too.
    /// Otherwise it replaces it.
    pub merges: bool,
    /// Whether `team.zip` at the top level counts as a folder.
    pub zip_is_folder: bool,
    /// Whether a nested entry for the folder's own role breaks the DAG unless it has a `DAGs` key.
    pub needs_dags_key: bool,
    /// What a sync does to the grants of a top-level DAG without `access_control`.
    pub at_top_level: Revocation,
    /// What deleting a DAG's file does to its grants.
    pub on_delete: Revocation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Revocation {
    Keeps,
    Wipes,
    Unknown,
}

impl Composer {
    /// Rolecall's name for a copy of `no_dags_role` that cannot post asset events. Composer knows
    /// nothing of it, so no role sync tops it up.
    pub const BASE_ROLE_WITHOUT_EVENTS: &str = "UserNoDagsNoEvents";

    pub fn of(airflow: Version) -> Self {
        let since = |major, minor, patch| airflow.at_least(major, minor, patch);
        let (first, third) = (airflow.major < 2, airflow.major >= 3);
        Self {
            has_rbac_switch: first,
            default_registration_role: if first { "Admin" } else { "Op" },
            ui_keys: if third {
                &[keys::WEBSERVER_REGISTRATION, keys::API_REGISTRATION]
            } else {
                &[keys::WEBSERVER_REGISTRATION]
            },
            ui_key: if third { keys::API_REGISTRATION } else { keys::WEBSERVER_REGISTRATION },
            rest_key: (since(2, 0, 2) && !third).then_some(keys::REST_REGISTRATION),
            missing_registration_role: match airflow.major {
                ..2 => MissingRole::Unknown,
                2 => MissingRole::Refuses,
                3.. => MissingRole::RegistersWithoutRoles,
            },
            longest_address: if since(2, 4, 3) { 256 } else { 64 },
            emails_keep_case: !first,
            no_dags_role: if since(2, 1, 4) { "UserNoDags" } else { "NoDags" },
            per_folder: (since(1, 10, 10) && (!third || since(3, 1, 7)))
                .then(|| PerFolder::of(airflow)),
        }
    }

    /// The first Composer version of the same generation that Google documents per-folder roles for.
    pub fn per_folder_since(airflow: Version, composer: Version) -> Version {
        match (airflow.major, composer.major) {
            (..2, _) => Version::new(1, 13, 4),
            (_, ..2) => Version::new(1, 18, 12),
            _ => Version::new(2, 0, 16),
        }
    }

    /// Whether `container.pods.exec` runs Airflow's commands, if that is known. Google documents
    /// it before Composer 2.4.0. Composer 3, which Airflow 3 needs, has no cluster in the project.
    pub fn cluster_runs_commands(airflow: Version, composer: Option<Version>) -> Option<bool> {
        match composer {
            Some(composer) if composer.major >= 3 => Some(false),
            Some(composer) if !composer.at_least(2, 4, 0) => Some(true),
            None if airflow.major >= 3 => Some(false),
            _ => None,
        }
    }

    /// Composer's name for a recorded term. Airflow 1 names the user pages after the way of signing in.
    pub(super) fn alias(term: &str) -> Option<&'static str> {
        match term {
            "can_edit UserDBModelView" => Some("can_edit UserRemoteUserModelView"),
            "can_list UserDBModelView" => Some("can_list UserRemoteUserModelView"),
            _ => None,
        }
    }

    /// Whether this is one of the menu links that Composer gives to every role at each sync.
    pub fn manages(permission: &Permission) -> bool {
        const LINKS: [&str; 6] = [
            "Composer Menu",
            "DAGs in Cloud Console",
            "DAGs in Cloud Storage",
            "Environment Monitoring",
            "Environment Logs",
            "Composer Documentation",
        ];
        &*permission.action == "menu_access" && LINKS.contains(&&*permission.resource)
    }
}

impl PerFolder {
    fn of(airflow: Version) -> Self {
        use Revocation::*;
        let since = |major, minor, patch| airflow.at_least(major, minor, patch);
        let (at_top_level, on_delete) = match () {
            () if since(3, 0, 0) => (Wipes, Keeps),
            () if since(2, 7, 0) => (Unknown, Unknown),
            () if since(2, 1, 4) => (Wipes, Wipes),
            () => (Keeps, Keeps),
        };
        Self {
            merges: since(2, 1, 4),
            zip_is_folder: since(2, 1, 4),
            needs_dags_key: since(2, 10, 0) && !since(3, 0, 0),
            at_top_level,
            on_delete,
        }
    }
}
