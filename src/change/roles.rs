//! Creating and deleting roles, and changing their permissions.

use super::{ChangeError, Proposal};
use crate::catalog::Composer;
use crate::engine::Engine;
use crate::model::{Basis, Edit, Permission, RoleName};
use crate::text::pasted;

/// It changes nothing if the role exists.
pub(crate) fn ensure(role: &RoleName) -> Edit {
    Edit::CreateRole { role: role.clone() }
}

/// Gives a role each of the permissions, or takes each away.
pub(crate) fn permissions<'a>(
    role: &RoleName,
    permissions: impl IntoIterator<Item = &'a Permission>,
    held: bool,
) -> Vec<Edit> {
    let edit = |permission: &Permission| Edit::permission(role.clone(), permission.clone(), held);
    permissions.into_iter().map(edit).collect()
}

/// Makes a role usable by itself, where there is no base role to pair it with.
pub(crate) fn base_permissions(engine: &Engine, role: &RoleName) -> Vec<Edit> {
    permissions(role, &engine.catalog().no_dags_permissions(), true)
}

pub fn set_permission(role: &str, permission: Permission, held: bool) -> Proposal {
    let label = if held {
        format!("Gave {permission} to {role}")
    } else {
        format!("Took {permission} from {role}")
    };
    Proposal::one(label, Edit::Permission { role: role.into(), permission, held })
}

/// A new role. Unless `original` is empty, it gets that role's permissions, but not its DAGs or members.
pub fn create(engine: &Engine, name: &str, original: &str) -> Result<Proposal, ChangeError> {
    let role = RoleName::from(pasted::name(name));
    let roles = &engine.environment().roles;
    if roles.contains(&role) {
        return Err(ChangeError::RoleExists(role));
    }
    let mut edits = vec![ensure(&role)];
    if !original.is_empty() {
        let original = roles.get(original).ok_or(ChangeError::NoRoleToCopy(original.into()))?;
        if original.basis == Basis::Unknown {
            return Err(ChangeError::UnknownPermissions(original.name.clone()));
        }
        let copied = original.permissions.iter().filter(|each| !Composer::manages(each));
        edits.extend(permissions(&role, copied, true));
    }
    Ok(Proposal { label: format!("Created the role {role}"), edits })
}

pub fn delete(role: &str) -> Proposal {
    Proposal::one(format!("Deleted the role {role}"), Edit::DeleteRole { role: role.into() })
}
