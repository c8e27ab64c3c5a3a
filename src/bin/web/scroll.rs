//! Keeps each history entry's scroll positions. Browsers do so only for the window, which never scrolls.

use crate::saving::tab;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::Element;

const SCROLLERS: &str = ".screen :is(.page, .windowed-scroller, .side-panel-body, .sheet, .matrix)";

/// The random name of the present history entry, if the page has been on it.
pub fn entry() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

pub fn new_entry() -> String {
    js_sys::Math::random().to_bits().to_string()
}

pub fn watch() {
    let listener = Closure::<dyn Fn()>::new(record).into_js_value();
    // Scroll events do not bubble, so they are caught on the way down.
    document()
        .add_event_listener_with_callback_and_bool("scroll", listener.unchecked_ref(), true)
        .ok();
}

/// Once the screen is drawn, scrolls it as the present entry had it, or notes how a new entry starts.
pub fn arrive() {
    let saved = entry().and_then(|entry| tab::recall(&entry));
    request_animation_frame(move || {
        let Some(saved) = saved else { return record() };
        let mut offsets = saved.split_whitespace().filter_map(|offset| offset.parse().ok());
        for scroller in scrollers() {
            scroller.set_scroll_left(offsets.next().unwrap_or(0));
            scroller.set_scroll_top(offsets.next().unwrap_or(0));
        }
    });
}

fn record() {
    let Some(entry) = entry() else { return };
    let offsets = |each: &Element| format!("{} {} ", each.scroll_left(), each.scroll_top());
    tab::remember(&entry, &scrollers().iter().map(offsets).collect::<String>());
}

fn scrollers() -> Vec<Element> {
    let Ok(found) = document().query_selector_all(SCROLLERS) else { return Vec::new() };
    (0..found.length()).filter_map(|at| Some(found.get(at)?.unchecked_into())).collect()
}
