use super::Icon;
use crate::browser;
use leptos::prelude::*;
use web_sys::{DataTransfer, DragEvent, File};

/// An area that takes a drop. The children say what to drop, and hold a [`FileInput`] for the keyboard.
#[component]
pub fn FileDrop(
    /// Gets the whole transfer, since only its items tell a folder from a file.
    #[prop(into)]
    on_drop: Callback<DataTransfer>,
    children: Children,
) -> impl IntoView {
    let over = RwSignal::new(false);
    let on_over = move |event: DragEvent| {
        event.prevent_default();
        over.set(true);
    };
    let on_drop = move |event: DragEvent| {
        event.prevent_default();
        over.set(false);
        if let Some(transfer) = event.data_transfer() {
            on_drop.run(transfer);
        }
    };
    view! {
        <div
            class="file-drop"
            class:over=move || over.get()
            on:dragover=on_over
            on:dragleave=move |_| over.set(false)
            on:drop=on_drop
        >
            {Icon::Upload.view()}
            {children()}
        </div>
    }
}

/// A button that opens the browser's chooser of files, or of a folder.
#[component]
pub fn FileInput(
    label: &'static str,
    #[prop(into)] on_files: Callback<Vec<File>>,
    #[prop(optional)] multiple: bool,
    #[prop(optional)] folder: bool,
) -> impl IntoView {
    let on_change = move |event| on_files.run(browser::take_files(&event));
    view! {
        <label class="button">
            {if folder { Icon::Folder } else { Icon::File }.view()}
            {label}
            <input type="file" class="visually-hidden" multiple=multiple prop:webkitdirectory=folder on:change=on_change />
        </label>
    }
}
