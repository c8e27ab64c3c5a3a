//! The last screen. After a panic no view runs, so its markup is in `index.html`.

use crate::{browser, shared::Shared, store::Store};
use leptos::{ev, prelude::*};
use rolecall::{present::workspace::file_name, workspace::Workspace};
use std::cell::Cell;
use wasm_bindgen::JsCast;

thread_local! {
    /// Kept apart from the signals, which a panic may leave locked.
    static LATEST: Cell<Option<Shared<Workspace>>> = const { Cell::new(None) };
}

pub fn install() {
    std::panic::set_hook(Box::new(|panic| _ = show(&panic.to_string())));
    // Running out of memory or stack stops the program without a panic.
    window_event_listener(ev::error, |event| {
        let error = event.error();
        if error.is_instance_of::<js_sys::WebAssembly::RuntimeError>()
            || error.is_instance_of::<js_sys::RangeError>()
        {
            show(&event.message());
        }
    });
}

/// Has the crash screen offer the store's newest workspace.
pub fn offer(store: Store) {
    ImmediateEffect::new_scoped(move || LATEST.set(Some(store.workspace())));
}

fn show(cause: &str) -> Option<()> {
    let part = |id| document().get_element_by_id(id);
    let screen = part("crash").filter(|screen| screen.has_attribute("hidden"))?;
    part("crash-cause")?.set_text_content(Some(cause));
    document().body()?.replace_children_with_node_1(&screen);
    screen.remove_attribute("hidden").ok()?;
    let (workspace, link) = (LATEST.take()?, part("crash-download")?);
    link.set_attribute("href", &browser::blob_url(workspace.to_json().as_bytes()).ok()?).ok()?;
    link.set_attribute("download", &file_name(&workspace)).ok()?;
    link.remove_attribute("hidden").ok()
}
