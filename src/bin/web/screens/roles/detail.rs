//! One role: its permissions, its DAGs and its members.

use super::{create_dialog, grid};
use crate::router::{Router, use_router};
use crate::screens::{grants, people::set_role};
use crate::shared::Shared;
use crate::store::{Store, use_store};
use crate::widgets::{
    Button, Column, DataTable, EmptyState, FormDialog, Icon, IconButton, Kind, LinkButton, Modal,
    Notice, Picker, Tabs, badge, opens,
};
use leptos::prelude::*;
use rolecall::change;
use rolecall::model::{Email, RoleName};
use rolecall::present::{
    self,
    choices::{self, dag_route, person_route},
    people::{Filter, Row},
    roles,
    route::{Param, Place},
};
use rolecall::text::{label::Tone, query::Query};

pub fn of(role: Memo<String>) -> AnyView {
    let (store, part) = (use_store(), use_router().param(Param::Part));
    let exists = Memo::new(move |_| store.shown.get().environment().roles.contains(&role.read()));
    let part = move || match part.get().as_str() {
        "dags" => dags(role),
        "members" => members(role),
        _ => grid::of(role),
    };
    let content = move || {
        if !exists.get() {
            return view! { <EmptyState icon=Icon::Shield title="There is no such role">"Pick one from the list, or create it."</EmptyState> }.into_any();
        }
        view! {
            {move || heading(role.get())}
            <Tabs label="Parts of the role" param=Param::Part options=vec![("", "Permissions"), ("dags", "DAG grants"), ("members", "Members")] />
            {part}
        }
        .into_any()
    };
    view! { <section class="stack" aria-label="Role">{content}</section> }.into_any()
}

fn heading(name: String) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let engine = store.shown.get();
    let labels = engine.environment().roles.get(&name).map(|role| roles::labels(&engine, role));
    let compare = Place::Roles.with(Param::Tab, "compare").with(Param::Roles, &name).href();
    let (cloned, deleted) = (name.clone(), name.clone());
    let modal = expect_context::<Modal>();
    let delete = move |_| match roles::deletion_warning(&store.draft.get(), &deleted) {
        None => store.report(delete(store, router, &deleted)),
        Some(warning) => {
            let role = deleted.clone();
            modal.open(move |on_close| delete_dialog(role.clone(), warning.clone(), on_close));
        }
    };
    let is_built_in = engine.settings().is_built_in(&name);
    view! {
        <header class="toolbar">
            <div class="wrap grow"><h2>{name}</h2> {labels.into_iter().flatten().map(badge).collect_view()}</div>
            <LinkButton href=compare icon=Icon::Columns>"Compare"</LinkButton>
            <Button icon=Icon::Copy on:click=opens(move |on_close| create_dialog(&cloned, on_close))>"Clone"</Button>
            {(!is_built_in).then(|| view! { <Button kind=Kind::Danger icon=Icon::Trash on:click=delete>"Delete"</Button> })}
        </header>
    }
    .into_any()
}

fn delete(store: Store, router: Router, role: &str) -> Result<(), String> {
    store.try_propose::<String>(|_| Ok(change::roles::delete(role)))?;
    router.replace(Param::Role, "");
    Ok(())
}

fn delete_dialog(role: String, warning: String, on_close: Callback<()>) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let title = format!("Delete the role {role}");
    let on_submit = move || delete(store, router, &role);
    view! {
        <FormDialog title submit="Delete" kind=Kind::Danger on_submit on_close>
            <Notice tone=Tone::Warn>{warning}</Notice>
        </FormDialog>
    }
    .into_any()
}

fn dags(role: Memo<String>) -> AnyView {
    let (store, modal) = (use_store(), expect_context::<Modal>());
    let held = Memo::new(move |_| {
        Shared::new(present::grants::dags_of(&store.shown.get(), &role.read(), &Query::default()))
    });
    let columns = vec![
        Column::new("DAG", "minmax(0, 3fr)"),
        Column::new("Rights", "minmax(0, 2fr)"),
        Column::new("From", "minmax(110px, 2fr)"),
        Column::unseen("Change", "30px"),
    ];
    let row = move |at: usize| {
        let held = held.get();
        let Some(dag) = held.get(at) else { return Vec::new() };
        let link = view! { <a class="truncate" href=dag_route(dag).href()>{dag.to_string()}</a> };
        [link.into_any()]
            .into_iter()
            .chain(grants::cells(&store.shown.get(), &role.get().into(), dag))
            .collect()
    };
    let on_pick = move |dag: String| {
        let role = RoleName::from(role.get());
        modal.open(move |on_close| grants::dialog(role.clone(), dag.as_str().into(), on_close));
    };
    let empty = || {
        view! {
            <EmptyState icon=Icon::Dag title="No grants on single DAGs">
                "They come from a folder, from access_control, or by hand. A permission on the resource that stands for all DAGs covers every one."
            </EmptyState>
        }
    };
    view! {
        <div class="toolbar"><Picker label="Grant a DAG by hand" choices=move || choices::dags(&store.draft.get()) on_pick /></div>
        <DataTable label="DAG grants" columns len=move || held.get().len() row empty />
    }
    .into_any()
}

fn members(role: Memo<String>) -> AnyView {
    let store = use_store();
    let members = Memo::new(move |_| {
        Shared::new(Filter { role: role.get(), ..Filter::default() }.people(&store.shown.get()))
    });
    let set = move |email: Email, held| set_role(store, &[email], &role.get(), held);
    let columns = vec![
        Column::new("Person", "minmax(0, 1fr)"),
        Column::new("Sign-in", "108px"),
        Column::unseen("Remove", "30px"),
    ];
    let row = move |at: usize| {
        let Some(email) = members.get().get(at).cloned() else { return Vec::new() };
        let Row { name, sign_in, .. } = Row::new(&store.shown.get(), &store.current.get(), &email);
        let label = format!("Remove {email}");
        vec![
            view! {
                <a class="truncate" href=person_route(&email).href()>{email.to_string()}</a>
                <span class="truncate muted aside">{name}</span>
            }
            .into_any(),
            badge(sign_in),
            view! { <IconButton icon=Icon::Close label on:click=move |_| set(email.clone(), false) /> }.into_any(),
        ]
    };
    let empty = || view! { <EmptyState icon=Icon::People title="No members">"Add one above, or several at once in People."</EmptyState> };
    view! {
        <div class="toolbar">
            <Picker label="Add a member" choices=move || choices::people(&store.draft.get()) on_pick=move |email: String| set(email.into(), true) />
        </div>
        <DataTable label="Members" columns len=move || members.get().len() row empty />
    }
    .into_any()
}
