//! A DAG's `access_control`: as it is written, and the form that changes it.

use crate::screens::grants::right_boxes;
use crate::store::use_store;
use crate::widgets::{
    Button, Checkbox, FormDialog, Icon, IconButton, Notice, Picker, Section, opens,
};
use leptos::prelude::*;
use rolecall::change;
use rolecall::change::access_control::Form;
use rolecall::model::{AccessEntry, DagId, Fact, RoleName};
use rolecall::present::{choices, dags::access_control};
use rolecall::text::label::Tone;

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
        let verb = if dag.access_control.is_read() {
            "Edit access_control…"
        } else {
            "Fill in access_control…"
        };
        let id = dag.id.clone();
        let edit = opens(move |on_close| dialog(id.clone(), on_close));
        Some(view! {
            <p class="muted">{story}</p>
            <dl>{entries}</dl>
            {faults}
            <div><Button icon=Icon::Pencil on:click=edit>{verb}</Button></div>
        })
    };
    view! { <Section title="access_control">{content}</Section> }.into_any()
}

/// One that was read is edited in the draft. One that was not is filled in as a fact.
fn dialog(dag: DagId, on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let engine = store.draft.get();
    let value = engine
        .environment()
        .dags
        .get(&dag)
        .map(|dag| dag.access_control.clone())
        .unwrap_or_default();
    let is_read = value.is_read();
    let form = RwSignal::new(Form::new(&value, engine.catalog()));
    let title = format!("access_control of {dag}");
    let on_submit = move || {
        let value = form.read().value();
        if is_read {
            return store.try_propose(|_| Ok(change::access_control::set(&dag, value)));
        }
        let label = format!("Filled in the access_control of {dag}");
        store.try_learn(label, vec![Fact::AccessControl { dag: dag.clone(), value }])
    };
    let entries = move || match form.read().roles() {
        roles if roles.is_empty() => view! {
            <Checkbox
                label="Write an empty map, {}, instead of leaving access_control out"
                checked=form.read().keeps_empty
                on_change=move |keeps| form.write().keeps_empty = keeps
            />
        }
        .into_any(),
        roles => roles.into_iter().map(|role| entry(form, role)).collect_view().into_any(),
    };
    let purpose = match is_read {
        true => "It only adds access. Changes will give you the text to paste into the DAG.",
        false => {
            "Say what the DAG's source holds today. This corrects what Rolecall knows, and changes nothing."
        }
    };
    view! {
        <FormDialog title submit="Save" wide=true on_submit on_close>
            <p class="muted">{purpose}</p>
            {entries}
            <Picker
                label="Add a role"
                choices=move || choices::roles(&store.draft.get())
                on_pick=move |role: String| form.write().add(&role)
                free=true
            />
        </FormDialog>
    }
    .into_any()
}

fn entry(form: RwSignal<Form>, role: RoleName) -> AnyView {
    let (name, now) = (role.to_string(), form.read());
    let (own, removed) = (role.clone(), role.clone());
    let set = Callback::new(move |rights| form.write().set(&own, rights));
    let remove = move |_| form.write().remove(&removed);
    view! {
        <div class="access-entry" role="group" aria-label=name.clone()>
            <div class="row">
                <strong>{name.clone()}</strong>
                <code class="grow muted">{now.written(&role)}</code>
                <IconButton icon=Icon::Trash label=format!("Remove {name}") on:click=remove />
            </div>
            {right_boxes(now.offered(), now.rights(&role).into(), set)}
        </div>
    }
    .into_any()
}
