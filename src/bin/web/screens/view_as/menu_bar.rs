//! Airflow's menu bar, with the entries that are hidden struck out.

use super::{Subject, abilities::item};
use crate::widgets::Icon;
use leptos::prelude::*;
use rolecall::{
    model::Text,
    present::view_as::{MenuGroup, menu_bar},
};

#[component]
pub fn MenuBar(subject: Subject) -> impl IntoView {
    let bar = Memo::new(move |_| menu_bar(&subject.engine.get(), &subject.who.get()));
    let opened = RwSignal::new(None::<Text>);
    let entries = move |group: MenuGroup| {
        group.entries.into_iter().map(|entry| item(subject, entry)).collect_view().into_any()
    };
    let place = move |group: MenuGroup| {
        let Some(name) = group.name.clone() else { return entries(group) };
        let (tally, label) = (group.tally(), name.to_string());
        let own = group.name;
        let is_open = Memo::new(move |_| opened.get() == own);
        view! {
            <button
                type="button"
                class="item"
                class:none=tally.denied == tally.total()
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| opened.set((!is_open.get()).then(|| name.clone()))
            >
                <span>{label}</span>
                <small class="number">{format!("{}/{}", tally.allowed, tally.total())}</small>
                {Icon::ChevronDown.view()}
            </button>
        }
        .into_any()
    };
    let open_group = move || {
        let name = opened.get()?;
        let group = bar.get().into_iter().find(|group| group.name.as_ref() == Some(&name))?;
        Some(view! { <div class="wrap entries">{entries(group)}</div> })
    };
    view! {
        <nav class="menu-bar" aria-label="Their menu bar">
            <div class="wrap">{move || bar.get().into_iter().map(place).collect_view()}</div>
            {open_group}
        </nav>
    }
}
