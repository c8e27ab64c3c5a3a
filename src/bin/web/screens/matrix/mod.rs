//! Matrix: people by folders or DAGs, as a heat map.

mod glyph;
mod grid;

use super::why::WhyPanel;
use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{Checkbox, Chip, EmptyState, Icon, Page, SearchField, Segmented, Select};
use leptos::prelude::*;
use rolecall::model::DagAbility;
use rolecall::present::{
    matrix::{Matrix, Options, Sides},
    route::{Param, Place},
    view_as,
};
use rolecall::text::query::{Choice, Query};

#[component]
pub fn MatrixScreen() -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let [ability, by, people, dags, only, person] =
        [Param::Ability, Param::By, Param::People, Param::Dags, Param::Only, Param::Person]
            .map(|name| router.param(name));
    let (folder, asked) = (router.param(Param::Folder), router.param(Param::Can));
    let ability = Memo::new(move |_| ability.get().parse().unwrap_or(DagAbility::View));
    let matrix = Memo::new(move |_| {
        let options = Options {
            ability: ability.get(),
            by_folder: by.read().is_empty(),
            people: Query::new(&people.get()),
            dags: Query::new(&dags.get()),
            folder: Some(folder.get()).filter(|folder| !folder.is_empty()),
        };
        let diff = (!only.read().is_empty()).then(|| store.diff.get());
        let sides = Sides { before: &store.current.get(), after: &store.shown.get() };
        Shared::new(Matrix::new(sides, &options, diff.as_deref()))
    });
    let is_empty =
        Memo::new(move |_| matrix.get().rows.is_empty() || matrix.get().columns.is_empty());
    let who = Memo::new(move |_| view_as::subject(&store.shown.get(), &person.get()));
    let choice =
        |each: DagAbility| Choice { label: each.label().into(), ..Choice::new(each.id(), "") };
    // An open Why follows the ability.
    let set_ability = move |id: String| {
        let can = if asked.read().is_empty() { "" } else { &id };
        router.go(router.here().with(Param::Ability, &id).with(Param::Can, can));
    };
    let opened = move || {
        let text = Some(folder.get()).filter(|folder| !folder.is_empty())?;
        let close = move || router.go(router.here().with(Param::Folder, "").with(Param::By, ""));
        Some(view! { <Chip text on_remove=close /> })
    };
    // Folders side by side means all of them.
    let set_columns = move |by: &'static str| {
        router.go(router.here().with(Param::By, by).with(Param::Folder, ""));
    };
    let nothing = move || {
        if !only.read().is_empty() {
            return view! {
                <EmptyState icon=Icon::Diff title="No change to show">
                    <p>
                        "Try another ability, or see all of them on "
                        <a href=Place::Changes.route().href()>"Changes"</a> "."
                    </p>
                </EmptyState>
            }
            .into_any();
        }
        view! {
            <EmptyState icon=Icon::Grid title="Nothing to show">
                <p>
                    <a href=Place::Matrix.route().href()>"Clear the filters"</a> ", or "
                    <a href=Place::Import.route().href()>"import people and DAGs"</a> "."
                </p>
            </EmptyState>
        }
        .into_any()
    };
    view! {
        <Page
            title="Matrix"
            lead="Who can do one thing, everywhere. Pick a cell to see why, or a folder to open it."
            panel=move || view! { <WhyPanel engine=store.shown who /> }
        >
            <div class="toolbar matrix-tools">
                <Select
                    label="Ability"
                    compact=true
                    choices=store.shown.get_untracked().catalog().abilities_on_dags().map(choice).collect()
                    value=Signal::derive(move || ability.get().to_string())
                    on_change=set_ability
                />
                <Segmented
                    label="Columns"
                    options=vec![("", "Folders"), ("dags", "DAGs")]
                    value=by
                    on_change=set_columns
                />
                {opened}
                <SearchField label="Filter people or roles" value=people on_input=move |text: String| router.replace(Param::People, &text) />
                <SearchField label="Filter folders or DAGs" value=dags on_input=move |text: String| router.replace(Param::Dags, &text) />
                <Checkbox
                    label="Only changes"
                    checked=move || !only.read().is_empty()
                    on_change=move |on| router.set(Param::Only, if on { "changes" } else { "" })
                />
            </div>
            <Show when=move || !is_empty.get() fallback=nothing>
                <grid::Grid matrix />
            </Show>
        </Page>
    }
}
