//! The ways to a first policy, and to a new team.

use super::{edit, try_edit};
use crate::browser;
use crate::router::use_router;
use crate::store::use_store;
use crate::widgets::{Button, Card, FormDialog, Kind, Picker, TextField};
use leptos::prelude::*;
use rolecall::change::{
    policy::{first_policy, isolating, policy_from_usage},
    teams,
};
use rolecall::engine::Engine;
use rolecall::model::Policy;
use rolecall::present::{
    route::{Param, Place},
    teams::free_folders,
};

pub fn choices() -> AnyView {
    view! {
        <div class="recipes">
            {choice(
                "A team for each folder",
                "Each team sees its own folder, and newcomers see nothing. A team starts with the group of its name, and today's admins stay.",
                "Start from the folders",
                Kind::Primary,
                |engine| isolating(&first_policy(engine), engine),
            )}
            {choice(
                "Today, as it is",
                "Describes who holds each role now, by group where one fits. Applying it changes nothing, so you can narrow it step by step.",
                "Start from today",
                Kind::Plain,
                first_policy,
            )}
            {from_usage}
        </div>
    }
    .into_any()
}

/// Offered only with an event log.
fn from_usage() -> Option<AnyView> {
    let store = use_store();
    store.workspace().current().usage.period()?;
    let start = move |_| {
        let Some(today) = browser::today() else { return };
        match policy_from_usage(&store.draft.get_untracked(), today) {
            Ok(proposed) => edit(store, proposed.summary(), |policy, _| *policy = proposed.policy),
            Err(why) => store.report(Err(why.to_string())),
        }
    };
    Some(
        view! {
            <Card title="Teams from what people did">
                <p class="muted start">"Puts each person in the teams whose DAGs the event log shows them working on. Airflow does not log views, so add the readers yourself."</p>
                <div><Button on:click=start>"Start from the log"</Button></div>
            </Card>
        }
        .into_any(),
    )
}

fn choice(
    title: &'static str,
    text: &'static str,
    button: &'static str,
    kind: Kind,
    write: fn(&Engine) -> Policy,
) -> AnyView {
    let store = use_store();
    let start =
        move |_| edit(store, "Started a policy".into(), |policy, draft| *policy = write(draft));
    view! {
        <Card title>
            <p class="muted start">{text}</p>
            <div><Button kind on:click=start>{button}</Button></div>
        </Card>
    }
    .into_any()
}

pub fn add_team_dialog(on_close: Callback<()>) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let (folder, members) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let on_submit = move || {
        try_edit(store, |policy, draft| {
            let team = teams::add_team(policy, draft, &folder.get(), &members.get())?;
            router.go(Place::Teams.with(Param::Team, &team));
            Ok(format!("Added the team {team}"))
        })
    };
    let choices = move || {
        let folders = store.peek().policy().map(|policy| free_folders(&store.draft.get(), policy));
        folders.unwrap_or_default()
    };
    view! {
        <FormDialog title="Add a team" submit="Add" on_submit on_close>
            <div class="field">
                <strong>"Folder"</strong>
                <Picker label="Folder" value=folder choices on_pick=move |to| folder.set(to) free=true />
                <small>"Directly below dags/. It names the team's role, and need not exist yet."</small>
            </div>
            <TextField label="Members" value=members multiline=true placeholder="group:finance@example.com" hint="Groups and people, as you have them." />
        </FormDialog>
    }
    .into_any()
}
