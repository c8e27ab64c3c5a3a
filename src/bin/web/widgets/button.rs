//! Buttons. Attach the action with `on:click`.
//!
//! They are `transparent`, since Leptos keeps the old handler when it redraws a boxed component.

use super::Icon;
use leptos::prelude::*;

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

#[component(transparent)]
pub fn Button(
    #[prop(optional)] kind: Kind,
    #[prop(optional)] icon: Option<Icon>,
    #[prop(optional, into)] disabled: Signal<bool>,
    children: Children,
) -> impl IntoView {
    view! {
        <button type="button" class=kind.class() disabled=move || disabled.get()>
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
) -> impl IntoView {
    let title = label.clone();
    view! {
        <button
            type="button"
            class="button quiet square"
            aria-label=label
            title=title
            disabled=move || disabled.get()
        >
            {icon.view()}
        </button>
    }
}
