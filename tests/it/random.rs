//! Seeded random environments and edits, for property tests.

use crate::build;
use fastrand::Rng;
use rolecall::catalog::{Catalog, keys};
use rolecall::change::settings::{register_as, switch};
use rolecall::engine::{self, Settings, actions_for};
use rolecall::model::{Cause, Dependency, *};
use rolecall::workspace::Workspace;
use std::sync::Arc;

const FOLDERS: [&str; 6] = ["", "finance", "finance/eu", "marketing", "Data Science", "Viewer"];
const CUSTOM_ROLES: [&str; 4] = ["auditors", "on_call", "finance", "partners"];
const MEMBERS: [&str; 8] = [
    "user:person0@example.com",
    "user:Person1@example.com",
    "user:stranger@example.com",
    "serviceAccount:robot@example.iam.gserviceaccount.com",
    "group:team@example.com",
    "group:unlisted@example.com",
    "domain:example.com",
    "deleted:user:person2@example.com?uid=1",
];
const IAM_ROLES: [&str; 6] = [
    "roles/composer.user",
    "roles/composer.admin",
    "roles/viewer",
    "roles/storage.objectAdmin",
    "roles/logging.viewer",
    "projects/example/roles/undefined",
];

pub fn pick<T>(rng: &mut Rng, items: impl IntoIterator<Item = T>) -> Option<T> {
    rng.choice(items.into_iter().collect::<Vec<_>>())
}

/// One in which everything is known, so that no answer is unknown.
pub fn known_environment(rng: &mut Rng, release: Release) -> Environment {
    let mut workspace = Workspace::new(engine::fresh(release));
    let mut setup = vec![build::per_folder(rng.u8(..4) > 0)];
    setup.extend((release == Release::V1_10).then(|| switch(keys::RBAC, true)));
    setup.extend(CUSTOM_ROLES.map(build::role));
    workspace = workspace.edit(setup).unwrap().applied();
    for number in 0..rng.u8(4..9) {
        let dag = new_dag(rng, workspace.current(), &format!("dag_{number}"));
        workspace = workspace.edit([dag]).unwrap().applied();
    }
    for number in 0..rng.u8(4..9) {
        let roles: Vec<_> = (0..rng.u8(..4)).map(|_| any_role(rng, workspace.current())).collect();
        let roles: Vec<&str> = roles.iter().map(|role| &**role).collect();
        workspace = workspace.edit([build::user(&format!("person{number}"), &roles)]).unwrap();
    }
    for _ in 0..12 {
        let edit = any_grant(rng, workspace.current(), true);
        workspace = workspace.edit(edit).unwrap_or(workspace);
    }
    workspace.draft().environment.clone()
}

/// One with IAM, odd accounts, and things that were not imported.
pub fn environment(rng: &mut Rng) -> Environment {
    let release = rng.choice(Release::ALL).unwrap();
    let mut environment = known_environment(rng, release);
    if rng.bool() {
        environment.iam = Arc::new(iam(rng));
    }
    if rng.u8(..8) == 0 {
        let binding = |rng: &mut Rng| RoleBinding {
            role: any_role(rng, &environment),
            members: vec![rng.choice(MEMBERS).unwrap().into()],
        };
        environment.role_bindings = (0..4).map(|_| binding(rng)).collect();
    }
    if rng.u8(..8) == 0 {
        environment.overrides.remove(keys::RBAC);
    }
    environment.users.update(
        |_| true,
        |user| match rng.u8(..12) {
            0 => user.username = "someone".into(),
            1 => user.username = user.email.to_uppercase().into(),
            2 => user.inactive = true,
            _ => {}
        },
    );
    environment.dags.update(
        |_| true,
        |dag| match rng.u8(..10) {
            0 => dag.access_control = AccessControl::NotRead,
            1 => {
                dag.access_control =
                    AccessControl::computed(3, Cause::DependsOn(Dependency::Variable))
            }
            _ => {}
        },
    );
    if rng.u8(..3) == 0 {
        environment.roles.update(
            |_| true,
            |role| role.basis = if rng.bool() { Basis::Unknown } else { Basis::Known },
        );
        engine::complete(&mut environment, rng.bool());
    }
    environment
}

fn iam(rng: &mut Rng) -> Iam {
    let team = ["user:person2@example.com", "user:person3@example.com", "group:team@example.com"];
    Iam {
        project_known: true,
        bucket_known: rng.bool(),
        ancestors_known: rng.u8(..4) > 0,
        bindings: (0..rng.u8(2..9)).map(|_| any_binding(rng)).collect(),
        groups: [("team@example.com".into(), team.map(MemberId::from).into())].into(),
        ..Iam::default()
    }
}

fn any_binding(rng: &mut Rng) -> Binding {
    let condition = Condition {
        title: "weekdays".into(),
        expression: "request.time.getDayOfWeek() < 6".into(),
        ..Condition::default()
    };
    Binding {
        scope: if rng.u8(..5) == 0 { Scope::Bucket } else { Scope::Project },
        condition: (rng.u8(..6) == 0).then_some(condition),
        ..build::binding(rng.choice(IAM_ROLES).unwrap(), rng.choice(MEMBERS).unwrap())
    }
}

fn any_role(rng: &mut Rng, environment: &Environment) -> RoleName {
    // Wide roles hide what the others do, so they are drawn less often.
    let narrow = rng.u8(..3) > 0;
    let roles = environment
        .roles
        .iter()
        .filter(|role| !narrow || !["Admin", "Op", "User", "Viewer"].contains(&&*role.name));
    pick(rng, roles).unwrap().name.clone()
}

fn access_control(rng: &mut Rng, environment: &Environment) -> AccessControl {
    let catalog = Catalog::of(environment.release);
    let roles: std::collections::BTreeSet<_> =
        (0..rng.u8(..3)).map(|_| any_role(rng, environment)).collect();
    if roles.is_empty() && rng.u8(..4) > 0 {
        return AccessControl::Absent;
    }
    let entry = |role| AccessEntry {
        role,
        actions: actions_for(catalog.dag_rights.iter().filter(|_| rng.bool()).collect(), catalog),
        line: None,
    };
    AccessControl::Map(roles.into_iter().map(entry).collect())
}

fn new_dag(rng: &mut Rng, environment: &Environment, id: &str) -> Edit {
    let file = DagFile::from(format!("{id}.py")).object_in(rng.choice(FOLDERS).unwrap());
    build::dag(&file, access_control(rng, environment))
}

fn any_grant(rng: &mut Rng, environment: &Environment, held: bool) -> Option<Edit> {
    let catalog = Catalog::of(environment.release);
    let role = any_role(rng, environment);
    let permission = match (held, rng.bool()) {
        (true, true) => pick(
            rng,
            catalog.assignable().filter(|each| {
                each.resource.contains("DAG")
                    || each.resource.contains("Task")
                    || each.resource.contains("Airflow")
                    || each.resource.contains("Connection")
            }),
        )?
        .clone(),
        (true, false) => catalog
            .spell(pick(rng, catalog.dag_rights.iter())?, &pick(rng, environment.dags.iter())?.id),
        (false, true) => pick(rng, &environment.roles.get(&role)?.permissions)?.clone(),
        (false, false) => {
            let grants = pick(rng, environment.grants.iter())?;
            let grant = pick(rng, &grants.roles)?;
            return Some(Edit::DagGrant {
                role: grant.role.clone(),
                dag: grants.dag.clone(),
                right: pick(rng, grant.rights.iter())?,
                held,
            });
        }
    };
    Some(Edit::permission(role, permission, held))
}

/// An edit that fits the environment, though it may be refused.
pub fn edit(rng: &mut Rng, environment: &Environment) -> Option<Vec<Edit>> {
    let dag = pick(rng, environment.dags.iter())?;
    let user = pick(rng, environment.users.iter())?;
    let (email, role, number) = (user.email.clone(), any_role(rng, environment), rng.u8(..4));
    let edit = match rng.u8(..20) {
        0 => build::per_folder(rng.bool()),
        1 => return Some(register_as(&Settings::of(environment), &role)),
        2 => build::role(&format!("team {number}")),
        3 => Edit::DeleteRole { role },
        4 => Edit::RemoveDag { dag: dag.id.clone() },
        5 => new_dag(rng, environment, &format!("new_{number}")),
        6..9 => {
            let file = dag.file.as_ref()?;
            build::move_file(file.object(), &file.object_in(rng.choice(FOLDERS)?))
        }
        9 | 10 => {
            Edit::AccessControl { dag: dag.id.clone(), value: access_control(rng, environment) }
        }
        11..14 => {
            let held = rng.bool();
            any_grant(rng, environment, held)?
        }
        14 => Edit::RemoveUser { email },
        15 => Edit::AddUser {
            user: User {
                roles: [role].into(),
                ..User::pre_registered(build::email(&format!("new{number}")))
            },
        },
        16 => Edit::Membership { email, role: pick(rng, &user.roles)?.clone(), held: false },
        17 | 18 => Edit::Membership { email, role, held: true },
        _ => Edit::IamBinding { binding: any_binding(rng), held: true },
    };
    Some(vec![edit])
}

/// A workspace after this many attempts at an edit.
pub fn workspace(rng: &mut Rng, current: Environment, attempts: usize) -> Workspace {
    (0..attempts).fold(Workspace::new(current), |workspace, _| {
        let edits = edit(rng, &workspace.draft().environment).unwrap_or_default();
        workspace.edit(edits).unwrap_or(workspace)
    })
}
