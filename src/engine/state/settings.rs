//! What an environment's version and overrides amount to.

use crate::catalog::{Catalog, Composer, PerFolder, keys};
use crate::model::{Account, DagFile, Environment, RoleName, User, fold_case};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub struct Settings {
    pub catalog: &'static Catalog,
    pub composer: Composer,
    /// False for Airflow 1's classic UI, which has no roles.
    pub rbac: bool,
    /// Present when per-folder roles are switched on and the version has them.
    pub per_folder: Option<PerFolder>,
    ui: Registration,
    rest: Option<Registration>,
}

/// Where a first sign-in happens. On Airflow 2 each has its own registration role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryPoint {
    Ui,
    Rest,
}

/// The role that a first sign-in gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registration {
    pub role: RoleName,
    /// The override that decides it.
    pub key: &'static str,
    /// Whether that override is unset.
    pub is_default: bool,
}

impl Settings {
    pub fn of(environment: &Environment) -> Self {
        let composer = Composer::of(environment.airflow);
        let registration = |keys: &[&'static str], documented| {
            let set = keys.iter().find_map(|&key| Some((key, environment.overrides.get(key)?)));
            match set {
                Some((key, role)) => {
                    Registration { role: role.trim().into(), key, is_default: false }
                }
                None => Registration {
                    role: composer.default_registration_role.into(),
                    key: documented,
                    is_default: true,
                },
            }
        };
        let rbac = !composer.has_rbac_switch || Self::is_on(environment, keys::RBAC);
        Self {
            catalog: Catalog::of(environment.release),
            composer,
            rbac,
            per_folder: composer
                .per_folder
                .filter(|_| rbac && Self::is_on(environment, keys::PER_FOLDER)),
            ui: registration(composer.ui_keys, composer.ui_key),
            rest: composer.rest_key.map(|key| registration(&[key], key)),
        }
    }

    pub fn is_on(environment: &Environment, key: &str) -> bool {
        environment.overrides.get(key).is_some_and(|value| boolean(value) == Some(true))
    }

    /// Whether a switch is set to something that Airflow cannot read.
    pub(in crate::engine) fn is_garbled(environment: &Environment, key: &str) -> bool {
        environment.overrides.get(key).is_some_and(|value| boolean(value).is_none())
    }

    pub fn registration(&self, entry: EntryPoint) -> &Registration {
        match entry {
            EntryPoint::Rest => self.rest.as_ref().unwrap_or(&self.ui),
            EntryPoint::Ui => &self.ui,
        }
    }

    /// As if every first sign-in happened there.
    pub(in crate::engine) fn entering_by(self, entry: EntryPoint) -> Self {
        Self { ui: self.registration(entry).clone(), ..self }
    }

    /// The entry points that have a registration role of their own.
    pub fn entry_points(&self) -> &'static [EntryPoint] {
        if self.rest.is_some() { &[EntryPoint::Ui, EntryPoint::Rest] } else { &[EntryPoint::Ui] }
    }

    /// Whether a record would collide, but for capitals in its e-mail that the database tells apart.
    pub(in crate::engine) fn misses_by_case(&self, user: &User) -> bool {
        self.composer.emails_keep_case
            && fold_case(&user.email) != *user.email
            && user.account() == Account::Colliding
    }

    /// Whether Airflow or Composer creates the role by itself.
    pub fn is_built_in(&self, role: &str) -> bool {
        self.catalog.built_in(role).is_some()
            || self.per_folder.is_some() && role == self.composer.no_dags_role
    }

    /// Whether a folder's role replaces the DAG's `access_control`, and does not join it.
    pub fn folders_overrule(&self) -> bool {
        self.per_folder.is_some_and(|per_folder| !per_folder.merges)
    }

    /// The role that per-folder roles give the DAGs of a file.
    pub fn folder_role<'a>(&self, file: &'a DagFile) -> Option<&'a str> {
        let per_folder = self.per_folder?;
        let folder =
            file.folder().filter(|_| per_folder.zip_is_folder || !file.directory().is_empty())?;
        (folder.chars().count() <= RoleName::MAX_CHARS).then_some(folder)
    }
}

/// Reads a value as Airflow's `getboolean` does.
fn boolean(value: &str) -> Option<bool> {
    match &*value.split('#').next()?.trim().to_ascii_lowercase() {
        "true" | "t" | "1" => Some(true),
        "false" | "f" | "0" => Some(false),
        _ => None,
    }
}
