//! Has the browser ask before a reload or a closed tab loses something.

use leptos::{ev, prelude::*};
use std::cell::Cell;

thread_local! {
    static ASKS: Cell<bool> = const { Cell::new(true) };
}

/// Boxed, so that the page holds one copy of this.
pub fn ask_while(would_lose: Box<dyn Fn() -> bool>) {
    window_event_listener(ev::beforeunload, move |event| {
        if ASKS.get() && would_lose() {
            event.prevent_default();
        }
    });
}

/// For when the user has already agreed to lose everything.
pub(super) fn reload_unasked() {
    ASKS.set(false);
    location().reload().ok();
}
