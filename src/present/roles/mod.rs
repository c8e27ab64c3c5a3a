//! The Roles screen: the list, and one role's grid.

pub mod comparison;

use crate::catalog::{Composer, MissingRole};
use crate::engine::{Engine, EntryPoint, restored_to};
use crate::model::{Basis, Permission, Role, RoleName, Text};
use crate::text::{
    label::{Label, Tone},
    query::Query,
};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// The actions that get a column of the grid, if the version uses them widely.
const COLUMNS: [&str; 8] = [
    "can_read",
    "can_list",
    "can_show",
    "can_edit",
    "can_create",
    "can_add",
    "can_delete",
    "menu_access",
];

/// Each role with the number of its members: the built-in ones, then the others by name.
pub fn list(engine: &Engine, query: &Query) -> Vec<(RoleName, usize)> {
    let roles = &engine.environment().roles;
    let mut members = FxHashMap::<&str, usize>::default();
    for cohort in engine.cohorts() {
        for role in engine.cohort_roles(cohort) {
            *members.entry(&role.name).or_default() += cohort.members.len();
        }
    }
    let found = roles
        .iter()
        .filter(|role| query.matches(&[&role.name]))
        .map(|role| (role.name.clone(), members.get(&*role.name).copied().unwrap_or(0)));
    let (built_in, others): (Vec<_>, _) =
        found.partition(|(role, _)| engine.settings().is_built_in(role));
    [built_in, others].concat()
}

/// What kind of role it is, and how far it is known.
pub fn labels(engine: &Engine, role: &Role) -> Vec<Label> {
    let settings = engine.settings();
    let mut files = engine.environment().dags.iter().filter_map(|dag| dag.file.as_ref());
    let has_folder = files.any(|file| settings.folder_role(file) == Some(&role.name));
    let mut labels = Vec::new();
    if settings.is_built_in(&role.name) {
        labels.push(Label::new(Tone::Neutral, "Built in", "Airflow or Composer creates it"));
    }
    if has_folder {
        let help = "It gets the DAGs of the folder with its name";
        labels.push(Label::new(Tone::Neutral, "Folder role", help));
    }
    if is_given_to_newcomers(engine, &role.name) {
        labels.push(Label::new(
            Tone::Accent,
            "Given to newcomers",
            "A first sign-in gives this role",
        ));
    }
    match role.basis {
        Basis::Known => {}
        Basis::Assumed => labels.push(Label::new(Tone::Warn, "Assumed", "It was not exported")),
        Basis::Unknown => labels.push(Label::new(Tone::Warn, "Unknown", "Only its name is known")),
    }
    labels
}

fn is_given_to_newcomers(engine: &Engine, role: &str) -> bool {
    let gives = |entry| *engine.settings().registration(entry).role == *role;
    gives(EntryPoint::Ui) || gives(EntryPoint::Rest)
}

/// What to know before deleting a role, if anything.
pub fn deletion_warning(engine: &Engine, role: &str) -> Option<String> {
    if !is_given_to_newcomers(engine, role) {
        return None;
    }
    let effect = match engine.settings().composer.missing_registration_role {
        MissingRole::Refuses => "nobody new can sign in",
        MissingRole::RegistersWithoutRoles => "someone new gets no role at all",
        MissingRole::Unknown => "someone new may be unable to sign in",
    };
    Some(format!(
        "Newcomers get {role} at their first sign-in. Without it {effect}, until you choose another role for them in Settings."
    ))
}

/// Every permission that a role can be given, as resources by actions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub actions: Vec<&'static str>,
    pub rows: Vec<GridRow>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GridRow {
    pub resource: Text,
    /// One for each of the grid's actions; missing where Airflow has no such permission.
    pub cells: Vec<Option<Permission>>,
    /// Those whose action has no column.
    pub others: Vec<Permission>,
}

impl Grid {
    /// With `only_held`, resources on which the role holds nothing are left out.
    pub fn new(engine: &Engine, role: &str, query: &Query, only_held: bool) -> Self {
        let roles = &engine.environment().roles;
        let held = roles.get(role).into_iter().flat_map(|role| &role.permissions);
        let admins = roles.get(Role::ADMIN).into_iter().flat_map(|role| &role.permissions);
        let all = by_resource(engine.catalog().assignable().chain(admins).chain(held.clone()));
        let is_wide =
            |action: &&str| all.values().filter(|actions| actions.contains(action)).count() > 3;
        let columns: Vec<_> = COLUMNS.into_iter().filter(is_wide).collect();
        let held = by_resource(held);
        let shown = |resource: &str| {
            query.matches(&[resource]) && (!only_held || held.contains_key(resource))
        };
        let row = |(resource, actions): (&&str, &BTreeSet<&str>)| {
            let permission = |action: &&str| Permission::new(action, resource);
            GridRow {
                resource: (*resource).into(),
                cells: columns.iter().map(|column| actions.get(column).map(permission)).collect(),
                others: actions
                    .iter()
                    .filter(|action| !columns.contains(action))
                    .map(permission)
                    .collect(),
            }
        };
        let rows = all.iter().filter(|(resource, _)| shown(resource)).map(row).collect();
        Self { actions: columns, rows }
    }

    pub fn has_others(&self) -> bool {
        self.rows.iter().any(|row| !row.others.is_empty())
    }
}

/// Composer's own menu links are left out: every role gets them back.
fn by_resource<'a>(
    permissions: impl Iterator<Item = &'a Permission>,
) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    let mut all = BTreeMap::<_, BTreeSet<_>>::new();
    for permission in permissions.filter(|permission| !Composer::manages(permission)) {
        all.entry(&*permission.resource).or_default().insert(&*permission.action);
    }
    all
}

/// What to know before changing a role's permissions.
pub fn note(engine: &Engine, role: &Role) -> Option<&'static str> {
    let restored = restored_to(&role.name, engine.environment(), engine.settings());
    match role.basis {
        _ if !engine.settings().rbac => {
            Some("Roles are off in this environment, so this one has no effect.")
        }
        Basis::Unknown => Some(
            "Only this role's name is known, so it may hold anything. Import the output of roles list -p.",
        ),
        Basis::Assumed => Some(
            "This role was not exported, so these permissions are assumed, and none can be taken away.",
        ),
        Basis::Known if restored.len() > 1 => {
            Some("Airflow gives this role its defaults back at each sync. To hold less, clone it.")
        }
        Basis::Known => None,
    }
}

pub fn holds(engine: &Engine, role: &str, permission: &Permission) -> bool {
    engine.environment().roles.get(role).is_some_and(|role| role.permissions.contains(permission))
}
