//! The frames that screens put their content in.

use super::{Icon, IconButton};
use crate::browser;
use leptos::{html, prelude::*};

/// A screen: its heading, buttons beside that, its content, and a [`SidePanel`] if one is open.
///
/// The content is a column that scrolls, in which a table or list takes the height that is left.
#[component]
pub fn Page(
    title: &'static str,
    #[prop(optional, into)] lead: Signal<String>,
    #[prop(optional, into)] actions: ViewFn,
    #[prop(optional, into)] panel: ViewFn,
    children: Children,
) -> impl IntoView {
    view! {
        <div class="page">
            <header class="page-header">
                <div class="grow">
                    <h1>{title}</h1>
                    <p class="muted">{move || lead.get()}</p>
                </div>
                <div class="row">{actions.run()}</div>
            </header>
            {children()}
        </div>
        {move || panel.run()}
    }
}

/// Details beside a screen, or over it in a narrow window. It takes the focus, and Escape closes it.
#[component]
pub fn SidePanel(
    #[prop(into)] title: Signal<String>,
    #[prop(into)] on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    let panel = NodeRef::<html::Aside>::new();
    browser::restore_focus_on_cleanup();
    panel.on_load(|panel| browser::focus(&panel));
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" && !event.default_prevented() && !browser::shows_dialog() {
            on_close.run(());
        }
    };
    view! {
        <aside class="side-panel" node_ref=panel tabindex="-1" aria-label=move || title.get() on:keydown=on_key>
            <header>
                <h2 class="grow">{move || title.get()}</h2>
                <IconButton icon=Icon::Close label="Close" on:click=move |_| on_close.run(()) />
            </header>
            <div class="side-panel-body">{children()}</div>
        </aside>
    }
}

/// A bordered part of a screen, with a heading.
#[component]
pub fn Card(
    #[prop(into)] title: String,
    #[prop(optional, into)] lead: String,
    #[prop(optional, into)] actions: ViewFn,
    children: Children,
) -> impl IntoView {
    view! {
        <section class="card">
            <header>
                <div class="grow">
                    <h2>{title}</h2>
                    <p class="muted">{lead}</p>
                </div>
                {actions.run()}
            </header>
            {children()}
        </section>
    }
}

/// A part of a panel or a card, with a small heading.
#[component]
pub fn Section(#[prop(into)] title: String, children: Children) -> impl IntoView {
    view! {
        <section class="section">
            <h3>{title}</h3>
            {children()}
        </section>
    }
}

/// Stands where there is nothing to list. The children say what to do about it.
#[component]
pub fn EmptyState(icon: Icon, #[prop(into)] title: String, children: Children) -> impl IntoView {
    view! {
        <div class="empty-state">
            {icon.view()}
            <strong>{title}</strong>
            {children()}
        </div>
    }
}
