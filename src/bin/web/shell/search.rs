use crate::{
    router::use_router,
    store::use_store,
    widgets::{Dialog, Picker},
};
use leptos::prelude::*;
use rolecall::present::{choices, route::Route};

/// One search over people, roles, DAGs and screens.
pub fn dialog(on_close: Callback<()>) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let on_pick = move |href: String| {
        on_close.run(());
        router.go(Route::parse(&href));
    };
    view! {
        <Dialog title="Search" on_close>
            <Picker label="A person, numeric id, role or DAG" choices=move || choices::everything(&store.shown.get()) on_pick inline=true />
        </Dialog>
    }
    .into_any()
}
