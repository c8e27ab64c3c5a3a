//! Carries out a plan's steps one by one, and is as strict about them as Airflow's commands are.
//!
//! Parses and role syncs are the engine's, which the recordings check against real Airflow.

use rolecall::engine::Draft;
use rolecall::export::{BoundMember, RoleChange, SPARE_ROLE, SourceChange, Step};
use rolecall::model::*;
use std::sync::Arc;

/// `draft` supplies what a step leaves to its reader, such as a new DAG's line numbers.
pub fn run(step: &Step, environment: &mut Environment, draft: &Environment) {
    match step.clone() {
        Step::CreateRoles(roles) => {
            parse(
                environment,
                roles.iter().cloned().map(|role| Edit::CreateRole { role }).collect(),
            );
            // The command also succeeds for a role that exists but was not exported.
            for role in roles.iter().filter_map(|role| draft.roles.get(role)) {
                environment.roles.get_mut(&role.name).unwrap().basis = role.basis;
            }
        }
        Step::DeleteRole(role) => {
            assert_role(environment, &role);
            environment.remove_roles(&[role].into());
        }
        Step::Configure(overrides) => {
            let edits: Vec<_> = overrides
                .into_iter()
                .map(|it| Edit::Override { key: it.key, value: it.value })
                .collect();
            let mut parsed = Draft::after_stage(environment, &edits);
            environment.overrides = parsed.overrides.clone();
            let restarted = Draft::after_role_sync(environment);
            restarted.roles.iter().for_each(|role| parsed.roles.insert(role.clone()));
            *environment = parsed;
        }
        Step::MoveFile { from, to, .. } => parse(environment, vec![Edit::MoveFile { from, to }]),
        Step::Deploy(changes) => {
            let mut edits: Vec<_> = changes.into_iter().map(|it| source_edit(it, draft)).collect();
            edits.sort_by(|a, b| a.target().cmp(&b.target()));
            parse(environment, edits);
        }
        Step::Wait(signs) => {
            // A second run must get past the wait too.
            for (sign, side) in signs.iter().flat_map(|it| [(it, &*environment), (it, draft)]) {
                assert_eq!(holds(side, &sign.role, &sign.permission), sign.held, "{sign}");
            }
        }
        Step::AwaitParse(_) => {}
        Step::SyncRoles => *environment = Draft::after_role_sync(environment),
        Step::Permissions { roles, actions, resources, held } => {
            for (role, action) in
                roles.iter().flat_map(|role| actions.iter().map(move |it| (role, it)))
            {
                for resource in &resources {
                    set_permission(
                        environment,
                        role,
                        Permission::new(action, resource),
                        held,
                        draft,
                    );
                }
            }
        }
        Step::CreateUser { user, role } => {
            assert_role(environment, &role);
            assert!(!environment.users.contains(&user.email), "{} exists", user.email);
            environment.users.insert(User { roles: [role].into(), inactive: false, ..user });
        }
        Step::DeleteUser { user, .. } => assert!(environment.users.remove(&user.email)),
        Step::Membership { email, role, held } => {
            assert_role(environment, &role);
            assert!(environment.role_bindings.is_empty());
            let roles = &mut environment.users.get_mut(&email).unwrap().roles;
            assert!(if held { roles.insert(role) } else { roles.remove(&role) });
        }
        Step::ImportUsers(changes) => changes.into_iter().for_each(|it| import(environment, it)),
        Step::Active { email, active } => {
            environment.users.get_mut(&email).unwrap().inactive = !active
        }
        Step::Binding { binding, held } => {
            let bindings = &mut Arc::make_mut(&mut environment.iam).bindings;
            assert!(if held { bindings.insert(binding) } else { bindings.remove(&binding) });
        }
        Step::RoleBindings(changes) => {
            let edit =
                |BoundMember { role, member, held }| Edit::RoleBinding { role, member, held };
            let made = Draft::new(environment, &Vec::from_iter(changes.into_iter().map(edit)));
            assert_eq!(made.refused, []);
            *environment = made.environment;
        }
        Step::GroupMember { group, member, held } => {
            let members = Arc::make_mut(&mut environment.iam).groups.get_mut(&group).unwrap();
            assert!(if held { members.insert(member) } else { members.remove(&member) });
        }
    }
}

fn assert_role(environment: &Environment, role: &str) {
    assert!(environment.roles.contains(role), "the role {role} does not exist yet");
}

fn parse(environment: &mut Environment, edits: Vec<Edit>) {
    *environment = Draft::after_stage(environment, &edits);
}

fn source_edit(change: SourceChange, draft: &Environment) -> Edit {
    match change {
        SourceChange::Remove { dag, .. } => Edit::RemoveDag { dag },
        SourceChange::UploadFolder => panic!("the step does not say what is in the folder"),
        SourceChange::Move { from, to } => Edit::MoveFile { from, to },
        SourceChange::Write { dag, file, access_control, is_new: true } => Edit::AddDag {
            dag: Dag { file, access_control, ..draft.dags.get(&dag).unwrap().clone() },
        },
        SourceChange::Write { dag, access_control: value, .. } => {
            Edit::AccessControl { dag, value }
        }
    }
}

fn holds(environment: &Environment, role: &str, permission: &Permission) -> bool {
    match permission.on_dag() {
        Some((dag, right)) => environment.grants_on(&dag.into()).of(role).certain.contains(right),
        None => {
            environment.roles.get(role).is_some_and(|role| role.permissions.contains(permission))
        }
    }
}

fn set_permission(
    environment: &mut Environment,
    role: &RoleName,
    permission: Permission,
    held: bool,
    draft: &Environment,
) {
    assert_role(environment, role);
    let basis = environment.roles.get(role).unwrap().basis;
    assert!(held || basis == Basis::Known, "a removal from {role} rests on an assumption");
    let Some((dag, right)) = permission.on_dag() else {
        let permissions = &mut environment.roles.get_mut(role).unwrap().permissions;
        _ = if held { permissions.insert(permission) } else { permissions.remove(&permission) };
        return;
    };
    assert!(
        !held || environment.dags.contains(dag) || draft.grants.contains(dag),
        "{dag} is not parsed"
    );
    let mut grants = environment.grants_on(&dag.into());
    // Whether a grant outlives the next parse can be unknown.
    match (held, draft.grants_on(&dag.into()).of(role).maybe.contains(right)) {
        (true, false) => grants.add(role, right.into(), DagRights::NONE),
        (true, true) => grants.add(role, DagRights::NONE, right.into()),
        (false, _) => grants.revoke(role, right.into()),
    }
    environment.store_grants(grants);
}

fn import(environment: &mut Environment, change: RoleChange) {
    assert!(environment.role_bindings.is_empty());
    let created = change.create.map(|user| User { roles: [].into(), inactive: false, ..user });
    let mut user = environment.users.get(&change.email).cloned().or(created).unwrap();
    user.roles = &(&user.roles - &change.remove) | &change.add;
    if user.roles.is_empty() {
        user.roles.insert(SPARE_ROLE.into());
    }
    user.roles.iter().for_each(|role| assert_role(environment, role));
    environment.users.insert(user);
}
