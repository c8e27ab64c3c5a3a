//! Which of Airflow's commands `gcloud composer environments run` reaches, by version.

use crate::model::Version;

/// The first versions are read from Composer's branches of Airflow and from gcloud's allow-list.
#[derive(Clone, Copy, Debug)]
pub struct Commands {
    /// `users create`, `users delete` and `sync-perm`
    pub creates_users: bool,
    /// `roles create`, and `users add-role`, `remove-role` and `import`
    pub assigns_roles: bool,
    /// `roles delete`
    pub deletes_roles: bool,
    /// `roles add-perms`, `del-perms` and `list -p`
    pub edits_permissions: bool,
    /// `users delete -e`
    pub deletes_by_email: bool,
    /// The first gcloud that runs commands on this version, where that is a recent one.
    pub oldest_gcloud: Option<u16>,
}

impl Commands {
    pub fn of(airflow: Version) -> Self {
        Self {
            creates_users: airflow.at_least(1, 10, 14),
            assigns_roles: airflow.at_least(2, 0, 0),
            deletes_roles: airflow.at_least(2, 4, 3),
            edits_permissions: airflow.at_least(2, 5, 1),
            deletes_by_email: airflow.at_least(2, 4, 3),
            oldest_gcloud: match (airflow.major, airflow.minor) {
                (..3, _) | (3, ..2) => None,
                (3, 2) => Some(578),
                (3, 3) => Some(582),
                // gcloud 588 refuses 3.4.
                _ => Some(589),
            },
        }
    }
}
