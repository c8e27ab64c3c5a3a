use crate::store::use_store;
use crate::widgets::{Checkbox, Chip, FormDialog, Kind, Picker, TextField};
use leptos::prelude::*;
use rolecall::change;
use rolecall::model::Email;
use rolecall::present::choices;
use rolecall::text::words::name_or_count;
use std::collections::BTreeSet;

pub fn add(on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let engine = store.draft.get();
    let addresses = RwSignal::new(String::new());
    let roles = RwSignal::new(BTreeSet::from_iter(change::people::starting_role(&engine)));
    let let_in = RwSignal::new(false);
    let on_submit = move || {
        let roles = roles.get().into_iter().map(Into::into).collect();
        store.try_propose(|draft| {
            change::people::pre_register(draft, &addresses.get(), &roles, let_in.get())
        })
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
                hint="Each is pre-registered, and has these roles from the first sign-in."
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

pub fn remove(people: Vec<Email>, on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let title = format!("Delete {}", name_or_count(&people, "person"));
    let on_submit = move || store.try_propose(|draft| Ok(change::people::remove(draft, &people)));
    let warning = change::people::removal_warning(&store.draft.get());
    view! {
        <FormDialog title submit="Delete" kind=Kind::Danger on_submit on_close>
            <p>{warning}</p>
        </FormDialog>
    }
    .into_any()
}
