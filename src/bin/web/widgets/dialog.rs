use super::{Button, Form, Icon, IconButton, Kind, Notice};
use crate::browser;
use leptos::{html, prelude::*};
use rolecall::text::{label::Tone, words::capitalized};

/// A modal dialog, open for as long as it is rendered.
#[component]
pub fn Dialog(
    #[prop(into)] title: String,
    #[prop(into)] on_close: Callback<()>,
    #[prop(optional)] wide: bool,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    browser::restore_focus_on_cleanup();
    dialog.on_load(|dialog| {
        dialog.show_modal().ok();
        if let Ok(Some(field)) = dialog.query_selector("input, select, textarea, [type=submit]") {
            browser::focus(&field);
        }
    });
    let label = title.clone();
    view! {
        <dialog node_ref=dialog class:wide=wide aria-label=label on:close=move |_| on_close.run(())>
            <header>
                <h2 class="grow">{title}</h2>
                <IconButton icon=Icon::Close label="Close" on:click=move |_| on_close.run(()) />
            </header>
            {children()}
        </dialog>
    }
}

/// A dialog that asks for something. It closes when `on_submit` succeeds, and otherwise says why not.
///
/// It may outlive the screen that opened it, so `on_submit` must read none of that screen's signals.
#[component]
pub fn FormDialog(
    #[prop(into)] title: String,
    /// The words on the button.
    submit: &'static str,
    #[prop(default = Kind::Primary)] kind: Kind,
    #[prop(optional)] wide: bool,
    #[prop(into)] on_submit: Callback<(), Result<(), String>>,
    #[prop(into)] on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    let (form, refusal) = (Form::provide(), RwSignal::new(None));
    let is_edited = form.is_edited;
    let on_submit = move |event: web_sys::SubmitEvent| match form
        .submit(&event)
        .and_then(|()| on_submit.run(()))
    {
        Ok(()) => on_close.run(()),
        Err(why) => refusal.set(Some(why)),
    };
    view! {
        <Dialog title on_close wide>
            <form class="stack" class:edited=move || is_edited.get() on:input=move |_| is_edited.set(true) on:submit=on_submit>
                {children()}
                {move || refusal.get().map(|why| view! { <Notice tone=Tone::Bad>{capitalized(&why)}</Notice> })}
                <footer>
                    <Button on:click=move |_| on_close.run(())>"Cancel"</Button>
                    <button type="submit" class=kind.class()>{submit}</button>
                </footer>
            </form>
        </Dialog>
    }
}
