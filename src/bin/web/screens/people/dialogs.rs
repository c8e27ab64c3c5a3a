use crate::store::use_store;
use crate::widgets::{Checkbox, Chip, FormDialog, Kind, Notice, Picker, TextField};
use leptos::prelude::*;
use rolecall::change;
use rolecall::model::Email;
use rolecall::present::{choices, people::deletion::Deletion};
use rolecall::text::label::Tone;
use std::collections::BTreeSet;

pub fn add(on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let engine = store.draft.get();
    let addresses = RwSignal::new(String::new());
    let roles = RwSignal::new(BTreeSet::from_iter(engine.base_role().map(str::to_owned)));
    let let_in = RwSignal::new(false);
    let on_submit = move || {
        let roles = roles.get().into_iter().map(Into::into).collect();
        store
            .try_propose(|draft| {
                change::people::pre_register(draft, &addresses.get(), &roles, let_in.get())
            })
            .map_err(String::from)
    };
    let chip = move |role: String| {
        view! { <Chip text=role.clone() on_remove=move || _ = roles.write().remove(&role) /> }
    };
    let iam = engine.environment().iam.project_known.then(|| {
        let label = format!(
            "Grant {} to those whom IAM keeps out. It opens every environment of the project.",
            change::people::ENTRY_ROLE
        );
        view! { <Checkbox label checked=let_in on_change=move |on| let_in.set(on) /> }
    });
    view! {
        <FormDialog title="Add people" submit="Add" on_submit on_close>
            <TextField
                label="E-mail addresses"
                value=addresses
                multiline=true
                placeholder="ana@example.com"
                hint="Each is pre-registered, and has these roles from the first sign-in. A group stands for its listed members."
            />
            <div class="field">
                <strong>"Roles"</strong>
                <div class="wrap">{move || roles.get().into_iter().map(chip).collect_view()}</div>
                <Picker
                    label="Add a role"
                    choices=move || choices::roles(&store.draft.get())
                    on_pick=move |role| _ = roles.write().insert(role)
                />
            </div>
            {iam}
        </FormDialog>
    }
    .into_any()
}

/// `on_deleted` runs once the records are gone.
pub fn remove(
    chosen: Vec<Email>,
    on_deleted: impl Fn() + Send + Sync + 'static,
    on_close: Callback<()>,
) -> AnyView {
    let store = use_store();
    let Deletion { title, people, skipped, warning } = Deletion::new(&store.draft.get(), chosen);
    let name = |email: &Email| view! { <li>{email.to_string()}</li> };
    let names = (people.len() > 1).then(|| {
        view! { <ul class="names" aria-label="People to delete" tabindex="0">{people.iter().map(name).collect_view()}</ul> }
    });
    let on_submit = move || {
        store.try_propose::<String>(|draft| Ok(change::people::remove(draft, &people)))?;
        on_deleted();
        Ok(())
    };
    view! {
        <FormDialog title submit="Delete" kind=Kind::Danger on_submit on_close>
            {names}
            {skipped.map(|text| view! { <p class="muted">{text}</p> })}
            <Notice tone=Tone::Warn>{warning}</Notice>
        </FormDialog>
    }
    .into_any()
}
