//! The IAM bindings of the project, its ancestors and the bucket.

use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{
    Badge, Button, Card, Checkbox, Column, DataTable, EmptyState, FormDialog, Icon, IconButton,
    Picker, SearchField, Select, TextField, badge, opens,
};
use leptos::prelude::*;
use rolecall::change;
use rolecall::change::people::ENTRY_ROLE;
use rolecall::model::{Binding, Fact, Scope};
use rolecall::present::{iam, route::Param};
use rolecall::text::{
    label::Tone,
    query::{Choice, Query},
};

pub fn bindings() -> AnyView {
    let (store, router) = (use_store(), use_router());
    let search = router.param(Param::Search);
    let policy = move || store.shown.get().environment().iam.clone();
    let found =
        Memo::new(move |_| Shared::new(iam::bindings(&policy(), &Query::new(&search.read()))));
    let columns = vec![
        Column::new("Member", "minmax(0, 1fr)"),
        Column::new("Role", "minmax(0, 1fr)"),
        Column::new("On", "minmax(48px, 0.25fr)"),
        Column::new("Effect", "112px"),
        Column::unseen("Remove", "30px"),
    ];
    let row = move |at: usize| found.get().get(at).map(cells).unwrap_or_default();
    let empty = || view! { <EmptyState icon=Icon::Lock title="No bindings to show">"Add one, or import the output of get-iam-policy."</EmptyState> };
    let add =
        || view! { <Button icon=Icon::Plus on:click=opens(add_dialog)>"Add a binding"</Button> };
    view! {
        <Card title="Bindings" lead="IAM decides who may open Airflow at all. A binding on the project opens every environment in it." actions=add>
            <SearchField label="Search members and roles" value=search on_input=move |text: String| router.replace(Param::Search, &text) />
            <DataTable label="IAM bindings" columns len=move || found.get().len() row empty />
            <div class="switch">
                <Checkbox
                    label="These are all of the project's bindings"
                    checked=move || policy().project_known
                    on_change=move |known| store.learn("Changed what is known of the project's policy", Fact::ProjectPolicyKnown(known))
                />
                <small>"Otherwise everyone is taken to pass IAM."</small>
            </div>
            <div class="switch">
                <Checkbox
                    label="Nothing else is inherited from folders or the organization"
                    checked=move || policy().ancestors_known
                    on_change=move |known| store.learn("Changed what is known of inherited policies", Fact::AncestorsKnown(known))
                />
                <small>"Otherwise the access of anyone whom no binding names is unknown."</small>
            </div>
        </Card>
    }
    .into_any()
}

fn cells(binding: &Binding) -> Vec<AnyView> {
    let store = use_store();
    let text = |text: &str| {
        view! { <span class="truncate" title=text.to_owned()>{text.to_owned()}</span> }.into_any()
    };
    let condition = binding.condition.as_ref().map(|condition| {
        let title = format!("{}: {}", condition.title, condition.expression);
        view! { <span title=title><Badge tone=Tone::Warn>"Conditional"</Badge></span> }
    });
    let remove = change::iam::unbind(binding).map(|proposal| {
        let label = format!("Take {} from {}", binding.role, binding.member);
        view! { <IconButton icon=Icon::Trash label on:click=move |_| store.propose(|_| proposal.clone()) /> }
    });
    vec![
        text(&binding.member),
        view! { {text(binding.role.strip_prefix("roles/").unwrap_or(&binding.role))} {condition} }
            .into_any(),
        text(binding.scope.name()),
        badge(iam::effect(&store.shown.get().environment().iam, &binding.role, &binding.scope)),
        remove.into_any(),
    ]
}

fn add_dialog(on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let [member, role, scope] =
        ["", ENTRY_ROLE, "project"].map(|text| RwSignal::new(text.to_owned()));
    let on_submit = move || {
        let scope = if scope.get() == "bucket" { Scope::Bucket } else { Scope::Project };
        store
            .try_propose(|draft| {
                change::iam::add_binding(draft.environment(), &member.get(), &role.get(), scope)
            })
            .map_err(String::from)
    };
    let roles = move || iam::role_choices(&store.draft.get().environment().iam);
    let scopes =
        Choice::labelled(&[("project", "The project"), ("bucket", "The environment's bucket")]);
    view! {
        <FormDialog title="Add a binding" submit="Add" on_submit on_close>
            <TextField label="Member" value=member placeholder="group:finance@example.com" hint="An address, or user:, group:, serviceAccount: or domain: with a name." />
            <div class="field">
                <strong>"IAM role"</strong>
                <Picker label="IAM role" value=role choices=roles on_pick=move |to| role.set(to) free=true />
            </div>
            <Select label="Granted on" choices=scopes value=scope on_change=move |to| scope.set(to) />
        </FormDialog>
    }
    .into_any()
}
