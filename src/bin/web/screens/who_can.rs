//! Who can: everyone who can do one thing, each with the reason.

use super::why::WhyPanel;
use crate::browser;
use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{
    Button, Chip, Column, CopyButton, DataTable, EmptyState, Icon, Kind, Notice, Page, Picker,
    SearchField, Select, VerdictMark,
};
use leptos::prelude::*;
use rolecall::export::csv;
use rolecall::model::{DagAbility, DagId};
use rolecall::present::{choices, matrix::role_names, route::Param, view_as, who_can};
use rolecall::review::who_can::WhoCan;
use rolecall::text::{label::Tone, query::Query};

#[component]
pub fn WhoCanScreen() -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let [ability, dag, search, person] =
        [Param::Ability, Param::Dags, Param::Search, Param::Person].map(|name| router.param(name));
    let answer = Memo::new(move |_| {
        let (engine, ability) = (store.shown.get(), ability.get());
        let dag =
            Some(DagId::from(dag.get())).filter(|dag| engine.environment().dags.contains(dag));
        let asked = WhoCan::of(&engine, &ability, dag.as_ref())
            .or_else(|| WhoCan::of(&engine, &ability, None));
        let first = || WhoCan::of(&engine, DagAbility::Trigger.id(), dag.as_ref());
        Shared::new(
            asked
                .or_else(first)
                .unwrap_or_else(|| WhoCan::on_any_dag(&engine, DagAbility::Trigger)),
        )
    });
    let shown = Memo::new(move |_| {
        let (engine, answer, query) = (store.shown.get(), answer.get(), Query::new(&search.get()));
        let matches = |at: &usize| {
            answer
                .entries
                .get(*at)
                .is_some_and(|entry| view_as::matches(&engine, &entry.who, &query))
        };
        Shared::new(Vec::from_iter((0..answer.entries.len()).filter(matches)))
    });
    let who = Memo::new(move |_| view_as::subject(&store.shown.get(), &person.get()));
    // A new question closes the reasons for the old one.
    let ask = move |name: Param, value: &str| {
        router.go(router.here().with(name, value).with(Param::Can, "").with(Param::Dag, ""));
    };

    let abilities = Memo::new(move |_| who_can::abilities(&store.shown.get()));
    let ability_field = move || {
        view! {
            <Select
                label="Ability"
                compact=true
                choices=abilities.get()
                value=Signal::derive(move || answer.get().question.id())
                on_change=move |id: String| ask(Param::Ability, &id)
            />
        }
    };
    let asked_dag = Memo::new(move |_| {
        let dag = answer.get().question.dag().cloned()?;
        Some(store.shown.get().environment().dags.contains(&dag).then_some(dag))
    });
    let dag_field = move || {
        Some(match asked_dag.get()? {
            Some(dag) => {
                view! { <Chip text=dag.to_string() on_remove=move || ask(Param::Dags, "") /> }
                    .into_any()
            }
            None => view! {
                <Picker
                    label="Any DAG, or pick one"
                    choices=move || choices::dags(&store.shown.get())
                    on_pick=move |id: String| ask(Param::Dags, &id)
                />
            }
            .into_any(),
        })
    };
    let actions = move || {
        let text = Signal::derive(move || {
            let engine = store.shown.get();
            who_can::text(&engine, &answer.get(), engine != store.current.get())
        });
        // Without the byte order mark, Excel does not read it as UTF-8.
        let list = move |_| {
            let answer = answer.get_untracked();
            let rows = who_can::csv(&store.shown.get_untracked(), &answer);
            browser::download(
                &format!("who-can-{}.csv", answer.question.id()),
                &format!("\u{feff}{rows}"),
            );
        };
        let table =
            move |_| browser::download("access.csv", &csv::file(&store.shown.get_untracked()));
        view! {
            <div class="wrap">
                <CopyButton text label="Copy the list" kind=Kind::Plain />
                <Button icon=Icon::Download on:click=list>"This list"</Button>
                <Button icon=Icon::Download on:click=table>"The whole access table"</Button>
            </div>
        }
    };
    let row = move |at: usize| {
        let (engine, answer) = (store.shown.get(), answer.get());
        let Some(entry) = shown.get().get(at).and_then(|&at| answer.entries.get(at)) else {
            return Vec::new();
        };
        let href = view_as::asking(router.route(), &entry.who, &entry.explained_by()).href();
        let (reason, share) = (entry.reason(&engine), entry.share());
        let title = reason.clone();
        let dags = (!share.is_empty()).then(|| format!("{share} DAGs"));
        vec![
            view! {
                <VerdictMark verdict=entry.verdict />
                <div class="two-lines">
                    <a class="row-link truncate" href=href title=title>{entry.who.to_string()}</a>
                    <small class="truncate">{role_names(&engine, &entry.who)}</small>
                </div>
            }
            .into_any(),
            view! {
                <div class="two-lines">
                    <span class="truncate" data-means=entry.means.id()>{entry.means.label()} " " <small>{dags}</small></span>
                    <small class="truncate">{reason}</small>
                </div>
            }
            .into_any(),
        ]
    };
    let note = |text: String| view! { <Notice tone=Tone::Warn>{text}</Notice> };
    let nobody = move || {
        let title = if search.read().is_empty() { "Nobody is listed" } else { "Nobody matches" };
        view! {
            <EmptyState icon=Icon::People title>
                <p>"Newcomers, other ways and the ways around Airflow's roles are all counted."</p>
            </EmptyState>
        }
    };
    view! {
        <Page
            title="Who can"
            lead="Everyone who can do one thing, by any means. Pick a row to see why."
            actions=actions
            panel=move || view! { <WhyPanel engine=store.shown who /> }
        >
            <div class="toolbar who-can-tools">
                {ability_field}
                {dag_field}
                <SearchField label="Filter people or roles" value=search on_input=move |text: String| router.replace(Param::Search, &text) />
            </div>
            <div role="status"><h2>{move || answer.get().summary()}</h2></div>
            {move || answer.get().notes.iter().cloned().map(note).collect_view()}
            <DataTable
                label="People who can"
                columns=vec![Column::new("Person", "minmax(170px, 1fr)"), Column::new("How", "minmax(0, 2fr)")]
                len=move || shown.get().len()
                row
                row_height=48
                empty=nobody
            />
        </Page>
    }
}
