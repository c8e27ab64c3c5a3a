//! What the user must know whichever screen they are on.

use super::workspace_menu::open_path;
use crate::browser;
use crate::router::use_router;
use crate::saving::{Autosave, Status, files};
use crate::store::{Side, use_store};
use crate::widgets::{Button, Kind, LinkButton, Notice};
use leptos::prelude::*;
use rolecall::present::{route::Place, workspace::is_example};
use rolecall::text::label::Tone;

#[component]
pub fn Banners() -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let autosave = expect_context::<Autosave>();
    let status = Memo::new(move |_| autosave.status.get());
    let on_example = move || is_example(&store.workspace()) && router.place.get() != Place::Import;
    let edited_link = autosave.link.get_value().filter(|_| status.get_untracked() == Status::Saved);
    let edited_link = RwSignal::new(edited_link);
    let link_notice = move |path: String| {
        let text = format!("This is your edited copy of {path}, which may have changed since.");
        let reopen = move |_| {
            edited_link.set(None);
            open_path(store, path.clone());
        };
        view! {
            <Notice>
                <span class="grow">{text}</span>
                <Button on:click=reopen>"Open the original"</Button>
                <Button on:click=move |_| edited_link.set(None)>"Keep my copy"</Button>
            </Notice>
        }
    };
    view! {
        <div class="banners">
            {move || storage_notice(status.get(), autosave)}
            {move || edited_link.get().map(link_notice)}
            <Show when=on_example>
                <Notice tone=Tone::Accent>
                    <span class="grow">"This is an example, with a few real mistakes in it. Change anything."</span>
                    <LinkButton href=Place::Import.route().href() kind=Kind::Primary>"Import your own"</LinkButton>
                </Notice>
            </Show>
            <Show when=move || store.side.get() == Side::Current>
                <Notice>"This is the environment as it is now. An edit switches back to the draft."</Notice>
            </Show>
        </div>
    }
}

fn storage_notice(status: Status, autosave: Autosave) -> Option<AnyView> {
    let store = use_store();
    let content = match status {
        Status::Untouched | Status::Saving | Status::Saved => return None,
        Status::Failed => view! {
            <span class="grow">
                "Your changes are not being saved: this browser's storage is full or switched off."
            </span>
            <Button on:click=move |_| files::save(store)>"Save to a file"</Button>
        }
        .into_any(),
        Status::Conflict => view! {
            <span class="grow">"Another tab saved a different workspace, so this tab's changes are not saved."</span>
            <Button on:click=move |_| autosave.take_stored()>"Use the other tab's"</Button>
            <Button on:click=move |_| autosave.keep_ours()>"Keep this tab's"</Button>
        }
        .into_any(),
        Status::Unreadable { why, text } => view! {
            <span class="grow">
                {format!("The workspace stored in this browser cannot be opened: {why}. ")}
                "It is left as it is, so your changes are not being saved."
            </span>
            <Button on:click=move |_| browser::download("stored.rolecall.json", &text)>"Download it"</Button>
            <Button kind=Kind::Danger on:click=move |_| autosave.keep_ours()>"Replace it with this one"</Button>
        }
        .into_any(),
    };
    Some(view! { <Notice tone=Tone::Bad>{content}</Notice> }.into_any())
}
