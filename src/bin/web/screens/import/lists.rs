//! The lists that the preview and the open workspace share.

use crate::browser;
use crate::store::use_store;
use crate::widgets::{Button, CopyButton, Section, badge};
use leptos::prelude::*;
use rolecall::import::MANIFEST_SCRIPT;
use rolecall::model::Environment;
use rolecall::present::import::{self, Item};
use rolecall::text::words::{capitalized, number};

/// How many lines show at first, and how many more each press adds.
const FIRST_LINES: usize = 6;
const MORE_LINES: usize = 100;

pub fn checklist(items: Vec<Item>) -> AnyView {
    let row = |item: Item| {
        let Item { title, status, detail, files, command } = item;
        let copy = (!command.is_empty())
            .then(|| view! { <CopyButton text=command label="Copy command" /> }.into_any());
        view! {
            <li>
                {badge(status)}
                <div class="grow">
                    <p><strong>{title}</strong> <small class="mono">{files}</small></p>
                    <p class="muted">{detail}</p>
                </div>
                {copy}
            </li>
        }
        .into_any()
    };
    view! { <ul class="import-checklist">{items.into_iter().map(row).collect::<Vec<_>>()}</ul> }
        .into_any()
}

/// A place, what is said of it, and where to act on that. The place and the link may be empty.
pub type Line = [String; 3];

pub fn sentences(sentences: Vec<String>) -> Vec<Line> {
    sentences.into_iter().map(|sentence| [String::new(), sentence, String::new()]).collect()
}

/// Nothing at all if there are no lines.
pub fn section(title: &'static str, all: Vec<Line>) -> AnyView {
    match all.is_empty() {
        true => ().into_any(),
        false => view! { <Section title>{lines(all)}</Section> }.into_any(),
    }
}

pub fn lines(lines: Vec<Line>) -> AnyView {
    let shown = RwSignal::new(FIRST_LINES);
    let line = |[place, text, href]: &Line| {
        let link = (!href.is_empty())
            .then(|| view! { <a class="link" href=href.clone()>"Fill in"</a> }.into_any());
        view! { <li><p class="grow"><code>{place.clone()}</code> {text.clone()}</p> {link}</li> }
            .into_any()
    };
    let list = move || {
        let more = lines.len().checked_sub(shown.get() + 1).map(|more| {
            let label = format!("Show more ({} left)", number(more + 1));
            view! { <li><button type="button" class="link" on:click=move |_| *shown.write() += MORE_LINES>{label}</button></li> }.into_any()
        });
        lines.iter().take(shown.get()).map(line).chain(more).collect::<Vec<_>>().into_any()
    };
    view! { <ul class="import-lines">{list}</ul> }.into_any()
}

/// What could not be worked out. It can be filled in only once the environment is the open one.
pub fn gaps(environment: &Environment, is_open: bool) -> AnyView {
    let line = |gap: import::Gap| {
        let href = gap.route.filter(|_| is_open).map(|route| route.href()).unwrap_or_default();
        [gap.place, format!("{}. {}.", gap.what, capitalized(&gap.reason)), href]
    };
    let gaps: Vec<Line> = import::gaps(environment).into_iter().map(line).collect();
    let actions = if is_open { settle_buttons(environment) } else { Vec::new() };
    if gaps.is_empty() && actions.is_empty() {
        return ().into_any();
    }
    let advice = (!gaps.is_empty()).then(manifest_advice);
    view! {
        <Section title="Could not be worked out">
            {lines(gaps)}
            {advice}
            <div class="row">{actions}</div>
        </Section>
    }
    .into_any()
}

fn manifest_advice() -> AnyView {
    view! {
        <p class="muted">
            "A manifest settles all of these. Where you have Airflow, run "
            <button type="button" class="link" on:click=|_| browser::download("manifest.py", MANIFEST_SCRIPT)>"manifest.py"</button>
            " as " <code>"python manifest.py dags plugins > manifest.json"</code>
            ", and add what it prints."
        </p>
    }
    .into_any()
}

/// What the user can say without typing anything.
fn settle_buttons(environment: &Environment) -> Vec<AnyView> {
    let store = use_store();
    let button = |import::Answer { offer, done, facts }| {
        let learn = move |_| store.report(store.try_learn(done.clone(), facts.clone()));
        view! { <Button on:click=learn>{offer}</Button> }.into_any()
    };
    import::answers(environment).into_iter().map(button).collect()
}
