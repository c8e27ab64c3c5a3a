//! The roles that a policy brings: its teams', and those that it defines as a difference from another.

use super::{Compiled, Drift, DriftKind, goal::Goal, validate::missing_role};
use crate::catalog::Composer;
use crate::engine::restored_to;
use crate::model::{Basis, Edit, Mistake, Permission, Role, RoleName, RoleRule, Team, Text};
use crate::text::words::some_of;
use std::collections::{BTreeMap, BTreeSet};

/// What each role that the policy defines is to hold.
pub(super) type Definitions = BTreeMap<RoleName, BTreeSet<Permission>>;

/// Stands for every action on a resource.
const ALL: &str = "all";

pub(super) fn define(goal: &Goal<'_>, mistakes: &mut Vec<Mistake>) -> Definitions {
    let mut waiting: BTreeMap<_, _> =
        goal.policy.roles.iter().filter(|(_, rule)| rule.is_definition()).collect();
    for (name, rule) in &goal.policy.roles {
        if rule.without.is_some() && rule.like.is_none() {
            let message = "`without` needs `like`: the role to start from";
            mistakes.push(Mistake::new(&["roles", name, "without"], message));
        }
    }
    let mut definitions = Definitions::new();
    if waiting.is_empty() {
        return definitions;
    }
    let stored = goal.engine.environment().roles.iter().flat_map(|role| &role.permissions);
    let offered: BTreeSet<&Permission> = goal.engine.catalog().assignable().chain(stored).collect();
    // A role is defined after the one that it is like. Those that are left form a circle.
    loop {
        let is_ready =
            |rule: &RoleRule| rule.like.as_ref().is_none_or(|it| !waiting.contains_key(it));
        let ready: Vec<_> = waiting
            .iter()
            .filter(|(_, rule)| is_ready(rule))
            .map(|(name, rule)| (*name, *rule))
            .collect();
        if ready.is_empty() {
            break;
        }
        for (name, rule) in ready {
            waiting.remove(name);
            let definition = Definition { goal, name, rule, offered: &offered };
            let permissions = definition.permissions(&definitions, mistakes);
            definitions.insert(name.clone(), permissions);
        }
    }
    for name in waiting.keys() {
        let message = format!("`like` leads from {name} into a circle");
        mistakes.push(Mistake::new(&["roles", name, "like"], message));
    }
    definitions
}

struct Definition<'a> {
    goal: &'a Goal<'a>,
    name: &'a RoleName,
    rule: &'a RoleRule,
    /// Every permission that this environment has.
    offered: &'a BTreeSet<&'a Permission>,
}

impl Definition<'_> {
    fn permissions(
        &self,
        known: &Definitions,
        mistakes: &mut Vec<Mistake>,
    ) -> BTreeSet<Permission> {
        let Self { goal, name, rule, .. } = *self;
        if let Err(invalid) = name.validate() {
            mistakes.push(Mistake::new(&["roles", name], invalid.to_string()));
        }
        if goal.settings.is_built_in(name) {
            let message = format!("{name} is built in: define a role of your own, `like: {name}`");
            mistakes.push(Mistake::new(&["roles", name], message));
            return BTreeSet::new();
        }
        let mut permissions = BTreeSet::new();
        if let Some(like) = &rule.like {
            let place = ["roles", name, "like"];
            mistakes.extend(missing_role(goal, &place, like));
            let stored = goal.engine.environment().roles.get(like);
            if !known.contains_key(like) && stored.is_some_and(|it| it.basis == Basis::Unknown) {
                let message = format!("what {like} holds is not known: import `roles list -p`");
                mistakes.push(Mistake::new(&place, message));
            }
            permissions = permissions_of(goal, known, like);
        }
        for written in rule.with.iter().flatten() {
            match self.named("with", written) {
                Ok(named) => permissions.extend(named),
                Err(mistake) => mistakes.push(mistake),
            }
        }
        let restored = restored_to(name, goal.engine.environment(), &goal.settings);
        for written in rule.without.iter().flatten() {
            match self.named("without", written) {
                Ok(named) if named.is_disjoint(&restored) => permissions = &permissions - &named,
                Ok(_) => {
                    let message =
                        format!("Airflow gives {written} back to {name} at its next sync");
                    mistakes.push(Mistake::new(&["roles", name, "without", written], message));
                }
                Err(mistake) => mistakes.push(mistake),
            }
        }
        permissions
    }

    /// The permissions that an item of `with` or `without` stands for.
    fn named(&self, key: &str, written: &Text) -> Result<BTreeSet<Permission>, Mistake> {
        let (action, resource) = written.split_once(" on ").unwrap_or_default();
        let is_meant = |it: &&Permission| {
            *it.resource == *resource && (action == ALL || *it.action == *action)
        };
        let named: BTreeSet<_> = self.offered.iter().copied().filter(is_meant).cloned().collect();
        if !named.is_empty() {
            return Ok(named);
        }
        let place = ["roles", self.name, key, written];
        if Permission::new(action, resource).on_dag().is_some() {
            let message = "a grant on one DAG comes from its folder or its access_control";
            return Err(Mistake::new(&place, message));
        }
        let spellings = |it: &&Permission| [it.to_string(), format!("{ALL} on {}", it.resource)];
        let known: Vec<String> = self.offered.iter().flat_map(spellings).collect();
        let release = self.goal.engine.environment().release;
        let mut message = format!("Airflow {release} has no permission \"{written}\"");
        if action.is_empty() {
            message += ": write it as \"can_delete on DAGs\"";
        }
        Err(Mistake::new(&place, message).suggesting(written, known.iter().map(String::as_str)))
    }
}

/// What a role holds once the policy is applied.
pub(super) fn permissions_of(
    goal: &Goal<'_>,
    definitions: &Definitions,
    role: &str,
) -> BTreeSet<Permission> {
    let environment = goal.engine.environment();
    match (definitions.get(role), environment.roles.get(role)) {
        (Some(defined), _) => defined.clone(),
        (None, Some(stored)) => stored.permissions.clone(),
        (None, None) => restored_to(role, environment, &goal.settings),
    }
}

pub(super) fn is_wide(goal: &Goal<'_>, definitions: &Definitions, role: &RoleName) -> bool {
    let permissions = permissions_of(goal, definitions, role);
    goal.engine.is_wide(&Role { permissions, ..Role::empty(role.clone(), Basis::Known) })
}

pub(super) fn compare(goal: &Goal<'_>, definitions: &Definitions, compiled: &mut Compiled) {
    let roles = &goal.engine.environment().roles;
    let mut create = |place: &[&str], role: &RoleName, more: Vec<Edit>| {
        let mut edits = vec![Edit::CreateRole { role: role.clone() }];
        edits.extend(more);
        let message = format!("There is no role {role} yet.");
        compiled.drift.push(Drift::new(DriftKind::Setup, place, message, edits));
    };
    for (name, team) in &goal.policy.teams {
        let comes_with_folder = goal.switches_per_folder_on() && goal.folders.contains_key(&**name);
        if !roles.contains(name) && !comes_with_folder {
            create(&["teams", name], name, Vec::new());
        }
        let readers = Team::readers_role(name);
        if !team.readers().is_empty() && !roles.contains(&readers) {
            create(&["teams", name, "readers"], &readers, Vec::new());
        }
    }
    for (name, wanted) in definitions.iter().filter(|(name, _)| !roles.contains(name)) {
        create(&["roles", name], name, set(name, &beyond(wanted, &BTreeSet::new()), true));
    }
    for (name, wanted) in definitions {
        if let Some(role) = roles.get(name) {
            compiled.drift.extend(differences(goal, role, wanted));
        }
    }
}

fn differences(goal: &Goal<'_>, role: &Role, wanted: &BTreeSet<Permission>) -> Vec<Drift> {
    let (name, mut drift) = (&role.name, Vec::new());
    let place = ["roles", name];
    let lacking = beyond(wanted, &role.permissions);
    if !lacking.is_empty() {
        let message = format!("{name} lacks {}.", some_of(lacking.iter(), 3));
        drift.push(Drift::new(DriftKind::ByHand, &place, message, set(name, &lacking, true)));
    }
    if role.basis != Basis::Known {
        let message = format!("{name} may hold more than the policy says: import `roles list -p`.");
        drift.push(Drift::new(DriftKind::Unknown, &place, message, Vec::new()));
        return drift;
    }
    let allowed = wanted | &restored_to(name, goal.engine.environment(), &goal.settings);
    let extra = beyond(&role.permissions, &allowed);
    if !extra.is_empty() {
        let names = some_of(extra.iter(), 3);
        let message = format!("{name} holds {names}, which the policy does not give it.");
        drift.push(Drift::new(DriftKind::ByHand, &place, message, set(name, &extra, false)));
    }
    drift
}

/// Those of `ours` that `theirs` lacks, but for the links that Composer gives to every role.
pub(super) fn beyond<'a>(
    ours: &'a BTreeSet<Permission>,
    theirs: &BTreeSet<Permission>,
) -> Vec<&'a Permission> {
    ours.iter().filter(|it| !theirs.contains(it) && !Composer::manages(it)).collect()
}

fn set(role: &RoleName, permissions: &[&Permission], held: bool) -> Vec<Edit> {
    permissions.iter().map(|&it| Edit::permission(role.clone(), it.clone(), held)).collect()
}
