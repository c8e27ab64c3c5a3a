//! From a policy in which everyone sees everything to one of teams.

use super::goal::dags_by_folder;
use crate::change::team_groups::{TeamGroups, can_be_team};
use crate::engine::Engine;
use crate::model::{Policy, Role, RoleName, Team};

/// Makes each folder a team, and takes Op, User and Viewer from those who hold them for no stated
/// time. A new team's members are the group that is named like it, where only one is.
pub fn isolating(policy: &Policy, engine: &Engine) -> Policy {
    let (environment, settings) = (engine.environment(), engine.settings());
    let is_wide =
        |role: &RoleName| environment.roles.get(role).is_some_and(|it| engine.is_wide(it));
    let is_lowered =
        |role: &RoleName| is_wide(role) && settings.is_built_in(role) && **role != *Role::ADMIN;
    let mut policy = Policy { per_folder_roles: None, ..policy.clone() };
    for role in [&mut policy.base_role, &mut policy.newcomers, &mut policy.api_newcomers] {
        role.take_if(|role| is_wide(role));
    }
    policy.roles.retain(|role, _| !is_lowered(role));
    policy.exceptions.retain(|it| it.until.is_some() || !is_lowered(&it.role));

    let groups = TeamGroups::new(environment);
    for folder in dags_by_folder(environment).into_keys() {
        if !can_be_team(engine, folder) || policy.roles.contains_key(folder) {
            continue;
        }
        let team: &mut Team = policy.teams.entry(folder.into()).or_default();
        if team.members().is_empty() {
            team.members = Some(Vec::from_iter(groups.named_like(folder)));
        }
    }
    policy
}
