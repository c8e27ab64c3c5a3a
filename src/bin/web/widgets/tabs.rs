//! Switches between a few views. Each option is a value and its label.

use crate::router::use_router;
use leptos::prelude::*;
use rolecall::present::route::Param;

#[component]
pub fn Segmented(
    label: &'static str,
    options: Vec<(&'static str, &'static str)>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_change: Callback<&'static str>,
) -> impl IntoView {
    let segment = move |(own, text): (&'static str, &'static str)| {
        let pressed = move || if value.get() == own { "true" } else { "false" };
        view! {
            <button type="button" aria-pressed=pressed on:click=move |_| on_change.run(own)>{text}</button>
        }
    };
    view! {
        <div class="segmented" role="group" aria-label=label>
            {options.into_iter().map(segment).collect_view()}
        </div>
    }
}

/// Links that set the address's parameter `param`. Give the first tab the empty value.
#[component]
pub fn Tabs(
    label: &'static str,
    param: Param,
    options: Vec<(&'static str, &'static str)>,
) -> impl IntoView {
    let router = use_router();
    let value = router.param(param);
    let tab = move |(own, text): (&'static str, &'static str)| {
        let current = move || (value.get() == own).then_some("true");
        view! { <a href=move || router.href_with(param, own) aria-current=current>{text}</a> }
    };
    view! { <nav class="tabs" aria-label=label>{options.into_iter().map(tab).collect_view()}</nav> }
}
