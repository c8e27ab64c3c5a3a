//! The policy without YAML: who belongs where, who is out of step, and the way back in step.

mod exceptions;
mod file;
mod panel;
mod start;
mod status;
mod table;

use crate::browser;
use crate::router::use_router;
use crate::shared::Shared;
use crate::store::{Store, use_store};
use crate::widgets::{Button, Icon, Menu, MenuItem, Page, Tabs, opens};
use leptos::prelude::*;
use rolecall::change::{ChangeError, policy::isolating, teams};
use rolecall::engine::Engine;
use rolecall::model::Policy;
use rolecall::present::{route::Param, teams::Board};

/// The policy against the shown environment. Empty while there is no policy.
type Shown = Memo<Shared<Board>>;

#[component]
pub fn Teams() -> impl IntoView {
    let (store, tab) = (use_store(), use_router().param(Param::Tab));
    let policy = Memo::new(move |_| store.workspace().policy().cloned());
    let has_policy = Memo::new(move |_| policy.read().is_some());
    let board = Memo::new(move |_| {
        let board = policy.get().zip(browser::today());
        let board = board.map(|(policy, today)| Board::new(&policy, &store.shown.get(), today));
        Shared::new(board.unwrap_or_default())
    });
    let complaints = RwSignal::new(Vec::new());
    let lead = move || {
        if has_policy.get() {
            board.get().summary()
        } else {
            "Say once who belongs where, and see who is out of step after each import.".to_owned()
        }
    };
    let actions = move || {
        let buttons = move || has_policy.get().then(buttons);
        view! { <div class="wrap">{file::opener(complaints)} {buttons}</div> }
    };
    let part = move || match tab.get().as_str() {
        "drift" => table::all_drift(board),
        "exceptions" => exceptions::tab(board),
        _ => table::teams(board),
    };
    let content = move || {
        if !has_policy.get() {
            return start::choices();
        }
        let options = vec![
            ("", "Teams"),
            ("drift", "Out of step"),
            ("exceptions", "Defaults and exceptions"),
        ];
        view! {
            {move || status::notices(&board.get())}
            <Tabs label="Parts of the policy" param=Param::Tab options />
            {part}
        }
        .into_any()
    };
    view! {
        <Page title="Teams" lead actions panel=move || panel::of_chosen_row(board)>
            {move || status::list_notice("The file was not opened:", complaints.get())}
            {content}
        </Page>
    }
}

fn buttons() -> AnyView {
    let store = use_store();
    let remove = move |_| store.commit("Removed the policy".into(), store.peek().with_policy(None));
    let isolate = move |_| {
        edit(store, "Made each folder a team".into(), |policy, draft| {
            *policy = isolating(policy, draft)
        })
    };
    view! {
        <Button icon=Icon::Download on:click=move |_| file::save(store)>"Save the file"</Button>
        <Button icon=Icon::Plus on:click=opens(start::add_team_dialog)>"Add a team"</Button>
        <Menu label="Policy">
            <MenuItem icon=Icon::Folder on:click=isolate>"Isolate teams by folder"</MenuItem>
            <MenuItem icon=Icon::Trash on:click=remove>"Remove the policy"</MenuItem>
        </Menu>
    }
    .into_any()
}

/// Changes the policy as one undoable step. `edit` returns what it did, in the past tense.
fn try_edit(
    store: Store,
    edit: impl FnOnce(&mut Policy, &Engine) -> Result<String, ChangeError>,
) -> Result<(), String> {
    let workspace = store.peek();
    let mut policy = workspace.policy().map(|policy| Policy::clone(policy)).unwrap_or_default();
    let label = edit(&mut policy, &store.draft.get_untracked())?;
    commit(store, label, policy);
    Ok(())
}

fn commit(store: Store, mut label: String, policy: Policy) {
    let changed = teams::with_policy(&store.peek(), policy);
    if changed.entries().len() < store.peek().entries().len() {
        label += ". What was drafted from the earlier policy is taken back: draft it again";
    }
    store.commit(label, changed);
}

/// As [`try_edit`], for what cannot fail.
fn edit(store: Store, label: String, edit: impl FnOnce(&mut Policy, &Engine)) {
    store.report(try_edit(store, |policy, draft| {
        edit(policy, draft);
        Ok(label)
    }));
}
