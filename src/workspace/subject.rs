//! What edits create, delete and depend on.

use crate::model::{Edit, Environment};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject<'a> {
    Role(&'a str),
    User(&'a str),
    Dag(&'a str),
}

impl<'a> Subject<'a> {
    pub fn created_by(edit: &'a Edit) -> Option<Self> {
        match edit {
            Edit::CreateRole { role } => Some(Self::Role(role)),
            Edit::AddUser { user } => Some(Self::User(&user.email)),
            Edit::AddDag { dag } => Some(Self::Dag(&dag.id)),
            _ => None,
        }
    }

    pub fn deleted_by(edit: &'a Edit) -> Option<Self> {
        match edit {
            Edit::DeleteRole { role } => Some(Self::Role(role)),
            Edit::RemoveUser { email } => Some(Self::User(email)),
            Edit::RemoveDag { dag } => Some(Self::Dag(dag)),
            _ => None,
        }
    }

    /// Those without which the edit means nothing.
    pub fn changed_by(edit: &'a Edit) -> impl Iterator<Item = Self> {
        let subjects = match edit {
            Edit::Permission { role, .. } | Edit::RoleBinding { role, held: true, .. } => {
                [Some(Self::Role(role)), None]
            }
            Edit::DagGrant { role, dag, .. } => [Some(Self::Role(role)), Some(Self::Dag(dag))],
            Edit::Membership { email, role, .. } => {
                [Some(Self::Role(role)), Some(Self::User(email))]
            }
            Edit::Active { email, .. } => [Some(Self::User(email)), None],
            Edit::AccessControl { dag, .. } => [Some(Self::Dag(dag)), None],
            _ => [None, None],
        };
        subjects.into_iter().flatten()
    }

    pub fn is_in(self, environment: &Environment) -> bool {
        match self {
            Self::Role(role) => environment.roles.contains(role),
            Self::User(email) => environment.users.contains(email),
            Self::Dag(dag) => environment.dags.contains(dag),
        }
    }
}
