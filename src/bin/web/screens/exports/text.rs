//! Text to copy or download, however long it is.

use crate::browser;
use crate::widgets::{Button, CodeBlock, CopyButton, Icon, Kind};
use leptos::prelude::*;
use rolecall::text::words::count;

/// Laying out more than this would make the screen slow.
const MOST_LINES: usize = 600;

pub fn paragraph(text: impl Into<String>) -> AnyView {
    view! { <p class="muted">{text.into()}</p> }.into_any()
}

pub fn snippet(title: &str, text: String) -> AnyView {
    match text.lines().count() {
        ..=MOST_LINES => view! { <CodeBlock title text /> }.into_any(),
        _ => folded(title, "command.txt", text),
    }
}

pub fn file(name: &'static str, text: String) -> AnyView {
    match text.lines().count() {
        ..=MOST_LINES => view! { <CodeBlock title=name file=name text /> }.into_any(),
        _ => folded(name, name, text),
    }
}

fn folded(title: &str, name: &'static str, text: String) -> AnyView {
    let title = format!("{title}: {}, too long to show", count(text.lines().count(), "line"));
    unshown(title, name, Signal::stored(text))
}

/// `text` is read only when it is asked for.
pub fn unshown(title: String, name: &'static str, text: Signal<String>) -> AnyView {
    let download = move |_| browser::download(name, &text.get_untracked());
    view! {
        <div class="unshown row" role="group" aria-label=title.clone()>
            <span class="grow">{title.clone()}</span>
            <Button kind=Kind::Quiet icon=Icon::Download on:click=download>"Download"</Button>
            <CopyButton text />
        </div>
    }
    .into_any()
}
