//! What a person wants to do, in plain words. The catalog says what each needs in a version.

use super::IamPermission;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// Declares an enum with each variant's id (files, command line), label (headings) and verb ("can …").
macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $id:literal, $label:literal, $verb:literal;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name {
            $(#[serde(rename = $id)] $variant,)*
        }

        impl $name {
            pub const ALL: [Self; [$($id),*].len()] = [$(Self::$variant),*];

            pub fn id(self) -> &'static str {
                match self { $(Self::$variant => $id,)* }
            }

            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* }
            }

            /// The words after "can".
            pub fn verb(self) -> &'static str {
                match self { $(Self::$variant => $verb,)* }
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let found = Self::ALL.into_iter().find(|each| each.id().eq_ignore_ascii_case(text));
                found.ok_or_else(|| format!("{text:?} is not one of {}", [$($id),*].join(", ")))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.id())
            }
        }
    };
}

vocabulary! {
    /// Something done to one DAG in Airflow's UI. Its verb takes the DAG as its object.
    DagAbility {
        List = "list", "List", "see";
        View = "view", "View", "view";
        Code = "code", "Code", "read the code of";
        Logs = "logs", "Logs", "read the logs of";
        Xcom = "xcom", "XCom", "read the XComs of";
        Pause = "pause", "Pause", "pause";
        Trigger = "trigger", "Trigger", "trigger";
        Clear = "clear", "Clear", "clear tasks of";
        Mark = "mark", "Mark", "mark tasks of";
        DeleteRun = "delete_run", "Delete run", "delete runs of";
        Delete = "delete", "Delete", "delete";
        Rendered = "rendered", "Rendered", "read the rendered templates of";
        EditXcom = "edit_xcom", "Edit XCom", "change or delete the XComs of";
        Backfill = "backfill", "Backfill", "backfill";
        Approve = "approve", "Approve", "answer the required actions of";
    }
}

vocabulary! {
    /// Something done in Airflow that is not tied to one DAG.
    Ability {
        OpenUi = "open_ui", "Open the UI", "open the Airflow UI";
        ReadConnections = "read_connections", "Read connections", "read connections";
        EditConnections = "edit_connections", "Change connections", "change connections";
        ReadVariables = "read_variables", "Read variables", "read variables";
        EditVariables = "edit_variables", "Change variables", "change variables";
        ReadPools = "read_pools", "Read pools", "read pools";
        EditPools = "edit_pools", "Change pools", "change pools";
        ReadConfig = "read_config", "Read configuration", "read the configuration";
        ReadAuditLog = "read_audit_log", "Read audit logs", "read audit logs";
        ManageUsers = "manage_users", "Manage users", "manage users";
        ManageRoles = "manage_roles", "Manage roles", "manage roles";
        ReadUsers = "read_users", "Read users", "read the lists of users and roles";
        PostEvents = "post_events", "Post asset events", "post asset events";
        EditAssetState = "edit_asset_state", "Change asset state", "change assets' stored state";
    }
}

vocabulary! {
    /// A way around Airflow's roles, which IAM alone decides.
    Detour {
        WriteBucket = "write_bucket", "Write to the bucket", "write to the environment's bucket";
        ReadBucket = "read_bucket", "Read the bucket", "read all DAG source in the bucket";
        UpdateEnvironment = "update_environment", "Update the environment", "update the environment and its configuration";
        RunCommands = "run_commands", "Run Airflow commands", "run Airflow commands";
    }
}

vocabulary! {
    /// Something done to one DAG in the Google Cloud console's DAG UI.
    ConsoleAction {
        List = "console_list", "List", "see";
        View = "console_view", "View", "view";
        Code = "console_code", "Code", "read the code of";
        Pause = "console_pause", "Pause", "pause";
        Trigger = "console_trigger", "Trigger", "trigger";
    }
}

impl Detour {
    pub fn permission(self) -> IamPermission {
        match self {
            Self::WriteBucket => IamPermission::CreateObjects,
            Self::ReadBucket => IamPermission::GetObjects,
            Self::UpdateEnvironment => IamPermission::UpdateEnvironment,
            Self::RunCommands => IamPermission::ExecuteCommand,
        }
    }
}

impl ConsoleAction {
    /// The console needs both. Its backend is closed, so the Airflow side is taken to be the UI's.
    pub fn needs(self) -> (IamPermission, DagAbility) {
        match self {
            Self::List => (IamPermission::ListDags, DagAbility::List),
            Self::View => (IamPermission::GetDag, DagAbility::View),
            Self::Code => (IamPermission::GetSourceCode, DagAbility::Code),
            Self::Pause => (IamPermission::ExecuteDag, DagAbility::Pause),
            Self::Trigger => (IamPermission::ExecuteDag, DagAbility::Trigger),
        }
    }
}
