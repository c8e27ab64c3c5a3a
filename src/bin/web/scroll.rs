//! Keeps each history entry's scroll positions. Browsers do so only for the window, which never scrolls.

use crate::saving::tab;
use leptos::prelude::*;
use std::cell::RefCell;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::Element;

const SCROLLERS: &str = ".screen :is(.page, .windowed-scroller, .side-panel-body, .sheet, .matrix)";
/// How long to wait for a screen to fill in.
const MOST_FRAMES: u32 = 120;

thread_local! {
    /// The entry whose screen is shown. After Back, the history moves a moment before the screen does.
    static SHOWN: RefCell<String> = const { RefCell::new(String::new()) };
}

/// The random name of the present history entry, if the page has been on it.
pub fn entry() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

pub fn new_entry() -> String {
    js_sys::Math::random().to_bits().to_string()
}

pub fn watch() {
    let on_scroll = || record(&entry().unwrap_or_default());
    let listener = Closure::<dyn Fn()>::new(on_scroll).into_js_value();
    // These events do not bubble, so they are caught on the way down.
    for event in ["scroll", "toggle"] {
        document()
            .add_event_listener_with_callback_and_bool(event, listener.unchecked_ref(), true)
            .ok();
    }
}

/// Once the screen is drawn, scrolls it as the present entry had it, or notes how a new entry starts.
pub fn arrive() {
    let Some(entry) = entry() else { return };
    SHOWN.set(entry.clone());
    match tab::recall(&entry) {
        Some(wanted) => {
            let unfolded = tab::recall(&unfolded_key(&entry)).unwrap_or_default();
            Restoration { entry, wanted, unfolded, heights: Vec::new(), frames_left: MOST_FRAMES }
                .go_on();
        }
        None => request_animation_frame(move || record(&entry)),
    }
}

/// Some screens fill in after their first paint, so they are scrolled again as they grow.
struct Restoration {
    entry: String,
    wanted: String,
    /// The sections that were open, since the positions depend on them.
    unfolded: String,
    /// Of the scrollers' contents, at the last try.
    heights: Vec<i32>,
    frames_left: u32,
}

impl Restoration {
    fn go_on(mut self) {
        request_animation_frame(move || {
            if self.frames_left == 0 || entry().as_ref() != Some(&self.entry) {
                return;
            }
            self.frames_left -= 1;
            let heights = elements(SCROLLERS).iter().map(Element::scroll_height).collect();
            if self.heights != heights {
                self.heights = heights;
                unfold(&self.unfolded);
                scroll_to(&self.wanted);
            }
            if offsets() != self.wanted {
                self.go_on();
            }
        });
    }
}

fn record(entry: &str) {
    if SHOWN.with_borrow(|shown| shown == entry) {
        tab::remember(entry, &offsets());
        let open = elements(".screen details[open] > summary");
        let titles: Vec<String> = open.iter().map(title).collect();
        tab::remember(&unfolded_key(entry), &titles.join("\n"));
    }
}

fn unfolded_key(entry: &str) -> String {
    format!("{entry} sections")
}

fn title(summary: &Element) -> String {
    summary.text_content().unwrap_or_default()
}

fn unfold(titles: &str) {
    for summary in elements(".screen details:not([open]) > summary") {
        let own = title(&summary);
        if let Some(section) = summary.parent_element()
            && titles.lines().any(|title| title == own)
        {
            section.set_attribute("open", "").ok();
        }
    }
}

/// The left and top of each scroller, between spaces.
fn offsets() -> String {
    let of = |scroller: &Element| format!("{} {} ", scroller.scroll_left(), scroller.scroll_top());
    elements(SCROLLERS).iter().map(of).collect()
}

fn scroll_to(offsets: &str) {
    let mut offsets = offsets.split_whitespace().filter_map(|offset| offset.parse().ok());
    for scroller in elements(SCROLLERS) {
        scroller.set_scroll_left(offsets.next().unwrap_or(0));
        scroller.set_scroll_top(offsets.next().unwrap_or(0));
    }
}

fn elements(selector: &str) -> Vec<Element> {
    let Ok(found) = document().query_selector_all(selector) else { return Vec::new() };
    (0..found.length()).filter_map(|at| Some(found.get(at)?.unchecked_into())).collect()
}
