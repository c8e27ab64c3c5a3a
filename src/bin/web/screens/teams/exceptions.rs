//! What everyone gets, and who gets something else.

use super::{Shown, edit, try_edit};
use crate::browser;
use crate::store::use_store;
use crate::widgets::{
    Badge, Button, EmptyState, FormDialog, Icon, IconButton, Picker, TextField, WindowedList, opens,
};
use leptos::prelude::*;
use rolecall::change::teams::{self, NewException};
use rolecall::engine::Engine;
use rolecall::model::{Exception, Policy, RoleName};
use rolecall::present::{choices, teams::exception_sentence};
use rolecall::text::{label::Tone, query::Choice};

pub fn tab(board: Shown) -> AnyView {
    let store = use_store();
    let no_dags = store.draft.get_untracked().settings().composer.no_dags_role;
    let base = Signal::derive(move || board.get().policy.base_role.clone());
    let newcomers = Signal::derive(move || board.get().policy.newcomers.clone());
    let by_rest = move || {
        let role = board.get().policy.api_newcomers.clone()?;
        Some(
            view! { <small>{format!("Someone who calls the REST API first gets {role}. Picking a role for newcomers sets both.")}</small> },
        )
    };
    let row =
        move |at: usize| board.get().policy.exceptions.get(at).cloned().map(exception).into_any();
    let empty = || view! { <EmptyState icon=Icon::Pin title="No exceptions">"Give someone a role beside their team's, with a reason and a last day."</EmptyState> };
    view! {
        <div class="toolbar defaults">
            {default_role("Base role, beside a team's", no_dags, base, teams::set_base_role)}
            {default_role("Role for newcomers", "The base role", newcomers, teams::set_newcomers_role)}
            <span class="grow" />
            <Button icon=Icon::Plus on:click=opens(dialog)>"Add an exception"</Button>
        </div>
        {by_rest}
        <WindowedList label="Exceptions" len=move || board.get().policy.exceptions.len() row row_height=56 empty />
    }
    .into_any()
}

/// `unset` says what holds while the policy names no role.
fn default_role(
    label: &'static str,
    unset: &'static str,
    role: Signal<Option<RoleName>>,
    set: fn(&mut Policy, &Engine, Option<RoleName>),
) -> AnyView {
    let store = use_store();
    let value =
        Signal::derive(move || role.get().map_or(unset.to_owned(), |role| role.to_string()));
    let choices = move || {
        let mut roles = choices::roles(&store.draft.get());
        roles.retain(|role| role.value != unset);
        [Choice::labelled(&[("", unset)]), roles].concat()
    };
    let on_pick = move |role: String| {
        let role = if role.is_empty() { None } else { Some(role.into()) };
        edit(store, "Changed the policy's defaults".into(), |policy, draft| {
            set(policy, draft, role)
        });
    };
    view! { <div class="field"><strong>{label}</strong> <Picker label value choices on_pick /></div> }.into_any()
}

fn exception(exception: Exception) -> AnyView {
    let (store, sentence, reason) =
        (use_store(), exception_sentence(&exception), exception.reason.to_string());
    let has_ended = browser::today().is_some_and(|today| exception.has_expired(today));
    let (title, label) = (sentence.clone(), format!("Remove: {sentence}"));
    let remove = move |_| {
        edit(store, "Removed an exception".into(), |policy, draft| {
            teams::remove_exception(policy, draft, &exception)
        });
    };
    view! {
        <div class="grow">
            <p class="truncate" title=title><strong>{sentence}</strong></p>
            <p class="truncate muted">{reason}</p>
        </div>
        {has_ended.then(|| view! { <Badge tone=Tone::Warn>"Ended"</Badge> })}
        <IconButton icon=Icon::Trash label on:click=remove />
    }
    .into_any()
}

fn dialog(on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let [who, role, until, reason]: [RwSignal<String>; 4] = Default::default();
    let on_submit = move || {
        try_edit(store, |policy, draft| {
            let typed = NewException {
                who: &who.get(),
                role: &role.get(),
                until: &until.get(),
                reason: &reason.get(),
            };
            teams::add_exception(policy, draft, typed)?;
            Ok("Added an exception".to_owned())
        })
    };
    view! {
        <FormDialog title="Add an exception" submit="Add" on_submit on_close>
            <TextField label="Who" value=who multiline=true placeholder="sam@example.com" />
            <div class="field">
                <strong>"Role"</strong>
                <Picker label="Role" value=role choices=move || choices::roles(&store.draft.get()) on_pick=move |to| role.set(to) />
            </div>
            <TextField label="Last day" value=until placeholder="2027-03-31" hint="After it, holding the role is out of step. Leave it empty for no end." />
            <TextField label="Reason" value=reason placeholder="On call" />
        </FormDialog>
    }
    .into_any()
}
