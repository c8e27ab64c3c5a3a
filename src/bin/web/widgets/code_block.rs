use super::{Button, Icon, Kind};
use crate::{browser, store::use_store};
use leptos::{prelude::*, task::spawn_local};
use rolecall::text::shell::pasteable;
use std::time::Duration;

/// Text to take elsewhere. With a `file` name it can be downloaded too.
#[component]
pub fn CodeBlock(
    #[prop(into)] title: String,
    #[prop(into)] text: Signal<String>,
    #[prop(optional, into)] file: Option<String>,
) -> impl IntoView {
    let download = file.map(|file| {
        let save = move |_| browser::download(&file, &text.get_untracked());
        view! { <Button kind=Kind::Quiet icon=Icon::Download on:click=save>"Download"</Button> }
    });
    let label = title.clone();
    view! {
        <div class="code-block" role="group" aria-label=label>
            <div class="row">
                <span class="grow">{title}</span>
                {download}
                <CopyButton text />
            </div>
            <pre tabindex="0">{move || text.get()}</pre>
        </div>
    }
}

/// Whether it is written for bash, and more than a single command.
fn is_script(text: &str) -> bool {
    text.starts_with("#!/usr/bin/env bash\n") || text.starts_with("(\nset -e")
}

#[component]
pub fn CopyButton(
    #[prop(into)] text: Signal<String>,
    #[prop(default = "Copy")] label: &'static str,
    #[prop(default = Kind::Quiet)] kind: Kind,
) -> impl IntoView {
    let store = use_store();
    let copied = RwSignal::new(false);
    let copy = move |_| {
        let mut text = text.get_untracked();
        if is_script(&text) {
            text = pasteable(&text);
        }
        spawn_local(async move {
            if browser::copy(&text).await {
                copied.try_set(true);
                set_timeout(move || _ = copied.try_set(false), Duration::from_secs(2));
            } else {
                store.report(Err("The browser refused to copy. Select the text instead.".into()));
            }
        });
    };
    view! {
        <button type="button" class=kind.class() aria-live="polite" on:click=copy>
            {move || if copied.get() { Icon::Check } else { Icon::Copy }.view()}
            {move || if copied.get() { "Copied" } else { label }}
        </button>
    }
}
