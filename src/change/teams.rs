//! Edits a policy without YAML. Each function takes the draft's engine.
//!
//! A value that this environment has of its own is changed there. Any other is changed for all.

use super::policy::Compiled;
use super::recipes::team_role;
use super::{ChangeError, dags::below_dags, iam};
use crate::engine::Engine;
use crate::model::{Date, Exception, Member, MemberId, Policy, RoleName, Team};
use crate::text::pasted;
use crate::workspace::Workspace;
use std::collections::BTreeSet;

/// One of a policy's lists of people and groups.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Roster {
    Admins,
    Members(RoleName),
    Readers(RoleName),
    /// The holders of a role that is no team's.
    Holders(RoleName),
}

impl Roster {
    /// Missing where the policy leaves it out.
    pub fn of<'a>(&self, policy: &'a Policy) -> Option<&'a [MemberId]> {
        match self {
            Self::Admins => policy.admins.as_deref(),
            Self::Members(team) => policy.teams.get(team)?.members.as_deref(),
            Self::Readers(team) => policy.teams.get(team)?.readers.as_deref(),
            Self::Holders(role) => policy.roles.get(role)?.members.as_deref(),
        }
    }

    /// Whether this environment has its own list, in place of the shared one.
    pub fn is_own(&self, policy: &Policy, engine: &Engine) -> bool {
        own_values(policy, engine).is_some_and(|own| self.of(own).is_some())
    }

    fn edit<'a>(&self, policy: &'a mut Policy, engine: &Engine) -> Option<&'a mut Vec<MemberId>> {
        let is_own = self.is_own(policy, engine) || !self.has_place_in(policy);
        let policy = part(policy, engine, is_own)?;
        let list = match self {
            Self::Admins => &mut policy.admins,
            Self::Members(team) => &mut policy.teams.get_mut(team)?.members,
            Self::Readers(team) => &mut policy.teams.get_mut(team)?.readers,
            Self::Holders(role) => &mut policy.roles.get_mut(role)?.members,
        };
        Some(list.get_or_insert_default())
    }

    fn has_place_in(&self, policy: &Policy) -> bool {
        match self {
            Self::Admins => true,
            Self::Members(team) | Self::Readers(team) => policy.teams.contains_key(team),
            Self::Holders(role) => policy.roles.contains_key(role),
        }
    }
}

fn own_values<'a>(policy: &'a Policy, engine: &Engine) -> Option<&'a Policy> {
    policy.environments.get(policy.environment_key(&engine.environment().address)?)
}

/// This environment's own values, or the shared ones.
fn part<'a>(policy: &'a mut Policy, engine: &Engine, is_own: bool) -> Option<&'a mut Policy> {
    if !is_own {
        return Some(policy);
    }
    let key = policy.environment_key(&engine.environment().address)?.clone();
    policy.environments.get_mut(&key)
}

/// Replaces the policy, and takes back the edits that were drafted from the earlier one: they may give
/// roles to people whom the policy no longer names.
pub fn with_policy(workspace: &Workspace, policy: Policy) -> Workspace {
    if workspace.policy().is_some_and(|earlier| **earlier == policy) {
        return workspace.clone();
    }
    let action = Compiled::default().proposal().label;
    let drafted =
        workspace.entries().iter().filter(|entry| entry.action.as_deref() == Some(&*action));
    let drafted: Vec<_> = drafted.map(|entry| entry.edit.clone()).collect();
    let changed = workspace.with_policy(Some(policy));
    if drafted.is_empty() { changed } else { changed.without(&drafted) }
}

fn read_members(engine: &Engine, text: &str) -> Result<BTreeSet<MemberId>, ChangeError> {
    let members = iam::members(engine.environment(), text)?;
    for member in &members {
        member.validate()?;
        if !matches!(member.member(), Member::Person(_) | Member::Group(_)) {
            return Err(ChangeError::NoPersonOrGroup(member.clone()));
        }
    }
    Ok(members)
}

/// Adds everyone in a pasted list.
pub fn add_members(
    policy: &mut Policy,
    engine: &Engine,
    roster: &Roster,
    text: &str,
) -> Result<(), ChangeError> {
    let mut added = read_members(engine, text)?;
    if added.is_empty() {
        return Err(ChangeError::Missing("at least one person or group"));
    }
    let list = roster.edit(policy, engine).ok_or(ChangeError::Missing("a team that exists"))?;
    for member in list.iter() {
        added.remove(member);
    }
    list.extend(added);
    Ok(())
}

pub fn remove_member(policy: &mut Policy, engine: &Engine, roster: &Roster, member: &MemberId) {
    if let Some(list) = roster.edit(policy, engine) {
        list.retain(|listed| listed != member);
    }
}

/// The folder need not exist yet. Returns the team's name.
pub fn add_team(
    policy: &mut Policy,
    engine: &Engine,
    folder: &str,
    members: &str,
) -> Result<RoleName, ChangeError> {
    let name = team_role(engine, below_dags(&pasted::name(folder)))?;
    if name.contains('/') {
        return Err(ChangeError::NestedTeamFolder);
    }
    if policy.teams.contains_key(&name) {
        return Err(ChangeError::TeamExists(name));
    }
    let mut team =
        Team { members: Some(Vec::from_iter(read_members(engine, members)?)), ..Team::default() };
    if !engine.environment().folders().contains(&*name) {
        team.planned = Some(true);
    }
    policy.teams.insert(name.clone(), team);
    Ok(name)
}

/// In every environment. The policy then leaves that role and its holders alone.
pub fn remove_team(policy: &mut Policy, team: &RoleName) {
    policy.teams.remove(team);
    for own in policy.environments.values_mut() {
        own.teams.remove(team);
    }
}

/// An exception as it is typed.
#[derive(Clone, Copy, Debug)]
pub struct NewException<'a> {
    pub who: &'a str,
    pub role: &'a str,
    /// Empty if it has no end.
    pub until: &'a str,
    pub reason: &'a str,
}

pub fn add_exception(
    policy: &mut Policy,
    engine: &Engine,
    NewException { who, role, until, reason }: NewException<'_>,
) -> Result<(), ChangeError> {
    let who = Vec::from_iter(read_members(engine, who)?);
    if who.is_empty() {
        return Err(ChangeError::Missing("at least one person or group"));
    }
    if role.is_empty() {
        return Err(ChangeError::Missing("a role"));
    }
    let until = match until.trim() {
        "" => None,
        day => Some(day.parse::<Date>().map_err(|_| ChangeError::NoDate(day.to_owned()))?),
    };
    let (role, reason) = (role.into(), reason.trim().into());
    policy.exceptions.push(Exception { who, role, withholds: false, until, reason });
    Ok(())
}

pub fn remove_exception(policy: &mut Policy, engine: &Engine, exception: &Exception) {
    let is_own = own_values(policy, engine).is_some_and(|own| own.exceptions.contains(exception));
    if let Some(policy) = part(policy, engine, is_own) {
        policy.exceptions.retain(|kept| kept != exception);
    }
}

/// With no role, it is Composer's UserNoDags.
pub fn set_base_role(policy: &mut Policy, engine: &Engine, role: Option<RoleName>) {
    let is_own = own_values(policy, engine).is_some_and(|own| own.base_role.is_some());
    if let Some(policy) = part(policy, engine, is_own) {
        policy.base_role = role;
    }
}

/// For the UI and the REST API alike. With no role, it is the base role.
pub fn set_newcomers_role(policy: &mut Policy, engine: &Engine, role: Option<RoleName>) {
    let is_own = own_values(policy, engine).is_some_and(|own| own.newcomers.is_some());
    if let Some(own) = part(policy, engine, true) {
        own.api_newcomers = None;
    }
    if let Some(policy) = part(policy, engine, is_own) {
        policy.newcomers = role;
        policy.api_newcomers = None;
    }
}
