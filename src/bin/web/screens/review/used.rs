//! The lost access that the event log shows to be in use, by team, each with its smallest fix.

use crate::browser;
use crate::screens::findings::fix_effects;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{Button, Icon, Kind, Notice};
use leptos::{prelude::*, task::spawn_local};
use rolecall::change::{Proposal, fixes};
use rolecall::check::findings::FixEffects;
use rolecall::engine::{Engine, Who};
use rolecall::review::{LostUse, UsedAccess};
use rolecall::text::{
    label::Tone,
    words::{count, number},
};
use rolecall::workspace::Workspace;
use std::{cell::RefCell, cmp::Reverse};

/// How many lines of a team are shown at first, and how many each press of the button adds.
const PAGE: usize = 5;
const MOST_TEAMS: usize = 40;

thread_local! {
    /// The teams that are unfolded. Applying a fix draws the list anew, and they should stay so.
    static OPENED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Nothing without a log. Fixes can be applied only if `after` is the draft.
pub fn lost_in_use(before: &Engine, after: Shared<Engine>, is_draft: bool) -> AnyView {
    let used = UsedAccess::between(before, &after);
    let Some(summary) = used.summary() else { return ().into_any() };
    let tone = if used.lost.is_empty() { Tone::Good } else { Tone::Warn };
    let base = if is_draft {
        use_store().peek()
    } else {
        Shared::new(Workspace::new(after.environment().clone()))
    };
    let mender = Mender { base, after, is_draft };
    let teams = used.by_team();
    let hidden = teams.len().saturating_sub(MOST_TEAMS);
    let is_alone = teams.len() == 1;
    let team =
        |(name, lost): (Option<&str>, Vec<&LostUse>)| team(name, &lost, is_alone, mender.clone());
    let teams: Vec<_> = teams.into_iter().take(MOST_TEAMS).map(team).collect();
    view! {
        <div class="in-use" role="group" aria-label="Lost access that was in use">
            <Notice tone>{summary}</Notice>
            {teams}
            <p class="muted">{(hidden > 0).then(|| format!("And {}.", count(hidden, "more team")))}</p>
        </div>
    }
    .into_any()
}

/// Where fixes are tried.
#[derive(Clone)]
struct Mender {
    base: Shared<Workspace>,
    after: Shared<Engine>,
    is_draft: bool,
}

fn team(name: Option<&str>, lost: &[&LostUse], is_alone: bool, mender: Mender) -> AnyView {
    let people = lost.chunk_by(|a, b| a.email == b.email).count();
    let actions = lost.iter().map(|lost| lost.count as usize).sum();
    let name = name.map_or("Outside any folder".to_owned(), |name| format!("dags/{name}"));
    let size = format!("{} by {}", count(actions, "action"), count(people, "person"));
    let mut lost: Vec<LostUse> = lost.iter().map(|&lost| lost.clone()).collect();
    lost.sort_by_key(|lost| Reverse(lost.count));
    let total = lost.len();
    // Fixes are looked for only once the team is opened.
    let shown = RwSignal::new(0);
    let line = move |at: usize| lost.get(at).map(|lost| line(lost, mender.clone()));
    let is_open = is_alone || OPENED.with_borrow(|opened| opened.contains(&name));
    let own = name.clone();
    let on_toggle = move |event: web_sys::Event| {
        shown.update(|shown| *shown = PAGE.max(*shown));
        OPENED.with_borrow_mut(|opened| {
            opened.retain(|other| *other != own);
            if event_target::<web_sys::Element>(&event).has_attribute("open") {
                opened.push(own.clone());
            }
        });
    };
    view! {
        <details open=is_open on:toggle=on_toggle>
            <summary><strong>{name}</strong> " " <span class="muted">{size}</span></summary>
            <For each=move || 0..total.min(shown.get()) key=|at| *at children=line />
            <Show when=move || shown.get().lt(&total)>
                <Button kind=Kind::Quiet icon=Icon::ChevronDown on:click=move |_| *shown.write() += 2 * PAGE>
                    {move || format!("{} more", number(total.saturating_sub(shown.get())))}
                </Button>
            </Show>
        </details>
    }
    .into_any()
}

#[derive(Clone)]
enum Search {
    Running,
    Found { fix: Proposal, effects: FixEffects },
    Nothing,
}

fn line(lost: &LostUse, Mender { base, after, is_draft }: Mender) -> AnyView {
    let store = use_store();
    let (who, question) = (Who::Person(lost.email.clone()), lost.question());
    let search = RwSignal::new(Search::Running);
    spawn_local(async move {
        let mut tried = Vec::new();
        browser::next_turn().await;
        if let Some(question) = question.filter(|_| !search.is_disposed()) {
            // Each trial builds a whole engine, so the page gets a turn between them.
            for trial in fixes::trials(&base, &after, &who, &question) {
                tried.push(trial);
                browser::next_turn().await;
                if search.is_disposed() {
                    return;
                }
            }
        }
        search.try_set(match fixes::best(tried).into_iter().next() {
            Some(offer) => {
                Search::Found { effects: FixEffects::of(&offer, &base, &after), fix: offer.fix }
            }
            None => Search::Nothing,
        });
    });
    let advice = move || match search.get() {
        Search::Running => "Looking for the smallest fix…".to_owned(),
        Search::Found { fix, .. } => format!("Smallest fix: {}", fix.label),
        Search::Nothing => "No small change is sure to give it back.".to_owned(),
    };
    let effects = move || match search.get() {
        Search::Found { effects, .. } => fix_effects(effects),
        Search::Running | Search::Nothing => ().into_any(),
    };
    let button = move || {
        let Search::Found { fix, .. } = search.get() else { return None };
        let apply = move |_| store.edit(format!("Applied: {}", fix.label), fix.edits.clone());
        is_draft.then(|| view! { <Button on:click=apply>"Apply"</Button> })
    };
    view! {
        <div class="row lost">
            <div class="grow"><p>{lost.sentence()}</p> <small>{advice}</small> {effects}</div>
            {button}
        </div>
    }
    .into_any()
}
