//! The folder tree, as a table whose DAGs can be dragged.

use super::move_dags;
use crate::router::{Router, use_router};
use crate::screens::folds;
use crate::shared::Shared;
use crate::store::{Store, use_store};
use crate::widgets::{Column, DataTable, EmptyState, Icon, Selection, badge};
use leptos::{ev, prelude::*};
use rolecall::change;
use rolecall::model::{Dag, DagId};
use rolecall::present::{
    dags::{
        self, TOP_LEVEL, access_control,
        tree::{self, Node, Openness, Row},
    },
    grants,
    route::Param,
};
use rolecall::text::{
    query::Query,
    words::{number, some_of},
};

#[derive(Clone, Copy)]
struct Rows {
    store: Store,
    router: Router,
    selection: Selection,
    openness: RwSignal<Openness>,
    /// The id of the DAG that is being dragged, or nothing.
    dragged: RwSignal<String>,
    /// The folder that it would land in, as the address names it, or nothing.
    target: RwSignal<String>,
}

#[component]
pub fn Tree(selection: Selection) -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let (search, dag, folder) =
        (router.param(Param::Search), router.param(Param::Dag), router.param(Param::Folder));
    let openness = folds::kept("dags", Openness::from_text, Openness::to_text);
    let (dragged, target) = Default::default();
    let tree = Rows { store, router, selection, openness, dragged, target };
    let chosen_directory = Memo::new(move |_| {
        let engine = store.shown.get();
        let file = engine.environment().dags.get(&dag.read()).and_then(|dag| dag.file.as_ref());
        file.map_or(change::dags::below_dags(&folder.read()), |file| file.directory()).to_owned()
    });
    Effect::new(move || openness.write().reveal(&chosen_directory.read()));
    let query = move || Query::new(&search.read());
    let rows = Memo::new(move |_| {
        Shared::new(tree::rows(store.shown.get().environment(), &query(), &openness.read()))
    });
    let current = move || {
        let (dag, folder) = (dag.read(), folder.read());
        rows.get().iter().position(|row| match &row.node {
            Node::Dag(id) => **id == **dag,
            Node::Folder { path, .. } => {
                !folder.is_empty() && path == change::dags::below_dags(&folder)
            }
        })
    };
    let found = Callback::new(move |()| tree::found(store.shown.get().environment(), &query()));
    let columns = vec![
        Column::new(selection.checkbox_for("Select all DAGs found".into(), found), "24px"),
        Column::new("Folder or DAG", "minmax(0, 3fr)"),
        Column::new("Roles with a grant", "minmax(0, 2fr)"),
        Column::new("access_control", "104px"),
    ];
    let row = move |at| rows.get().get(at).map(|row| tree.cells(row)).unwrap_or_default();
    let empty = move || {
        if store.shown.get().environment().dags.is_empty() {
            view! { <EmptyState icon=Icon::Dag title="No DAGs yet">"Add one, or import the DAG folder or the output of dags list."</EmptyState> }
        } else {
            view! { <EmptyState icon=Icon::Search title="No DAG matches">"Search by id, folder or file name."</EmptyState> }
        }
    };
    view! { <DataTable label="DAGs" columns len=move || rows.get().len() row current empty row_height=32 /> }
}

impl Rows {
    fn cells(self, row: &Row) -> Vec<AnyView> {
        let engine = self.store.shown.get();
        let (checkbox, name, roles, status) = match &row.node {
            Node::Folder { path, dags, is_open } => {
                (().into_any(), self.folder(path, *dags, *is_open), String::new(), ().into_any())
            }
            Node::Dag(id) => {
                let Some(dag) = engine.environment().dags.get(id) else { return Vec::new() };
                let roles = some_of(grants::roles_on(&engine, id).iter(), 3);
                let status = access_control::label(&engine, dag).map(badge).into_any();
                (self.selection.checkbox(id), self.dag(dag), roles, status)
            }
        };
        let indent = format!("{}px", row.depth * 20);
        vec![
            checkbox,
            view! { <span class="tree-node" style:padding-left=indent>{name}</span> }.into_any(),
            view! { <span class="truncate muted">{roles}</span> }.into_any(),
            status,
        ]
    }

    fn folder(self, path: &str, dags: usize, is_open: bool) -> AnyView {
        let (name, param) = match path.rsplit('/').next() {
            Some("") | None => ("dags/", TOP_LEVEL),
            Some(name) => (name, path),
        };
        let own = path.to_owned();
        let toggle = (!path.is_empty()).then(|| {
            view! {
                <button
                    type="button"
                    class="button quiet"
                    tabindex="-1"
                    aria-label=format!("Contents of {path}")
                    aria-expanded=is_open.to_string()
                    on:click=move |_| self.openness.write().set(&own, !is_open)
                >
                    {if is_open { Icon::ChevronDown } else { Icon::ChevronRight }.view()}
                </button>
            }
        });
        view! {
            {toggle}
            {Icon::Folder.view()}
            {self.link(name, "", param, param)}
            <small class="number">{number(dags)}</small>
        }
        .into_any()
    }

    fn dag(self, dag: &Dag) -> AnyView {
        let directory = match dag.file.as_ref().map(|file| file.directory()) {
            Some("") => TOP_LEVEL,
            directory => directory.unwrap_or_default(),
        };
        let change = dags::change(self.store.current.get().environment(), dag).map(badge);
        view! { {Icon::File.view()} {self.link(&dag.id, &dag.id, "", directory)} {change} }
            .into_any()
    }

    /// The link to a DAG or a folder. It covers its row, and a drop on it lands in `directory`.
    fn link(self, text: &str, dag: &str, folder: &str, directory: &str) -> AnyView {
        let Self { router, dragged, target, .. } = self;
        let href = router.route().with(Param::Dag, dag).with(Param::Folder, folder).href();
        let [dag, folder, directory] = [dag, folder, directory].map(str::to_owned);
        let class = if dag.is_empty() { "row-link truncate" } else { "row-link truncate dag" };
        let draggable = (!dag.is_empty()).to_string();
        let own = folder.clone();
        let on_key = move |event: ev::KeyboardEvent| match event.key().as_str() {
            "ArrowRight" if !event.alt_key() => self.openness.write().set(&own, true),
            "ArrowLeft" if !event.alt_key() => self.openness.write().set(&own, false),
            _ => {}
        };
        let on_over = move |_| {
            if !dragged.read().is_empty() && *target.read() != directory {
                target.set(directory.clone());
            }
        };
        view! {
            <a
                class=class
                href=href
                title=text.to_owned()
                draggable=draggable
                data-target=move || !folder.is_empty() && *target.read() == folder
                on:keydown=on_key
                on:dragstart=move |_| dragged.set(dag.clone())
                on:dragover=on_over
                on:drop=move |_| self.drop_dragged()
                on:dragend=move |_| self.end_drag()
            >
                {text.to_owned()}
            </a>
        }
        .into_any()
    }

    /// Dragging one of the ticked DAGs moves them all.
    fn drop_dragged(self) {
        let (dragged, target) = (self.dragged.get(), self.target.get());
        let ids = if self.selection.contains(&dragged) {
            self.selection.names()
        } else {
            vec![DagId::from(dragged)]
        };
        if !target.is_empty() {
            move_dags(self.store, &ids, &format!("dags/{target}"));
        }
        self.end_drag();
    }

    fn end_drag(self) {
        self.dragged.set(String::new());
        self.target.set(String::new());
    }
}
