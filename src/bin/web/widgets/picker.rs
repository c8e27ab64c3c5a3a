use super::{Form, Icon, unique_id};
use crate::shared::Shared;
use leptos::{ev, html, prelude::*};
use rolecall::text::query::{Choice, Shortlist};

/// Picks one of any number of choices by typing. They are worked out only while it is in use.
///
/// Text is taken unpicked only if it names one choice. In a [`Form`], other text stays in the field
/// and stops the form. Elsewhere a pick acts at once, so leaving the field picks nothing.
#[component]
pub fn Picker(
    /// Also the placeholder.
    label: &'static str,
    #[prop(into)] choices: Callback<(), Vec<Choice>>,
    #[prop(into)] on_pick: Callback<String>,
    /// What it shows while closed. One that adds to a list has none.
    #[prop(optional, into)]
    value: Option<Signal<String>>,
    /// Also offers whatever is typed.
    #[prop(optional)]
    free: bool,
    /// For a search: keeps the list open below the field, and Enter takes the best match.
    #[prop(optional)]
    inline: bool,
) -> impl IntoView {
    let typed = RwSignal::new(None::<String>);
    let all = Memo::new(move |_| Shared::new(choices.run(())));
    let shortlist = Memo::new(move |_| {
        Shortlist::new(&all.get(), typed.read().as_deref().unwrap_or_default(), free)
    });
    let form = use_context::<Form>();
    let state = State {
        form,
        label,
        inline,
        on_pick,
        typed,
        shortlist,
        id: StoredValue::new(unique_id()),
        is_open: RwSignal::new(inline),
        highlighted: RwSignal::new(None),
        complaint: RwSignal::new(None),
    };
    if let Some(form) = form {
        form.add(Callback::new(move |()| state.settle()));
    }
    let on_blur = move |_| {
        if state.is_open.try_set(inline).is_some() {
            // The picker has gone, which is why it lost the focus.
            return;
        }
        // Adding to a list now would move the button that is being clicked. The form does it later.
        match (form, value) {
            (None, _) => state.reset(),
            (Some(_), Some(_)) => _ = state.settle(),
            (Some(_), None) => {}
        }
    };
    let input = NodeRef::<html::Input>::new();
    let shown = move || value.map(|value| value.get()).unwrap_or_default();
    let placeholder = move || Some(shown()).filter(|text| !text.is_empty()).unwrap_or(label.into());
    let is_open = Memo::new(move |_| state.is_open.get());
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
                    aria-expanded=move || is_open.get().to_string()
                    aria-invalid=move || state.complaint.read().is_some().to_string()
                    aria-controls=move || is_open.get().then(|| state.id.get_value())
                    aria-activedescendant=move || state.active().map(|at| state.option_id(at))
                    placeholder=placeholder
                    prop:value=move || typed.get().unwrap_or_else(shown)
                    on:focus=move |_| _ = input.get().map(|input| input.select())
                    on:click=move |_| state.is_open.set(true)
                    on:input=move |event| state.type_in(event_target_value(&event))
                    on:blur=on_blur
                    on:keydown=move |event| state.press(&event, form.is_some())
                />
            </div>
            {move || is_open.get().then(|| state.list(input))}
        </div>
    }
}

#[derive(Clone, Copy)]
struct State {
    form: Option<Form>,
    label: &'static str,
    inline: bool,
    on_pick: Callback<String>,
    id: StoredValue<String>,
    /// The text that has been typed and not picked.
    typed: RwSignal<Option<String>>,
    shortlist: Memo<Shortlist>,
    is_open: RwSignal<bool>,
    /// The option that the arrow keys have reached.
    highlighted: RwSignal<Option<usize>>,
    /// Why the typed text was not taken.
    complaint: RwSignal<Option<String>>,
}

impl State {
    fn option_id(self, at: usize) -> String {
        format!("{}-{at}", self.id.get_value())
    }

    /// The option that Enter would pick.
    fn active(self) -> Option<usize> {
        if !self.is_open.get() {
            return None;
        }
        let shortlist = self.shortlist.read();
        let takes_first = shortlist.is_certain || self.inline && !shortlist.choices.is_empty();
        self.highlighted.get().or(if takes_first { Some(0) } else { None })
    }

    fn reset(self) {
        self.typed.set(None);
        self.is_open.set(self.inline);
        self.highlighted.set(None);
        self.complaint.set(None);
    }

    fn type_in(self, text: String) {
        self.reset();
        self.typed.set(Some(text));
        self.is_open.set(true);
    }

    fn pick(self, at: usize) {
        let choice = self.shortlist.read_untracked().choices.get(at).cloned();
        if let Some(choice) = choice {
            self.reset();
            if let Some(form) = self.form {
                form.is_edited.set(true);
            }
            self.on_pick.run(choice.value);
        }
    }

    /// Picks the choice that the typed text names, if anything is typed.
    fn settle(self) -> Result<(), String> {
        let text = self.typed.get_untracked().unwrap_or_default();
        if text.trim().is_empty() {
            self.reset();
            return Ok(());
        }
        let Shortlist { choices, is_certain, .. } = self.shortlist.get_untracked();
        if is_certain {
            self.pick(0);
            return Ok(());
        }
        let complaint = if choices.is_empty() {
            format!("Nothing matches “{}”", text.trim())
        } else {
            format!("“{}” is not an exact match: pick from the list", text.trim())
        };
        self.complaint.set(Some(complaint.clone()));
        Err(complaint)
    }

    fn step(self, is_down: bool) {
        self.is_open.set(true);
        let count = self.shortlist.read_untracked().choices.len();
        let Some(last) = count.checked_sub(1) else { return };
        let at = match (untrack(|| self.active()), is_down) {
            (None, true) => 0,
            (Some(at), true) => (at + 1) % count,
            (None | Some(0), false) => last,
            (Some(at), false) => at - 1,
        };
        self.highlighted.set(Some(at));
        if let Some(option) = document().get_element_by_id(&self.option_id(at)) {
            let how = web_sys::ScrollIntoViewOptions::new();
            how.set_block(web_sys::ScrollLogicalPosition::Nearest);
            option.scroll_into_view_with_scroll_into_view_options(&how);
        }
    }

    fn press(self, event: &ev::KeyboardEvent, is_in_form: bool) {
        if event.is_composing() {
            return;
        }
        let is_open = self.is_open.get_untracked();
        match event.key().as_str() {
            "ArrowDown" => self.step(true),
            "ArrowUp" => self.step(false),
            "Enter" if is_open => match untrack(|| self.active()) {
                Some(at) => self.pick(at),
                None => _ = self.settle(),
            },
            "Escape" if is_open && !self.inline => self.reset(),
            "Tab" if is_in_form => {
                _ = self.settle();
                return;
            }
            _ => return,
        }
        event.prevent_default();
    }

    fn list(self, input: NodeRef<html::Input>) -> AnyView {
        let Shortlist { choices, more, .. } = self.shortlist.get();
        let note = match (choices.len(), more) {
            (0, _) => "Nothing matches".to_owned(),
            (_, 0) => String::new(),
            (_, more) => format!("{more} more: keep typing"),
        };
        let option = move |(at, choice): (usize, Choice)| {
            let selected = move || (self.active() == Some(at)).to_string();
            view! {
                <div role="option" id=self.option_id(at) aria-selected=selected on:click=move |_| self.pick(at)>
                    <span class="truncate">{choice.label}</span>
                    <small class="truncate">{choice.detail}</small>
                </div>
            }
        };
        let [left, top, bottom, width] = input.get().map(|input| edges(&input)).unwrap_or_default();
        view! {
            <div
                class=if self.inline { "options" } else { "options popup" }
                style:left=left
                style:top=top
                style:bottom=bottom
                style:min-width=width
                on:mousedown=|event| event.prevent_default()
            >
                <div role="listbox" id=self.id.get_value() aria-label=self.label tabindex="-1">
                    {choices.into_iter().enumerate().map(option).collect_view()}
                </div>
                <small role="status">{move || self.complaint.get().unwrap_or_else(|| note.clone())}</small>
            </div>
        }
        .into_any()
    }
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
