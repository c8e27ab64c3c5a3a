use crate::{
    router::use_router,
    saving::{Autosave, Status},
    screens,
    widgets::Icon,
};
use leptos::prelude::*;
use rolecall::present::route::Place;

const PLACES: [(Place, Icon); 8] = [
    (Place::ViewAs, Icon::Eye),
    (Place::People, Icon::People),
    (Place::Roles, Icon::Shield),
    (Place::Dags, Icon::Dag),
    (Place::Matrix, Icon::Grid),
    (Place::Findings, Icon::Alert),
    (Place::Changes, Icon::Diff),
    (Place::Settings, Icon::Sliders),
];

#[component]
pub fn Navigation() -> impl IntoView {
    let router = use_router();
    let status = expect_context::<Autosave>().status;
    let link = move |(place, icon): (Place, Icon)| {
        let current = move || (router.place.get() == place).then_some("page");
        view! {
            <a href=place.route().href() aria-current=current>
                {icon.view()}
                <span class="grow">{place.label()}</span>
                {screens::count(place)}
            </a>
        }
    };
    let storage = move || match *status.read() {
        Status::Untouched => "Nothing leaves this page",
        Status::Saving => "Saving…",
        Status::Saved => "Saved in this browser",
        Status::Failed | Status::Conflict | Status::Removed | Status::Unreadable { .. } => {
            "Not saved"
        }
    };
    view! {
        <nav class="navigation" aria-label="Screens">
            {PLACES.into_iter().map(link).collect_view()}
            <p class="storage">{Icon::Lock.view()} <span>{storage}</span></p>
        </nav>
    }
}
