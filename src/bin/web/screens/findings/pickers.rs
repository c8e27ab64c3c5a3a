//! Labelled pickers over the draft, for the recipes and the expectations.

use crate::store::use_store;
use crate::widgets::{Chip, Picker};
use leptos::prelude::*;
use rolecall::engine::Engine;
use rolecall::text::query::Choice;

type Choices = fn(&Engine) -> Vec<Choice>;

fn labelled(label: &'static str, content: AnyView) -> AnyView {
    view! {
        <div class="field">
            <span class="field-label" aria-hidden="true">{label}</span>
            {content}
        </div>
    }
    .into_any()
}

pub fn one(label: &'static str, choices: Choices, value: RwSignal<String>) -> AnyView {
    let draft = use_store().draft;
    let on_pick = move |picked| value.set(picked);
    labelled(
        label,
        view! { <Picker label choices=move || choices(&draft.get()) value on_pick /> }.into_any(),
    )
}

pub fn many(label: &'static str, choices: Choices, values: RwSignal<Vec<String>>) -> AnyView {
    let draft = use_store().draft;
    let on_pick = move |picked: String| {
        if !values.read_untracked().contains(&picked) {
            values.write().push(picked);
        }
    };
    let chip = move |name: String| {
        view! { <Chip text=name.clone() on_remove=move || values.write().retain(|own| *own != name) /> }
    };
    let content = view! {
        <Picker label choices=move || choices(&draft.get()) on_pick />
        <div class="wrap">{move || values.get().into_iter().map(chip).collect_view()}</div>
    };
    labelled(label, content.into_any())
}
