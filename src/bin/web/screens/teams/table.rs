//! The policy's lists as a table, and those who are out of step as a list.

use super::Shown;
use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{
    Badge, Chip, Column, DataTable, EmptyState, Icon, SearchField, WindowedList, badge,
};
use leptos::prelude::*;
use rolecall::change::{policy::Drift, teams::Roster};
use rolecall::engine::Engine;
use rolecall::present::{
    choices::{dag_route, person_route},
    route::Param,
    teams::{Board, Entry},
};
use rolecall::text::{label::Tone, query::Query, words::number};

const MOST_CHIPS: usize = 2;

pub fn teams(board: Shown) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let (search, chosen) = (router.param(Param::Search), router.param(Param::Team));
    let found = Memo::new(move |_| Shared::new(board.get().find(&Query::new(&search.read()))));
    let columns = vec![
        Column::new("Team or role", "minmax(0, 1.3fr)"),
        Column::new("Members", "minmax(0, 2fr)"),
        Column::new("Readers", "minmax(0, 1.2fr)"),
        Column::new("People", "72px"),
        Column::new("DAGs", "44px"),
        Column::new("Out of step", "76px"),
    ];
    let row = move |at: usize| {
        let (board, engine) = (board.get(), store.shown.get());
        let Some(row) = found.get().get(at).and_then(|&at| board.rows.get(at)) else {
            return Vec::new();
        };
        let icon = if row.dags.is_some() { Icon::Folder } else { Icon::Shield };
        let (name, href) = (row.role.to_string(), router.href_with(Param::Team, &row.role));
        let drift = number(row.drift.len());
        vec![
            view! { {icon.view()} <a class="row-link truncate team" href=href>{name}</a> }
                .into_any(),
            chips(&board, &engine, &row.members),
            row.readers.as_ref().map(|readers| chips(&board, &engine, readers)).into_any(),
            view! { <span class="number truncate">{board.headcount(&engine, &row.members)}</span> }
                .into_any(),
            view! { <span class="number">{row.dags.map(number)}</span> }.into_any(),
            (!row.drift.is_empty())
                .then(|| view! { <Badge tone=Tone::Warn>{drift}</Badge> })
                .into_any(),
        ]
    };
    let current = move || {
        let (board, chosen) = (board.get(), chosen.get());
        found
            .get()
            .iter()
            .position(|&at| board.rows.get(at).is_some_and(|row| *row.role == *chosen))
    };
    let empty = || view! { <EmptyState icon=Icon::Search title="No team matches">"Search by team, group or person."</EmptyState> };
    view! {
        <div class="toolbar">
            <SearchField label="Search teams and members" value=search on_input=move |text: String| router.replace(Param::Search, &text) />
        </div>
        <DataTable label="Teams" columns len=move || found.get().len() row current empty />
    }
    .into_any()
}

fn chips(board: &Board, engine: &Engine, roster: &Roster) -> AnyView {
    let entries =
        board.listed(roster).iter().take(MOST_CHIPS).map(|member| Entry::new(engine, member));
    let chips =
        entries.map(|entry| view! { <Chip text=entry.short() tone=entry.tone /> }).collect_view();
    let more = board.listed(roster).len().saturating_sub(MOST_CHIPS);
    let more = (more > 0).then(|| view! { <small class="number">"+" {number(more)}</small> });
    view! { <span class="truncate chips">{chips}</span> {more} }.into_any()
}

pub fn all_drift(board: Shown) -> AnyView {
    let row = move |at: usize| board.get().compiled.drift.get(at).map(drift).into_any();
    let empty = move || {
        let is_compiled = move || board.get().mistakes.is_empty();
        view! {
            <Show when=is_compiled>
                <EmptyState icon=Icon::Check title="Nobody is out of step">"Joiners, movers, leavers and changes by hand show here after an import."</EmptyState>
            </Show>
        }
    };
    view! { <WindowedList label="Out of step" len=move || board.get().compiled.drift.len() row row_height=64 empty /> }.into_any()
}

pub fn drift(drift: &Drift) -> AnyView {
    let person = drift.person.as_ref().map(|email| person_route(email));
    let href = person.or_else(|| Some(dag_route(drift.dag.as_ref()?))).map(|route| route.href());
    view! {
        <span class="outcome">{badge(drift.kind.label())}</span>
        <a class="row-link grow sentence" href=href title=drift.message.clone()>{drift.message.clone()}</a>
    }
    .into_any()
}
