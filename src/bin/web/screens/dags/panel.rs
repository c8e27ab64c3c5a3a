//! The details of one DAG or folder.

use super::{access_control, move_picker, who_can};
use crate::router::use_router;
use crate::screens::grants;
use crate::store::use_store;
use crate::widgets::{Button, Chip, Icon, Kind, Modal, Notice, Picker, Section, SidePanel};
use leptos::prelude::*;
use rolecall::change;
use rolecall::engine::Engine;
use rolecall::model::{DagId, RoleName};
use rolecall::present::{
    self,
    choices::{self, role_route},
    dags,
    route::Param,
};

fn frame(title: String, content: AnyView) -> AnyView {
    let router = use_router();
    let on_close = move || router.go(router.here().with(Param::Dag, "").with(Param::Folder, ""));
    view! { <SidePanel title on_close>{content}</SidePanel> }.into_any()
}

pub fn of_dag(id: DagId) -> AnyView {
    let store = use_store();
    let title = id.to_string();
    let id = StoredValue::new(id);
    let position = move || store.shown.get().environment().dags.position(&id.read_value());
    let exists = Memo::new(move |_| position().is_some());
    let content = move || {
        if !exists.get() {
            return view! {
                <Notice>"There is no such DAG. A new DAG with this id would inherit any grants that are stored for it."</Notice>
                {stored_grants(id)}
            }
            .into_any();
        }
        let remove = move |_| store.propose(|_| change::dags::remove(&[id.get_value()]));
        view! {
            <Section title="File">
                {move || file(&store.shown.get(), &id.read_value())}
                {move_picker("Move to a folder", Callback::new(move |()| vec![id.get_value()]))}
            </Section>
            {who_can::section("Who can", Callback::new(move |()| Vec::from_iter(position())))}
            {access_control::section(id)}
            {stored_grants(id)}
            <div><Button kind=Kind::Danger icon=Icon::Trash on:click=remove>"Remove the DAG"</Button></div>
        }
        .into_any()
    };
    frame(title, content.into_any())
}

fn file(engine: &Engine, id: &DagId) -> Option<AnyView> {
    let dag = engine.environment().dags.get(id)?;
    let location =
        dag.file.as_ref().map(|file| view! { <code>{dags::location(file, dag.line)}</code> });
    let notes = dags::file_notes(engine.environment(), dag).join(" ");
    Some(view! { {location} <small>{notes}</small> }.into_any())
}

fn stored_grants(id: StoredValue<DagId>) -> AnyView {
    let (store, modal) = (use_store(), expect_context::<Modal>());
    let table = move || {
        let (engine, id) = (store.shown.get(), id.get_value());
        let row = |role: RoleName| {
            let cells = grants::cells(&engine, &role, &id).map(|cell| view! { <td>{cell}</td> });
            view! {
                <tr>
                    <th scope="row"><Chip text=role.to_string() href=role_route(&role).href() /></th>
                    {Vec::from(cells)}
                </tr>
            }
        };
        let rows: Vec<_> = present::grants::roles_on(&engine, &id).into_iter().map(row).collect();
        let none = rows.is_empty().then_some("No role has a grant on this DAG alone.");
        view! {
            <table class="grants"><tbody>{rows}</tbody></table>
            <p class="muted">{none}</p>
            <small>{present::grants::doubt(&engine, &id)}</small>
            {present::grants::awaits_manifest(&engine, &id).then(super::unknowns::manifest_advice)}
        }
    };
    let on_pick = move |role: String| {
        let id = id.get_value();
        modal.open(move |on_close| grants::dialog(role.as_str().into(), id.clone(), on_close));
    };
    view! {
        <Section title="Stored grants">
            {table}
            <Picker label="Grant to a role by hand" choices=move || choices::roles(&store.draft.get()) on_pick />
        </Section>
    }
    .into_any()
}

pub fn of_folder(directory: String) -> AnyView {
    let store = use_store();
    let title = format!("dags/{directory}");
    let heading = if directory.is_empty() {
        "Who can, on DAGs directly in it"
    } else {
        "Who can, on any of its DAGs"
    };
    let directory = StoredValue::new(directory);
    let inside = Callback::new(move |()| {
        dags::inside(store.shown.get().environment(), &directory.read_value())
    });
    let role = move || {
        let (engine, directory) = (store.shown.get(), directory.get_value());
        let chip = dags::folder_role(&engine, &directory)
            .map(|role| view! { <Chip text=role.to_string() href=role_route(&role).href() /> });
        view! { <div class="wrap">{chip} <span class="muted">{dags::folder_story(&engine, &directory)}</span></div> }
    };
    let ids = move |()| {
        let engine = store.draft.get();
        let dags = &engine.environment().dags;
        let inside = dags::inside(engine.environment(), &directory.read_value());
        inside.into_iter().filter_map(|at| Some(dags.at(at)?.id.clone())).collect()
    };
    let content = view! {
        <Section title="Folder role">{role}</Section>
        {who_can::section(heading, inside)}
        <Section title="Move">{move_picker("Move its DAGs to a folder", Callback::new(ids))}</Section>
    };
    frame(title, content.into_any())
}
