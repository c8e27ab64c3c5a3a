//! The differences between two environments for which there is no edit.

use crate::model::{Assumption, DagId, Environment, IamRole, Version};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Inexpressible {
    #[error(
        "Only one side has role bindings (airflowRbacConfig), and Rolecall never turns them on or off"
    )]
    RoleBindings,
    #[error("The custom IAM role {0} has other permissions")]
    CustomIamRole(IamRole),
    #[error("Composer goes from {0} to {1}")]
    ComposerVersion(Version, Version),
    #[error("Roles and settings mean other things in Airflow {0} than in {1}")]
    MajorVersion(Version, Version),
    #[error("The other files that define the DAG {0} differ")]
    OtherFiles(DagId),
    /// Taking it for a difference would remove all that the first side has.
    #[error("The second side was given without its {0}")]
    NotGiven(&'static str),
}

/// What [`edits_between`](super::edits_between) would leave out, or get wrong.
pub fn inexpressible(from: &Environment, to: &Environment) -> Vec<Inexpressible> {
    let mut found = Vec::new();
    if from.role_bindings.is_empty() != to.role_bindings.is_empty() {
        found.push(Inexpressible::RoleBindings);
    }
    for (role, old) in &from.iam.custom_roles {
        if to.iam.custom_roles.get(role).is_some_and(|new| new != old) {
            found.push(Inexpressible::CustomIamRole(role.clone()));
        }
    }
    if let (Some(old), Some(new)) = (from.composer, to.composer)
        && old != new
    {
        found.push(Inexpressible::ComposerVersion(old, new));
    }
    for pair in from.dags.differences(&to.dags) {
        if let (Some(old), Some(new)) = pair
            && old.access_control.is_read()
            && new.access_control.is_read()
            && old.also_in != new.also_in
        {
            found.push(Inexpressible::OtherFiles(new.id.clone()));
        }
    }
    let is_described = |side: &Environment| !side.assumes(&Assumption::DefaultSettings);
    if is_described(from) && !is_described(to) {
        found.push(Inexpressible::NotGiven("description"));
    }
    if to.users.is_empty() && !from.users.is_empty() {
        found.push(Inexpressible::NotGiven("users"));
    }
    if to.dags.is_empty() && !from.dags.is_empty() {
        found.push(Inexpressible::NotGiven("DAGs"));
    }
    found
}
