use super::{search, switcher::Switcher, workspace_menu::WorkspaceMenu};
use crate::{
    saving::files,
    screens,
    store::{Side, use_store},
    widgets::{Button, Icon, IconButton, Kind, LinkButton, Segmented, opens},
};
use leptos::prelude::*;
use rolecall::present::route::Place;

#[component]
pub fn TopBar() -> impl IntoView {
    let store = use_store();
    let side =
        move || if store.side.get() == Side::Current { "current" } else { "draft" }.to_owned();
    let switch =
        move |to| store.side.set(if to == "current" { Side::Current } else { Side::Draft });
    view! {
        <header class="top-bar">
            <a class="brand" href=Place::ViewAs.route().href() aria-label="Rolecall">
                <img src="icon.svg" alt="" />
                <span>"Rolecall"</span>
            </a>
            <Switcher />
            <Segmented
                label="Which state to show"
                options=vec![("current", "Current"), ("draft", "Draft")]
                value=side
                on_change=switch
            />
            <div class="history">
                <IconButton
                    icon=Icon::Undo
                    label="Undo"
                    repeats=true
                    disabled=move || !store.can_undo()
                    on:click=move |_| store.undo()
                />
                <IconButton
                    icon=Icon::Redo
                    label="Redo"
                    repeats=true
                    disabled=move || !store.can_redo()
                    on:click=move |_| store.redo()
                />
            </div>
            <div class="grow">{screens::running_count()}</div>
            <button type="button" class="button search" aria-label="Search" on:click=opens(search::dialog)>
                {Icon::Search.view()}
                <span class="grow">"Search"</span>
                <kbd>"Ctrl K"</kbd>
            </button>
            <LinkButton href=Place::Import.route().href() icon=Icon::Upload kind=Kind::Plain>"Import"</LinkButton>
            <Button icon=Icon::Download on:click=move |_| files::save(store)>"Save"</Button>
            <WorkspaceMenu />
        </header>
    }
}
