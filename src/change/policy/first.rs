//! The policy that describes an environment as it is, so that applying it changes nothing.

mod groups;

use super::bindings;
use super::goal::dags_by_folder;
use super::intent::is_kept_out;
use super::readers::{self, Need};
use super::roles::beyond;
use crate::engine::{Engine, EntryPoint, restored_to};
use crate::model::{
    Basis, Dag, Email, Exception, MemberId, Permission, Policy, Role, RoleName, RoleRule, Team,
    Text,
};
use groups::{Cover, Groups};
use std::collections::{BTreeMap, BTreeSet};

/// A role that differs from every built-in one by more is not written as a difference.
const MOST_DIFFERENCES: usize = 8;

pub(super) type People<'a> = BTreeSet<&'a Email>;

pub fn first_policy(engine: &Engine) -> Policy {
    if engine.environment().role_bindings.is_empty() {
        of_records(engine)
    } else {
        of_bindings(engine)
    }
}

/// The bindings name their groups already.
fn of_bindings(engine: &Engine) -> Policy {
    let (mut author, bound) = (Author::new(engine), bindings::bound(engine.environment()));
    let in_teams: BTreeSet<&MemberId> = (bound.iter().filter(|(role, _)| author.is_of_team(role)))
        .flat_map(|(_, members)| members.iter().copied())
        .collect();
    let no_dags = RoleName::from(engine.settings().composer.no_dags_role);
    let has_base =
        in_teams.is_empty() || bound.get(&no_dags).is_some_and(|it| it.is_superset(&in_teams));
    let base = if has_base { no_dags } else { Role::PUBLIC.into() };
    author.settings(&base);
    for (&role, members) in &bound {
        let is_implied = |member: &MemberId| has_base && *role == base && in_teams.contains(member);
        author.list(
            role,
            members.iter().filter(|it| !is_implied(it)).map(|&it| it.clone()).collect(),
        );
    }
    author.policy
}

fn of_records(engine: &Engine) -> Policy {
    let mut holders = BTreeMap::<&RoleName, People<'_>>::new();
    let environment = engine.environment();
    for user in environment.users.iter() {
        for role in user.roles.iter().filter(|role| environment.roles.contains(role)) {
            holders.entry(role).or_default().insert(&user.email);
        }
    }
    let mut author = Author::new(engine);
    let in_teams: People<'_> = (holders.iter().filter(|(role, _)| author.is_of_team(role)))
        .flat_map(|(_, people)| people.iter().copied())
        .collect();
    let base = author.choose_base(&in_teams, &holders);
    author.settings(&base);
    let groups = Groups::new(engine);
    for (&role, people) in &holders {
        let mut cover = if *role == base && *base != *Role::PUBLIC && !in_teams.is_empty() {
            Cover::by_teams(people, &in_teams)
        } else {
            groups.cover(role, people)
        };
        if author.is_newcomers_role(role) {
            cover.rest.retain(|email| is_kept_out(engine, email));
        }
        author.write(role, cover, &groups);
    }
    author.policy
}

struct Author<'a> {
    engine: &'a Engine,
    policy: Policy,
    folders: BTreeMap<&'a str, Vec<&'a Dag>>,
}

impl<'a> Author<'a> {
    /// With the teams, and nobody in them.
    fn new(engine: &'a Engine) -> Self {
        let folders = dags_by_folder(engine.environment());
        let mut author = Self { engine, policy: Policy::default(), folders };
        author.policy.admins = Some(Vec::new());
        for (&folder, dags) in &author.folders {
            let name = RoleName::from(folder);
            let is_team = engine.settings().per_folder.is_some()
                && engine.environment().roles.contains(folder)
                && !engine.settings().is_built_in(folder)
                && name.validate().is_ok();
            if is_team {
                let shared_with = author.others_granted(folder, dags);
                let team = Team { members: Some(Vec::new()), shared_with, ..Team::default() };
                author.policy.teams.insert(name, team);
            }
        }
        author
    }

    fn others_granted(&self, folder: &str, dags: &[&Dag]) -> Option<Vec<RoleName>> {
        let environment = self.engine.environment();
        let grants = dags.iter().filter_map(|dag| environment.grants.get(&dag.id));
        let roles = grants.flat_map(|grants| &grants.roles).map(|grant| &grant.role);
        let others: BTreeSet<_> = roles
            .filter(|role| ![folder, Role::ADMIN].contains(&&***role))
            .filter(|role| environment.roles.contains(role))
            .cloned()
            .collect();
        Some(Vec::from_iter(others)).filter(|others| !others.is_empty())
    }

    fn is_of_team(&self, role: &str) -> bool {
        let is_team = |name: &str| self.policy.teams.contains_key(name);
        is_team(role) || Team::read_by(role).is_some_and(is_team)
    }

    fn is_newcomers_role(&self, role: &RoleName) -> bool {
        let settings = self.engine.settings();
        settings.entry_points().iter().any(|&entry| settings.registration(entry).role == *role)
    }

    /// The base role is the one that most people in teams hold.
    fn choose_base(
        &self,
        in_teams: &People<'_>,
        holders: &BTreeMap<&RoleName, People<'_>>,
    ) -> RoleName {
        let no_dags = RoleName::from(self.engine.settings().composer.no_dags_role);
        let shares = (holders.iter())
            .filter(|(role, _)| !self.is_of_team(role) && ****role != *Role::ADMIN)
            .filter(|(role, _)| ****role != *Role::PUBLIC)
            .map(|(&role, people)| (people.intersection(in_teams).count(), *role == no_dags, role));
        match shares.filter(|(share, ..)| share * 2 > in_teams.len()).max() {
            Some((.., role)) => role.clone(),
            None if in_teams.is_empty() => no_dags.clone(),
            None => Role::PUBLIC.into(),
        }
    }

    /// Writes those that the defaults would change.
    fn settings(&mut self, base: &RoleName) {
        let settings = self.engine.settings();
        let no_dags = RoleName::from(settings.composer.no_dags_role);
        let has_no_dags = self.engine.environment().roles.contains(&no_dags);
        let [ui, rest] =
            [EntryPoint::Ui, EntryPoint::Rest].map(|it| &settings.registration(it).role);
        let unless =
            |role: &RoleName, default: &RoleName| Some(role.clone()).filter(|it| it != default);
        self.policy.base_role = unless(base, &no_dags);
        self.policy.newcomers = unless(ui, base);
        self.policy.api_newcomers = unless(rest, ui);
        let is_on = settings.per_folder.is_some();
        let is_implied = !self.policy.teams.is_empty() || *ui == no_dags && !has_no_dags;
        self.policy.per_folder_roles = Some(is_on).filter(|_| is_on != is_implied);
    }

    fn write(&mut self, role: &RoleName, cover: Cover<'_>, groups: &Groups<'_>) {
        let Cover { mut members, rest, withheld } = cover;
        let is_built_in = self.engine.settings().is_built_in(role);
        // Without a group, a role's people are its members. Op, User and Viewer are exceptions.
        let lists_people = members.is_empty() && (!is_built_in || **role == *Role::ADMIN);
        let (listed, excepted): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|email| lists_people && !groups.is_group(email));
        members.extend(listed.into_iter().map(person));
        self.list(role, members);
        let reason =
            if self.is_newcomers_role(role) { "Kept out by IAM" } else { "Held at import" };
        self.except(role, excepted, false, reason);
        self.except(role, withheld, true, "Not held at import");
    }

    fn list(&mut self, role: &RoleName, members: Vec<MemberId>) {
        let read = Team::read_by(role).filter(|team| !members.is_empty() && self.reads(role, team));
        if **role == *Role::ADMIN {
            self.policy.admins = Some(members);
        } else if let Some(team) = self.policy.teams.get_mut(role) {
            team.members = Some(members);
        } else if let Some(team) = read.and_then(|team| self.policy.teams.get_mut(team)) {
            team.readers = Some(members);
            let others = team.shared_with.take().into_iter().flatten().filter(|it| it != role);
            team.shared_with = Some(Vec::from_iter(others)).filter(|others| !others.is_empty());
        } else {
            let members = Some(members).filter(|members| !members.is_empty());
            let rule = RoleRule { members, ..self.as_difference(role).unwrap_or_default() };
            if rule != RoleRule::default() {
                self.policy.roles.insert(role.clone(), rule);
            }
        }
    }

    /// Whether a role is already all that a policy would make of the team's readers.
    fn reads(&self, role: &RoleName, team: &str) -> bool {
        let (engine, settings) = (self.engine, self.engine.settings());
        let mut dags = self.folders.get(team).into_iter().flatten();
        role.validate().is_ok()
            && !self.folders.contains_key(&**role)
            && dags.all(|dag| readers::need(engine, settings, dag, role) == Need::Nothing)
    }

    fn except(&mut self, role: &RoleName, people: Vec<&Email>, withholds: bool, reason: &str) {
        if !people.is_empty() {
            let (who, reason) = (people.into_iter().map(person).collect(), reason.into());
            let exception = Exception { who, role: role.clone(), withholds, until: None, reason };
            self.policy.exceptions.push(exception);
        }
    }

    /// A custom role as a difference from the built-in role that is closest, if one is close.
    fn as_difference(&self, name: &RoleName) -> Option<RoleRule> {
        let (environment, settings) = (self.engine.environment(), self.engine.settings());
        let role = environment.roles.get(name).filter(|role| role.basis == Basis::Known)?;
        if settings.is_built_in(name) || name.validate().is_err() {
            return None;
        }
        let restored = restored_to(name, environment, settings);
        let written = |permissions: Vec<&Permission>| -> Option<Vec<Text>> {
            let texts = permissions.iter().map(|permission| permission.to_string().into());
            Some(texts.collect()).filter(|_| !permissions.is_empty())
        };
        let models = environment.roles.iter().filter(|model| {
            settings.is_built_in(&model.name)
                && model.basis == Basis::Known
                && *model.name != *Role::PUBLIC
        });
        let differences = models.filter_map(|model| {
            let with = beyond(&role.permissions, &model.permissions);
            let without = beyond(&model.permissions, &role.permissions);
            let size = with.len() + without.len();
            let is_fit =
                size <= MOST_DIFFERENCES && !without.iter().any(|it| restored.contains(it));
            let like = Some(model.name.clone());
            let rule =
                RoleRule { like, with: written(with), without: written(without), members: None };
            Some((size, rule)).filter(|_| is_fit)
        });
        differences.min_by_key(|(size, _)| *size).map(|(_, rule)| rule)
    }
}

/// The member that names exactly this record, whatever its e-mail column holds.
fn person(email: &Email) -> MemberId {
    if email.validate().is_ok() { MemberId::person(email) } else { format!("user:{email}").into() }
}
