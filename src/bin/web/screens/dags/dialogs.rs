use crate::store::use_store;
use crate::widgets::{FormDialog, TextField};
use leptos::prelude::*;
use rolecall::change;

pub fn add(folder: &str, on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let (id, folder) =
        (RwSignal::new(String::new()), RwSignal::new(change::dags::below_dags(folder).to_owned()));
    let on_submit = move || {
        store.try_propose(|draft| {
            let folder = change::dags::as_spelt(draft.environment(), &folder.get());
            Ok(change::dags::add(&id.get(), &folder))
        })
    };
    view! {
        <FormDialog title="Add a DAG" submit="Add" on_submit on_close>
            <TextField label="DAG id" value=id placeholder="daily_close" />
            <TextField label="Folder" value=folder placeholder="finance" hint="Below dags/. Leave it empty for the top level." />
        </FormDialog>
    }
    .into_any()
}
