//! From whatever the admin has at hand to a model. Nothing changes until a preview is accepted.

mod collect;
mod intake;
mod kept;
mod lists;
mod preview;
mod session;
mod sheets;
mod sources;
pub mod worker;

use crate::store::use_store;
use crate::widgets::{Button, Card, Icon, Kind, LinkButton, Notice, Page};
use leptos::prelude::*;
use rolecall::present::{
    import::checklist,
    route::Place,
    workspace::{environment_name, is_example},
};
use rolecall::text::label::Tone;
use session::{Session, State};

pub fn screen() -> AnyView {
    let session = Session::new(use_store());
    let body = move || match session.state.get() {
        State::Waiting => start(),
        State::Accepted => (next_steps(), start()).into_any(),
        State::Reading => reading(session),
        State::WorkerFailed(failure) => failed(session, failure.to_string()),
        State::FolderFailed(name) => {
            failed(session, format!("The browser could not read the folder {name}."))
        }
        State::Read(report, preview) => preview::view(session, &report, preview),
    };
    view! {
        <Page title="Import" lead="Files are read in this browser. Nothing is uploaded, and no DAG source is kept.">
            {intake::view(session)}
            {body}
        </Page>
    }
    .into_any()
}

fn start() -> AnyView {
    view! { <div class="import-columns">{untrack(collect::view)} {known}</div> }.into_any()
}

/// What the open workspace has and lacks, or on the example what can be brought.
fn known() -> AnyView {
    let workspace = use_store().workspace();
    if is_example(&workspace) {
        return collect::formats();
    }
    let title = format!("What is known of {}", environment_name(&workspace));
    let (items, gaps) =
        (checklist(workspace.current(), None), lists::gaps(workspace.current(), true));
    view! {
        <Card title lead="Import again at any time: the draft and the expectations are kept.">
            {lists::checklist(items)}
            {gaps}
        </Card>
    }
    .into_any()
}

fn next_steps() -> AnyView {
    view! {
        <Notice tone=Tone::Good>
            <span class="grow">"The import is in. The overview says who is privileged, what is unknown and what to do next."</span>
            <LinkButton href=Place::ViewAs.route().href() icon=Icon::Eye>"View as someone"</LinkButton>
            <LinkButton href=Place::Overview.route().href() kind=Kind::Primary>"See the overview"</LinkButton>
        </Notice>
    }
    .into_any()
}

fn reading(session: Session) -> AnyView {
    view! {
        <div class="card import-progress">
            <div class="row">
                <span class="grow number" role="status">{move || session.progress.get().doing}</span>
                <Button on:click=move |_| session.discard()>"Cancel"</Button>
            </div>
            <progress aria-label="Import" value=move || session.progress.get().share.map(|share| share.to_string()) />
        </div>
    }
    .into_any()
}

fn failed(session: Session, why: String) -> AnyView {
    view! {
        <Notice tone=Tone::Bad>
            <span class="grow">{why} " Your workspace is as it was."</span>
            <Button on:click=move |_| session.discard()>"Discard"</Button>
            <Button on:click=move |_| session.add(Vec::new())>"Try again"</Button>
        </Notice>
    }
    .into_any()
}
