//! The draft's edits by the action that made them, and those that no longer apply.

use crate::shared::Shared;
use crate::store::{Store, use_store};
use crate::widgets::{Badge, Button, Card, Icon, IconButton, Kind, WindowedList};
use leptos::prelude::*;
use rolecall::change::stalled::Remedy;
use rolecall::model::Edit;
use rolecall::present::workspace::{
    EditRow, StalledGroup, edit_rows, no_longer_apply, previewed_version, stalled_groups,
};
use rolecall::review::edits::describe;
use rolecall::text::{
    label::Tone,
    words::{capitalized, count, number},
};
use rolecall::workspace::{Action, Entry, Standing};
use std::ops::Range;

const MOST_REASONS: usize = 20;
const MOST_EDITS_OF_A_REASON: usize = 4;

#[component]
pub fn Edits() -> impl IntoView {
    let store = use_store();
    let toggled = RwSignal::new(Vec::new());
    let rows = Memo::new(move |_| Shared::new(edit_rows(&store.workspace(), &toggled.read())));
    let row = move |at: usize| match rows.get().get(at).cloned() {
        Some(EditRow::Action { action, entries, is_open }) => {
            action_row(store, action, entries, is_open, toggled)
        }
        Some(EditRow::Edit { entry, is_nested }) => {
            let entry = store.peek().entries().get(entry).cloned();
            entry.map(|entry| edit_row(store, entry, is_nested)).into_any()
        }
        None => ().into_any(),
    };
    let discard = move |_| store.revert("Discarded the draft".into(), &store.peek().all_edits());
    view! {
        <Card
            title="Edits in the draft"
            actions=move || view! { <Button kind=Kind::Danger on:click=discard>"Discard all"</Button> }
        >
            <WindowedList label="Edits" len=Signal::derive(move || rows.get().len()) row row_height=48 />
        </Card>
    }
}

fn action_row(
    store: Store,
    action: Action,
    entries: Range<usize>,
    is_open: bool,
    toggled: RwSignal<Vec<Action>>,
) -> AnyView {
    let (text, size) = (action.label.to_string(), count(entries.len(), "edit"));
    let (title, button, done) =
        (text.clone(), format!("Revert: {text}"), format!("Reverted: {text}"));
    let revert = move |_| {
        let edits = store.peek().all_edits();
        store.revert(done.clone(), edits.get(entries.clone()).unwrap_or_default());
    };
    let toggle = move |_| {
        let mut toggled = toggled.write();
        match toggled.iter().position(|other| *other == action) {
            Some(position) => drop(toggled.remove(position)),
            None => toggled.push(action.clone()),
        }
    };
    view! {
        <button type="button" class="grow action" title=title aria-expanded=is_open.to_string() on:click=toggle>
            {Icon::ChevronRight.view()}
            <span class="grow"><strong class="truncate">{text}</strong> <small>{size}</small></span>
        </button>
        <IconButton icon=Icon::Undo label=button on:click=revert />
    }
    .into_any()
}

fn edit_row(store: Store, Entry { edit, standing, .. }: Entry, is_nested: bool) -> AnyView {
    let text = describe(&edit, store.draft.get().catalog());
    let (label, done) = (format!("Revert: {text}"), format!("Reverted: {text}"));
    let (title, mark) = match standing {
        Standing::Applies => (text.clone(), None),
        Standing::Idle => (
            format!("{text}: other edits make it needless for now"),
            Some((Tone::Neutral, "No effect")),
        ),
        Standing::Stalled(why) => (format!("{text}: {why}"), Some((Tone::Warn, "Stalled"))),
    };
    let revert = move |_| store.revert(done.clone(), std::slice::from_ref(&edit));
    view! {
        <span class="grow edit" class:nested=is_nested title=title>{text}</span>
        {mark.map(|(tone, word)| view! { <Badge tone>{word}</Badge> })}
        <IconButton icon=Icon::Undo label on:click=revert />
    }
    .into_any()
}

#[component]
pub fn Stalled() -> impl IntoView {
    let store = use_store();
    move || {
        let workspace = store.workspace();
        let edits: Vec<Edit> = workspace.stalled().iter().map(|(edit, _)| edit.clone()).collect();
        if edits.is_empty() {
            return None;
        }
        let lead = match previewed_version(&workspace) {
            Some(version) => format!("The preview of {version} leaves them out. They are kept for when it ends."),
            None => "They are kept, and apply again when they can. There is no plan until each is settled or discarded.".to_owned(),
        };
        let groups = stalled_groups(&workspace);
        let hidden = groups.len().saturating_sub(MOST_REASONS);
        let title = no_longer_apply(edits.len());
        let has_several = groups.len() > 1;
        let discard_all =
            move || has_several.then(|| discard(store, "Discard these", edits.clone()));
        Some(view! {
            <div class="stalled">
                <Card title lead actions=discard_all>
                    {groups.into_iter().take(MOST_REASONS).map(|group| reason(store, group)).collect_view()}
                    <p class="muted">
                        {(hidden > 0).then(|| format!("And {}. The list of edits marks each.", count(hidden, "more reason")))}
                    </p>
                </Card>
            </div>
        })
    }
}

fn reason(store: Store, StalledGroup { reason, edits, remedy }: StalledGroup) -> AnyView {
    let catalog = store.draft.get_untracked().catalog();
    let mut lines: Vec<_> =
        edits.iter().take(MOST_EDITS_OF_A_REASON).map(|edit| describe(edit, catalog)).collect();
    if edits.len() > lines.len() {
        lines.push(format!("and {} more", number(edits.len() - lines.len())));
    }
    let settle = remedy.map(|Remedy { button, proposal, replaces }| {
        let replaced = if replaces { edits.clone() } else { Vec::new() };
        let settle = move |_| store.replace_edits(&replaced, proposal.clone());
        view! { <Button on:click=settle>{button}</Button> }.into_any()
    });
    view! {
        <div class="reason">
            <div class="grow">
                <strong>{capitalized(&reason)}</strong>
                <ul class="muted">{lines.into_iter().map(|line| view! { <li>{line}</li> }).collect_view()}</ul>
            </div>
            <div class="wrap">{settle} {discard(store, "Discard", edits)}</div>
        </div>
    }
    .into_any()
}

fn discard(store: Store, button: &'static str, edits: Vec<Edit>) -> AnyView {
    let discard =
        move |_| store.revert(format!("Discarded {}", count(edits.len(), "edit")), &edits);
    view! { <Button kind=Kind::Danger on:click=discard>{button}</Button> }.into_any()
}
