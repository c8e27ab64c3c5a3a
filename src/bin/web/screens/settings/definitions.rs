//! Groups and custom IAM roles, whose contents no policy shows.

use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{
    Badge, Button, Card, Checkbox, FormDialog, Icon, IconButton, Kind, TextField, WindowedList,
    opens,
};
use leptos::prelude::*;
use rolecall::change;
use rolecall::model::{Environment, Fact, IamPermission, IamRole};
use rolecall::present::iam::{self, Definition};
use rolecall::text::{label::Tone, words::some_of};

pub fn groups() -> AnyView {
    let lead = "Without a group's members, what it gives anyone is unknown. Listing them changes nothing in Google Cloud.";
    card("Groups", lead, "No binding names a group", iam::groups, group_dialog)
}

pub fn custom_roles() -> AnyView {
    let lead = "Without a custom IAM role's permissions, what it gives is unknown.";
    let list = |environment: &Environment| iam::custom_roles(&environment.iam);
    card("Custom IAM roles", lead, "No binding has a custom role", list, role_dialog)
}

fn card(
    title: &'static str,
    lead: &'static str,
    none: &'static str,
    list: fn(&Environment) -> Vec<Definition>,
    dialog: fn(String, Callback<()>) -> AnyView,
) -> AnyView {
    let store = use_store();
    let all = Memo::new(move |_| Shared::new(list(store.shown.get().environment())));
    let row = move |at: usize| {
        let row = all.get().get(at).cloned().map(|Definition { name, contents }| {
            let unknown = contents.is_none().then(|| view! { <Badge tone=Tone::Warn>"Not given"</Badge> });
            let (text, label) = (name.clone(), format!("Edit {name}"));
            view! {
                <span class="truncate">{text}</span>
                {unknown}
                <small class="truncate grow">{contents}</small>
                <IconButton icon=Icon::Pencil label on:click=opens(move |on_close| dialog(name.clone(), on_close)) />
            }
        });
        row.into_any()
    };
    view! {
        <Card title lead>
            <WindowedList label=title len=move || all.get().len() row empty=move || view! { <p class="nobody">{none}</p> } />
        </Card>
    }
    .into_any()
}

/// A button that makes the contents unknown again.
fn forget(name: &str, fact: Fact, on_close: Callback<()>) -> AnyView {
    let (store, label) = (use_store(), format!("Forgot the contents of {name}"));
    let on_click = move |_| {
        store.learn(label.clone(), fact.clone());
        on_close.run(());
    };
    view! { <div><Button kind=Kind::Danger on:click=on_click>"Mark as not given"</Button></div> }
        .into_any()
}

pub fn group_dialog(group: String, on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let policy = store.peek().current().iam.clone();
    let members = RwSignal::new(iam::group_text(&policy, &group));
    let unknown = Fact::Group { group: group.as_str().into(), members: None };
    let forget =
        policy.groups.contains_key(group.as_str()).then(|| forget(&group, unknown, on_close));
    let (title, are_people) = (group.clone(), RwSignal::new(false));
    let question = move || {
        let unfamiliar = change::iam::unfamiliar(&store.draft.get(), &members.get());
        let label =
            format!("No group is among those who are new here: {}", some_of(unfamiliar.iter(), 5));
        (!unfamiliar.is_empty()).then(|| view! { <Checkbox label checked=are_people on_change=move |on| are_people.set(on) /> })
    };
    let on_submit = move || {
        let fact =
            change::iam::group_fact(&store.draft.get(), &group, &members.get(), are_people.get())?;
        store.try_learn(format!("Listed the members of {group}"), vec![fact])
    };
    view! {
        <FormDialog title submit="Save" on_submit on_close>
            <TextField label="Members" value=members multiline=true placeholder="ana@example.com" hint="All of them, as they are today. Write a nested group as group:name@example.com." />
            {question}
            {forget}
        </FormDialog>
    }
    .into_any()
}

fn role_dialog(title: String, on_close: Callback<()>) -> AnyView {
    let (store, role) = (use_store(), IamRole::from(title.as_str()));
    let known = store.peek().current().iam.custom_roles.get(&role).cloned();
    let unknown = Fact::CustomIamRole { role: role.clone(), permissions: None };
    let forget = known.is_some().then(|| forget(&role, unknown, on_close));
    let ticks = IamPermission::ALL.map(|permission| {
        (permission, RwSignal::new(known.as_ref().is_some_and(|held| held.contains(&permission))))
    });
    let on_submit = move || {
        let held =
            ticks.iter().filter(|(_, ticked)| ticked.get()).map(|(permission, _)| *permission);
        let fact = Fact::CustomIamRole { role: role.clone(), permissions: Some(held.collect()) };
        store.try_learn(format!("Defined {role}"), vec![fact])
    };
    let checkbox = |(permission, checked): (IamPermission, RwSignal<bool>)| {
        view! { <Checkbox label=permission.name() checked on_change=move |on| checked.set(on) /> }
    };
    view! {
        <FormDialog title submit="Save" on_submit on_close>
            <p class="muted">"Tick those that it includes. No other permission bears on Airflow."</p>
            <div class="field">{ticks.into_iter().map(checkbox).collect_view()}</div>
            {forget}
        </FormDialog>
    }
    .into_any()
}
