//! The config overrides that bear on access.

use crate::store::use_store;
use crate::widgets::{Card, Checkbox, Icon, IconButton, Picker, Section};
use leptos::prelude::*;
use rolecall::change;
use rolecall::engine::{EntryPoint, Settings};
use rolecall::model::Text;
use rolecall::present::{
    choices,
    settings::{self, Switch},
};
use rolecall::text::words::config_key;

pub fn card() -> AnyView {
    let store = use_store();
    let switches = move || Switch::all(&store.shown.get()).into_iter().map(switch).collect_view();
    let role = move || store.shown.get().settings().registration(EntryPoint::Ui).role.to_string();
    let on_pick = move |role: String| {
        store.propose(|draft| change::settings::set_newcomers_role(draft.settings(), &role))
    };
    view! {
        <Card title="Access" lead="Airflow configuration overrides. Those that do not bear on access are never kept.">
            {switches}
            <div class="field">
                <strong>"Role for newcomers"</strong>
                <Picker label="Role for newcomers" value=role choices=move || choices::roles(&store.draft.get()) on_pick />
                <small>{move || settings::registration(&store.shown.get()).join(" ")}</small>
            </div>
            {table}
        </Card>
    }
    .into_any()
}

fn switch(switch: Switch) -> AnyView {
    let store = use_store();
    let checked = Settings::is_on(store.shown.get().environment(), switch.key);
    view! {
        <div class="switch">
            <Checkbox label=switch.title checked on_change=move |on| store.propose(|_| change::settings::set_switch(switch.key, on)) />
            <small>{switch.help}</small>
        </div>
    }
    .into_any()
}

fn table() -> Option<AnyView> {
    let store = use_store();
    let overrides = store.shown.get().environment().overrides.clone();
    let row = move |(key, value): (Text, Text)| {
        let name = config_key(&key);
        let label = format!("Remove {name}");
        let remove = move |_| store.propose(|_| change::settings::remove_override(&key));
        view! {
            <tr>
                <th scope="row"><code>{name}</code></th>
                <td><code>{value.to_string()}</code></td>
                <td><IconButton icon=Icon::Trash label on:click=remove /></td>
            </tr>
        }
    };
    (!overrides.is_empty()).then(|| {
        view! {
            <Section title="Overrides that are set">
                <table class="overrides"><tbody>{overrides.into_iter().map(row).collect_view()}</tbody></table>
            </Section>
        }
        .into_any()
    })
}
