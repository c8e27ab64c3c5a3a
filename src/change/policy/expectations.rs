//! What a policy promises. These catch what its edits cannot: a DAG that names another team, or a
//! member whom IAM keeps out.

use super::roles::{Definitions, is_wide, permissions_of};
use super::{goal::Goal, intent::Intent};
use crate::model::{Audience, Claim, DagAbility, DagScope, Expectation, Role, RoleName, Team};
use std::collections::BTreeSet;

pub(super) fn of(goal: &Goal<'_>, intent: &Intent, definitions: &Definitions) -> Vec<Expectation> {
    let mut expectations = Vec::new();
    let mut expect = |who: Vec<Audience>, claim, ability: DagAbility, dags: &DagScope| {
        let (ability, dags) = (ability.id().into(), Some(dags.clone()));
        expectations.push(Expectation { who, claim, ability, dags });
    };
    let is_wide = |role: &&RoleName| is_wide(goal, definitions, role);
    let starting = [&goal.newcomers, &goal.api_newcomers];
    let has_dags = !goal.engine.environment().dags.is_empty();
    if has_dags && goal.settings.rbac && !starting.iter().any(is_wide) {
        expect(vec![Audience::SomeoneNew], Claim::Cannot, DagAbility::View, &DagScope::All);
    }
    let admin = RoleName::from(Role::ADMIN);
    let given = intent.given.iter().chain(&intent.maybe_given).chain(starting).chain([&admin]);
    let everywhere: BTreeSet<&RoleName> = given.filter(is_wide).collect();
    // A base role of the admin's own may be meant to do less than Composer's.
    let is_full_base = goal.base.as_ref().is_some_and(|base| {
        **base == *goal.settings.composer.no_dags_role
            || permissions_of(goal, definitions, base)
                .is_superset(&goal.engine.catalog().no_dags_permissions())
    });
    for (name, team) in &goal.policy.teams {
        if !goal.folders.contains_key(&**name) {
            continue;
        }
        let (folder, readers) = (DagScope::Folder((**name).into()), Team::readers_role(name));
        let holders = |role: &RoleName| Audience::Role(role.clone());
        if is_full_base && intent.given.contains(name) {
            expect(vec![holders(name)], Claim::Can, DagAbility::Trigger, &folder);
        }
        let others = team.shared_with.iter().flatten().chain(everywhere.iter().copied());
        let mut only: Vec<_> = [name].into_iter().chain(others).map(holders).collect();
        if !team.readers().is_empty() {
            if is_full_base && intent.given.contains(&readers) {
                expect(vec![holders(&readers)], Claim::Can, DagAbility::View, &folder);
            }
            expect(only.clone(), Claim::Only, DagAbility::Trigger, &folder);
            only.insert(1, holders(&readers));
        }
        expect(only, Claim::Only, DagAbility::View, &folder);
    }
    expectations
}
