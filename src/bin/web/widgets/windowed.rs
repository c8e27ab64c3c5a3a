//! Lists of any length, of which only the rows in sight exist. Rows have one height.

use crate::browser;
use leptos::{html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

/// Rows kept beyond each edge, so that scrolling and the keyboard never reach a gap.
const SPARE_ROWS: usize = 6;
const FOCUSABLE: &str = "a[href], button:enabled, input:enabled";

/// A table's heading, and its track in a CSS grid, such as `minmax(0, 2fr)` or `80px`.
pub struct Column {
    heading: AnyView,
    width: &'static str,
}

impl Column {
    pub fn new(heading: impl IntoAny, width: &'static str) -> Self {
        Self { heading: heading.into_any(), width }
    }

    /// One whose heading is for screen readers alone, as over buttons.
    pub fn unseen(heading: &'static str, width: &'static str) -> Self {
        Self::new(view! { <span class="visually-hidden">{heading}</span> }, width)
    }
}

/// `row` gives a row's cells, and runs again when a signal that it read changes.
#[component]
pub fn DataTable(
    label: &'static str,
    columns: Vec<Column>,
    #[prop(into)] len: Signal<usize>,
    #[prop(into)] row: Callback<usize, Vec<AnyView>>,
    #[prop(default = 36)] row_height: usize,
    /// The row to mark and bring into sight.
    #[prop(optional, into)]
    current: Signal<Option<usize>>,
    /// Shown when there are no rows.
    #[prop(optional, into)]
    empty: ViewFn,
) -> impl IntoView {
    let tracks: Vec<_> = columns.iter().map(|column| column.width).collect();
    let tracks = tracks.join(" ");
    let heading = |column: Column| view! { <div role="columnheader">{column.heading}</div> };
    let header = view! {
        <div class="table-header" role="row" aria-rowindex="1">
            {columns.into_iter().map(heading).collect_view()}
        </div>
    };
    let cells = move |at| {
        let cell = |content| view! { <div role="cell">{content}</div> };
        row.run(at).into_iter().map(cell).collect_view().into_any()
    };
    let rows = Rows { len, row: Callback::new(cells), row_height, current, is_table: true };
    view! {
        <div class="windowed table" style=("--columns", tracks)>
            {rows.view(label, Some(header.into_any()))}
            {move || (len.get() == 0).then(|| empty.run())}
        </div>
    }
}

/// `row` gives a row's content, and runs again when a signal that it read changes.
#[component]
pub fn WindowedList(
    label: &'static str,
    #[prop(into)] len: Signal<usize>,
    #[prop(into)] row: Callback<usize, AnyView>,
    #[prop(default = 36)] row_height: usize,
    /// The row to mark and bring into sight.
    #[prop(optional, into)]
    current: Signal<Option<usize>>,
    /// Shown when there are no rows.
    #[prop(optional, into)]
    empty: ViewFn,
) -> impl IntoView {
    let rows = Rows { len, row, row_height, current, is_table: false };
    view! {
        <div class="windowed">
            {rows.view(label, None)}
            {move || (len.get() == 0).then(|| empty.run())}
        </div>
    }
}

#[derive(Clone, Copy)]
struct Rows {
    len: Signal<usize>,
    row: Callback<usize, AnyView>,
    row_height: usize,
    current: Signal<Option<usize>>,
    is_table: bool,
}

impl Rows {
    fn view(self, label: &'static str, header: Option<AnyView>) -> AnyView {
        let Self { len, row_height, is_table, .. } = self;
        let len = Memo::new(move |_| len.get());
        let current = Memo::new(move |_| self.current.get());
        let scroller = NodeRef::<html::Div>::new();
        let scrolled = RwSignal::new(0);
        // No list is taller than the window, so its own height need not be watched.
        let in_sight = RwSignal::new(window_height() / row_height + 1);
        let resize = window_event_listener(leptos::ev::resize, move |_| {
            in_sight.set(window_height() / row_height + 1);
        });
        on_cleanup(move || resize.remove());
        let range = Memo::new(move |_| {
            let first = (scrolled.get() / row_height).min(len.get().saturating_sub(1));
            first.saturating_sub(SPARE_ROWS)..len.get().min(first + in_sight.get() + SPARE_ROWS)
        });
        Effect::new(move || {
            if let (Some(scroller), Some(at)) = (scroller.get(), current.get()) {
                reveal(&scroller, at * row_height, row_height * (1 + usize::from(is_table)));
            }
        });
        let row = move |at: usize| {
            view! {
                <div
                    class="windowed-row"
                    role=if is_table { "row" } else { "listitem" }
                    aria-rowindex=is_table.then_some(at + 2)
                    aria-current=move || (current.get() == Some(at)).then_some("true")
                    style:top=format!("{}px", at * row_height)
                >
                    {move || self.row.run(at)}
                </div>
            }
        };
        let on_scroll = move |event: web_sys::Event| {
            scrolled.set(event_target::<Element>(&event).scroll_top().max(0) as usize);
        };
        view! {
            <div
                class="windowed-scroller"
                node_ref=scroller
                role=if is_table { "table" } else { "list" }
                tabindex="0"
                aria-label=label
                aria-rowcount=move || is_table.then(|| len.get() + 1)
                style=("--row-height", format!("{row_height}px"))
                on:scroll=on_scroll
                on:keydown=|event| _ = move_focus(&event)
            >
                {header}
                <div class="windowed-rows" style:height=move || format!("{}px", len.get() * row_height)>
                    <For each=move || range.get() key=|at| *at children=row />
                </div>
            </div>
        }
        .into_any()
    }
}

fn window_height() -> usize {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0) as usize
}

fn reveal(scroller: &Element, top: usize, height: usize) {
    let (top, room) = (top as i32, scroller.client_height() - height as i32);
    if !(top - room..=top).contains(&scroller.scroll_top()) {
        scroller.set_scroll_top(top - room / 2);
    }
}

/// The up and down arrows go to the same control of the next row.
fn move_focus(event: &KeyboardEvent) -> Option<()> {
    let from = event.target()?.dyn_into::<Element>().ok()?;
    let row = from.closest(".windowed-row").ok()??;
    let next = match event.key().as_str() {
        "ArrowDown" => row.next_element_sibling()?,
        "ArrowUp" => row.previous_element_sibling()?,
        _ => return None,
    };
    let own = row.query_selector_all(FOCUSABLE).ok()?;
    let place = (0..own.length()).find(|&at| from.is_same_node(own.get(at).as_ref()))?;
    let theirs = next.query_selector_all(FOCUSABLE).ok()?;
    browser::focus(theirs.get(place).or_else(|| theirs.get(0))?.unchecked_ref());
    event.prevent_default();
    Some(())
}
