use super::{Icon, unique_id};
use crate::shared::Shared;
use leptos::{html, prelude::*};
use rolecall::text::query::{Choice, Query, Shortlist};

/// Picks one of any number of choices by typing. They are worked out only while it is open.
#[component]
pub fn Picker(
    /// Also the placeholder.
    label: &'static str,
    #[prop(into)] choices: Callback<(), Vec<Choice>>,
    #[prop(into)] on_pick: Callback<String>,
    /// What it shows while closed.
    #[prop(optional, into)]
    value: Signal<String>,
    /// Also offers whatever is typed.
    #[prop(optional)]
    free: bool,
    /// For a field of a form: what is typed counts when the focus leaves, picked or not.
    #[prop(optional)]
    keeps_typed: bool,
    /// Keeps the list open, below the field.
    #[prop(optional)]
    inline: bool,
) -> impl IntoView {
    let id = StoredValue::new(unique_id());
    let input = NodeRef::<html::Input>::new();
    // The text typed since it opened, or nothing while it is closed.
    let typed = RwSignal::new(inline.then(String::new));
    let active = RwSignal::new(0_usize);
    let all = Memo::new(move |_| Shared::new(choices.run(())));
    let shortlist = Memo::new(move |_| {
        typed.get().map(|text| shortlist(&all.get(), text.trim(), free)).unwrap_or_default()
    });
    let is_open = Memo::new(move |_| typed.read().is_some());
    let open = move |text: String| {
        typed.set(Some(text));
        active.set(0);
    };
    let close = move || _ = typed.try_set(inline.then(String::new));
    let pick = move |at: usize| {
        let choice = shortlist.read_untracked().choices.get(at).cloned();
        if let Some(choice) = choice {
            close();
            on_pick.run(choice.value);
        }
    };
    let on_blur = move |_| {
        let text = typed.try_get_untracked().flatten().unwrap_or_default();
        close();
        if keeps_typed && !text.trim().is_empty() {
            on_pick.run(text.trim().to_owned());
        }
    };
    let option_id = move |at: usize| format!("{}-{at}", id.get_value());
    let step = move |by: isize| {
        let count = shortlist.read_untracked().choices.len().max(1);
        active.update(|at| *at = (*at + count).saturating_add_signed(by) % count);
        if let Some(option) = document().get_element_by_id(&option_id(active.get_untracked())) {
            let how = web_sys::ScrollIntoViewOptions::new();
            how.set_block(web_sys::ScrollLogicalPosition::Nearest);
            option.scroll_into_view_with_scroll_into_view_options(&how);
        }
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        match (event.key().as_str(), is_open.get_untracked()) {
            _ if event.is_composing() => return,
            ("ArrowDown" | "ArrowUp", false) => open(String::new()),
            ("ArrowDown", true) => step(1),
            ("ArrowUp", true) => step(-1),
            ("Enter", true) => pick(active.get_untracked()),
            ("Escape", true) if !inline => close(),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(at, choice): (usize, Choice)| {
        let selected = move || if active.get() == at { "true" } else { "false" };
        view! {
            <div role="option" id=option_id(at) aria-selected=selected on:click=move |_| pick(at)>
                <span class="truncate">{choice.label}</span>
                <small class="truncate">{choice.detail}</small>
            </div>
        }
    };
    let placeholder =
        move || Some(value.get()).filter(|text| !text.is_empty()).unwrap_or(label.into());
    let list = move || {
        let Shortlist { choices, more } = shortlist.get();
        let note = match (choices.len(), more) {
            (0, _) => "Nothing matches".to_owned(),
            (_, 0) => String::new(),
            (_, more) => format!("{more} more: keep typing"),
        };
        let [left, top, bottom, width] = input.get().map(|input| edges(&input)).unwrap_or_default();
        view! {
            <div
                class=if inline { "options" } else { "options popup" }
                style:left=left
                style:top=top
                style:bottom=bottom
                style:min-width=width
                on:mousedown=|event| event.prevent_default()
            >
                <div role="listbox" id=id.get_value() aria-label=label tabindex="-1">
                    {choices.into_iter().enumerate().map(option).collect_view()}
                </div>
                <small role="status">{note}</small>
            </div>
        }
    };
    view! {
        <div class="picker">
            <div class="search-field">
                {Icon::Search.view()}
                <input
                    node_ref=input
                    type="text"
                    role="combobox"
                    autocomplete="off"
                    spellcheck="false"
                    aria-label=label
                    aria-autocomplete="list"
                    aria-expanded=move || if is_open.get() { "true" } else { "false" }
                    aria-controls=move || is_open.get().then(|| id.get_value())
                    aria-activedescendant=move || {
                        (!shortlist.read().choices.is_empty()).then(|| option_id(active.get()))
                    }
                    placeholder=placeholder
                    prop:value=move || typed.get().unwrap_or_else(|| value.get())
                    on:focus=move |_| _ = input.get().map(|input| input.select())
                    on:click=move |_| open(typed.get_untracked().unwrap_or_default())
                    on:input=move |event| open(event_target_value(&event))
                    on:blur=on_blur
                    on:keydown=on_key
                />
            </div>
            {move || is_open.get().then(list)}
        </div>
    }
}

fn shortlist(choices: &[Choice], text: &str, free: bool) -> Shortlist {
    let mut shortlist = Shortlist::new(choices, &Query::new(text));
    if free && !text.is_empty() && !shortlist.choices.iter().any(|choice| choice.value == text) {
        shortlist.choices.push(Choice::new(text, "as typed"));
    }
    shortlist
}

/// The popup's left, top, bottom and least width: under the field, or over it when it is low in the window.
fn edges(field: &web_sys::Element) -> [String; 4] {
    let field = field.get_bounding_client_rect();
    let height = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0);
    let px = |length: f64| format!("{length}px");
    let (top, bottom) = if field.bottom() > height * 0.6 {
        ("auto".into(), px(height - field.top()))
    } else {
        (px(field.bottom()), "auto".into())
    };
    [px(field.left()), top, bottom, px(field.width())]
}
