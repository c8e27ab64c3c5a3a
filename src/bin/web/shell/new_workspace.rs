use crate::{
    router::use_router,
    store::use_store,
    widgets::{FormDialog, Select, TextField},
};
use leptos::prelude::*;
use rolecall::{
    model::Release,
    present::{route::Place, workspace},
};

/// Starts modelling an environment from nothing.
pub fn dialog(on_close: Callback<()>) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let name = RwSignal::new(String::new());
    let release = RwSignal::new(Release::DEFAULT.to_string());
    let create = Callback::new(move |()| {
        let fresh = workspace::fresh(&name.get(), release.get().parse()?);
        store.add_workspace("Started a new environment".into(), fresh);
        router.go(Place::People.route());
        Ok(())
    });
    view! {
        <FormDialog title="New environment" submit="Create" on_submit=create on_close>
            <p>"It starts as Composer creates one: the built-in roles, no people and no DAGs. It gets a workspace of its own, and the open one stays in the list."</p>
            <TextField label="Name" value=name placeholder="analytics-prod" />
            <Select label="Airflow version" choices=workspace::releases() value=release on_change=move |to| release.set(to) />
        </FormDialog>
    }
    .into_any()
}
