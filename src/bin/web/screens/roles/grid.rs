//! A role's permissions, as resources by actions.

use crate::store::use_store;
use crate::widgets::{Checkbox, Notice, SearchField};
use leptos::prelude::*;
use rolecall::change;
use rolecall::model::Permission;
use rolecall::present::{
    grants::action_word,
    roles::{self, Grid, GridRow},
};
use rolecall::text::{query::Query, words::capitalized};

pub fn of(role: Memo<String>) -> AnyView {
    let store = use_store();
    let (search, only_held) = (RwSignal::new(String::new()), RwSignal::new(false));
    let grid = Memo::new(move |_| {
        Grid::new(&store.shown.get(), &role.read(), &Query::new(&search.read()), only_held.get())
    });
    let note = move || {
        let engine = store.shown.get();
        let note = roles::note(&engine, engine.environment().roles.get(&role.read())?)?;
        Some(view! { <Notice>{note}</Notice> })
    };
    view! {
        {note}
        <div class="toolbar">
            <SearchField label="Search resources" value=search on_input=move |text| search.set(text) />
            <Checkbox label="Only what it holds" checked=only_held on_change=move |on| only_held.set(on) />
        </div>
        {move || table(&grid.read(), role)}
    }
    .into_any()
}

fn table(grid: &Grid, role: Memo<String>) -> AnyView {
    let has_others = grid.has_others();
    let headings = grid.actions.iter().map(|action| capitalized(action_word(action)));
    let headings = headings.chain(has_others.then(|| "Other".to_owned()));
    let row = |row: &GridRow| {
        let cells = row.cells.iter().map(|cell| {
            cell.as_ref().map(|permission| checkbox(role, permission, true)).into_any()
        });
        let others = has_others.then(|| {
            let boxes = row.others.iter().map(|permission| checkbox(role, permission, false));
            view! { <div class="rights">{boxes.collect_view()}</div> }.into_any()
        });
        (row.resource.to_string(), cells.chain(others).collect())
    };
    super::compare::sheet("Permissions", headings.collect(), grid.rows.iter().map(row).collect())
}

/// In a column, the heading says which action it is.
fn checkbox(role: Memo<String>, permission: &Permission, in_column: bool) -> AnyView {
    let store = use_store();
    let label =
        if in_column { permission.to_string() } else { action_word(&permission.action).to_owned() };
    let (asked, changed) = (permission.clone(), permission.clone());
    let checked = move || roles::holds(&store.shown.get(), &role.read(), &asked);
    let on_change = move |held| {
        store.propose(|_| change::roles::set_permission(&role.get(), changed.clone(), held))
    };
    view! { <Checkbox label compact=in_column checked on_change /> }.into_any()
}
