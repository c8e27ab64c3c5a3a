//! Small marks that say how something stands, in words or shapes as well as colour.

use super::{Icon, button::is_second_click};
use leptos::prelude::*;
use rolecall::engine::Verdict;
use rolecall::text::label::{Label, Tone};

pub fn tone_name(tone: Tone) -> &'static str {
    match tone {
        Tone::Neutral => "neutral",
        Tone::Accent => "accent",
        Tone::Good => "good",
        Tone::Warn => "warn",
        Tone::Bad => "bad",
    }
}

#[component]
pub fn Badge(#[prop(optional)] tone: Tone, children: Children) -> impl IntoView {
    view! { <span class="badge" data-tone=tone_name(tone)>{children()}</span> }
}

/// A badge that explains itself on hover.
pub fn badge(label: Label) -> AnyView {
    view! { <span class="badge" data-tone=tone_name(label.tone) title=label.help>{label.text}</span> }
        .into_any()
}

/// A name, such as a role's, that may lead somewhere and may be taken away.
#[component]
pub fn Chip(
    #[prop(into)] text: String,
    #[prop(optional)] href: Option<String>,
    #[prop(optional)] tone: Tone,
    #[prop(optional, into)] on_remove: Option<Callback<()>>,
) -> impl IntoView {
    let remove = on_remove.map(|on_remove| {
        let on_click = move |event| {
            if !is_second_click(&event) {
                on_remove.run(());
            }
        };
        view! {
            <button type="button" aria-label=format!("Remove {text}") on:click=on_click>
                {Icon::Close.view()}
            </button>
        }
    });
    let title = text.clone();
    view! {
        <span class="chip" data-tone=tone_name(tone) title=title>
            <a class="truncate" href=href>{text}</a>
            {remove}
        </span>
    }
}

/// A tick, a dash or a question mark. Without `spelled`, the word is there for screen readers.
#[component]
pub fn VerdictMark(verdict: Verdict, #[prop(optional)] spelled: bool) -> impl IntoView {
    let (tone, icon, word) = match verdict {
        Verdict::Allow => (Tone::Good, Icon::Check, "Allowed"),
        Verdict::Deny => (Tone::Neutral, Icon::Minus, "Denied"),
        Verdict::Unknown => (Tone::Warn, Icon::Question, "Unknown"),
    };
    view! {
        <span class="verdict" data-tone=tone_name(tone)>
            {icon.view()}
            <span class:visually-hidden=!spelled>{word}</span>
        </span>
    }
}

/// A sentence or two set apart, with any buttons that go with them.
#[component]
pub fn Notice(#[prop(optional)] tone: Tone, children: Children) -> impl IntoView {
    let icon = match tone {
        Tone::Neutral | Tone::Accent => Icon::Info,
        Tone::Good => Icon::Check,
        Tone::Warn | Tone::Bad => Icon::Alert,
    };
    view! {
        <div class="notice" data-tone=tone_name(tone) role=(tone == Tone::Bad).then_some("alert")>
            {icon.view()}
            <div>{children()}</div>
        </div>
    }
}
