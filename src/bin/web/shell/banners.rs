//! What the user must know whichever screen they are on.

use crate::browser;
use crate::router::use_router;
use crate::saving::{Autosave, Status, fetch_workspace, files};
use crate::store::{Side, use_store};
use crate::widgets::{Button, Kind, LinkButton, Notice};
use leptos::{prelude::*, task::spawn_local};
use rolecall::present::{
    route::Place,
    settings,
    workspace::{is_example, no_longer_apply, previewed_version},
};
use rolecall::text::label::Tone;

#[component]
pub fn Banners() -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let autosave = expect_context::<Autosave>();
    let status = Memo::new(move |_| autosave.status.get());
    let on_example = move || {
        is_example(&store.workspace())
            && router.place.get() != Place::Import
            && router.foreign.read().is_none()
    };
    let edited_link = RwSignal::new(None);
    Effect::new(move || {
        let link = autosave.slot.read().link().map(str::to_owned);
        edited_link.set(link.filter(|_| autosave.status.get_untracked() == Status::Saved));
    });
    let link_notice = move |path: String| {
        let text = format!("This is your edited copy of {path}, which may have changed since.");
        let reopen = move |_| {
            edited_link.set(None);
            let path = path.clone();
            spawn_local(async move {
                let fetched = fetch_workspace(&path).await;
                store.report(
                    fetched.map(|original| store.replace(format!("Opened {path}"), original)),
                );
            });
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
                    <span class="grow">
                        "This is an example, with a few real mistakes in it. Change anything, or try "
                        <a href="?open=company.json#/overview">"a company of 300"</a> "."
                    </span>
                    <LinkButton href=Place::Import.route().href() kind=Kind::Primary>"Import your own"</LinkButton>
                </Notice>
            </Show>
            <DraftNotice />
            <Show when=move || store.side.get() == Side::Current>
                <Notice>"This is the environment as it is now. An edit switches back to the draft."</Notice>
            </Show>
        </div>
    }
}

/// Says that the draft previews another version, or else that some of its edits no longer apply.
#[component]
fn DraftNotice() -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let preview = Memo::new(move |_| previewed_version(&store.workspace()));
    let stalled = Memo::new(move |_| store.workspace().stalled().len());
    move || {
        if let Some(version) = preview.get() {
            let end = move |_| store.propose(|_| settings::preview(store.peek().current(), ""));
            return view! {
                <Notice tone=Tone::Warn>
                    <span class="grow">{format!("The draft is a preview of {version}, and has no plan.")}</span>
                    <Button on:click=end>"End the preview"</Button>
                </Notice>
            }
            .into_any();
        }
        if stalled.get() == 0 || router.place.get() == Place::Changes {
            return ().into_any();
        }
        view! {
            <Notice tone=Tone::Warn>
                <span class="grow">{format!("{}, so there is no plan for now.", no_longer_apply(stalled.get()))}</span>
                <LinkButton href=Place::Changes.route().href()>"Settle or discard"</LinkButton>
            </Notice>
        }
        .into_any()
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
        Status::Removed => view! {
            <span class="grow">"This workspace was removed from the browser's storage, so it is no longer saved."</span>
            <Button on:click=move |_| autosave.remove()>"Close it"</Button>
            <Button on:click=move |_| autosave.keep_ours()>"Store it again"</Button>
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
