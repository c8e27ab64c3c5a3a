//! Everyone whom Airflow or IAM knows, and their roles.

mod dialogs;
mod panel;

use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{
    Button, Chip, Column, DataTable, EmptyState, Icon, Kind, Page, Picker, SearchField, Select,
    Selection, badge, opens,
};
use leptos::prelude::*;
use rolecall::change;
use rolecall::model::Email;
use rolecall::present::{
    choices,
    people::{self, Filter, HeldRole, Row},
    route::Param,
};
use rolecall::text::query::{Choice, Query};

#[component]
pub fn People() -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let [search, role, status, person] =
        [Param::Search, Param::Role, Param::Status, Param::Person].map(|name| router.param(name));
    let found = Memo::new(move |_| {
        let filter =
            Filter { query: Query::new(&search.read()), role: role.get(), status: status.get() };
        Shared::new(filter.people(&store.shown.get()))
    });
    let selection = Selection::new(people::exists);
    let add = || view! { <Button kind=Kind::Primary icon=Icon::Plus on:click=opens(dialogs::add)>"Add people"</Button> };
    let panel = move || Some(person.get()).filter(|name| !name.is_empty()).map(panel::of);
    let roles = move || {
        [Choice::labelled(&[("", "Any role")]), choices::roles(&store.shown.get())].concat()
    };
    view! {
        <Page title="People" lead=move || people::summary(&store.shown.get()) actions=add panel>
            <div class="toolbar">
                <SearchField label="Search by name, address or id" value=search on_input=move |text: String| router.replace(Param::Search, &text) />
                <Picker label="Any role" value=role choices=roles on_pick=move |role: String| router.set(Param::Role, &role) />
                <Select label="Status" compact=true choices=people::statuses() value=status on_change=move |to: String| router.set(Param::Status, &to) />
            </div>
            {table(found, selection)}
            {selection.bar(move || bulk_actions(selection))}
        </Page>
    }
}

fn table(found: Memo<Shared<Vec<Email>>>, selection: Selection) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let person = router.param(Param::Person);
    let everyone = Callback::new(move |()| found.get().iter().map(Email::to_string).collect());
    let columns = vec![
        Column::new(selection.checkbox_for("Select all people found".into(), everyone), "24px"),
        Column::new("Person", "minmax(0, 1fr)"),
        Column::new("Roles", "minmax(0, 1fr)"),
        Column::new("Sign-in", "108px"),
        Column::new("IAM", "76px"),
        Column::new("DAGs", "minmax(48px, 0.25fr)"),
    ];
    let row = move |at: usize| {
        let found = found.get();
        let Some(email) = found.get(at) else { return Vec::new() };
        let Row { name, roles, sign_in, iam, dags, .. } =
            Row::new(&store.shown.get(), &store.current.get(), email);
        let chip = |held: HeldRole| view! { <Chip text=held.text tone=held.tone /> };
        vec![
            selection.checkbox(email),
            view! {
                <a class="row-link truncate" href=router.href_with(Param::Person, email) title=email.to_string()>{email.to_string()}</a>
                <span class="truncate muted aside">{name}</span>
            }
            .into_any(),
            view! { <span class="truncate chips">{roles.into_iter().map(chip).collect_view()}</span> }.into_any(),
            badge(sign_in),
            badge(iam),
            view! { <span class="number truncate">{dags}</span> }.into_any(),
        ]
    };
    let current = move || {
        let person = person.read();
        found.get().iter().position(|email| **email == **person)
    };
    let empty = move || {
        if store.shown.get().people().is_empty() {
            view! { <EmptyState icon=Icon::People title="No people yet">"Add some, or import the output of users list."</EmptyState> }
        } else {
            view! { <EmptyState icon=Icon::Search title="Nobody matches">"Search by name, address, role, or the numeric id in an audit log."</EmptyState> }
        }
    };
    view! { <DataTable label="People" columns len=move || found.get().len() row current empty /> }
        .into_any()
}

fn bulk_actions(selection: Selection) -> AnyView {
    let store = use_store();
    let choices = move || choices::roles(&store.draft.get());
    let set_role = move |held| {
        move |role: String| {
            store.propose(|draft| change::people::set_role(draft, &selection.names(), &role, held))
        }
    };
    let set_active = move |active| {
        move |_| {
            store.propose(|draft| change::people::set_active(draft, &selection.names(), active))
        }
    };
    let remove = opens(move |on_close| {
        dialogs::remove(selection.names(), move || selection.clear(), on_close)
    });
    view! {
        <Picker label="Give a role" choices on_pick=set_role(true) />
        <Picker label="Take a role" choices on_pick=set_role(false) />
        <Button on:click=set_active(false)>"Deactivate"</Button>
        <Button on:click=set_active(true)>"Reactivate"</Button>
        <Button on:click=remove>"Delete…"</Button>
    }
    .into_any()
}
