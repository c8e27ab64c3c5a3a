use super::new_workspace::NewWorkspace;
use crate::{
    browser,
    saving::{Autosave, EXAMPLE, fetch_workspace, files},
    store::{Store, use_store},
    widgets::{FormDialog, Icon, Kind, Menu, MenuItem},
};
use leptos::{html, prelude::*, task::spawn_local};

#[derive(Clone, Copy)]
enum Question {
    New,
    Applied,
    Erase,
}

/// Opens a workspace of this site, as a step that can be undone.
pub fn open_path(store: Store, path: String) {
    spawn_local(async move {
        let fetched = fetch_workspace(&path).await;
        store.report(fetched.map(|workspace| store.commit(format!("Opened {path}"), workspace)));
    });
}

#[component]
pub fn WorkspaceMenu() -> impl IntoView {
    let store = use_store();
    let autosave = expect_context::<Autosave>();
    let chooser = NodeRef::<html::Input>::new();
    let on_file = move |event| {
        if let Some(file) = browser::take_files(&event).pop() {
            spawn_local(files::open(store, file));
        }
    };
    let question = RwSignal::new(None);
    let on_close = Callback::new(move |()| question.set(None));
    let mark_applied = Callback::new(move |()| {
        store.commit("Marked the draft as applied".into(), store.peek().applied());
        Ok(())
    });
    let erase = Callback::new(move |()| {
        spawn_local(autosave.erase());
        Ok(())
    });
    let dialog = move |question| {
        match question {
        Question::New => view! { <NewWorkspace on_close /> }.into_any(),
        Question::Applied => view! {
            <FormDialog title="Mark the draft as applied" submit="Mark as applied" on_submit=mark_applied on_close>
                <p>"The draft becomes the current state, and the plan and its rollback become empty."</p>
                <p>"Do this after running the plan. Importing again is surer, since it shows what really happened."</p>
            </FormDialog>
        }
        .into_any(),
        Question::Erase => view! {
            <FormDialog title="Erase everything" submit="Erase" kind=Kind::Danger on_submit=erase on_close>
                <p>"This removes all that Rolecall has stored in this browser, and cannot be undone. Files that you saved are not touched."</p>
            </FormDialog>
        }
        .into_any(),
    }
    };
    view! {
        <Menu label="Workspace">
            <MenuItem icon=Icon::Plus on:click=move |_| question.set(Some(Question::New))>"New environment…"</MenuItem>
            <MenuItem icon=Icon::File on:click=move |_| _ = chooser.get().map(|chooser| chooser.click())>
                "Open a workspace file…"
            </MenuItem>
            <MenuItem icon=Icon::Eye on:click=move |_| open_path(store, EXAMPLE.into())>"Open the example"</MenuItem>
            <hr />
            <MenuItem
                icon=Icon::Check
                disabled=move || store.workspace().edits().is_empty()
                on:click=move |_| question.set(Some(Question::Applied))
            >
                "Mark the draft as applied…"
            </MenuItem>
            <MenuItem icon=Icon::Trash on:click=move |_| question.set(Some(Question::Erase))>"Erase everything…"</MenuItem>
        </Menu>
        <input node_ref=chooser type="file" accept=".json" hidden on:change=on_file />
        {move || question.get().map(dialog)}
    }
}
