//! Asks for the names that the commands need, where no export gave them.

use crate::store::use_store;
use crate::widgets::{Notice, TextField};
use leptos::prelude::*;
use rolecall::export::Plan;
use rolecall::model::Address;
use rolecall::present::settings::address_fact;
use rolecall::text::label::Tone;

pub fn missing(plan: &Plan) -> AnyView {
    let (store, missing) = (use_store(), plan.missing());
    if missing.is_empty() {
        return ().into_any();
    }
    let Address { project, location, name, bucket } = plan.address.clone();
    let values = [project, location, name, bucket].map(RwSignal::new);
    let save = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        store.learn("Changed the names", address_fact(values.map(|value| value.get())));
    };
    let asked = Plan::NAMES.into_iter().zip(values).filter(|(label, _)| missing.contains(label));
    let fields: Vec<_> =
        asked.map(|(label, value)| view! { <TextField label value /> }.into_any()).collect();
    view! {
        <Notice tone=Tone::Accent>
            <form class="missing-names" aria-label="Names for the commands" on:submit=save>
                <p>"The commands need these names. Until you give them, they are read from environment variables."</p>
                {fields}
                <button type="submit" class="button primary">"Use these names"</button>
            </form>
        </Notice>
    }
    .into_any()
}
