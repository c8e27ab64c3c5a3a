//! Corrects `current` with what the user knows.

use super::Workspace;
use crate::engine::{self, Refusal};
use crate::model::{Environment, Fact, Iam, MemberId, Role};
use std::sync::Arc;

impl Workspace {
    pub fn learn(&self, fact: Fact) -> Result<Self, Refusal> {
        let mut current = Environment::clone(&self.current);
        learn(&mut current, fact)?;
        Ok(self.refresh(current))
    }
}

fn learn(current: &mut Environment, fact: Fact) -> Result<(), Refusal> {
    match fact {
        Fact::Address(address) => current.address = address,
        Fact::Version { airflow, release } => {
            let (old, new) = (engine::fresh(current.release), engine::fresh(release));
            (current.airflow, current.release) = (airflow, release);
            // Built-in roles that are exactly the wrong version's defaults cannot have been exported.
            for (old, new) in old.roles.iter().zip(new.roles.iter()) {
                if current.roles.get(&old.name) == Some(old) {
                    current.roles.insert(new.clone());
                }
            }
            assume_again(current);
        }
        Fact::Group { group, members } => {
            members.iter().flatten().try_for_each(MemberId::validate)?;
            let group = group.to_ascii_lowercase().into();
            match members {
                Some(members) => iam(current).groups.insert(group, members),
                None => iam(current).groups.remove(&group),
            };
        }
        Fact::CustomIamRole { role, permissions } => {
            role.validate()?;
            match permissions {
                Some(permissions) => iam(current).custom_roles.insert(role, permissions),
                None => iam(current).custom_roles.remove(&role),
            };
        }
        Fact::ProjectPolicyKnown(known) => iam(current).project_known = known,
        Fact::AncestorsKnown(known) => iam(current).ancestors_known = known,
        Fact::AccessControl { dag, value } => {
            current.dags.get_mut(&dag).ok_or_else(|| Refusal::NoDag(dag.clone()))?.access_control =
                value;
            assume_again(current);
        }
        Fact::Dag(dag) => {
            dag.id.validate()?;
            // Airflow 1 lists ids alone, so a DAG may be known while its file is not.
            if current.dags.get(&dag.id).is_some_and(|known| known.file.is_some()) {
                return Err(Refusal::DagExists(dag.id));
            }
            current.unnamed_dags.retain(|note| {
                (Some(&note.file), Some(note.line)) != (dag.file.as_ref(), dag.line)
            });
            current.dags.insert(dag);
            assume_again(current);
        }
    }
    Ok(())
}

fn iam(environment: &mut Environment) -> &mut Iam {
    Arc::make_mut(&mut environment.iam)
}

/// Whether a role that is not listed does not exist. Only an export of all roles has the built-in ones.
pub(crate) fn names_every_role(current: &Environment) -> bool {
    let is_exported = |name| current.is_exported(name);
    [Role::ADMIN, "Op", "User", "Viewer"].into_iter().all(is_exported)
}

fn assume_again(current: &mut Environment) {
    engine::complete(current, names_every_role(current));
}
