//! What some edits would do, before they are made.

use crate::screens::review::ReviewList;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{Notice, WindowedList};
use leptos::prelude::*;
use rolecall::change::fixes::Impact;
use rolecall::check::findings::FixEffects;
use rolecall::model::Edit;
use rolecall::review::edits::describe;
use rolecall::text::{
    label::Tone,
    words::{count, some_of},
};

pub fn details(Impact { review, side_effects }: Impact, edits: Vec<Edit>) -> AnyView {
    let catalog = use_store().draft.get_untracked().catalog();
    let len = edits.len();
    let row = move |at: usize| {
        let text = edits.get(at).map(|edit| describe(edit, catalog)).unwrap_or_default();
        let title = text.clone();
        view! { <span class="truncate" title=title>{text}</span> }.into_any()
    };
    let summary = review.lead(&side_effects).to_string();
    let effects = side_effects
        .into_iter()
        .map(|effect| note(format!("{}: {}.", effect.summary, some_of(effect.details.iter(), 3))));
    view! {
        <p>{summary}</p>
        <ReviewList review=Shared::new(review) />
        {effects.collect_view()}
        <details class="cause">
            <summary>{count(len, "edit")}</summary>
            <WindowedList label="Edits" len row row_height=30 />
        </details>
    }
    .into_any()
}

pub fn note(text: String) -> AnyView {
    view! { <Notice tone=Tone::Neutral>{text}</Notice> }.into_any()
}

/// Beside a fix that one click applies.
pub fn fix_effects(effects: FixEffects) -> AnyView {
    let lines = effects.gist.into_iter().map(|line| view! { <li>{line}</li> }).collect_view();
    view! { <div class="section"><ul class="muted">{lines}</ul> {warnings(effects.warnings)}</div> }
        .into_any()
}

/// One for each expectation that a change would break.
pub fn warnings(texts: Vec<String>) -> AnyView {
    let warning = |text: String| view! { <Notice tone=Tone::Warn>{text}</Notice> };
    texts.into_iter().map(warning).collect_view().into_any()
}
