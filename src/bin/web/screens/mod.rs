//! One module per place in the navigation.

mod changes;
mod compare;
mod dags;
mod exports;
mod findings;
mod folds;
mod grants;
mod import;
mod matrix;
mod overview;
mod people;
mod report;
pub mod review;
mod roles;
mod settings;
mod teams;
mod view_as;
mod who_can;
mod why;

use leptos::prelude::*;
use rolecall::present::route::Place;

pub fn screen(place: Place) -> AnyView {
    match place {
        Place::ViewAs => view_as::ViewAs().into_any(),

        Place::People => people::People().into_any(),

        Place::Roles => roles::Roles().into_any(),

        Place::Dags => dags::Dags().into_any(),

        Place::Matrix => matrix::MatrixScreen().into_any(),

        Place::Findings => findings::Findings().into_any(),

        Place::Changes => changes::Changes().into_any(),

        Place::Compare => compare::screen(),

        Place::Settings => settings::Settings().into_any(),

        Place::Import => import::screen(),

        Place::Overview => overview::screen(),

        Place::Teams => teams::Teams().into_any(),

        Place::Recipes => findings::Recipes().into_any(),

        Place::WhoCan => who_can::WhoCanScreen().into_any(),

        Place::Review => report::screen(),
    }
}

/// The number beside a place's name in the navigation.
pub fn count(place: Place) -> AnyView {
    match place {
        Place::Findings => findings::FindingCount().into_any(),

        Place::Changes => changes::EditCount().into_any(),

        _ => ().into_any(),
    }
}

/// What the draft changes, in a few words for the top bar.
pub fn running_count() -> AnyView {
    changes::RunningCount().into_any()
}
