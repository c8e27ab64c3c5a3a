//! Which environment is open, and the way to the others.

use super::new_workspace;
use crate::browser;
use crate::router::use_router;
use crate::saving::{Autosave, Listed};
use crate::store::use_store;
use crate::widgets::{Badge, Button, EmptyState, Icon, Kind, LinkButton, opens};
use leptos::prelude::*;
use rolecall::present::{
    route::Place,
    workspace::{EnvironmentCard, environment_name},
};
use rolecall::text::words::count;

const LIST: &str = "environments";

#[component]
pub fn Switcher() -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let autosave = expect_context::<Autosave>();
    let name = move || environment_name(&store.workspace()).to_owned();
    let version = move || format!("Airflow {}", store.shown.get().environment().airflow);
    let collected = move || {
        let date = store.workspace().current().collected?;
        Some(match browser::today().map(|today| today.days_since(date)) {
            Some(0) => "collected today".to_owned(),
            Some(days @ 1..) => format!("collected {} ago", count(days as usize, "day")),
            _ => format!("collected {date}"),
        })
    };
    let listed = Memo::new(move |_| autosave.environments());
    let item = move |Listed { slot, card }| {
        let is_open = slot == autosave.slot.get();
        let (name, details) = match card {
            Some(card) => (card.name().to_owned(), card.details()),
            None => ("A workspace that cannot be read".to_owned(), String::new()),
        };
        let switch = move |_| {
            router.foreign.set(None);
            autosave.switch_to(slot.clone());
        };
        view! {
            <button type="button" popovertarget=LIST aria-current=is_open.then_some("true") on:click=switch>
                {Icon::Check.view()}
                <span class="grow"><strong class="truncate">{name}</strong> <small>{details}</small></span>
            </button>
        }
    };
    view! {
        <button type="button" class="button quiet environment" title="Switch environment" popovertarget=LIST>
            <strong class="truncate">{name}</strong>
            <Badge>{version}</Badge>
            <small>{collected}</small>
            {Icon::ChevronDown.view()}
        </button>
        <div class="menu popup" id=LIST popover="auto" role="group" aria-label="Environments">
            {move || listed.get().into_iter().map(item).collect_view()}
            <hr />
            <button type="button" popovertarget=LIST on:click=move |_| router.go(Place::Import.route())>
                {Icon::Upload.view()} "Import another environment"
            </button>
            <button type="button" popovertarget=LIST on:click=opens(new_workspace::dialog)>
                {Icon::Plus.view()} "New environment…"
            </button>
        </div>
    }
}

/// Stands in for the screen of a link to an environment that this browser does not have.
pub fn missing(wanted: String) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let open = environment_name(&store.peek()).to_owned();
    view! {
        <div class="page">
            <h1>"This link is for another environment"</h1>
            <EmptyState icon=Icon::Search title="It is not in this browser">
                <p>
                    "The link is for " <strong>{wanted}</strong>
                    ", and a link carries no data. Import that environment, or the workspace file of whoever sent it."
                </p>
                <div class="wrap">
                    <LinkButton href=Place::Import.route().href() kind=Kind::Primary>"Import it"</LinkButton>
                    <Button on:click=move |_| router.foreign.set(None)>{format!("Show the same in {open}")}</Button>
                </div>
            </EmptyState>
        </div>
    }
    .into_any()
}

/// Keeps the open environment's name in the address, and opens the one that a link names.
pub fn follow_links() {
    let (store, router) = (use_store(), use_router());
    let autosave = expect_context::<Autosave>();
    let name = Memo::new(move |_| EnvironmentCard::of(&store.workspace()).link_name());
    Effect::new(move || {
        let (name, slot) = (name.get(), autosave.slot.get());
        match router.foreign.get() {
            Some(wanted) if wanted == name => router.foreign.set(None),
            Some(wanted) => {
                if let Some(slot) = autosave.find(|card| card.link_name() == wanted) {
                    autosave.switch_to(slot);
                }
            }
            None => router.set_context(name, slot.link()),
        }
    });
}
