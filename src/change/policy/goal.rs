//! A policy as it applies to one environment, with its defaults filled in.

use crate::catalog::keys;
use crate::engine::{Engine, Settings};
use crate::model::{Dag, Date, Environment, MemberId, Policy, Role, RoleName, Team};
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Goal<'a> {
    pub policy: &'a Policy,
    pub engine: &'a Engine,
    pub today: Date,
    /// Missing when it is Public, which holds nothing and so is not handed out.
    pub base: Option<RoleName>,
    pub newcomers: RoleName,
    pub api_newcomers: RoleName,
    /// Missing when the policy leaves the switch alone.
    pub per_folder: Option<bool>,
    /// The settings once per-folder roles are as the policy wants them.
    pub settings: Settings,
    /// The roles whose holders the policy decides.
    pub owned: BTreeSet<RoleName>,
    pub folders: BTreeMap<&'a str, Vec<&'a Dag>>,
}

/// One list of members, with the role that it gives or withholds.
pub(super) struct Roster<'a> {
    pub place: Vec<&'a str>,
    pub role: RoleName,
    pub members: &'a [MemberId],
    pub effect: Effect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Gives,
    Withholds,
    EndedOn(Date),
}

impl<'a> Goal<'a> {
    pub fn new(policy: &'a Policy, engine: &'a Engine, today: Date) -> Self {
        let environment = engine.environment();
        let no_dags = engine.settings().composer.no_dags_role;
        let base = policy.base_role.clone().unwrap_or_else(|| no_dags.into());
        let newcomers = policy.newcomers.clone().unwrap_or_else(|| base.clone());
        let api_newcomers = policy.api_newcomers.clone().unwrap_or_else(|| newcomers.clone());
        let lacks_no_dags = *newcomers == *no_dags && !environment.roles.contains(no_dags);
        let mut per_folder = policy.per_folder_roles;
        if lacks_no_dags || !policy.teams.is_empty() {
            per_folder.get_or_insert(true);
        }
        let mut goal = Self {
            policy,
            engine,
            today,
            base: Some(base).filter(|base| **base != *Role::PUBLIC),
            newcomers,
            api_newcomers,
            per_folder,
            settings: settings_with(environment, per_folder),
            owned: BTreeSet::new(),
            folders: dags_by_folder(environment),
        };
        let mut owned: BTreeSet<_> = goal.rosters().into_iter().map(|it| it.role).collect();
        owned.extend(engine.catalog().roles.iter().map(|role| role.name.clone()));
        owned.extend(goal.base.clone());
        owned.extend([goal.newcomers.clone(), goal.api_newcomers.clone()]);
        goal.owned = owned;
        goal
    }

    pub fn rosters(&self) -> Vec<Roster<'a>> {
        let policy = self.policy;
        let gives = |place: &[&'a str], role: RoleName, members| Roster {
            place: place.to_vec(),
            role,
            members,
            effect: Effect::Gives,
        };
        let admins = policy.admins.as_deref().unwrap_or_default();
        let mut rosters = vec![gives(&["admins"], Role::ADMIN.into(), admins)];
        for (name, team) in &policy.teams {
            rosters.push(gives(&["teams", name, "members"], name.clone(), team.members()));
            let readers = Team::readers_role(name);
            rosters.push(gives(&["teams", name, "readers"], readers, team.readers()));
        }
        for (name, rule) in &policy.roles {
            let members = rule.members.as_deref().unwrap_or_default();
            rosters.push(gives(&["roles", name, "members"], name.clone(), members));
        }
        for exception in &policy.exceptions {
            let effect = match exception.until {
                Some(until) if exception.has_expired(self.today) => Effect::EndedOn(until),
                _ if exception.withholds => Effect::Withholds,
                _ => Effect::Gives,
            };
            let place = ["exceptions", &exception.role];
            rosters
                .push(Roster { effect, ..gives(&place, exception.role.clone(), &exception.who) });
        }
        rosters
    }

    /// The team whose members or readers hold the role.
    pub fn team_of(&self, role: &str) -> Option<&'a RoleName> {
        let team = |name: &str| self.policy.teams.get_key_value(name).map(|(name, _)| name);
        team(role).or_else(|| team(Team::read_by(role)?))
    }

    /// Whether the role is there once the policy is applied.
    pub fn has_role(&self, role: &str) -> bool {
        let team = Team::read_by(role).and_then(|team| self.policy.teams.get(team));
        self.engine.environment().roles.contains(role)
            || self.settings.is_built_in(role)
            || self.policy.teams.contains_key(role)
            || team.is_some_and(|team| !team.readers().is_empty())
            || self.policy.roles.get(role).is_some_and(|rule| rule.is_definition())
    }

    pub fn is_newcomers_role(&self, role: &RoleName) -> bool {
        *role == self.newcomers || *role == self.api_newcomers
    }

    pub fn uses_bindings(&self) -> bool {
        !self.engine.environment().role_bindings.is_empty()
    }

    pub fn switches_per_folder_on(&self) -> bool {
        self.settings.per_folder.is_some() && self.engine.settings().per_folder.is_none()
    }
}

fn settings_with(environment: &Environment, per_folder: Option<bool>) -> Settings {
    let mut switched = environment.clone();
    match per_folder {
        Some(true) => {
            let on = [keys::PER_FOLDER, keys::RBAC].map(|key| (key.into(), "True".into()));
            switched.overrides.extend(on);
        }
        Some(false) => _ = switched.overrides.remove(keys::PER_FOLDER),
        None => {}
    }
    Settings::of(&switched)
}

pub(super) fn dags_by_folder(environment: &Environment) -> BTreeMap<&str, Vec<&Dag>> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for dag in environment.dags.iter() {
        if let Some(folder) = dag.folder() {
            folders.entry(folder).or_default().push(dag);
        }
    }
    folders
}
