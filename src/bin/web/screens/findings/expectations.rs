//! What must stay true, and the two ways to add to it.

use super::{
    pickers::{many, one},
    report::Latest,
};
use crate::store::use_store;
use crate::widgets::{
    Button, EmptyState, FormDialog, Icon, IconButton, Kind, Notice, Select, WindowedList, badge,
    opens,
};
use leptos::prelude::*;
use rolecall::check::expectations::{Outcome, pinned, sentence};
use rolecall::engine::{Question, Verdict, Who};
use rolecall::present::{expectations::Form, view_as::why_route};
use rolecall::text::label::Tone;

pub fn tab(checked: Latest) -> AnyView {
    let store = use_store();
    let row = move |at: usize| {
        let Some(checked) = checked.get() else { return ().into_any() };
        let Some((expectation, outcome)) = checked.report.expectations.get(at).cloned() else {
            return ().into_any();
        };
        let statement = sentence(&checked.engine, &expectation);
        let why = match &outcome {
            Outcome::Fails(example) => Some(why_route(&example.who, &example.question).href()),
            _ => None,
        };
        let (title, label) = (statement.clone(), format!("Remove: {statement}"));
        let remove = move |_| {
            store.commit(
                "Removed an expectation".into(),
                store.peek().no_longer_expecting(&expectation),
            )
        };
        view! {
            <span class="outcome">{badge(outcome.label())}</span>
            <div class="grow">
                <p class="truncate" title=title><strong>{statement}</strong></p>
                <p class="truncate muted">{outcome.story().map(|story| view! { <a href=why>{story}</a> })}</p>
            </div>
            <IconButton icon=Icon::Trash label on:click=remove />
        }
        .into_any()
    };
    let empty = || {
        view! {
            <EmptyState icon=Icon::Pin title="Nothing is expected yet">
                <p>"Say what must stay true, such as “only finance and Admin can view finance”, or pin any answer in the Why panel."</p>
            </EmptyState>
        }
    };
    view! {
        <div class="toolbar">
            <p class="grow muted">"Checked after every edit, and by rolecall check in CI. Unknown does not pass."</p>
            <Button kind=Kind::Primary icon=Icon::Plus on:click=opens(dialog)>"Add an expectation"</Button>
        </div>
        <WindowedList
            label="Expectations"
            len=move || checked.get().map_or(0, |checked| checked.report.expectations.len())
            row
            row_height=56
            empty
        />
    }
    .into_any()
}

fn dialog(on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let (draft, first) = (store.draft, Form::default());
    let who = RwSignal::new(first.who);
    let [claim, ability, dags] = [first.claim, first.ability, first.dags].map(RwSignal::new);
    let form = move || Form {
        who: who.get(),
        claim: claim.get(),
        ability: ability.get(),
        dags: dags.get(),
    };
    let on_submit = move || {
        let expectation = untrack(|| form().expectation(&draft.get()))?;
        store.commit("Added an expectation".into(), store.peek().expecting(expectation));
        Ok(())
    };
    let is_about_dags = Memo::new(move |_| {
        Form { ability: ability.get(), ..Form::default() }.is_about_dags(&draft.get())
    });
    let scope = move || is_about_dags.get().then(|| one("On which DAGs", Form::scopes, dags));
    let statement = move || {
        let statement = sentence(&draft.get(), &form().expectation(&draft.get()).ok()?);
        Some(view! { <Notice tone=Tone::Accent>{statement}</Notice> }.into_any())
    };
    let abilities = Form::abilities(&draft.get_untracked());
    view! {
        <FormDialog title="Add an expectation" submit="Add" on_submit on_close>
            {many("Who", Form::audiences, who)}
            <Select label="Claim" choices=Form::claims() value=claim on_change=move |value| claim.set(value) />
            <Select label="Do what" choices=abilities value=ability on_change=move |value| ability.set(value) />
            {scope}
            {statement}
        </FormDialog>
    }
    .into_any()
}

/// Keeps the shown answer as an expectation, or stops keeping it. An unknown one cannot be kept.
#[component]
pub fn PinButton(who: Who, question: Question) -> impl IntoView {
    let store = use_store();
    move || {
        let verdict = Some(store.shown.get().check(&who, &question))
            .filter(|verdict| *verdict != Verdict::Unknown)?;
        let expectation = pinned(&who, &question, verdict);
        let is_pinned = store.workspace().expectations().contains(&expectation);
        let toggle = move |_| {
            if is_pinned {
                store.commit(
                    "Removed an expectation".into(),
                    store.peek().no_longer_expecting(&expectation),
                );
            } else {
                store.commit(
                    "Pinned the answer as an expectation".into(),
                    store.peek().expecting(expectation.clone()),
                );
            }
        };
        let label = if is_pinned { "Unpin this answer" } else { "Pin as an expectation" };
        Some(view! { <p><Button icon=Icon::Pin on:click=toggle>{label}</Button></p> }.into_any())
    }
}
