//! The DAG list, with each action on or off.

use super::{Subject, menu_bar::MenuBar};
use crate::router::use_router;
use crate::screens::folds;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{Column, DataTable, EmptyState, Icon, SearchField, Segmented};
use leptos::prelude::*;
use rolecall::engine::{Engine, Question, Verdict};
use rolecall::present::{
    route::{Param, Place},
    view_as::{Row, RowKind, Showing, Surface, another_way_words, by_another_way},
};
use rolecall::text::{query::Query, words::count};
use std::collections::BTreeSet;

#[component]
pub fn DagList(subject: Subject, surface: Surface) -> impl IntoView {
    let (router, current) = (use_router(), use_store().current);
    let Subject { who, engine, .. } = subject;
    let (search, show) = (router.param(Param::Search), router.param(Param::Show));
    let positions = Memo::new(move |_| {
        let showing = match show.get().as_str() {
            "hidden" => Showing::Hidden,
            "all" => Showing::All,
            _ => Showing::Theirs,
        };
        Shared::new(surface.dags(&engine.get(), &who.get(), showing, &Query::new(&search.get())))
    });
    let open: RwSignal<BTreeSet<u32>> = folds::kept(
        "view-as",
        |text| text.split(' ').filter_map(|dag| dag.parse().ok()).collect(),
        |open| open.iter().map(|dag| format!("{dag} ")).collect(),
    );
    let rows = Memo::new(move |_| {
        let (before, after) = (current.get(), engine.get());
        Shared::new(surface.rows([&before, &after], &who.get(), &positions.get(), &open.read()))
    });
    let row = move |at: usize| {
        let row = rows.get().get(at).copied();
        row.and_then(|row| cells(subject, surface, row, &current.get(), open)).unwrap_or_default()
    };
    // They differ by version.
    let headings = Memo::new(move |_| surface.headings(&engine.get()));
    let table = move || {
        let marks = headings.get().into_iter().map(|name| Column::new(name, width(name)));
        let columns =
            [Column::new("DAG", "minmax(var(--dag-name), 1fr)")].into_iter().chain(marks).collect();
        view! {
            <DataTable
                label="DAGs"
                columns
                len=move || rows.get().len()
                row
                empty=move || view! { <NoDags subject /> }
            />
        }
    };
    view! {
        <div class="schematic" style=("--marks", move || headings.read().len().to_string())>
            {(surface == Surface::Airflow).then(|| view! { <MenuBar subject /> })}
            <div class="toolbar">
                <strong class="grow" role="status">{move || surface.summary(&engine.get(), &who.get())}</strong>
                <small class="changed-key" hidden=move || engine.get() == current.get()>"Changed by the draft"</small>
                <SearchField label="Filter DAGs" value=search on_input=move |text: String| router.replace(Param::Search, &text) />
                <Segmented
                    label="Which DAGs"
                    options=vec![("", "Theirs"), ("hidden", "Hidden"), ("all", "All")]
                    value=show
                    on_change=move |value| router.set(Param::Show, value)
                />
            </div>
            {table}
        </div>
    }
}

fn width(heading: &str) -> &'static str {
    if heading.split(' ').any(|word| word.len() > 6) {
        "minmax(64px, 72px)"
    } else {
        "minmax(42px, 64px)"
    }
}

/// Answers that differ from `current` are ringed.
fn cells(
    subject: Subject,
    surface: Surface,
    row: Row,
    current: &Engine,
    open: RwSignal<BTreeSet<u32>>,
) -> Option<Vec<AnyView>> {
    let (engine, who) = (subject.engine.get(), subject.who.get());
    let dag = engine.environment().dags.at(row.dag as usize)?;
    let (before, after) = (current.view(&who), engine.view(&who));
    let mark = |question: Question| {
        let (was, is) = (before.answer(&question), after.answer(&question));
        let change = if was == is { String::new() } else { format!(", was {}", was.word()) };
        let mut label = format!("{}: {}{change}", question.verb(), is.word());
        let other_way = by_another_way(&after, &question);
        if let Some(verdict) = other_way {
            label += &format!(", but {}", another_way_words(verdict));
        }
        view! {
            <a
                class="mark"
                class:changed=was != is
                data-verdict=is.word()
                data-other-way=other_way.map(Verdict::word)
                href=subject.href(&question)
                title=label
                aria-current=subject.current(&question)
            />
        }
        .into_any()
    };
    let folder = dag.folder().map(str::to_owned);
    let name = match row.kind {
        RowKind::Fold { count: many, is_open } => {
            let toggle = move |_| open.update(|open| {
                if !open.remove(&row.dag) {
                    open.insert(row.dag);
                }
            });
            view! {
                <button type="button" class="fold" aria-expanded=is_open.to_string() on:click=toggle>
                    {if is_open { Icon::ChevronDown } else { Icon::ChevronRight }.view()}
                    <strong class="truncate">{folder.unwrap_or_else(|| "Top level".to_owned())}</strong>
                    <small>{count(many, "DAG")}</small>
                </button>
            }
            .into_any()
        }
        RowKind::Single | RowKind::InFold => view! {
            <div class="dag-name" class:in-fold=row.kind == RowKind::InFold title=dag.id.to_string()>
                <strong class="truncate">{dag.id.to_string()}</strong>
                <small class="truncate">{folder}</small>
            </div>
        }
        .into_any(),
    };
    Some([name].into_iter().chain(surface.questions(&engine, dag).into_iter().map(mark)).collect())
}

#[component]
fn NoDags(subject: Subject) -> impl IntoView {
    let router = use_router();
    move || {
        let screen = subject.screen.get();
        if subject.engine.get().environment().dags.is_empty() {
            return view! {
                <EmptyState icon=Icon::Dag title="This environment has no DAGs yet">
                    <p>
                        <a href=Place::Import.route().href()>"Import a DAG list or folder"</a> ", or "
                        <a href=Place::Dags.route().href()>"add a DAG"</a> "."
                    </p>
                </EmptyState>
            }
            .into_any();
        }
        let title = match (screen.param(Param::Search), screen.param(Param::Show)) {
            ("", "hidden") => "No DAG is hidden from them",
            ("", _) => "They see no DAG here",
            _ => "No DAG matches",
        };
        let all = move || router.go(router.here().with(Param::Search, "").with(Param::Show, "all"));
        view! {
            <EmptyState icon=Icon::Eye title>
                <button type="button" class="link" on:click=move |_| all()>"Show all DAGs, and pick a mark to see why"</button>
            </EmptyState>
        }
        .into_any()
    }
}
