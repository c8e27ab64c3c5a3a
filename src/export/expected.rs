//! What a script expects to find, in the things that it is about to change.
//!
//! A script may run again after it has stopped, so each thing may be as it was imported, as the
//! draft leaves it, or in between.

use super::{SPARE_ROLE, Step};
use crate::catalog::{Catalog, Commands};
use crate::engine::Draft;
use crate::model::{
    Binding, Condition, DagFile, Email, Environment, IamRole, MemberId, Permission, Role, RoleName,
    Scope, Text,
};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// The rows that the functions of `checks.sh` read.
#[derive(Clone, Debug, Default)]
pub(super) struct Expected {
    pub has_role_bindings: bool,
    pub overrides: Vec<OverrideRow>,
    pub files: Vec<FileRow>,
    pub users: Vec<UserRow>,
    pub roles: Vec<RoleRow>,
    pub deleted_roles: Vec<MembersRow>,
    /// Those that steps name, and that nothing in the plan creates.
    pub existing_roles: Vec<RoleName>,
    /// For each role that the plan takes from a member: the conditions that they hold it under.
    pub conditions: BTreeMap<Holding, Conditions>,
}

/// The most that the plan does to a person or a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) enum Intent {
    #[serde(rename = "relies on")]
    ReliesOn,
    #[serde(rename = "takes from")]
    TakesFrom,
    #[serde(rename = "adds to")]
    AddsTo,
    #[serde(rename = "creates")]
    Creates,
    #[serde(rename = "deletes")]
    Deletes,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct OverrideRow {
    key: Text,
    from: Option<Text>,
    to: Option<Text>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct FileRow {
    from: String,
    to: String,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct UserRow {
    email: Email,
    plan: Intent,
    /// What they hold from start to end.
    keeps: BTreeSet<RoleName>,
    /// What they hold for some of the time.
    others: BTreeSet<RoleName>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct RoleRow {
    role: RoleName,
    plan: Intent,
    /// What it holds from start to end. Grants on DAGs come and go with parses, so none is here.
    keeps: BTreeSet<String>,
    others: BTreeSet<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct MembersRow {
    role: RoleName,
    members: Vec<Email>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Holding {
    pub scope: Scope,
    pub member: MemberId,
    pub role: IamRole,
}

impl From<&Binding> for Holding {
    fn from(binding: &Binding) -> Self {
        let Binding { scope, member, role, .. } = binding.clone();
        Self { scope, member, role }
    }
}

/// `None` stands for a binding with no condition.
pub(super) type Conditions = BTreeSet<Option<Condition>>;

/// Who and what the steps touch.
#[derive(Default)]
struct Touched<'a> {
    users: BTreeMap<&'a Email, Intent>,
    roles: BTreeMap<&'a RoleName, Intent>,
    named_roles: BTreeSet<&'a RoleName>,
    /// Some are given back by a later step.
    taken: BTreeSet<(&'a Email, &'a RoleName)>,
}

impl Expected {
    /// Steps by hand are left out: whoever does one sees what is there.
    pub fn of(steps: &[Step], before: &Environment, draft: &Draft) -> Self {
        let commands = Commands::of(before.airflow);
        let steps: Vec<_> = steps.iter().filter(|step| !step.is_by_hand(commands)).collect();
        let mut expected = Self {
            has_role_bindings: !before.role_bindings.is_empty(),
            overrides: overrides(&steps, before),
            files: files(&steps, before),
            conditions: conditions(&steps, [before, &draft.environment]),
            ..Self::default()
        };
        // Airflow 1 has no listing that a script can read.
        if commands.assigns_roles {
            let touched = Touched::by(&steps);
            // Role bindings rewrite the stored members at each sign-in, so those prove nothing.
            if !expected.has_role_bindings {
                expected.users = touched.users(before, &draft.environment);
                expected.deleted_roles = touched.members_of_deleted_roles(before);
            }
            expected.existing_roles = touched.existing_roles(before);
            if commands.edits_permissions {
                expected.roles = touched.roles(before, draft);
            }
        }
        expected
    }
}

fn overrides(steps: &[&Step], before: &Environment) -> Vec<OverrideRow> {
    let mut rows = Vec::new();
    for step in steps {
        let Step::Configure(changes) = step else { continue };
        rows.extend(changes.iter().map(|change| OverrideRow {
            key: change.key.clone(),
            from: before.overrides.get(&change.key).cloned(),
            to: change.value.clone(),
        }));
    }
    rows
}

fn files(steps: &[&Step], before: &Environment) -> Vec<FileRow> {
    let mut moves = Vec::new();
    for step in steps {
        if let Step::MoveFile { from, to, .. } = step {
            moves.push((from, to));
        }
    }
    let present = before.dags.iter().filter_map(|dag| dag.file.as_ref());
    let present: BTreeSet<&str> = present.map(DagFile::object).collect();
    let targets: BTreeSet<&DagFile> = moves.iter().map(|(_, to)| *to).collect();
    // A path that one file leaves and another takes says nothing of how far a run has come.
    moves.retain(|(from, to)| !present.contains(to.object()) && !targets.contains(from));
    let row = |(from, to)| FileRow { from: format!("dags/{from}"), to: format!("dags/{to}") };
    moves.into_iter().map(row).collect()
}

fn conditions(steps: &[&Step], sides: [&Environment; 2]) -> BTreeMap<Holding, Conditions> {
    let mut conditions = BTreeMap::new();
    for step in steps {
        if let Step::Binding { binding, held: false } = step {
            conditions.insert(Holding::from(binding), Conditions::new());
        }
    }
    for binding in sides.iter().flat_map(|side| &side.iam.bindings) {
        if let Some(known) = conditions.get_mut(&Holding::from(binding)) {
            known.insert(binding.condition.clone());
        }
    }
    conditions
}

fn raise<K: Ord>(intents: &mut BTreeMap<K, Intent>, key: K, intent: Intent) {
    let most = intents.entry(key).or_insert(intent);
    *most = intent.max(*most);
}

impl<'a> Touched<'a> {
    fn by(steps: &[&'a Step]) -> Self {
        let adding = |adds: bool| if adds { Intent::AddsTo } else { Intent::TakesFrom };
        let mut touched = Self::default();
        let Self { users, roles, named_roles, taken } = &mut touched;
        for step in steps {
            match step {
                Step::CreateRoles(created) => {
                    for role in created {
                        raise(roles, role, Intent::Creates);
                    }
                }
                Step::DeleteRole(role) => raise(roles, role, Intent::Deletes),
                Step::Permissions { roles: edited, held, .. } => {
                    for role in edited {
                        raise(roles, role, adding(*held));
                        named_roles.insert(role);
                    }
                }
                Step::CreateUser { user, role } => {
                    raise(users, &user.email, Intent::Creates);
                    named_roles.insert(role);
                }
                Step::DeleteUser { user, .. } => raise(users, &user.email, Intent::Deletes),
                Step::Membership { email, role, held } => {
                    raise(users, email, adding(*held));
                    if *held {
                        named_roles.insert(role);
                    } else {
                        taken.insert((email, role));
                    }
                }
                Step::ImportUsers(changes) => {
                    for change in changes {
                        let intent = match change.create {
                            Some(_) => Intent::Creates,
                            None => adding(!change.add.is_empty()),
                        };
                        raise(users, &change.email, intent);
                        named_roles.extend(&change.add);
                        taken.extend(change.remove.iter().map(|role| (&change.email, role)));
                    }
                }
                Step::RoleBindings(changes) => {
                    named_roles.extend(changes.iter().filter(|it| it.held).map(|it| &it.role));
                }
                _ => {}
            }
        }
        roles.retain(|role, _| ***role != *SPARE_ROLE);
        touched
    }

    fn users(&self, before: &Environment, after: &Environment) -> Vec<UserRow> {
        let roles_of = |side: &Environment, email: &Email| {
            side.users.get(email).map(|user| user.roles.clone()).unwrap_or_default()
        };
        let mut users = self.users.clone();
        let is_admin = |side, email: &Email| roles_of(side, email).contains(Role::ADMIN);
        // Taking Admin from someone is safe only while the other Admins are still there.
        if users.keys().any(|email| is_admin(before, email) && !is_admin(after, email)) {
            for user in before.users.iter().filter(|user| user.roles.contains(Role::ADMIN)) {
                raise(&mut users, &user.email, Intent::ReliesOn);
            }
        }
        let row = |(email, plan): (&Email, Intent)| {
            let (old, new) = (roles_of(before, email), roles_of(after, email));
            let mut keeps = &old & &new;
            keeps.retain(|role| plan != Intent::Deletes && !self.taken.contains(&(email, role)));
            UserRow { email: email.clone(), plan, others: &(&old | &new) - &keeps, keeps }
        };
        users.into_iter().map(row).collect()
    }

    fn members_of_deleted_roles(&self, before: &Environment) -> Vec<MembersRow> {
        let deleted = self.roles.iter().filter(|(_, intent)| **intent == Intent::Deletes);
        let mut members: BTreeMap<_, _> = deleted.map(|(&role, _)| (role, Vec::new())).collect();
        for user in before.users.iter() {
            for role in &user.roles {
                if let Some(members) = members.get_mut(role) {
                    members.push(user.email.clone());
                }
            }
        }
        let row = |(role, members): (&RoleName, _)| MembersRow { role: role.clone(), members };
        members.into_iter().map(row).collect()
    }

    fn existing_roles(&self, before: &Environment) -> Vec<RoleName> {
        let catalog = Catalog::of(before.release);
        let must_exist = |role: &&RoleName| {
            before.roles.contains(role)
                && catalog.built_in(role).is_none()
                && self.roles.get(role).is_none_or(|intent| *intent < Intent::Creates)
        };
        self.named_roles.iter().copied().filter(must_exist).cloned().collect()
    }

    fn roles(&self, before: &Environment, draft: &Draft) -> Vec<RoleRow> {
        let mut rows = BTreeMap::new();
        for (&role, &plan) in &self.roles {
            // What was never exported cannot be compared.
            if before.is_exported(role) || !before.roles.contains(role) {
                let mut keeps = BTreeSet::new();
                if let (Some(old), Some(new)) =
                    (before.roles.get(role), draft.environment.roles.get(role))
                {
                    keeps.extend(
                        old.permissions.intersection(&new.permissions).map(Permission::to_string),
                    );
                }
                rows.insert(
                    role,
                    RoleRow { role: role.clone(), plan, keeps, others: BTreeSet::new() },
                );
            }
        }
        if rows.is_empty() {
            return Vec::new();
        }
        let catalog = Catalog::of(before.release);
        for side in [&Draft::after_role_sync(before), &draft.parsed, &draft.environment] {
            for role in side.roles.iter() {
                if let Some(row) = rows.get_mut(&role.name) {
                    let held = role.permissions.iter().map(Permission::to_string);
                    row.others.extend(held.filter(|it| !row.keeps.contains(it)));
                }
            }
            for grants in side.grants.iter() {
                for grant in &grants.roles {
                    let Some(row) = rows.get_mut(&grant.role) else { continue };
                    for right in (grant.rights | grant.maybe).iter() {
                        row.others.insert(catalog.spell(right, &grants.dag).to_string());
                    }
                }
            }
        }
        rows.into_values().collect()
    }
}
