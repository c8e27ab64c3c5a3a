//! What an import had to assume.

use super::Text;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Each is withdrawn once a later import settles it. Workspaces store the variant, not its sentence.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Assumption {
    DefaultSettings,
    EveryoneActive,
    RegisteredByAddress,
    OnlyHeldEmptyRoles,
    UnplacedDagsInNoFolder,
    UntypedMembersArePeople,
    UntypedMembersMayBeGroups,
    /// The users are another Airflow's, so Composer's rules of signing in do not hold for them.
    NotComposer,
    PreviewedRoles,
    /// In the words of someone who wrote the workspace by hand.
    Other(Text),
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DefaultSettings => "No description of the environment was given: its Airflow version is assumed, and so are Composer's default settings, in which per-folder roles are off.",
            Self::EveryoneActive => "Airflow's exports do not say who is inactive: everyone is taken to be active.",
            Self::RegisteredByAddress => "A spreadsheet has no usernames: its people are taken to be registered under their addresses.",
            Self::OnlyHeldEmptyRoles => "The list of permissions leaves out roles that have none: only those that someone holds are taken to exist.",
            Self::UnplacedDagsInNoFolder => "The list of DAGs does not name every DAG's file: those without one are taken to be in no folder.",
            Self::UntypedMembersArePeople => "A group's member list does not say which members are groups: those that are not known to be are taken for people.",
            Self::UntypedMembersMayBeGroups => "A group's member list does not say which members are groups, so anyone else may be in it through one of them. List it again with --view=full.",
            Self::NotComposer => "These users are not Cloud Composer's: their usernames are neither Google accounts nor addresses, as on MWAA or an Airflow of your own. Each is taken to sign in to their own record. What is said of IAM, newcomers and gcloud does not apply.",
            Self::PreviewedRoles => "This is a preview of another version: built-in roles are taken to get its defaults, and custom roles to keep the permissions that it still has.",
            Self::Other(text) => text,
        })
    }
}
