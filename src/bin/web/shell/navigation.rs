use crate::{
    router::use_router,
    saving::{Autosave, Status},
    screens,
    widgets::Icon,
};
use leptos::prelude::*;
use rolecall::present::route::Place;

/// By what one comes to do: see who has access, edit the model, or carry a change out.
const GROUPS: [(&str, &[(Place, Icon)]); 3] = [
    (
        "Access",
        &[
            (Place::Overview, Icon::Info),
            (Place::ViewAs, Icon::Eye),
            (Place::WhoCan, Icon::Question),
            (Place::Matrix, Icon::Grid),
            (Place::Findings, Icon::Alert),
            (Place::Review, Icon::Check),
        ],
    ),
    (
        "Model",
        &[
            (Place::Teams, Icon::People),
            (Place::People, Icon::Person),
            (Place::Roles, Icon::Shield),
            (Place::Dags, Icon::Dag),
            (Place::Settings, Icon::Sliders),
        ],
    ),
    (
        "Plan",
        &[
            (Place::Recipes, Icon::Wand),
            (Place::Compare, Icon::Columns),
            (Place::Changes, Icon::Diff),
        ],
    ),
];

#[component]
pub fn Navigation() -> impl IntoView {
    let router = use_router();
    let status = expect_context::<Autosave>().status;
    let link = move |&(place, icon): &(Place, Icon)| {
        let current = move || (router.place.get() == place).then_some("page");
        view! {
            <a href=place.route().href() aria-current=current>
                {icon.view()}
                <span class="grow">{place.label()}</span>
                {screens::count(place)}
            </a>
        }
    };
    let group = move |(heading, places): (&'static str, &[(Place, Icon)])| {
        let offered = places.iter().filter(|(place, _)| Place::ALL.contains(place));
        view! { <p class="group">{heading}</p> {offered.map(link).collect::<Vec<_>>()} }
    };
    // On a phone the bar scrolls sideways.
    Effect::new(move || {
        router.place.track();
        request_animation_frame(|| _ = centre_current());
    });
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
            {GROUPS.into_iter().map(group).collect_view()}
            <p class="storage">{Icon::Lock.view()} <span>{storage}</span></p>
        </nav>
    }
}

fn centre_current() -> Option<()> {
    let link = document().query_selector(".navigation [aria-current]").ok()??;
    let bar = link.parent_element()?;
    let off_centre =
        link.get_bounding_client_rect().x() as i32 - (bar.client_width() - link.client_width()) / 2;
    bar.set_scroll_left(bar.scroll_left() + off_centre);
    Some(())
}
