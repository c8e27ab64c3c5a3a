//! Labelled inputs.

use super::{Icon, unique_id};
use leptos::prelude::*;
use rolecall::text::query::Choice;

#[component]
pub fn TextField(
    label: &'static str,
    value: RwSignal<String>,
    #[prop(optional)] placeholder: &'static str,
    #[prop(optional)] hint: &'static str,
    #[prop(optional)] multiline: bool,
) -> impl IntoView {
    let (id, hint_id) = (unique_id(), unique_id());
    let attributes = view! {
        <{..}
            id=id.clone()
            aria-describedby=hint_id.clone()
            placeholder=placeholder
            autocomplete="off"
            spellcheck="false"
            prop:value=move || value.get()
            on:input=move |event| value.set(event_target_value(&event))
        />
    };
    let input = if multiline {
        view! { <textarea rows="5" {..attributes} /> }.into_any()
    } else {
        view! { <input type="text" {..attributes} /> }.into_any()
    };
    view! {
        <div class="field">
            <label for=id>{label}</label>
            {input}
            <small id=hint_id>{hint}</small>
        </div>
    }
}

#[component]
pub fn SearchField(
    /// Also the placeholder.
    label: &'static str,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_input: Callback<String>,
) -> impl IntoView {
    view! {
        <div class="search-field">
            {Icon::Search.view()}
            <input
                type="search"
                aria-label=label
                placeholder=label
                autocomplete="off"
                spellcheck="false"
                prop:value=move || value.get()
                on:input=move |event| on_input.run(event_target_value(&event))
            />
        </div>
    }
}

/// One of a few choices. For many, use a [`Picker`](super::Picker).
#[component]
pub fn Select(
    label: &'static str,
    choices: Vec<Choice>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_change: Callback<String>,
    /// Keeps the label for screen readers alone, as in a toolbar.
    #[prop(optional)]
    compact: bool,
) -> impl IntoView {
    let id = unique_id();
    let option = move |choice: Choice| {
        let own = choice.value.clone();
        view! { <option value=choice.value prop:selected=move || value.get() == own>{choice.label}</option> }
    };
    view! {
        <div class="field">
            <label for=id.clone() class:visually-hidden=compact>{label}</label>
            <select id=id on:change=move |event| on_change.run(event_target_value(&event))>
                {choices.into_iter().map(option).collect_view()}
            </select>
        </div>
    }
}

/// It shows `checked` and nothing else, so a change that is refused leaves it as it was.
#[component]
pub fn Checkbox(
    #[prop(into)] label: String,
    #[prop(into)] checked: Signal<bool>,
    #[prop(into)] on_change: Callback<bool>,
    #[prop(optional)] disabled: bool,
    /// Keeps the label for screen readers alone, as in a table.
    #[prop(optional)]
    compact: bool,
) -> impl IntoView {
    let on_change = move |event: web_sys::Event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        on_change.run(input.checked());
        input.set_checked(checked.try_get_untracked().unwrap_or_default());
    };
    view! {
        <label class="checkbox">
            <input type="checkbox" disabled=disabled prop:checked=move || checked.get() on:change=on_change />
            <span class:visually-hidden=compact>{label}</span>
        </label>
    }
}
