//! Everyone whom Airflow or IAM knows, and their roles.

mod dialogs;
mod panel;

use crate::router::use_router;
use crate::shared::Shared;
use crate::store::{Store, use_store};
use crate::widgets::{
    Button, Chip, Column, DataTable, EmptyState, Icon, Kind, Page, Picker, SearchField, Select,
    Selection, badge, opens,
};
use leptos::prelude::*;
use rolecall::change;
use rolecall::model::Email;
use rolecall::present::{
    choices,
    people::{
        self, Filter, HeldRole, Row,
        groups::{self, Memberships},
    },
    route::Param,
};
use rolecall::text::query::{Choice, Query};

#[component]
pub fn People() -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let [search, role, group, status, person] =
        [Param::Search, Param::Role, Param::Group, Param::Status, Param::Person]
            .map(|name| router.param(name));
    let found = Memo::new(move |_| {
        let filter = Filter {
            query: Query::new(&search.read()),
            role: role.get(),
            group: group.get(),
            status: status.get(),
        };
        Shared::new(filter.people(&store.shown.get()))
    });
    let memberships = Memo::new(move |_| Shared::new(Memberships::new(&store.shown.get())));
    let has_groups = Memo::new(move |_| !memberships.get().is_empty());
    let has_activity = Memo::new(move |_| people::has_activity(&store.shown.get()));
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
                <Show when=move || has_groups.get() || !group.read().is_empty()>
                    <Picker label="Any group" value=group choices=move || groups::filters(&store.shown.get()) on_pick=move |group: String| router.set(Param::Group, &group) />
                </Show>
                <Select label="Status" compact=true choices=people::statuses() value=status on_change=move |to: String| router.set(Param::Status, &to) />
            </div>
            {move || table(found, selection, has_groups.get().then_some(memberships), has_activity.get())}
            {move || people::activity_note(&store.shown.get()).map(|note| view! { <small>{note}</small> })}
            {selection.bar(move || bulk_actions(selection))}
        </Page>
    }
}

/// Groups and activity get a column only where they are known.
fn table(
    found: Memo<Shared<Vec<Email>>>,
    selection: Selection,
    memberships: Option<Memo<Shared<Memberships>>>,
    has_activity: bool,
) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let person = router.param(Param::Person);
    let everyone = Callback::new(move |()| found.get().iter().map(Email::to_string).collect());
    let mut columns = vec![
        Column::new(selection.checkbox_for("Select all people found".into(), everyone), "24px"),
        Column::new("Person", "minmax(0, 1.4fr)"),
        Column::new("Roles", "minmax(0, 1fr)"),
        Column::new("Sign-in", "108px"),
        Column::new("IAM", "76px"),
        Column::new("DAGs", "minmax(48px, 0.25fr)"),
    ];
    if has_activity {
        columns.insert(4, Column::new("Last active", "84px"));
    }
    if memberships.is_some() {
        columns.insert(2, Column::new("Groups", "minmax(0, 0.6fr)"));
    }
    let row = move |at: usize| {
        let found = found.get();
        let Some(email) = found.get(at) else { return Vec::new() };
        let Row { name, roles, sign_in, iam, dags, .. } =
            Row::new(&store.shown.get(), &store.current.get(), email);
        let chip = |held: HeldRole| view! { <Chip text=held.text tone=held.tone /> };
        let mut cells = vec![
            selection.checkbox(email),
            view! {
                <a class="row-link truncate person" href=router.href_with(Param::Person, email) title=email.to_string()>{email.to_string()}</a>
                <span class="truncate muted aside">{name}</span>
            }
            .into_any(),
            view! { <span class="truncate chips">{roles.into_iter().map(chip).collect_view()}</span> }.into_any(),
            badge(sign_in),
            badge(iam),
            view! { <span class="number truncate">{dags}</span> }.into_any(),
        ];
        if has_activity {
            let day = people::last_active(&store.shown.get(), email);
            cells.insert(4, view! { <span class="number muted">{day}</span> }.into_any());
        }
        if let Some(groups) = memberships.map(|memberships| memberships.get()) {
            let title = groups.of(email).join(", ");
            cells.insert(
                2,
                view! { <span class="truncate muted" title=title>{groups.short(email)}</span> }
                    .into_any(),
            );
        }
        cells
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
    let set_role = move |held| move |role: String| set_role(store, &selection.names(), &role, held);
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

/// Gives people a role or takes it away, or says why that cannot be done.
pub fn set_role(store: Store, people: &[Email], role: &str, held: bool) {
    let done = store.try_propose(|draft| change::people::try_set_role(draft, people, role, held));
    store.report(done.map_err(String::from));
}
