//! Drop, pick or paste.

use super::kept;
use super::session::{Progress, Session, State};
use super::sources::{self, UnreadableFolder};
use crate::widgets::{
    Button, Chip, FileDrop, FileInput, FormDialog, Icon, TextField, opens, remembered,
};
use leptos::{ev, prelude::*, task::spawn_local};
use web_sys::DataTransfer;

pub fn view(session: Session) -> AnyView {
    let pasting = window_event_listener(ev::paste, move |event| {
        let is_typing = matches!(
            document().query_selector("input[type=text]:focus, textarea:focus, dialog[open]"),
            Ok(Some(_))
        );
        if let Some(transfer) = event.clipboard_data().filter(|_| !is_typing) {
            take(session, &transfer);
        }
    });
    on_cleanup(move || pasting.remove());
    let on_files = Callback::new(move |files| session.add(sources::picked(files)));
    let waiting = move || {
        let sources = &session.pending.read().sources;
        let chip = |source: &sources::Source| {
            let name = source.name.clone();
            view! { <Chip text=name.clone() on_remove=move || session.remove(&name) /> }.into_any()
        };
        let more =
            sources.len().checked_sub(MOST_CHIPS + 1).map(|more| format!("and {} more", more + 1));
        (sources.iter().take(MOST_CHIPS).map(chip).collect::<Vec<_>>(), more).into_any()
    };
    let is_first = move || session.pending.read().sources.is_empty();
    view! {
        <div class="import-intake" class:compact=move || !is_first()>
            <FileDrop on_drop=move |transfer| take(session, &transfer)>
                <div class="import-invitation">
                    <strong>{move || if is_first() { "Drop the zip, or any exports and DAG folders" } else { "Drop more to add them" }}</strong>
                    <p class="muted">"In any order. You can also paste a command’s output straight onto this page."</p>
                </div>
                <div class="wrap">
                    <FileInput label="Choose files" multiple=true on_files />
                    <FileInput label="Choose a folder" folder=true on_files />
                    <Button icon=Icon::Copy on:click=opens(paste)>"Paste text…"</Button>
                </div>
            </FileDrop>
            <div class="wrap">{waiting}</div>
        </div>
    }
    .into_any()
}

const MOST_CHIPS: usize = 24;

fn take(session: Session, transfer: &DataTransfer) {
    if transfer.files().is_none_or(|files| files.length() == 0) {
        let text = transfer.get_data("text/plain").unwrap_or_default();
        if text.is_empty() {
            // WebKitGTK keeps dropped files from the page.
            session.store.report(Err("The browser gave no file. Use “Choose files”.".into()));
        }
        return session.paste(&text);
    }
    let sources = sources::transferred(transfer);
    session.show_progress(Progress::unmeasured("Looking through the files"));
    spawn_local(async move {
        let sources = sources.await;
        // The user may have cancelled, or left the screen.
        if session.state.try_with_untracked(|state| !matches!(state, State::Waiting)) == Some(true)
        {
            match sources {
                Ok(sources) => session.add(sources),
                Err(UnreadableFolder(name)) => session.state.set(State::FolderFailed(name)),
            }
        }
    });
}

/// Back leaves the dialog open, so it may outlive the screen and its session.
fn paste(on_close: Callback<()>) -> AnyView {
    let pending = kept::pending();
    let text = remembered("import", "pasted", String::new());
    let on_submit = move || match text.get().trim() {
        "" => Err("there is no text yet".to_owned()),
        _ => {
            pending.write().paste(&text.get());
            text.set(String::new());
            Ok(())
        }
    };
    view! {
        <FormDialog title="Paste text" submit="Read it" wide=true on_submit on_close>
            <TextField
                label="Text"
                value=text
                multiline=true
                hint="A command's output, with its prompt and log lines; a spreadsheet's cells; or a role's name with its permissions from Airflow's UI."
            />
        </FormDialog>
    }
    .into_any()
}
