//! Compare: the open environment beside another, from which roles and settings can be copied.

use crate::router::use_router;
use crate::saving::{Autosave, Listed};
use crate::shared::Shared;
use crate::store::{Side, use_store};
use crate::widgets::{
    Button, Checkbox, EmptyState, Icon, Kind, LinkButton, Page, Picker, SearchField, Select, Tabs,
};
use leptos::{prelude::*, task::spawn_local};
use rolecall::engine::{Engine, Selection};
use rolecall::present::workspace::{
    ComparedCell, ComparedRow, compare_person, compare_roles, compare_settings, compare_teams,
    copy, environment_name,
};
use rolecall::present::{
    choices,
    route::{Param, Place},
};
use rolecall::text::query::{Choice, Query};
use rolecall::text::words::{count, number};
use rolecall::workspace::Workspace;
use std::collections::BTreeSet;

const MOST_ROWS: usize = 200;
const TABS: [(&str, &str); 4] =
    [("", "Roles"), ("settings", "Settings"), ("teams", "Teams"), ("person", "One person")];

pub fn screen() -> AnyView {
    let (router, autosave) = (use_router(), expect_context::<Autosave>());
    let others = Memo::new(move |_| {
        let mut listed = autosave.environments();
        listed.retain(|listed| listed.card.is_some() && listed.slot != *autosave.slot.read());
        listed
    });
    let asked = router.param(Param::With);
    let other = Memo::new(move |_| {
        let others = others.read();
        let is_real =
            |listed: &&Listed| listed.card.as_ref().is_some_and(|card| !card.is_example());
        let named = others.iter().find(|listed| listed.slot.id() == *asked.read());
        named.or(others.iter().find(is_real)).or(others.first()).cloned()
    });
    let loaded = RwSignal::new(None::<Shared<Workspace>>);
    Effect::new(move || {
        loaded.set(None);
        let Some(wanted) = other.get() else { return };
        spawn_local(async move {
            let workspace = autosave.read(&wanted.slot).await;
            if other.try_get_untracked() == Some(Some(wanted)) {
                loaded.set(workspace);
            }
        });
    });
    let actions = move || {
        move || {
            let slot = other.get()?.slot;
            let choice = |listed: &Listed| {
                let card = listed.card.as_ref()?;
                let label = format!("{} ({})", card.name(), card.details());
                Some(Choice { label, ..Choice::new(&listed.slot.id(), "") })
            };
            let choices = others.read().iter().filter_map(choice).collect();
            let value = slot.id();
            let swap = move |_| {
                router.replace(Param::With, &autosave.slot.get_untracked().id());
                autosave.switch_to(slot.clone());
            };
            Some(view! {
                <Select label="Compare with" compact=true choices value on_change=move |id: String| router.set(Param::With, &id) />
                <Button icon=Icon::Columns on:click=swap>"Swap sides"</Button>
            })
        }
    };
    let content = move || {
        match loaded.get() {
        Some(theirs) => comparison(theirs),
        None if other.read().is_some() => view! { <p class="muted">"Reading…"</p> }.into_any(),
        None => view! {
            <EmptyState icon=Icon::Columns title="There is only one environment here">
                <p>"Import another, such as staging, to see the two side by side and copy roles and settings between them."</p>
                <LinkButton href=Place::Import.route().href() kind=Kind::Primary>"Import another environment"</LinkButton>
            </EmptyState>
        }
        .into_any(),
    }
    };
    view! {
        <Page title="Compare" lead="This environment beside another. What you copy goes into this one's draft." actions>
            {content}
        </Page>
    }
    .into_any()
}

fn comparison(theirs: Shared<Workspace>) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let (tab, person) = (router.param(Param::Tab), router.param(Param::Person));
    let names = [&store.peek(), &theirs].map(|side| environment_name(side).to_owned());
    let other = Memo::new(move |_| {
        Shared::new(Engine::new(match store.side.get() {
            Side::Current => (**theirs.current()).clone(),
            Side::Draft => theirs.draft().environment.clone(),
        }))
    });
    let rows = Memo::new(move |_| {
        let (ours, theirs) = (store.shown.get(), other.get());
        let sides = [&*ours, &*theirs];
        Shared::new(match tab.get().as_str() {
            "settings" => compare_settings(sides),
            "teams" => compare_teams(sides),
            "person" if person.read().is_empty() => Vec::new(),
            "person" => compare_person(sides, &person.get()),
            _ => compare_roles(sides),
        })
    });
    let (filter, only_differences) = (RwSignal::new(String::new()), RwSignal::new(true));
    let (roles, settings) =
        (RwSignal::new(BTreeSet::<String>::new()), RwSignal::new(BTreeSet::<String>::new()));
    let ticks = move || roles.read().len() + settings.read().len();
    let on_copy = move |_| {
        let selection = Selection {
            roles: roles.get().into_iter().map(Into::into).collect(),
            settings: settings.get().into_iter().map(Into::into).collect(),
            ..Selection::default()
        };
        let source = other.get_untracked();
        let copied =
            store.try_propose(|draft| copy(&selection, source.environment(), draft.environment()));
        if copied.is_ok() {
            roles.write().clear();
            settings.write().clear();
        }
        store.report(copied);
    };
    let everyone = move || {
        let (mut listed, ours) = (choices::people(&store.shown.get()), store.shown.get());
        let known: BTreeSet<_> = ours.people().iter().map(|person| &*person.email).collect();
        listed.extend(
            choices::people(&other.get())
                .into_iter()
                .filter(|choice| !known.contains(&*choice.value)),
        );
        listed
    };
    let [here, there] = names.clone();
    let copy_label = move || match ticks() {
        0 => format!("Copy from {there} to {here}"),
        ticks => format!("Copy {} from {there} to {here}", number(ticks)),
    };
    let table = move || {
        let query = Query::new(&filter.get());
        let rows = rows.get();
        let is_shown = |row: &&ComparedRow| {
            (row.differs || !only_differences.get()) && query.matches(&[&row.label])
        };
        let shown: Vec<_> = rows.iter().filter(is_shown).collect();
        let note = match shown.len() {
            0 if tab.get() == "person" && person.read().is_empty() => {
                "Pick someone to see what they can do on each side.".to_owned()
            }
            0 if query.is_empty() && only_differences.get() => "Nothing differs.".to_owned(),
            0 => "Nothing to show.".to_owned(),
            1..=MOST_ROWS => String::new(),
            all => format!("And {}: filter to see them.", count(all - MOST_ROWS, "more row")),
        };
        let ticked = if tab.get() == "settings" { settings } else { roles };
        let body =
            shown.into_iter().take(MOST_ROWS).map(|each| row(each.clone(), ticked)).collect_view();
        let headings = names.clone().map(|name| view! { <th scope="col">{name}</th> });
        view! {
            <div class="sheet compared" role="region" aria-label="Side by side" tabindex="0">
                <table>
                    <thead><tr><th scope="col">"What"</th> {headings.into_iter().collect_view()}</tr></thead>
                    <tbody>{body}</tbody>
                </table>
                <p class="nobody">{note}</p>
            </div>
        }
        .into_any()
    };
    view! {
        <Tabs label="What to compare" param=Param::Tab options=TABS.to_vec() />
        <div class="toolbar">
            <Show when=move || tab.get() == "person">
                <Picker label="Person" value=person choices=everyone on_pick=move |id: String| router.set(Param::Person, &id) />
            </Show>
            <SearchField label="Filter" value=filter on_input=move |text| filter.set(text) />
            <Checkbox label="Only differences" checked=only_differences on_change=move |on| only_differences.set(on) />
            <span class="grow"></span>
            <span class="copy" hidden=move || matches!(tab.get().as_str(), "teams" | "person")>
                <Button kind=Kind::Primary icon=Icon::Copy disabled=move || ticks() == 0 on:click=on_copy>{copy_label}</Button>
            </span>
        </div>
        {table}
    }
    .into_any()
}

fn row(
    ComparedRow { label, key, cells, .. }: ComparedRow,
    ticked: RwSignal<BTreeSet<String>>,
) -> AnyView {
    let heading = match key {
        None => label.into_any(),
        Some(key) => {
            let own = key.clone();
            let tick = move |on: bool| {
                let mut ticked = ticked.write();
                if on {
                    ticked.insert(key.clone());
                } else {
                    ticked.remove(&key);
                }
            };
            view! { <Checkbox label checked=move || ticked.read().contains(&own) on_change=tick /> }
                .into_any()
        }
    };
    let cell = |ComparedCell { text, only_here }| {
        let is_missing = text.is_empty();
        view! {
            <td>
                <span class:muted=is_missing>{if is_missing { "Not there".to_owned() } else { text }}</span>
                <small>{(!only_here.is_empty()).then_some(only_here)}</small>
            </td>
        }
    };
    view! { <tr><th scope="row">{heading}</th> {cells.into_iter().map(cell).collect_view()}</tr> }
        .into_any()
}
