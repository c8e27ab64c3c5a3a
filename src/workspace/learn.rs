//! Corrects `current` with what the user knows.

use super::Workspace;
use crate::engine::{self, Refusal};
use crate::model::{
    AccessControl, Cause, Dag, DagFile, Environment, Fact, Iam, MemberId, Role, UnnamedDag,
};
use std::sync::Arc;

impl Workspace {
    pub fn learn(&self, fact: Fact) -> Result<Self, Refusal> {
        self.learn_all([fact])
    }

    /// Learns all of the facts, or none.
    pub fn learn_all(&self, facts: impl IntoIterator<Item = Fact>) -> Result<Self, Refusal> {
        let mut current = Environment::clone(&self.current);
        for fact in facts {
            learn(&mut current, fact)?;
        }
        if bears_on_assumed_roles(&self.current, &current) {
            let names_all = names_every_role(&current);
            engine::complete(&mut current, names_all);
        }
        Ok(self.with_current(current))
    }
}

fn bears_on_assumed_roles(before: &Environment, after: &Environment) -> bool {
    (before.airflow, before.release) != (after.airflow, after.release)
        || !before.dags.shares(&after.dags)
        || before.unnamed_dags != after.unnamed_dags
        || before.cluster_policy != after.cluster_policy
}

fn learn(current: &mut Environment, fact: Fact) -> Result<(), Refusal> {
    match fact {
        Fact::Address(address) => current.address = address,
        Fact::Version { airflow, release } => {
            let (old, new) = (engine::fresh(current.release), engine::fresh(release));
            current.source_history.is_outdated |=
                release != current.release && current.was_read_from_source();
            (current.airflow, current.release) = (airflow, release);
            // Built-in roles that are exactly the wrong version's defaults cannot have been exported.
            for (old, new) in old.roles.iter().zip(new.roles.iter()) {
                if current.roles.get(&old.name) == Some(old) {
                    current.roles.insert(new.clone());
                }
            }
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
            let dag = current.dags.get_mut(&dag).ok_or_else(|| Refusal::NoDag(dag.clone()))?;
            (dag.is_final, dag.access_control) = (value.is_read(), value);
        }
        Fact::Dag(dag) => {
            if let Some((file, line)) = dag.file.as_ref().zip(dag.line) {
                settle(current, file, line);
            }
            add_dag(current, dag)?;
        }
        Fact::DagsAt { file, line, ids } => {
            let place = settle(current, &file, line).ok_or(Refusal::NoFile(file))?;
            for id in ids {
                let mut dag = place.named(id);
                if dag.access_control == AccessControl::NotRead && place.cause != Cause::OnlyListed
                {
                    dag.access_control = AccessControl::computed(line, Cause::NamedByHand);
                }
                add_dag(current, dag)?;
            }
        }
        Fact::PolicyIsHarmless(is_harmless) => {
            let harmless = &mut current.source_history.harmless_policy;
            if is_harmless != harmless.is_some() {
                std::mem::swap(harmless, &mut current.cluster_policy);
            }
        }
    }
    Ok(())
}

/// Closes the open places at a line, and returns one that stands for them all.
fn settle(current: &mut Environment, file: &DagFile, line: u32) -> Option<UnnamedDag> {
    let is_there = |place: &mut UnnamedDag| place.file == *file && place.line == line;
    let places: Vec<_> = current.unnamed_dags.extract_if(.., is_there).collect();
    let mut first = places.first()?.clone();
    if places.iter().any(|place| !place.access_control.same_value(&first.access_control)) {
        let (cause, inputs) = (Cause::DiffersWithinFile, first.inputs.clone());
        first.access_control = AccessControl::Computed { line, cause, inputs };
    }
    current
        .source_history
        .settled
        .extend(places.into_iter().filter(|place| place.inputs.is_some()));
    Some(first)
}

fn add_dag(current: &mut Environment, dag: Dag) -> Result<(), Refusal> {
    dag.id.validate()?;
    // Airflow 1 lists ids alone, so a DAG may be known while its file is not.
    if current.dags.get(&dag.id).is_some_and(|known| known.file.is_some()) {
        return Err(Refusal::DagExists(dag.id));
    }
    current.dags.insert(dag);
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
