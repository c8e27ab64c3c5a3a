use super::{Icon, unique_id};
use leptos::prelude::*;

/// A button that drops a list of [`MenuItem`]s. The browser closes it on Escape or a click elsewhere.
#[component]
pub fn Menu(label: &'static str, children: Children) -> impl IntoView {
    let id = unique_id();
    let corner = RwSignal::new((0.0, 0.0));
    let place = move |event: web_sys::MouseEvent| {
        if let Ok(Some(button)) = event_target::<web_sys::Element>(&event).closest("button") {
            let edges = button.get_bounding_client_rect();
            corner.set((edges.right(), edges.bottom()));
        }
    };
    provide_context(MenuId(id.clone()));
    view! {
        <button type="button" class="button square" aria-label=label title=label popovertarget=id.clone() on:click=place>
            {Icon::More.view()}
        </button>
        <div
            class="menu popup"
            id=id
            popover="auto"
            style:left=move || format!("{}px", corner.get().0)
            style:top=move || format!("{}px", corner.get().1)
        >
            {children()}
        </div>
    }
}

#[derive(Clone)]
struct MenuId(String);

/// Attach the action with `on:click`, as for a [`Button`](super::Button).
#[component(transparent)]
pub fn MenuItem(
    icon: Icon,
    #[prop(optional, into)] disabled: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let menu = use_context::<MenuId>().map(|id| id.0);
    view! {
        <button type="button" popovertarget=menu popovertargetaction="hide" disabled=move || disabled.get()>
            {icon.view()}
            {children()}
        </button>
    }
}
