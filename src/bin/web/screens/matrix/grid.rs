//! The scrolling grid. Only the labels and cells in sight exist.

use super::glyph::{CELL, GLYPHS, Glyph, Legend};
use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use leptos::{html, prelude::*};
use rolecall::present::{
    matrix::{Matrix, Sides, role_names},
    route::Param,
    view_as::asking,
};
use std::ops::Range;
use web_sys::{Element, KeyboardEvent, MouseEvent};

/// A window moves this many cells at a time, and reaches as far past each edge.
const STEP: usize = 4;

/// A row and a column.
type Spot = (usize, usize);

fn px(cells: usize) -> String {
    format!("{}px", cells * CELL)
}

/// The width of so many columns.
fn across(columns: usize) -> String {
    format!("calc({columns} * var(--column))")
}

fn in_sight(scrolled: i32, room: i32, size: usize, len: usize) -> Range<usize> {
    let first = scrolled.max(0) as usize / size / STEP * STEP;
    let end = len.min(first + room.max(0) as usize / size + 2 * STEP);
    first.saturating_sub(STEP).min(end)..end
}

#[component]
pub fn Grid(matrix: Memo<Shared<Matrix>>) -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let scroller = NodeRef::<html::Div>::new();
    let moved = Trigger::new();
    let resize = window_event_listener(leptos::ev::resize, move |_| moved.notify());
    on_cleanup(move || resize.remove());
    let window = Memo::new(move |_| {
        moved.track();
        let (matrix, page) = (matrix.get(), document().document_element()?);
        let (top, left) = scroller.get().map_or((0, 0), |it| (it.scroll_top(), it.scroll_left()));
        Some((
            in_sight(top, page.client_height(), CELL, matrix.rows.len()),
            in_sight(left, page.client_width(), matrix.column_width(), matrix.columns.len()),
        ))
    });
    let rows = Memo::new(move |_| window.get().unwrap_or_default().0);
    let columns = Memo::new(move |_| window.get().unwrap_or_default().1);
    let cursor = RwSignal::new((0, 0));
    let hovered = RwSignal::new(None::<Spot>);
    let open = move |(row, column): Spot| {
        cursor.set((row, column));
        let sides = Sides { before: &store.current.get(), after: &store.shown.get() };
        if let Some((who, question)) = matrix.get().question(sides, row, column) {
            router.go(asking(router.here(), who, &question));
        }
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && event.target() == event.current_target() {
            open(cursor.get());
        } else if let Some(spot) = stepped(cursor.get(), &event.key(), &matrix.get()) {
            event.prevent_default();
            hovered.set(None);
            cursor.set(spot);
            request_animation_frame(reveal_cursor);
        }
    };
    let spot_of = move |event: &MouseEvent| {
        let width = matrix.get_untracked().column_width();
        (event.offset_y().max(0) as usize / CELL, event.offset_x().max(0) as usize / width)
    };
    let in_words = move || {
        let (row, column) = hovered.get().unwrap_or(cursor.get());
        let sides = Sides { before: &store.current.get(), after: &store.shown.get() };
        matrix.get().describe(sides, row, column)
    };
    view! {
        <div
            class="matrix"
            class:flat=move || { matrix.get().column_width() > 3 * CELL }
            style=("--column", move || format!("{}px", matrix.get().column_width()))
            node_ref=scroller
            role="application"
            tabindex="0"
            aria-label="Matrix. The arrow keys move, and Enter says why."
            on:scroll=move |_| moved.notify()
            on:keydown=on_key
        >
            <div class="corner" />
            <ColumnLabels matrix columns />
            <RowLabels matrix rows />
            <div
                class="cells"
                style:width=move || across(matrix.get().columns.len())
                style:height=move || px(matrix.get().rows.len())
                on:click=move |event| open(spot_of(&event))
                on:mousemove=move |event| hovered.set(Some(spot_of(&event)))
                on:mouseleave=move |_| hovered.set(None)
            >
                {move || hovered.get().map(|(row, column)| view! {
                    <div class="guide row-guide" style:top=px(row) />
                    <div class="guide column-guide" style:left=across(column) />
                })}
                <Cells matrix rows columns />
                <div class="cursor" style:top=move || px(cursor.get().0) style:left=move || across(cursor.get().1) />
            </div>
        </div>
        <div class="matrix-foot">
            <p class="grow truncate" role="status">{in_words}</p>
            <Legend />
        </div>
    }
}

fn stepped((row, column): Spot, key: &str, matrix: &Matrix) -> Option<Spot> {
    let (down, right) = match key {
        "ArrowUp" => (-1, 0),
        "ArrowDown" => (1, 0),
        "ArrowLeft" => (0, -1),
        "ArrowRight" => (0, 1),
        "PageUp" => (-20, 0),
        "PageDown" => (20, 0),
        "Home" => (0, isize::MIN),
        "End" => (0, isize::MAX),
        _ => return None,
    };
    let step = |at: usize, by, len: usize| at.saturating_add_signed(by).min(len.saturating_sub(1));
    Some((step(row, down, matrix.rows.len()), step(column, right, matrix.columns.len())))
}

fn reveal_cursor() {
    let cursor: Option<Element> = document().query_selector(".matrix .cursor").ok().flatten();
    let how = web_sys::ScrollIntoViewOptions::new();
    how.set_block(web_sys::ScrollLogicalPosition::Nearest);
    if let Some(cursor) = cursor {
        cursor.scroll_into_view_with_scroll_into_view_options(&how);
    }
}

#[component]
fn Cells(
    matrix: Memo<Shared<Matrix>>,
    rows: Memo<Range<usize>>,
    columns: Memo<Range<usize>>,
) -> impl IntoView {
    let store = use_store();
    let cells = Memo::new(move |_| {
        let sides = Sides { before: &store.current.get(), after: &store.shown.get() };
        Shared::new(matrix.get().cells(sides, rows.get(), columns.get()))
    });
    let path = move |glyph: Glyph| view! { <path class=glyph.class d=move || glyph.path(&cells.get(), matrix.get().column_width()) /> };
    view! {
        <svg
            class="glyphs"
            aria-hidden="true"
            style:top=move || px(rows.get().start)
            style:left=move || across(columns.get().start)
            style:height=move || px(rows.get().len())
            style:width=move || across(columns.get().len())
        >
            {GLYPHS.map(path)}
        </svg>
    }
}

#[component]
fn RowLabels(matrix: Memo<Shared<Matrix>>, rows: Memo<Range<usize>>) -> impl IntoView {
    let shown = use_store().shown;
    let label = move |at: usize| {
        let words = move || {
            let who = matrix.get().rows.get(at)?.clone();
            let roles = role_names(&shown.get(), &who);
            let title = format!("{who}: {roles}");
            Some(
                view! { <span class="truncate" title=title>{who.to_string()} <small>{roles}</small></span> },
            )
        };
        view! { <div style:top=px(at)>{words}</div> }
    };
    view! { <div class="row-labels"><For each=move || rows.get() key=|at| *at children=label /></div> }
}

#[component]
fn ColumnLabels(matrix: Memo<Shared<Matrix>>, columns: Memo<Range<usize>>) -> impl IntoView {
    let router = use_router();
    let label = move |at: usize| {
        let words = move || {
            let matrix = matrix.get();
            let column = matrix.columns.get(at)?;
            let opened = column.is_folder.then(|| {
                router.route().with(Param::By, "dags").with(Param::Folder, &column.label).href()
            });
            let (label, title) = (column.label.clone(), column.label.clone());
            Some(view! { <a class="truncate" tabindex="-1" href=opened title=title>{label}</a> })
        };
        view! { <div style:left=across(at)>{words}</div> }
    };
    view! { <div class="column-labels"><For each=move || columns.get() key=|at| *at children=label /></div> }
}
