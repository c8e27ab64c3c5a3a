use crate::store::use_store;
use crate::widgets::{FormDialog, Select, TextField};
use leptos::prelude::*;
use rolecall::change;
use rolecall::present::dags;
use rolecall::text::query::Choice;

pub fn add(folder: &str, on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let (id, folder) =
        (RwSignal::new(String::new()), RwSignal::new(change::dags::below_dags(folder).to_owned()));
    let on_submit = move || store.try_propose(|_| Ok(change::dags::add(&id.get(), &folder.get())));
    view! {
        <FormDialog title="Add a DAG" submit="Add" on_submit on_close>
            <TextField label="DAG id" value=id placeholder="daily_close" />
            <TextField label="Folder" value=folder placeholder="finance" hint="Below dags/. Leave it empty for the top level." />
        </FormDialog>
    }
    .into_any()
}

/// Gives the ids of DAGs that are named at run time.
pub fn name(on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let notes = store.peek().current().unnamed_dags.clone();
    let places = notes.iter().enumerate().map(|(at, note)| Choice {
        label: format!("{}: {}", dags::location(&note.file, Some(note.line)), note.reason()),
        ..Choice::new(&at.to_string(), "")
    });
    let choices = places.collect();
    let (place, ids) = (RwSignal::new("0".to_owned()), RwSignal::new(String::new()));
    let on_submit = move || {
        let note = place.get().parse().ok().and_then(|at: usize| notes.get(at));
        store.try_learn(
            "Named DAGs".into(),
            change::dags::name(note.ok_or("pick a place")?, &ids.get())?,
        )
    };
    view! {
        <FormDialog title="Name DAGs" submit="Save" on_submit on_close>
            <Select label="Defined at" choices value=place on_change=move |to| place.set(to) />
            <TextField label="DAG ids" value=ids multiline=true hint="One a line. Importing the output of dags list names them all at once." />
        </FormDialog>
    }
    .into_any()
}
