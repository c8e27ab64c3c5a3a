use crate::store::{Toast, use_store};
use crate::widgets::{Button, Icon, IconButton, Kind};
use leptos::prelude::*;
use rolecall::text::words::capitalized;
use std::time::Duration;

const SHOWN_FOR: Duration = Duration::from_secs(6);

/// Says what just happened. A refusal stays until it is dismissed or something else happens.
#[component]
pub fn Toasts() -> impl IntoView {
    let store = use_store();
    let toast = move |toast: Toast| {
        let (Toast::Undoable(text) | Toast::Note(text) | Toast::Refused(text)) = toast.clone();
        let refused = matches!(toast, Toast::Refused(_));
        if !refused
            && let Ok(timer) = set_timeout_with_handle(move || store.toast.set(None), SHOWN_FOR)
        {
            on_cleanup(move || timer.clear());
        }
        let undo = matches!(toast, Toast::Undoable(_))
            .then(|| view! { <Button kind=Kind::Quiet on:click=move |_| store.undo()>"Undo this"</Button> });
        view! {
            <div class="toast" role=refused.then_some("alert")>
                {refused.then(|| Icon::Alert.view())}
                <span class="grow">{capitalized(&text)}</span>
                {undo}
                <IconButton icon=Icon::Close label="Dismiss" on:click=move |_| store.toast.set(None) />
            </div>
        }
    };
    view! { <div class="toasts" aria-live="polite">{move || store.toast.get().map(toast)}</div> }
}
