//! A DAG's `access_control`: as it is written, and the form that changes it.

use super::unknowns::manifest_advice;
use crate::screens::grants::right_boxes;
use crate::store::use_store;
use crate::widgets::{
    Button, Checkbox, FormDialog, Icon, IconButton, Notice, Picker, Section, opens,
};
use leptos::prelude::*;
use rolecall::change;
use rolecall::change::access_control::{AccessMap, writable};
use rolecall::model::{AccessControl, AccessEntry, DagId, DagRight};
use rolecall::present::{choices, dags::access_control};
use rolecall::text::{label::Tone, words::some_of};

pub fn section(id: StoredValue<DagId>) -> AnyView {
    let store = use_store();
    let content = move || {
        let engine = store.shown.get();
        let dag = engine.environment().dags.get(&id.read_value())?;
        let entry = |entry: &AccessEntry| {
            view! { <dt>{entry.role.to_string()}</dt> <dd class="mono">{entry.actions.to_string()}</dd> }
        };
        let entries = dag.access_control.entries().iter().map(entry).collect_view();
        let fault = |text: String| view! { <Notice tone=Tone::Warn>{text}</Notice> };
        let faults = access_control::faults(&engine, dag).into_iter().map(fault).collect_view();
        let story = access_control::story(&dag.access_control);
        let (id, is_read) = (dag.id.clone(), dag.access_control.is_read());
        let verb = if is_read { "Edit access_control…" } else { "Fill in access_control…" };
        let edit = opens(move |on_close| {
            if is_read {
                edit_dialog(id.clone(), on_close)
            } else {
                fill_in_dialog(vec![id.clone()], on_close)
            }
        });
        Some(view! {
            <p class="muted">{story}</p>
            {(!is_read).then(manifest_advice)}
            <dl>{entries}</dl>
            {faults}
            <div><Button icon=Icon::Pencil on:click=edit>{verb}</Button></div>
        })
    };
    view! { <Section title="access_control">{content}</Section> }.into_any()
}

fn edit_dialog(dag: DagId, on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let draft = store.draft.get();
    let value = draft.environment().dags.get(&dag).map(|dag| dag.access_control.clone());
    let title = format!("access_control of {dag}");
    let purpose = "It only adds access. Changes will give you the text to paste into the DAG.";
    let save =
        move |value| store.try_propose::<String>(|_| Ok(change::access_control::set(&dag, value)));
    dialog(title, purpose, value.unwrap_or_default(), Callback::new(save), on_close)
}

/// Gives all of the DAGs the same value, as a fact.
pub fn fill_in_dialog(dags: Vec<DagId>, on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let title = format!("access_control of {}", some_of(dags.iter(), 2));
    let purpose = "Say what the source holds today, or add no role if it has none. This corrects what Rolecall knows, and changes nothing.";
    let label = format!("Filled in the {title}");
    let save = move |value| {
        store.try_learn::<String>(label.clone(), change::access_control::fill_in(&dags, &value))
    };
    dialog(title, purpose, AccessControl::Absent, Callback::new(save), on_close)
}

fn dialog(
    title: String,
    purpose: &'static str,
    value: AccessControl,
    save: Callback<AccessControl, Result<(), String>>,
    on_close: Callback<()>,
) -> AnyView {
    let store = use_store();
    let engine = store.draft.get();
    let map = RwSignal::new(AccessMap::new(&value, engine.catalog()));
    let keeps_empty = RwSignal::new(value == AccessControl::Map(Vec::new()));
    let on_submit = move || {
        let is_left_out = map.read().entries().is_empty() && !keeps_empty.get();
        save.run(if is_left_out { AccessControl::Absent } else { map.read().value() })
    };
    let entries = move || {
        let entries = map.read().entries().to_vec();
        if !entries.is_empty() {
            return entries.into_iter().map(|each| entry(map, each)).collect_view().into_any();
        }
        view! {
            <Checkbox
                label="Write an empty map, {}, instead of leaving access_control out"
                checked=keeps_empty
                on_change=move |keeps| keeps_empty.set(keeps)
            />
        }
        .into_any()
    };
    let add = move |role: String| {
        if map.read().actions(&role).is_none() {
            map.write().set(&role, DagRight::Read.into());
        }
    };
    view! {
        <FormDialog title submit="Save" wide=true on_submit on_close>
            <p class="muted">{purpose}</p>
            {entries}
            <Picker
                label="Add a role"
                choices=move || choices::roles(&store.draft.get())
                on_pick=add
                free=true
            />
        </FormDialog>
    }
    .into_any()
}

fn entry(map: RwSignal<AccessMap>, AccessEntry { role, actions, .. }: AccessEntry) -> AnyView {
    let (name, rights) = (role.to_string(), map.read().rights(&role));
    let offered = writable(use_store().draft.get_untracked().catalog());
    let (own, removed) = (role.clone(), role.clone());
    let set = Callback::new(move |rights| map.write().set(&own, rights));
    let remove = move |_| map.write().remove(&removed);
    view! {
        <div class="access-entry" role="group" aria-label=name.clone()>
            <div class="row">
                <strong>{name.clone()}</strong>
                <code class="grow muted">{actions.to_string()}</code>
                <IconButton icon=Icon::Trash label=format!("Remove {name}") on:click=remove />
            </div>
            {right_boxes(offered, rights.into(), set)}
        </div>
    }
    .into_any()
}
