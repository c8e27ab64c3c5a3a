//! A role's grant on one DAG, as the DAGs and Roles screens show and change it.

use crate::store::use_store;
use crate::widgets::{Checkbox, FormDialog, Icon, IconButton, badge, opens};
use leptos::prelude::*;
use rolecall::change;
use rolecall::engine::Engine;
use rolecall::model::{DagId, DagRights, Held, RoleName};
use rolecall::present::grants::{GrantRow, right_words, toggled};
use rolecall::text::words::capitalized;

/// The rights, where they come from, and the button that changes them.
pub fn cells(engine: &Engine, role: &RoleName, dag: &DagId) -> [AnyView; 3] {
    let GrantRow { rights, origins, story } = GrantRow::new(engine, role, dag);
    let label = format!("Change what {role} holds on {dag}");
    let (role, dag) = (role.clone(), dag.clone());
    let change = opens(move |on_close| dialog(role.clone(), dag.clone(), on_close));
    let origins = origins.into_iter().map(badge).collect_view();
    [
        view! { <span class="truncate" title=rights.clone()>{rights.clone()}</span> }.into_any(),
        view! { <span class="wrap" title=story>{origins}</span> }.into_any(),
        view! { <IconButton icon=Icon::Pencil label on:click=change /> }.into_any(),
    ]
}

pub fn dialog(role: RoleName, dag: DagId, on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let engine = store.draft.get();
    let Held { certain: held, maybe } = engine.environment().grants_on(&dag).of(&role);
    let wanted = RwSignal::new(held | maybe);
    let title = format!("What {role} holds on {dag}");
    let on_submit = move || {
        store.try_propose(|draft| Ok(change::grants::set(draft, &role, &dag, wanted.get())))
    };
    let offered = engine.catalog().dag_rights | held | maybe;
    view! {
        <FormDialog title submit="Save" on_submit on_close>
            {right_boxes(offered, wanted.into(), Callback::new(move |rights| wanted.set(rights)))}
            <small>"This is a change by hand, which the DAG's next sync may undo. The folder and access_control are what lasts."</small>
        </FormDialog>
    }
    .into_any()
}

pub fn right_boxes(
    offered: DagRights,
    rights: Signal<DagRights>,
    on_change: Callback<DagRights>,
) -> AnyView {
    let checkbox = move |right| {
        view! {
            <Checkbox
                label=capitalized(&right_words(right))
                checked=move || rights.get().contains(right)
                on_change=move |held| on_change.run(toggled(rights.get_untracked(), right, held))
            />
        }
    };
    view! { <div class="rights">{offered.iter().map(checkbox).collect_view()}</div> }.into_any()
}
