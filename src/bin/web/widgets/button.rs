//! Buttons. Attach the action with `on:click`.
//!
//! They are `transparent`, since Leptos keeps the old handler when it redraws a boxed component.

use super::Icon;
use leptos::{ev, prelude::*};

/// How loudly a button asks to be pressed. A screen has at most one `Primary`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Plain,
    Primary,
    Quiet,
    Danger,
}

impl Kind {
    pub fn class(self) -> &'static str {
        match self {
            Self::Plain => "button",
            Self::Primary => "button primary",
            Self::Quiet => "button quiet",
            Self::Danger => "button danger",
        }
    }
}

/// The first click of a double click may put another row's button under the pointer.
pub(super) fn is_second_click(event: &ev::MouseEvent) -> bool {
    event.detail() > 1
}

/// It runs before the handler that the caller attaches.
fn ignore_second_click(event: ev::MouseEvent) {
    if is_second_click(&event) {
        event.stop_immediate_propagation();
    }
}

#[component(transparent)]
pub fn Button(
    #[prop(optional)] kind: Kind,
    #[prop(optional)] icon: Option<Icon>,
    #[prop(optional, into)] disabled: Signal<bool>,
    children: Children,
) -> impl IntoView {
    view! {
        <button type="button" class=kind.class() disabled=move || disabled.get() on:click=ignore_second_click>
            {icon.map(Icon::view)}
            {children()}
        </button>
    }
}

/// A link that looks like a button.
#[component]
pub fn LinkButton(
    href: String,
    #[prop(optional)] kind: Kind,
    #[prop(optional)] icon: Option<Icon>,
    children: Children,
) -> impl IntoView {
    view! { <a class=kind.class() href=href>{icon.map(Icon::view)} {children()}</a> }
}

#[component(transparent)]
pub fn IconButton(
    icon: Icon,
    #[prop(into)] label: String,
    #[prop(optional, into)] disabled: Signal<bool>,
    /// Whether each of several quick clicks counts, as for Undo.
    #[prop(optional)]
    repeats: bool,
) -> impl IntoView {
    let title = label.clone();
    let on_click = move |event| {
        if !repeats {
            ignore_second_click(event);
        }
    };
    view! {
        <button
            type="button"
            class="button quiet square"
            aria-label=label
            title=title
            on:click=on_click
            disabled=move || disabled.get()
        >
            {icon.view()}
        </button>
    }
}
