//! The environment itself: its names, its version, its overrides and IAM.

mod definitions;
mod environment;
mod iam;
mod overrides;

pub use definitions::group_dialog;

use crate::router::use_router;
use crate::widgets::{Page, Tabs};
use leptos::prelude::*;
use rolecall::present::route::Param;

#[component]
pub fn Settings() -> impl IntoView {
    let tab = use_router().param(Param::Tab);
    let cards = move || match tab.get().as_str() {
        "iam" => vec![iam::bindings(), definitions::groups(), definitions::custom_roles()],
        _ => vec![
            overrides::card(),
            environment::role_bindings.into_any(),
            environment::names(),
            environment::version(),
            environment::assumptions.into_any(),
        ],
    };
    view! {
        <Page title="Settings" lead="What decides access besides roles and folders.">
            <Tabs label="Kinds of settings" param=Param::Tab options=vec![("", "Environment"), ("iam", "IAM")] />
            <div class="settings stack">{cards}</div>
        </Page>
    }
}
