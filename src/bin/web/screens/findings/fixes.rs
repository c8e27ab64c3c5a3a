//! The smallest changes that would turn one answer around, for the Why panel.

use super::{impact, report::after_paint};
use crate::store::use_store;
use crate::widgets::{Button, FormDialog, Kind, Section, opens};
use leptos::{prelude::*, task::spawn_local};
use rolecall::change::fixes::{self, Offer};
use rolecall::check::findings::broken_expectations;
use rolecall::engine::{Question, Verdict, Who};
use wasm_bindgen_futures::JsFuture;

#[component]
pub fn Fixes(who: Who, question: Question) -> impl IntoView {
    let store = use_store();
    move || {
        let (draft, shown) = (store.draft.get(), store.shown.get());
        let (title, grants) = match shown.check(&who, &question) {
            Verdict::Unknown => return ().into_any(),
            Verdict::Deny => ("Smallest fixes", Vec::new()),
            Verdict::Allow => {
                ("To deny it, all of these must go", fixes::grants_behind(&shown, &who, &question))
            }
        };
        let offers = if draft == shown {
            offers(who.clone(), question.clone())
        } else {
            muted("Fixes change the draft: switch to Draft to see them.")
        };
        let grants = (!grants.is_empty()).then(|| {
            view! { <ul>{grants.into_iter().map(|grant| view! { <li>{grant}</li> }).collect_view()}</ul> }
        });
        view! { <Section title>{grants} {offers}</Section> }.into_any()
    }
}

fn muted(text: &'static str) -> AnyView {
    view! { <p class="muted">{text}</p> }.into_any()
}

/// Each trial builds a whole engine, so the page gets a turn between them.
fn offers(who: Who, question: Question) -> AnyView {
    let store = use_store();
    let found = RwSignal::new(None::<Vec<Offer>>);
    let search = async move {
        let (workspace, draft) = (store.peek(), store.draft.get_untracked());
        let mut tried = Vec::new();
        for trial in fixes::trials(&workspace, &draft, &who, &question) {
            tried.push(trial);
            let turn = js_sys::Promise::new(&mut |resume, _| {
                _ = window().set_timeout_with_callback(&resume)
            });
            if JsFuture::from(turn).await.is_err() || found.is_disposed() {
                return;
            }
        }
        found.try_set(Some(fixes::best(tried)));
    };
    after_paint(0, move || spawn_local(search));
    (move || match found.get() {
        None => muted("Trying changes…"),
        Some(offers) if offers.is_empty() => {
            muted("No small change that Rolecall can make would do it and outlast the next sync.")
        }
        Some(offers) => offers.into_iter().map(offer).collect_view().into_any(),
    })
    .into_any()
}

fn offer(offer: Offer) -> AnyView {
    let (store, label, gist) = (use_store(), offer.fix.label.clone(), offer.gist());
    let done = format!("Applied: {label}");
    let edits = offer.fix.edits.clone();
    let broken =
        Memo::new(move |_| broken_expectations(&store.workspace(), &store.draft.get(), &edits));
    let review = opens(move |on_close| {
        let (Offer { fix, impact, .. }, done) = (offer.clone(), done.clone());
        let effect = (impact::warnings(broken.get()), impact::details(impact, fix.edits.clone()));
        let on_submit = move || store.try_edit(done.clone(), fix.edits.clone());
        view! { <FormDialog title=fix.label submit="Apply" wide=true on_submit on_close>{effect}</FormDialog> }.into_any()
    });
    let name = label.clone();
    view! {
        <div class="offer" role="group" aria-label=name>
            <div class="row">
                <strong class="grow">{label}</strong>
                <Button kind=Kind::Plain on:click=review>"Review…"</Button>
            </div>
            <ul class="muted">{gist.into_iter().map(|line| view! { <li>{line}</li> }).collect_view()}</ul>
            {move || impact::warnings(broken.get())}
        </div>
    }
    .into_any()
}
