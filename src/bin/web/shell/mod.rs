//! What surrounds every screen.

mod banners;
mod navigation;
mod new_workspace;
mod search;
mod switcher;
mod toast;
mod top_bar;
mod workspace_menu;

use crate::{
    browser,
    router::Router,
    saving::{Autosave, Start, crash, leaving, tab},
    screens,
    store::{Side, Store},
    widgets::{Modal, holds_typed_text},
};
use leptos::{ev, prelude::*};
use rolecall::present::route::Place;
use wasm_bindgen::JsCast;

pub async fn start() {
    let start = Start::load().await;
    if let Some(splash) = document().get_element_by_id("splash") {
        splash.remove();
    }
    mount_to_body(move || view! { <App start /> });
}

#[component]
fn App(start: Start) -> impl IntoView {
    let (store, router) = (Store::new(start.workspace.clone()), Router::new());
    crash::offer(store);
    store.report(start.complaint.clone().map_or(Ok(()), Err));
    provide_context(store);
    provide_context(router);
    let autosave = Autosave::new(store, start);
    provide_context(autosave);
    switcher::follow_links();
    keep_side(store);
    let modal = Modal::new();
    provide_context(modal);
    leaving::ask_while(Box::new(holds_typed_text));
    window_event_listener(ev::keydown, move |event| shortcut(&event, store, modal));
    // A file dropped beside its target would otherwise replace the page.
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, |event| event.prevent_default());
    Effect::new(move || {
        document().set_title(&format!("{} · Rolecall", router.place.get().label()))
    });
    // A screen starts anew in each workspace. Import stays, to say what it brought.
    let shown = Memo::new(move |_| {
        let place = router.place.get();
        (place, Some(autosave.slot.get()).filter(|_| place != Place::Import), router.foreign.get())
    });
    let screen = move || {
        let (place, _, foreign) = shown.get();
        // A new closure is built afresh, so no screen inherits another's elements or scrolling.
        move || {
            untrack(|| match foreign.clone() {
                Some(wanted) => switcher::missing(wanted),
                None => screens::screen(place),
            })
        }
    };
    // Its target is not followed, since the hash holds the screen.
    let skip = |event: ev::MouseEvent| {
        event.prevent_default();
        if let Some(screen) = document().get_element_by_id("screen") {
            browser::focus(&screen);
        }
    };
    view! {
        <div class="app">
            <a class="button skip" href="#screen" on:click=skip>"Skip to the screen"</a>
            <top_bar::TopBar />
            <navigation::Navigation />
            <main>
                <banners::Banners />
                <div class="screen" id="screen" tabindex="-1">{screen}</div>
                <toast::Toasts />
            </main>
            {modal.view()}
        </div>
    }
}

/// Keeps Current or Draft through a reload.
fn keep_side(store: Store) {
    if tab::recall("side").as_deref() == Some("current") {
        store.side.set(Side::Current);
    }
    Effect::new(move || {
        tab::remember("side", if store.side.get() == Side::Current { "current" } else { "draft" });
    });
}

fn shortcut(event: &web_sys::KeyboardEvent, store: Store, modal: Modal) {
    // Browsers send key events without a key when they fill in a form.
    if !event.is_instance_of::<web_sys::KeyboardEvent>() || !(event.ctrl_key() || event.meta_key())
    {
        return;
    }
    // A text field has an undo of its own, and an open dialog holds unfinished work.
    let busy = "input:is([type=text], [type=search]):not(:placeholder-shown):focus, textarea:focus";
    let busy = browser::shows_dialog() || matches!(document().query_selector(busy), Ok(Some(_)));
    match (event.key().to_ascii_lowercase().as_str(), event.shift_key()) {
        ("k", false) if !browser::shows_dialog() => modal.open(search::dialog),
        ("s", false) => crate::saving::files::save(store),
        ("z", false) if !busy => store.undo(),
        ("z", true) | ("y", false) if !busy => store.redo(),
        _ => return,
    }
    event.prevent_default();
}
