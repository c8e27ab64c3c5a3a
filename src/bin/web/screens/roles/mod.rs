//! Airflow's roles: one at a time, side by side, and as each version ships them.

mod compare;
mod detail;
mod grid;

use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{
    Button, FormDialog, Icon, Kind, Page, Picker, SearchField, Tabs, TextField, WindowedList, opens,
};
use leptos::prelude::*;
use rolecall::change;
use rolecall::present::{
    choices::{self, role_route},
    roles,
    route::Param,
};
use rolecall::text::{
    pasted,
    query::{Choice, Query},
    words::{count, number},
};

#[component]
pub fn Roles() -> impl IntoView {
    let (store, tab) = (use_store(), use_router().param(Param::Tab));
    let create = || {
        let dialog = opens(|on_close| create_dialog("", on_close));
        view! { <Button kind=Kind::Primary icon=Icon::Plus on:click=dialog>"New role"</Button> }
    };
    let lead = move || {
        let roles = count(store.shown.get().environment().roles.len(), "role");
        format!("{roles}. A person has everything that any of their roles has.")
    };
    let content = move || match tab.get().as_str() {
        "compare" => compare::chosen_roles(),
        "defaults" => compare::default_roles(),
        _ => list_and_detail(),
    };
    let options =
        vec![("", "This environment"), ("compare", "Compare"), ("defaults", "Defaults by version")];
    view! {
        <Page title="Roles" lead actions=create>
            <Tabs label="Views of the roles" param=Param::Tab options />
            {content}
        </Page>
    }
}

fn list_and_detail() -> AnyView {
    let (store, router) = (use_store(), use_router());
    let (search, asked) = (router.param(Param::Search), router.param(Param::Role));
    let found = Memo::new(move |_| {
        Shared::new(roles::list(&store.shown.get(), &Query::new(&search.read())))
    });
    let chosen = Memo::new(move |_| match asked.get() {
        role if role.is_empty() => {
            found.get().first().map(|(role, _)| role.to_string()).unwrap_or_default()
        }
        role => role,
    });
    let row = move |at: usize| {
        let found = found.get();
        let row = found.get(at).map(|(role, members)| {
            view! {
                <a class="row-link truncate grow" href=router.href_with(Param::Role, role) title=role.to_string()>{role.to_string()}</a>
                <small class="number">{Icon::Person.view()} {number(*members)}</small>
            }
        });
        row.into_any()
    };
    let current = move || {
        let chosen = chosen.read();
        found.get().iter().position(|(role, _)| **role == **chosen)
    };
    view! {
        <div class="roles">
            <div class="stack">
                <SearchField label="Search roles" value=search on_input=move |text: String| router.replace(Param::Search, &text) />
                <WindowedList
                    label="Roles"
                    len=move || found.get().len()
                    row
                    current
                    row_height=32
                    empty=|| view! { <p class="nobody">"No role matches"</p> }
                />
            </div>
            {detail::of(chosen)}
        </div>
    }
    .into_any()
}

/// `original` is the role to clone, or nothing.
fn create_dialog(original: &str, on_close: Callback<()>) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let (name, original) = (RwSignal::new(String::new()), RwSignal::new(original.to_owned()));
    let on_submit = move || {
        store.try_propose(|draft| change::roles::create(draft, &name.get(), &original.get()))?;
        router.go(role_route(&pasted::name(&name.get())));
        Ok(())
    };
    let choices =
        move || [Choice::labelled(&[("", "No role")]), choices::roles(&store.draft.get())].concat();
    view! {
        <FormDialog title="New role" submit="Create" on_submit on_close>
            <TextField label="Name" value=name placeholder="finance" />
            <div class="field">
                <strong>"Start with the permissions of"</strong>
                <Picker label="No role" value=original choices on_pick=move |role| original.set(role) />
                <small>"Members and grants on single DAGs are not copied."</small>
            </div>
        </FormDialog>
    }
    .into_any()
}
