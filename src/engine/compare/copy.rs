//! Copies chosen parts of one environment to another.

use super::{Inexpressible, edits_between, inexpressible};
use crate::catalog::keys;
use crate::engine::state::Draft;
use crate::model::{Assumption, Edit, Environment, RoleName, Text};
use std::collections::BTreeSet;

/// What to copy. People, DAGs and IAM belong to one environment, so they go only when asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Each is created if need be, and gets exactly the source's permissions. Members do not follow.
    pub roles: BTreeSet<RoleName>,
    /// The keys of overrides. One that the source does not set is removed.
    pub settings: BTreeSet<Text>,
    pub people: bool,
    pub dags: bool,
    pub iam: bool,
}

impl Selection {
    /// Every role and setting of which the source has facts.
    pub fn roles_and_settings(source: &Environment) -> Self {
        let exported = source.roles.iter().filter(|role| source.is_exported(&role.name));
        let mut selection =
            Self { roles: exported.map(|role| role.name.clone()).collect(), ..Self::default() };
        if !source.assumes(&Assumption::DefaultSettings) {
            selection.settings = keys::ALL.into_iter().map(Text::from).collect();
        }
        selection
    }

    /// The edits of `target` that make the selected parts as they are in `source`.
    ///
    /// No role is deleted. A role's grants on a DAG follow only where both sides have the DAG in
    /// the same folder with the same `access_control`: elsewhere they come from other code.
    pub fn edits(
        &self,
        source: &Environment,
        target: &Environment,
    ) -> Result<Vec<Edit>, Vec<Inexpressible>> {
        if source.airflow.major != target.airflow.major {
            return Err(vec![Inexpressible::MajorVersion(target.airflow, source.airflow)]);
        }
        let wanted = self.laid_over(target, source);
        let obstacles = inexpressible(target, &wanted);
        if !obstacles.is_empty() {
            return Err(obstacles);
        }
        let is_alike = |id: &str| match (source.dags.get(id), wanted.dags.get(id)) {
            (Some(theirs), Some(ours)) => {
                theirs.folder() == ours.folder()
                    && theirs.access_control.same_value(&ours.access_control)
            }
            _ => false,
        };
        let mut edits = edits_between(target, &wanted);
        edits.retain(|edit| match edit {
            Edit::CreateRole { role } | Edit::Permission { role, .. } => self.roles.contains(role),
            Edit::DagGrant { role, dag, .. } => self.roles.contains(role) && is_alike(dag),
            Edit::DeleteRole { .. } => false,
            _ => true,
        });
        Ok(edits)
    }

    /// The target with the source's roles, and its other selected parts.
    fn laid_over(&self, target: &Environment, source: &Environment) -> Environment {
        let mut wanted = target.clone();
        for key in &self.settings {
            match source.overrides.get(key) {
                Some(value) => wanted.overrides.insert(key.clone(), value.clone()),
                None => wanted.overrides.remove(key),
            };
        }
        // What differs only because the versions' defaults do is not copied.
        let translated = if source.release == target.release {
            source.clone()
        } else {
            let version = Edit::Version { airflow: target.airflow, release: target.release };
            Draft::new(source, &[version]).environment
        };
        (wanted.roles, wanted.grants) = (translated.roles, translated.grants);
        if self.people {
            wanted.users = source.users.clone();
            wanted.role_bindings.clone_from(&source.role_bindings);
        }
        if self.dags {
            wanted.dags = source.dags.clone();
        }
        if self.iam {
            wanted.iam = source.iam.clone();
        }
        wanted
    }
}
