//! How the shown environment stands against the policy, and the button that drafts the way there.

use crate::browser;
use crate::screens::findings::after_paint;
use crate::shared::Shared;
use crate::store::{Side, Store, use_store};
use crate::widgets::{Button, Icon, Kind, LinkButton, Notice};
use leptos::prelude::*;
use rolecall::change::policy::compile;
use rolecall::check::expectations::{check_all, sentence};
use rolecall::engine::{Engine, Survey};
use rolecall::present::{route::Place, teams::Board};
use rolecall::text::{label::Tone, words::count};

pub fn notices(board: &Shared<Board>) -> AnyView {
    let store = use_store();
    if !board.mistakes.is_empty() {
        return list_notice("The policy cannot be applied here yet:", board.mistakes.clone());
    }
    let (compiled, is_draft) = (&board.compiled, store.shown.get() == store.draft.get());
    let has_plan = is_draft && !store.workspace().edits().is_empty();
    let subject = if has_plan { "The draft" } else { "The environment" };
    let standing = if compiled.drift.is_empty() {
        let plan = has_plan.then(|| view! { <LinkButton href=Place::Changes.route().href() icon=Icon::Diff>"Review the changes"</LinkButton> });
        view! {
            <Notice tone=Tone::Good>
                <div class="with-control"><span class="grow">{subject} " is in step with the policy."</span> {plan}</div>
            </Notice>
        }
        .into_any()
    } else {
        let button = compiled.has_edits().then(|| {
            view! { <Button kind=Kind::Primary icon=Icon::Wand on:click=move |_| reconcile(store)>"Draft the changes"</Button> }
        });
        let text = format!("{subject} is out of step: {}.", compiled.summary());
        view! {
            <Notice tone=Tone::Warn>
                <div class="with-control"><span class="grow">{text}</span> {button}</div>
            </Notice>
        }
        .into_any()
    };
    let broken = RwSignal::new(Vec::new());
    if !compiled.has_edits() {
        let (board, engine) = (board.clone(), store.shown.get());
        after_paint(0, move || broken.set(broken_promises(&board, &engine)));
    }
    let broken = move || {
        let many = count(broken.read().len(), "promise");
        list_notice(&format!("{many} of the policy cannot be shown to hold:"), broken.get())
    };
    let notes = compiled.notes.join(" ");
    view! { {standing} {broken} {(!notes.is_empty()).then(|| view! { <small>{notes}</small> })} }
        .into_any()
}

/// What the policy expects and its edits cannot bring about.
fn broken_promises(board: &Board, engine: &Engine) -> Vec<String> {
    let expectations = &board.compiled.expectations;
    let outcomes = check_all(&Survey::new(engine), expectations);
    let mut broken = Vec::new();
    for (expectation, outcome) in expectations.iter().zip(outcomes) {
        if let Some(story) = outcome.story() {
            broken.push(format!("{}. {story}", sentence(engine, expectation)));
        }
    }
    broken
}

/// It works from the draft, whichever side is shown.
fn reconcile(store: Store) {
    let (Some(policy), Some(today)) = (store.peek().policy().cloned(), browser::today()) else {
        return;
    };
    store.side.set(Side::Draft);
    if let Ok(compiled) = compile(&policy, &store.draft.get_untracked(), today) {
        store.propose(|_| compiled.proposal());
    }
}

/// Nothing if there are no lines.
pub fn list_notice(title: &str, lines: Vec<String>) -> AnyView {
    if lines.is_empty() {
        return ().into_any();
    }
    let title = title.to_owned();
    let items = lines.into_iter().map(|line| view! { <li>{line}</li> }).collect_view();
    view! {
        <Notice tone=Tone::Bad>
            <p>{title}</p>
            <ul class="lines" tabindex="0">{items}</ul>
        </Notice>
    }
    .into_any()
}
