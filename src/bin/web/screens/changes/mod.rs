//! Changes: who gains and loses what, the edits that cause it, then the export.

mod edits;
mod upgrade;

use super::review::ReviewList;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{Badge, Card, EmptyState, Icon, Page, WindowedList};
use leptos::prelude::*;
use rolecall::engine::Diff;
use rolecall::present::{route::Place, workspace::previewed_version};
use rolecall::review::{Headcount, Review, SideEffect, side_effects};
use rolecall::text::{
    label::Tone,
    words::{count, number},
};

fn edit_count() -> Memo<usize> {
    let store = use_store();
    Memo::new(move |_| store.workspace().entries().len())
}

#[component]
pub fn Changes() -> impl IntoView {
    let edits = edit_count();
    let nothing = || {
        view! {
            <EmptyState icon=Icon::Diff title="The draft changes nothing yet">
                <p>
                    "Edit " <a href=Place::People.route().href()>"people"</a> ", "
                    <a href=Place::Roles.route().href()>"roles"</a> " or "
                    <a href=Place::Dags.route().href()>"DAGs"</a> ", or fix a "
                    <a href=Place::Findings.route().href()>"finding"</a>
                    ". This screen then says whose access changes, and gives the commands that make it real."
                </p>
            </EmptyState>
        }
    };
    view! {
        <Page title="Changes" lead="What the draft does to people's access, and how to make it real.">
            <Show when=move || edits.get() != 0 fallback=nothing>
                <edits::Stalled />
                <div class="changes">
                    <Outcome />
                    <edits::Edits />
                </div>
                <super::exports::Exports />
            </Show>
        </Page>
    }
}

#[component]
fn Outcome() -> impl IntoView {
    let store = use_store();
    move || {
        if previewed_version(&store.workspace()).is_some() {
            return upgrade::checklist();
        }
        let (before, after) = (store.current.get(), store.draft.get());
        let review = Shared::new(Review::of(Diff::clone(&store.diff.get()), &before, &after));
        let effects = side_effects(&before, &after, store.peek().edits());
        let lead = review.lead(&effects);
        view! {
            <Card title=lead.headline lead=lead.rest>
                <ReviewList review linked=true />
                {effects.into_iter().map(side_effect).collect_view()}
            </Card>
        }
        .into_any()
    }
}

fn side_effect(effect: SideEffect) -> impl IntoView {
    let SideEffect { summary, details, .. } = effect;
    let len = details.len();
    let detail = move |at: usize| {
        let text = details.get(at).cloned().unwrap_or_default();
        let title = text.clone();
        view! { <span class="truncate" title=title>{text}</span> }.into_any()
    };
    view! {
        <div class="cause">
            <p><Badge tone=Tone::Warn>"Side effect"</Badge></p>
            <details>
                <summary>{summary}</summary>
                <WindowedList label="Details" len row=detail row_height=30 />
            </details>
        </div>
    }
}

/// For the navigation.
#[component]
pub fn EditCount() -> impl IntoView {
    let edits = edit_count();
    move || {
        let edits = edits.get();
        (edits > 0).then(|| view! { <Badge tone=Tone::Accent>{number(edits)}</Badge> })
    }
}

/// For the top bar.
#[component]
pub fn RunningCount() -> impl IntoView {
    let (store, edits) = (use_store(), edit_count());
    let words = move || {
        // The checklist counts a preview in its own way, and says how.
        let change = match previewed_version(&store.workspace()) {
            Some(_) => "a preview".to_owned(),
            None => {
                Headcount::in_brief(&store.diff.get(), &store.current.get(), &store.draft.get())
            }
        };
        format!("{} · {change}", count(edits.get(), "edit"))
    };
    view! {
        <Show when=move || edits.get() != 0>
            <a class="running-count truncate" href=Place::Changes.route().href()>{words}</a>
        </Show>
    }
}
