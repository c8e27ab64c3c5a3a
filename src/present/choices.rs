//! What the pickers offer, and where each thing has its address.

use super::route::{Place, Route};
use crate::change::recipes::Options;
use crate::engine::Engine;
use crate::model::User;
use crate::present::route::Param;
use crate::text::query::Choice;
use std::collections::BTreeSet;

pub fn person_route(email: &str) -> Route {
    Place::People.with(Param::Person, email)
}

pub fn role_route(role: &str) -> Route {
    Place::Roles.with(Param::Role, role)
}

pub fn dag_route(dag: &str) -> Route {
    Place::Dags.with(Param::Dag, dag)
}

pub fn folder_route(directory: &str) -> Route {
    Place::Dags.with(Param::Folder, directory)
}

/// Each is found by address, name, username or numeric id.
pub fn people(engine: &Engine) -> Vec<Choice> {
    let choice = |email: &str| {
        let user = engine.environment().users.get(email);
        Choice {
            keywords: user.map(|user| user.username.to_string()).unwrap_or_default(),
            ..Choice::new(email, &user.and_then(User::full_name).unwrap_or_default())
        }
    };
    engine.people().iter().map(|person| choice(&person.email)).collect()
}

/// Each value is the group as a member, `group:finance@example.com`. Its address alone names it too.
pub fn groups(engine: &Engine) -> Vec<Choice> {
    let choice = |group: String| Choice {
        keywords: group.clone(),
        ..Choice::new(&format!("group:{group}"), "")
    };
    engine.environment().group_names().into_iter().map(choice).collect()
}

pub fn roles(engine: &Engine) -> Vec<Choice> {
    let kind = |role| if engine.catalog().built_in(role).is_some() { "built in" } else { "" };
    engine
        .environment()
        .roles
        .iter()
        .map(|role| Choice::new(&role.name, kind(&role.name)))
        .collect()
}

pub fn dags(engine: &Engine) -> Vec<Choice> {
    let dags = engine.environment().dags.iter();
    dags.map(|dag| Choice::new(&dag.id, dag.file.as_deref().unwrap_or_default())).collect()
}

/// The folders directly below `dags/`.
pub fn folders(engine: &Engine) -> Vec<Choice> {
    let choice = |folder| Choice { keywords: format!("dags/{folder}"), ..Choice::new(folder, "") };
    engine.environment().folders().into_iter().map(choice).collect()
}

/// For one of a recipe's pickers.
pub fn offered(options: Options) -> fn(&Engine) -> Vec<Choice> {
    match options {
        Options::People => people,
        Options::Roles => roles,
        Options::Dags => dags,
        Options::Folders => folders,
    }
}

/// Every folder below `dags/` that holds a DAG, at any depth.
pub fn directories(engine: &Engine) -> Vec<Choice> {
    let files = engine.environment().dags.iter().filter_map(|dag| dag.file.as_ref());
    let all: BTreeSet<&str> = files.flat_map(|file| with_parents(file.directory())).collect();
    all.into_iter().map(|directory| Choice::new(directory, "")).collect()
}

/// `a` and `a/b`, for `a/b`.
pub(super) fn with_parents(directory: &str) -> impl Iterator<Item = &str> {
    let parents = directory.match_indices('/').filter_map(|(at, _)| directory.get(..at));
    parents.chain([directory]).filter(|path| !path.is_empty())
}

/// For the one search. Each value is an address.
pub fn everything(engine: &Engine) -> Vec<Choice> {
    let screens = Place::ALL.map(|place| Choice {
        value: place.route().href(),
        ..Choice::new(place.label(), "Screen")
    });
    let mut all = Vec::from(screens);
    let mut add = |kind: &str, choices: Vec<Choice>, route: fn(&str) -> Route| {
        all.extend(choices.into_iter().map(|choice| Choice {
            value: route(&choice.value).href(),
            detail: match choice.detail.as_str() {
                "" => kind.to_owned(),
                detail => format!("{kind} · {detail}"),
            },
            ..choice
        }));
    };
    add("Person", people(engine), person_route);
    add("Role", roles(engine), role_route);
    add("Folder", directories(engine), folder_route);
    add("DAG", dags(engine), dag_route);
    all
}
