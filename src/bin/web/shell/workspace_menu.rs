use super::new_workspace;
use crate::{
    browser,
    saving::{Autosave, EXAMPLE, fetch_workspace, files},
    store::{Store, use_store},
    widgets::{FormDialog, Icon, Kind, Menu, MenuItem, opens},
};
use leptos::{html, prelude::*, task::spawn_local};
use rolecall::present::workspace::{EnvironmentCard, environment_name};

/// Goes back to the example if it is in the list, edited or not.
fn open_example(store: Store, autosave: Autosave) {
    if let Some(slot) = autosave.find(EnvironmentCard::is_example) {
        return autosave.switch_to(slot);
    }
    spawn_local(async move {
        let fetched = fetch_workspace(EXAMPLE).await;
        store.report(
            fetched.map(|example| store.add_workspace("Opened the example".into(), example)),
        );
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
    view! {
        <Menu label="Workspace">
            <MenuItem icon=Icon::Plus on:click=opens(new_workspace::dialog)>"New environment…"</MenuItem>
            <MenuItem icon=Icon::File on:click=move |_| _ = chooser.get().map(|chooser| chooser.click())>
                "Open a workspace file…"
            </MenuItem>
            <MenuItem icon=Icon::Eye on:click=move |_| open_example(store, autosave)>"Open the example"</MenuItem>
            <hr />
            <MenuItem
                icon=Icon::Check
                disabled=move || store.workspace().edits().is_empty()
                on:click=opens(applied_dialog)
            >
                "Mark the draft as applied…"
            </MenuItem>
            <MenuItem icon=Icon::Minus on:click=opens(remove_dialog)>"Remove this workspace…"</MenuItem>
            <MenuItem icon=Icon::Trash on:click=opens(erase_dialog)>"Erase everything…"</MenuItem>
        </Menu>
        <input node_ref=chooser type="file" accept=".json" hidden on:change=on_file />
    }
}

fn applied_dialog(on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let on_submit = move || {
        store.commit("Marked the draft as applied".into(), store.peek().applied());
        Ok(())
    };
    view! {
        <FormDialog title="Mark the draft as applied" submit="Mark as applied" on_submit on_close>
            <p>"The draft becomes the current state, and the plan and its rollback become empty."</p>
            <p>"Do this after running the plan. Importing again is surer, since it shows what really happened."</p>
        </FormDialog>
    }
    .into_any()
}

fn remove_dialog(on_close: Callback<()>) -> AnyView {
    let (store, autosave) = (use_store(), expect_context::<Autosave>());
    let title = format!("Remove {}", environment_name(&store.peek()));
    let on_submit = move || {
        autosave.remove();
        Ok(())
    };
    view! {
        <FormDialog title submit="Remove" kind=Kind::Danger on_submit on_close>
            <p>"This removes the workspace from this browser, with its draft and expectations, and cannot be undone. Other environments, files that you saved and Composer itself are not touched."</p>
        </FormDialog>
    }
    .into_any()
}

fn erase_dialog(on_close: Callback<()>) -> AnyView {
    let autosave = expect_context::<Autosave>();
    let on_submit = move || {
        spawn_local(autosave.erase());
        Ok(())
    };
    view! {
        <FormDialog title="Erase everything" submit="Erase" kind=Kind::Danger on_submit on_close>
            <p>"This removes every environment that Rolecall has in this browser, in all of its tabs, and cannot be undone. Files that you saved are not touched."</p>
        </FormDialog>
    }
    .into_any()
}
