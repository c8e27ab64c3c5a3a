//! Which environment this is, and what is only assumed of it.

use crate::store::use_store;
use crate::widgets::{Button, Card, FormDialog, Icon, Select, TextField, opens};
use leptos::prelude::*;
use rolecall::engine;
use rolecall::model::{Address, RoleBinding};
use rolecall::present::settings;
use rolecall::text::words::list;

const NAMES: [&str; 4] = ["Project", "Location", "Environment", "Bucket"];

fn parts(address: &Address) -> [String; 4] {
    let Address { project, location, name, bucket } = address.clone();
    [project, location, name, bucket]
}

fn term(name: String, value: String) -> AnyView {
    let value = if value.is_empty() { "Not given".to_owned() } else { value };
    view! { <dt>{name}</dt> <dd>{value}</dd> }.into_any()
}

pub fn names() -> AnyView {
    let store = use_store();
    let terms = move || {
        let values = parts(&store.workspace().current().address);
        NAMES.into_iter().zip(values).map(|(name, value)| term(name.into(), value)).collect_view()
    };
    let collected = move || {
        store.workspace().current().collected.map(|date| term("Collected".into(), date.to_string()))
    };
    let edit =
        || view! { <Button icon=Icon::Pencil on:click=opens(names_dialog)>"Edit names…"</Button> };
    view! {
        <Card title="Names" lead="The exported commands use these." actions=edit>
            <dl>{terms} {collected}</dl>
        </Card>
    }
    .into_any()
}

fn names_dialog(on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let values = parts(&store.peek().current().address).map(RwSignal::new);
    let on_submit = move || {
        store.try_learn(
            "Changed the names".into(),
            vec![settings::address_fact(values.map(|value| value.get()))],
        )
    };
    let fields =
        NAMES.into_iter().zip(values).map(|(label, value)| view! { <TextField label value /> });
    view! { <FormDialog title="Names" submit="Save" on_submit on_close>{fields.collect_view()}</FormDialog> }.into_any()
}

pub fn version() -> AnyView {
    let store = use_store();
    let content = move || {
        let workspace = store.workspace();
        let (current, draft) = (workspace.current(), &workspace.draft().environment);
        let previewed = if draft.release == current.release {
            String::new()
        } else {
            draft.release.to_string()
        };
        let on_change =
            move |to: String| store.propose(|_| settings::preview(store.peek().current(), &to));
        view! {
            <dl>
                {term("Airflow".into(), current.airflow.to_string())}
                {term("Rules of".into(), format!("Airflow {}", current.release.version()))}
                {current.composer.map(|composer| term("Composer".into(), composer.to_string()))}
            </dl>
            <Select label="Preview an upgrade" choices=settings::preview_choices(current) value=previewed on_change />
            <small>"The draft takes on that version's roles and rules, and Changes shows who would gain and lose. A preview has no plan."</small>
        }
    };
    let correct = || view! { <Button icon=Icon::Pencil on:click=opens(version_dialog)>"Correct the version…"</Button> };
    view! { <Card title="Version" actions=correct>{content}</Card> }.into_any()
}

fn version_dialog(on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let current = store.peek().current().clone();
    let borrowed =
        (current.airflow.release() != Some(current.release)).then(|| current.release.to_string());
    let (version, rules) =
        (RwSignal::new(current.airflow.to_string()), RwSignal::new(borrowed.unwrap_or_default()));
    let on_submit = move || {
        store.try_learn(
            "Corrected the version".into(),
            vec![settings::version_fact(&version.get(), &rules.get())?],
        )
    };
    view! {
        <FormDialog title="Correct the version" submit="Save" on_submit on_close>
            <TextField label="Airflow version" value=version placeholder="2.11.1" hint="The one that the environment runs today." />
            <Select label="Use the rules of" choices=settings::rule_choices() value=rules on_change=move |to| rules.set(to) />
        </FormDialog>
    }
    .into_any()
}

pub fn role_bindings() -> Option<AnyView> {
    let bindings = use_store().shown.get().environment().role_bindings.clone();
    let binding =
        |binding: RoleBinding| term(binding.role.to_string(), list(binding.members, "and"));
    (!bindings.is_empty()).then(|| {
        view! {
            <Card title="Role bindings" lead="From airflowRbacConfig. They replace everyone's stored roles. Rolecall follows them, but does not change them.">
                <dl>{bindings.into_iter().map(binding).collect_view()}</dl>
            </Card>
        }
        .into_any()
    })
}

pub fn assumptions() -> Option<AnyView> {
    let assumed = engine::assumptions(use_store().shown.get().environment());
    (!assumed.is_empty()).then(|| {
        view! {
            <Card title="Assumptions" lead="The answers rest on these until more is imported.">
                <ul>{assumed.into_iter().map(|text| view! { <li>{text}</li> }).collect_view()}</ul>
            </Card>
        }
        .into_any()
    })
}
