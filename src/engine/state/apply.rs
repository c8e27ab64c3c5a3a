//! What one edit does to an environment, before any sync.

use super::{
    Declared, Refusal, Rest, Settings, bind_roles::bind_roles, dag_sync,
    delete_roles::delete_roles, moves::move_files, restored_to, upgrade,
};
use crate::catalog::{Revocation, keys};
use crate::model::{
    AccessControl, Basis, Binding, Dag, DagId, DagRight, DagRights, Edit, Email, Environment, Held,
    Permission, Role, RoleName, Scope, User, fold_case,
};
use std::{collections::BTreeSet, mem::discriminant, sync::Arc};

/// Whether the edit changed anything.
pub(in crate::engine) type Applied = Result<bool, Refusal>;

/// Applies edits in order. Moves, deletions of roles and role bindings are each made in one pass.
pub(super) fn apply_all(environment: &mut Environment, edits: &[Edit]) -> Vec<Applied> {
    let mut outcomes = Vec::with_capacity(edits.len());
    for batch in edits.chunk_by(|a, b| discriminant(a) == discriminant(b)) {
        match batch.first() {
            Some(Edit::MoveFile { .. }) => outcomes.extend(move_files(environment, batch)),
            Some(Edit::DeleteRole { .. }) => outcomes.extend(delete_roles(environment, batch)),
            Some(Edit::RoleBinding { .. }) => outcomes.extend(bind_roles(environment, batch)),
            _ => outcomes.extend(batch.iter().map(|edit| apply(environment, edit))),
        }
    }
    outcomes
}

/// A refused edit changes nothing.
pub(in crate::engine) fn apply(environment: &mut Environment, edit: &Edit) -> Applied {
    match edit {
        Edit::Version { airflow, release } => {
            let changed = (*airflow, *release) != (environment.airflow, environment.release);
            upgrade::preview(environment, *airflow, *release);
            Ok(changed)
        }
        Edit::Override { key, value } => set_override(environment, key, value.as_deref()),
        Edit::CreateRole { role } if environment.roles.contains(role) => Ok(false),
        Edit::CreateRole { role } => {
            role.validate()?;
            environment.roles.insert(Role::empty(role.clone(), Basis::Known));
            Ok(true)
        }
        Edit::RemoveDag { dag } => Ok(environment.dags.remove(dag)),
        Edit::AddDag { dag } => add_dag(environment, dag),
        Edit::AccessControl { dag, value } => set_access_control(environment, dag, value),
        Edit::Folder(change) => Ok(change.apply(environment)),
        Edit::MoveFile { .. } | Edit::DeleteRole { .. } | Edit::RoleBinding { .. } => {
            apply_all(environment, std::slice::from_ref(edit)).pop().unwrap_or(Ok(false))
        }
        Edit::Permission { role, permission, held } => {
            set_permission(environment, role, permission, *held)
        }
        Edit::DagGrant { role, dag, right, held } => {
            set_grant(environment, role, dag, *right, *held)
        }
        Edit::RemoveUser { email } => Ok(environment.users.remove(email)),
        Edit::AddUser { user } => add_user(environment, user),
        Edit::Membership { email, role, held } => set_membership(environment, email, role, *held),
        Edit::Active { email, active } => {
            let user =
                environment.users.get_mut(email).ok_or_else(|| Refusal::NoUser(email.clone()))?;
            let was_active = !user.inactive;
            user.inactive = !active;
            Ok(was_active != *active)
        }
        Edit::IamBinding { binding, held } => set_binding(environment, binding, *held),
        Edit::GroupMember { group, member, held } => {
            member.validate()?;
            let members = Arc::make_mut(&mut environment.iam).groups.get_mut(group);
            Ok(set(members.ok_or_else(|| Refusal::UnlistedGroup(group.clone()))?, member, *held))
        }
    }
}

fn set<T: Ord + Clone>(items: &mut BTreeSet<T>, item: &T, held: bool) -> bool {
    if held { items.insert(item.clone()) } else { items.remove(item) }
}

fn role<'a>(environment: &'a Environment, name: &RoleName) -> Result<&'a Role, Refusal> {
    environment.roles.get(name).ok_or_else(|| Refusal::NoRole(name.clone()))
}

fn set_override(environment: &mut Environment, key: &str, value: Option<&str>) -> Applied {
    if !keys::ALL.contains(&key) {
        return Err(Refusal::UnknownOverride(key.into()));
    }
    if environment.overrides.get(key).map(|old| &**old) == value {
        return Ok(false);
    }
    match value {
        Some(value) => {
            // Every value is a switch or the name of a role.
            RoleName::from(value).validate()?;
            environment.overrides.insert(key.into(), value.into())
        }
        None => environment.overrides.remove(key),
    };
    Ok(true)
}

fn add_dag(environment: &mut Environment, dag: &Dag) -> Applied {
    if environment.dags.contains(&dag.id) {
        return Err(Refusal::DagExists(dag.id.clone()));
    }
    dag.id.validate()?;
    if let Some(file) = &dag.file {
        file.validate()?;
    }
    environment.dags.insert(dag.clone());
    Ok(true)
}

fn set_access_control(environment: &mut Environment, id: &DagId, value: &AccessControl) -> Applied {
    let dag = environment.dags.get_mut(id).ok_or_else(|| Refusal::NoDag(id.clone()))?;
    if dag.access_control.same_value(value) {
        return Ok(false);
    }
    if dag.access_control == AccessControl::NotRead {
        return Err(Refusal::NotRead(id.clone()));
    }
    value.entries().iter().try_for_each(|entry| entry.role.validate())?;
    dag.access_control = value.clone();
    Ok(true)
}

fn set_permission(
    environment: &mut Environment,
    name: &RoleName,
    permission: &Permission,
    held: bool,
) -> Applied {
    let settings = Settings::of(environment);
    let role = role(environment, name)?;
    if !held && role.basis != Basis::Known {
        return Err(Refusal::NotExported(name.clone()));
    }
    if !held && restored_to(name, environment, &settings).contains(permission) {
        return Err(Refusal::ComesBack { role: name.clone(), permission: permission.clone() });
    }
    let is_offered = || {
        let mut known = settings
            .catalog
            .assignable()
            .chain(environment.roles.iter().flat_map(|role| &role.permissions));
        known.any(|known| known == permission)
    };
    if held && !is_offered() {
        return Err(Refusal::NoPermission {
            permission: permission.clone(),
            release: environment.release,
        });
    }
    Ok(environment
        .roles
        .get_mut(name)
        .is_some_and(|role| set(&mut role.permissions, permission, held)))
}

fn set_grant(
    environment: &mut Environment,
    name: &RoleName,
    id: &DagId,
    right: DagRight,
    held: bool,
) -> Applied {
    let settings = Settings::of(environment);
    let permission = || settings.catalog.spell(right, id);
    let basis = role(environment, name)?.basis;
    let mut grants = environment.grants_on(id);
    let Held { certain: rights, maybe } = grants.of(name);
    if rights.contains(right) == held && !maybe.contains(right) {
        return Ok(false);
    }
    let dag = environment.dags.get(id);
    let soon_synced = dag.filter(|_| settings.catalog.behaviour.syncs_unchanged_dags);
    let declared = soon_synced
        .map(|dag| Declared::of(dag, environment, &settings))
        .filter(|_| **name != *Role::ADMIN);
    let is_declared =
        declared.as_ref().is_some_and(|declared| declared.rights_of(name).contains(right));
    let others = declared.as_ref().map_or(Revocation::Keeps, |declared| declared.others);
    if held {
        if dag.is_none() && !environment.grants.contains(id) {
            return Err(Refusal::NoDag(id.clone()));
        }
        if !settings.catalog.dag_rights.contains(right) {
            let release = environment.release;
            return Err(Refusal::NoPermission { permission: permission(), release });
        }
        match others {
            Revocation::Wipes if !is_declared => return Err(Refusal::WouldBeWiped(id.clone())),
            Revocation::Unknown => grants.add(name, DagRights::NONE, right.into()),
            Revocation::Wipes | Revocation::Keeps => {
                grants.add(name, right.into(), DagRights::NONE)
            }
        }
    } else {
        if basis != Basis::Known {
            return Err(Refusal::NotExported(name.clone()));
        }
        if dag_sync::comes_back(name, right, id, environment, &settings) {
            return Err(Refusal::ComesBack { role: name.clone(), permission: permission() });
        }
        if declared.is_some_and(|declared| declared.rest != Rest::Nothing) {
            return Err(Refusal::NotRead(id.clone()));
        }
        grants.revoke(name, right.into());
    }
    environment.store_grants(grants);
    Ok(true)
}

fn add_user(environment: &mut Environment, user: &User) -> Applied {
    if !environment.role_bindings.is_empty() {
        return Err(Refusal::RoleBindings);
    }
    user.email.validate()?;
    if environment.users.contains(&user.email)
        || environment.users.contains(&fold_case(&user.email))
    {
        return Err(Refusal::UserExists(user.email.clone()));
    }
    for name in &user.roles {
        role(environment, name)?;
    }
    environment.users.insert(user.clone());
    Ok(true)
}

fn set_membership(
    environment: &mut Environment,
    email: &Email,
    name: &RoleName,
    held: bool,
) -> Applied {
    if !environment.role_bindings.is_empty() {
        return Err(Refusal::RoleBindings);
    }
    if held {
        role(environment, name)?;
    }
    let user = environment.users.get_mut(email).ok_or_else(|| Refusal::NoUser(email.clone()))?;
    Ok(set(&mut user.roles, name, held))
}

fn set_binding(environment: &mut Environment, binding: &Binding, held: bool) -> Applied {
    if matches!(binding.scope, Scope::Ancestor(_)) {
        return Err(Refusal::Inherited);
    }
    if held {
        binding.role.validate()?;
        binding.member.validate()?;
        let is_basic = ["roles/owner", "roles/editor", "roles/viewer"].contains(&&*binding.role);
        if is_basic && binding.condition.is_some() {
            return Err(Refusal::ConditionOnBasicRole(binding.role.clone()));
        }
    }
    Ok(set(&mut Arc::make_mut(&mut environment.iam).bindings, binding, held))
}
