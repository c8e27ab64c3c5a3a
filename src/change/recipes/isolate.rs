use super::{Answers, Field, Input, Recipe, Steps, answers::Directory};
use crate::catalog::keys;
use crate::change::fixes::enrol;
use crate::engine::{Engine, Settings};
use crate::model::{Audience, Claim, DagAbility, DagScope, Edit, Email, Role, RoleName, User};
use crate::text::{pasted, words::some_of};
use std::collections::{BTreeMap, BTreeSet};

pub static RECIPE: Recipe = Recipe {
    id: "isolate",
    title: "Isolate teams by folder",
    lead: "Turn per-folder roles on, so that each team sees its own folder and newcomers see nothing.",
    fields,
    write,
};

fn fields(engine: &Engine) -> Vec<Field> {
    let mut members = BTreeMap::<&str, Vec<&str>>::new();
    for user in engine.environment().users.iter().filter(|user| user.email.validate().is_ok()) {
        user.roles.iter().for_each(|role| members.entry(role).or_default().push(&user.email));
    }
    let listed = |role: &str| members.get(role).map(|people| people.join(", ")).unwrap_or_default();
    let teams =
        engine.environment().folders().into_iter().filter(|folder| can_be_team(engine, folder));
    let lines = teams.map(|folder| format!("{folder}: {}\n", listed(folder)));
    let fields = [
        Field::people("admins", "Admins").default(listed(Role::ADMIN)),
        Field::new("teams", "Teams", Input::Lines)
            .hint("On each line a folder and its people, such as finance: ana@example.com. Rows of a spreadsheet will do.")
            .default(lines.collect()),
        Field::people("keep", "Others who keep every DAG")
            .hint("Everyone else loses Op, User, Viewer, Admin and any other global role."),
    ];
    fields.into_iter().chain(Field::let_in(engine)).collect()
}

fn can_be_team(engine: &Engine, folder: &str) -> bool {
    let is_base = folder == engine.settings().composer.no_dags_role;
    !is_base && !engine.settings().is_built_in(folder) && RoleName::from(folder).validate().is_ok()
}

fn write(engine: &Engine, answers: &Answers) -> Result<Steps, String> {
    let (settings, environment) = (engine.settings(), engine.environment());
    if settings.composer.per_folder.is_none() {
        return Err(format!("Composer has no per-folder roles on Airflow {}", environment.airflow));
    }
    answers.required("admins", "at least one admin")?;
    let (admins, keep) = (answers.people(engine, "admins")?, answers.people(engine, "keep")?);
    let base = settings.composer.no_dags_role;
    let mut steps = Steps { edits: settings.register_as(base), ..Steps::default() };
    steps.edits.extend((!settings.rbac).then(|| Settings::switch(keys::RBAC, true)));
    steps.edits.push(Settings::switch(keys::PER_FOLDER, true));

    let mut given = teams(engine, answers.text("teams"))?;
    given.values_mut().for_each(|roles| roles.push(base.into()));
    admins
        .iter()
        .for_each(|admin| given.entry(admin.clone()).or_default().push(Role::ADMIN.into()));
    steps.let_in(engine, answers, &mut given.keys());

    let wide = environment.roles.iter().filter(|role| engine.is_wide(role));
    let wide: BTreeSet<_> = wide.map(|role| &role.name).collect();
    let is_lowered = |user: &&User| {
        !admins.contains(&user.email)
            && !keep.contains(&user.email)
            && user.roles.iter().any(|role| wide.contains(role))
    };
    let lowered: Vec<_> = environment.users.iter().filter(is_lowered).collect();
    let teamless: Vec<_> = lowered
        .iter()
        .map(|user| &user.email)
        .filter(|email| !given.contains_key(*email))
        .collect();
    for (email, roles) in &given {
        steps.edits.extend(enrol(
            engine,
            email,
            &roles.iter().map(|role| &**role).collect::<Vec<_>>(),
        ));
    }
    for user in lowered {
        let set = |role: &str, held| Edit::Membership {
            email: user.email.clone(),
            role: role.into(),
            held,
        };
        steps.edits.extend(
            user.roles.iter().filter(|role| wide.contains(role)).map(|role| set(role, false)),
        );
        steps.edits.push(set(base, true));
    }
    if !teamless.is_empty() {
        let names = some_of(teamless.iter(), 5);
        steps.notes.push(format!("In no team, and so left without a folder: {names}."));
    }

    let excused = keep.into_iter().map(Audience::Person);
    let only = [Audience::OwnTeam, Audience::Role(Role::ADMIN.into())].into_iter().chain(excused);
    steps.aim(vec![Audience::SomeoneNew], Claim::Cannot, DagAbility::View, DagScope::All);
    steps.aim(vec![Audience::OwnTeam], Claim::Can, DagAbility::Trigger, DagScope::All);
    steps.aim(only.collect(), Claim::Only, DagAbility::View, DagScope::All);
    Ok(steps)
}

/// Each person's folders. On a line, whatever is not an address may be a folder's name.
fn teams(engine: &Engine, text: &str) -> Result<BTreeMap<Email, Vec<RoleName>>, String> {
    let directory = Directory::new(engine);
    let known: BTreeSet<String> =
        engine.environment().folders().into_iter().map(String::from).collect();
    let mut teams = BTreeMap::<_, Vec<_>>::new();
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        // In `finance:ana@example.com` no space parts the two.
        let line = match line.split_once(':') {
            Some((first, rest)) if folder_named(&known, first).is_some() => {
                format!("{first},{rest}")
            }
            _ => line.to_owned(),
        };
        let mut addresses = pasted::addresses(&line);
        addresses.retain(|word| word.contains('@') || word.starts_with("principal://"));
        // A title, a header, or a folder with no people.
        if addresses.is_empty() {
            continue;
        }
        let without_people = |cell: &str| {
            cell.split(' ').filter(|word| !word.contains('@')).collect::<Vec<_>>().join(" ")
        };
        let cells = line.split([',', ';', '\t']);
        let named: Vec<_> =
            cells.filter_map(|cell| folder_named(&known, &without_people(cell))).collect();
        if named.is_empty() {
            return Err(format!(
                "line {number} of the teams names no folder; there are {}",
                some_of(known.iter(), 6)
            ));
        }
        if let Some(folder) = named.iter().find(|folder| !can_be_team(engine, folder)) {
            return Err(format!(
                "dags/{folder} cannot have a role of its own: rename the folder first"
            ));
        }
        for email in directory.read(&addresses)? {
            teams
                .entry(email)
                .or_default()
                .extend(named.iter().map(|&folder| RoleName::from(folder)));
        }
    }
    Ok(teams)
}

/// The folder as it is spelt, or the only one that differs by case.
fn folder_named<'a>(known: &'a BTreeSet<String>, typed: &str) -> Option<&'a str> {
    let typed = typed.trim().trim_matches('"').trim_start_matches("dags/").trim_end_matches('/');
    let mut alike = known.iter().filter(|folder| folder.eq_ignore_ascii_case(typed));
    let only_alike = || alike.next().filter(|_| alike.next().is_none());
    known.get(typed).or_else(only_alike).map(String::as_str)
}
