//! The DAG folder: what is where, who can do what to it, and moving it.

mod access_control;
mod dialogs;
mod panel;
mod tree;
mod unknowns;
mod who_can;

use crate::router::use_router;
use crate::store::{Store, use_store};
use crate::widgets::{Button, Icon, Kind, Page, Picker, SearchField, Selection, opens};
use leptos::prelude::*;
use rolecall::change;
use rolecall::model::DagId;
use rolecall::present::{dags, route::Param};

#[component]
pub fn Dags() -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let (dag, folder) = (router.param(Param::Dag), router.param(Param::Folder));
    let selection = Selection::new(|engine, id| engine.environment().dags.contains(id));
    let add = move || {
        let dialog = move |on_close| dialogs::add(&folder.get(), on_close);
        view! { <Button kind=Kind::Primary icon=Icon::Plus on:click=opens(dialog)>"Add a DAG"</Button> }
    };
    let panel = move || match (dag.get(), folder.get()) {
        (dag, _) if !dag.is_empty() => panel::of_dag(dag.into()),
        (_, folder) if !folder.is_empty() => {
            panel::of_folder(change::dags::below_dags(&folder).to_owned())
        }
        _ => ().into_any(),
    };
    let bulk = move || {
        let remove = move |_| {
            store.propose(|_| change::dags::remove(&selection.names()));
            selection.clear();
        };
        view! {
            {move_picker("Move them to a folder", Callback::new(move |()| selection.names()))}
            {move || unknowns::fill_in_button(selection)}
            <Button icon=Icon::Trash on:click=remove>"Remove"</Button>
        }
    };
    view! {
        <Page title="DAGs" lead=move || dags::summary(&store.shown.get()) actions=add panel>
            {move || unknowns::notice(selection)}
            <div class="toolbar">
                <SearchField label="Search DAGs and files" value=router.param(Param::Search) on_input=move |text: String| router.replace(Param::Search, &text) />
                <small>"Drag a DAG onto a folder to move it."</small>
            </div>
            <tree::Tree selection />
            {selection.bar(bulk)}
        </Page>
    }
}

/// Moves DAGs to the folder that is picked or typed.
fn move_picker(label: &'static str, dags: Callback<(), Vec<DagId>>) -> AnyView {
    let store = use_store();
    let choices = move || dags::destinations(&store.draft.get());
    let on_pick = move |folder: String| move_dags(store, &dags.run(()), &folder);
    view! { <Picker label choices on_pick free=true /> }.into_any()
}

fn move_dags(store: Store, ids: &[DagId], folder: &str) {
    let moved = store.try_propose(|draft| change::dags::move_to(draft.environment(), ids, folder));
    store.report(moved.map_err(String::from));
}
