//! Roles side by side.

use crate::router::use_router;
use crate::store::use_store;
use crate::widgets::{Checkbox, Chip, EmptyState, Icon, Picker, Select};
use leptos::prelude::*;
use rolecall::present::{
    choices,
    roles::comparison::{Comparison, ComparisonRow},
    route::Param,
    workspace::releases,
};

/// The address holds the names one a line, since no role's name has a line break.
pub fn chosen_roles() -> AnyView {
    let (store, router) = (use_store(), use_router());
    let (names, only_differences) = (router.param(Param::Roles), RwSignal::new(false));
    let set = move |role: &str, included: bool| {
        let names = names.get();
        let mut kept: Vec<_> = names.lines().filter(|name| *name != role).collect();
        if included {
            kept.push(role);
        }
        router.set(Param::Roles, &kept.join("\n"));
    };
    let chip = move |role: &str| {
        let role = role.to_owned();
        view! { <Chip text=role.clone() on_remove=move || set(&role, false) /> }
    };
    let content = move || {
        match Comparison::of(&store.shown.get(), &names.get().lines().collect::<Vec<_>>()) {
        comparison if comparison.roles.is_empty() => view! {
            <EmptyState icon=Icon::Columns title="Pick roles to compare">"Each gets a column, with its actions on every resource."</EmptyState>
        }
        .into_any(),
        comparison => table(comparison, only_differences.get()),
    }
    };
    view! {
        <div class="toolbar">
            <Picker label="Add a role to compare" choices=move || choices::roles(&store.shown.get()) on_pick=move |role: String| set(&role, true) />
            <div class="wrap grow">{move || names.get().lines().map(chip).collect_view()}</div>
            <Checkbox label="Only differences" checked=only_differences on_change=move |on| only_differences.set(on) />
        </div>
        {content}
    }
    .into_any()
}

pub fn default_roles() -> AnyView {
    let (store, router) = (use_store(), use_router());
    let asked = router.param(Param::Version);
    let release = move || asked.read().parse().unwrap_or(store.shown.get().environment().release);
    view! {
        <div class="toolbar">
            <Select
                label="Airflow version"
                compact=true
                choices=releases()
                value=move || release().to_string()
                on_change=move |to: String| router.set(Param::Version, &to)
            />
            <small class="grow">"As recorded from Airflow. The last role is Composer's, and exists once per-folder roles are on."</small>
        </div>
        {move || table(Comparison::defaults(release()), false)}
    }
    .into_any()
}

fn table(comparison: Comparison, only_differences: bool) -> AnyView {
    let cell = |actions: String| {
        if actions.is_empty() {
            view! { <span class="muted">"–"</span> }.into_any()
        } else {
            actions.into_any()
        }
    };
    let rows = comparison.rows.into_iter().filter(|row| row.differs || !only_differences);
    let rows = rows.map(|ComparisonRow { resource, cells, .. }| {
        (resource, cells.into_iter().map(cell).collect())
    });
    sheet(
        "Roles side by side",
        comparison.roles.iter().map(ToString::to_string).collect(),
        rows.collect(),
    )
}

/// A table with a row for each resource, which scrolls under its headings.
pub fn sheet(
    label: &'static str,
    headings: Vec<String>,
    rows: Vec<(String, Vec<AnyView>)>,
) -> AnyView {
    let none = rows.is_empty().then(|| view! { <p class="nobody">"Nothing to show"</p> });
    let heading = |text: String| view! { <th scope="col">{text}</th> };
    let row = |(resource, cells): (String, Vec<AnyView>)| {
        let cells = cells.into_iter().map(|cell| view! { <td>{cell}</td> });
        view! { <tr><th scope="row">{resource}</th> {cells.collect_view()}</tr> }
    };
    view! {
        <div class="sheet" role="region" aria-label=label tabindex="0">
            <table>
                <thead><tr>{heading("Resource".into())} {headings.into_iter().map(heading).collect_view()}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
            {none}
        </div>
    }
    .into_any()
}
