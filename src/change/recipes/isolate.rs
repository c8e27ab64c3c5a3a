use super::field::{Field, Input, with_let_in};
use super::{Answers, Recipe, Steps, teams};
use crate::catalog::keys;
use crate::change::{
    ChangeError,
    directory::Directory,
    people, settings,
    team_groups::{TeamGroups, can_be_team},
};
use crate::engine::{Engine, EntryPoint};
use crate::model::{Audience, Claim, DagAbility, DagScope, Email, Role, RoleName};
use crate::text::words::some_of;
use std::collections::{BTreeMap, BTreeSet};

pub static RECIPE: Recipe = Recipe {
    id: "isolate",
    title: "Isolate teams by folder",
    lead: "Turn per-folder roles on, so that each team sees its own folder and newcomers see nothing.",
    start: |engine| Box::new(Isolate::as_today(engine)),
};

#[derive(Default)]
struct Isolate {
    admins: String,
    teams: String,
    keep_every_dag: String,
    let_in: bool,
}

impl Isolate {
    /// Lists those who are Admin, or hold a folder's role, already. An empty team gets the group of its name.
    fn as_today(engine: &Engine) -> Self {
        let mut members = BTreeMap::<&str, Vec<&str>>::new();
        for user in engine.environment().users.iter().filter(|user| user.email.validate().is_ok()) {
            for role in &user.roles {
                members.entry(role).or_default().push(&user.email);
            }
        }
        let listed = |role: &str| members.get(role).map(|all| all.join(", ")).unwrap_or_default();
        let mut folders = engine.environment().folders();
        folders.retain(|folder| can_be_team(engine, folder));
        let (groups, directory) = (TeamGroups::new(engine.environment()), Directory::new(engine));
        let team = |folder: &str| {
            if members.contains_key(folder) {
                return listed(folder);
            }
            let group =
                groups.named_like(folder).filter(|group| directory.people_at(group).is_ok());
            group.map(|group| group.to_string()).unwrap_or_default()
        };
        let lines = folders.iter().map(|folder| format!("{folder}: {}\n", team(folder)));
        Self { admins: listed(Role::ADMIN), teams: lines.collect(), ..Self::default() }
    }
}

impl Answers for Isolate {
    fn fields(&mut self, engine: &Engine) -> Vec<Field<'_>> {
        let fields = vec![
            Field::people("Admins", &mut self.admins),
            Field::new("Teams", Input::Lines(&mut self.teams))
                .hint("On each line a folder and all of its people, such as finance: ana@example.com. Rows of a spreadsheet will do."),
            Field::people("Others who keep every DAG", &mut self.keep_every_dag)
                .hint("Everyone else loses Op, User, Viewer, Admin and any other global role."),
        ];
        with_let_in(engine, fields, &mut self.let_in)
    }

    fn steps(&self, engine: &Engine) -> Result<Steps, ChangeError> {
        let (composer, environment) = (engine.settings().composer, engine.environment());
        if composer.per_folder.is_none() {
            return Err(ChangeError::NoPerFolderRoles(environment.airflow));
        }
        let directory = Directory::new(engine);
        let admins = directory.read(&self.admins)?;
        if admins.is_empty() {
            return Err(ChangeError::Missing("at least one admin"));
        }
        let keepers = directory.read(&self.keep_every_dag)?;
        let base = engine.base_role().unwrap_or(composer.no_dags_role);
        let mut steps = Steps::new(settings::use_roles(engine.settings(), base));
        steps.edits.push(settings::switch(keys::PER_FOLDER, true));

        let teams = teams::read(engine, &self.teams)?;
        remove_unlisted(engine, &teams, &mut steps);
        let mut given = teams.of_people;
        for roles in given.values_mut() {
            roles.push(base.into());
        }
        for admin in &admins {
            given.entry(admin.clone()).or_default().push(Role::ADMIN.into());
        }
        steps.let_in(engine, given.keys(), self.let_in);
        keep_global_roles(engine, keepers.difference(&admins), &mut given, &mut steps);
        for (email, roles) in &given {
            let roles: Vec<&str> = roles.iter().map(|role| &**role).collect();
            steps.edits.extend(people::give_roles(engine, email, &roles));
        }
        let mut teamless = lower_others(engine, &(&admins | &keepers), base, &mut steps);
        teamless.retain(|email| !given.contains_key(*email));
        if !teamless.is_empty() {
            let names = some_of(teamless.iter(), 5);
            steps.notes.push(format!("In no team, and so left without a folder: {names}."));
        }

        let mut viewers = vec![Audience::OwnTeam, Audience::Role(Role::ADMIN.into())];
        viewers.extend(keepers.into_iter().map(Audience::Person));
        steps.aim(vec![Audience::SomeoneNew], Claim::Cannot, DagAbility::View, DagScope::All);
        steps.aim(vec![Audience::OwnTeam], Claim::Can, DagAbility::Trigger, DagScope::All);
        steps.aim(viewers, Claim::Only, DagAbility::View, DagScope::All);
        Ok(steps)
    }
}

/// A folder's line says who is in its team, so whoever else holds its role loses it.
fn remove_unlisted(engine: &Engine, teams: &teams::Teams, steps: &mut Steps) {
    let mut removed = Vec::new();
    // A record with no address cannot be written on a line.
    for user in engine.environment().users.iter().filter(|user| user.email.validate().is_ok()) {
        let listed = teams.of_people.get(&user.email).map_or(&[][..], Vec::as_slice);
        let is_unlisted =
            |role: &&RoleName| teams.folders.contains(*role) && !listed.contains(role);
        let taken: Vec<&str> = user.roles.iter().filter(is_unlisted).map(|role| &**role).collect();
        if !taken.is_empty() {
            steps.edits.extend(people::replace_roles(user, &taken, &[]));
            removed.push(format!("{} ({})", user.email, taken.join(", ")));
        }
    }
    if !removed.is_empty() {
        let names = some_of(removed.iter(), 5);
        steps.notes.push(format!("Not on their team's line, and so taken out of it: {names}."));
    }
}

fn is_global(engine: &Engine, role: &str) -> bool {
    engine.environment().roles.get(role).is_some_and(|role| engine.is_wide(role))
}

/// Someone who never signed in has every DAG only through the registration role, which is about to
/// be lowered. They are pre-registered with today's.
fn keep_global_roles<'a>(
    engine: &Engine,
    keepers: impl Iterator<Item = &'a Email>,
    given: &mut BTreeMap<Email, Vec<RoleName>>,
    steps: &mut Steps,
) {
    let today = &engine.settings().registration(EntryPoint::Ui).role;
    let (mut registered, mut lacking) = (Vec::new(), Vec::new());
    for email in keepers {
        match people::record(engine, email) {
            Some(user) if user.roles.iter().any(|role| is_global(engine, role)) => {}
            None if is_global(engine, today) => {
                given.entry(email.clone()).or_default().push(today.clone());
                registered.push(email);
            }
            _ => lacking.push(email),
        }
    }
    if !registered.is_empty() {
        let names = some_of(registered.iter(), 5);
        steps.notes.push(format!("Never signed in, and so pre-registered as {today}: {names}."));
    }
    if !lacking.is_empty() {
        let names = some_of(lacking.iter(), 5);
        steps
            .notes
            .push(format!("Listed to keep every DAG, but with no global role today: {names}."));
    }
}

/// Replaces the global roles of all but `spared` by the base role, and returns whose it replaced.
fn lower_others<'e>(
    engine: &'e Engine,
    spared: &BTreeSet<Email>,
    base: &str,
    steps: &mut Steps,
) -> Vec<&'e Email> {
    let environment = engine.environment();
    let global = environment.roles.iter().filter(|role| engine.is_wide(role));
    let global: BTreeSet<&str> = global.map(|role| &*role.name).collect();
    let mut lowered = Vec::new();
    for user in environment.users.iter().filter(|user| !spared.contains(&user.email)) {
        let held = user.roles.iter().map(|role| &**role);
        let taken: Vec<_> = held.filter(|role| global.contains(role)).collect();
        if !taken.is_empty() {
            steps.edits.extend(people::replace_roles(user, &taken, &[base]));
            lowered.push(&user.email);
        }
    }
    lowered
}
