//! What was understood, assumed and skipped, and what accepting would change.

use super::{lists, session::Session, sheets};
use crate::screens::review::ReviewList;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{Button, Card, Checkbox, Icon, Kind, Notice, Select};
use leptos::prelude::*;
use rolecall::engine::{self, Engine};
use rolecall::import::{Difference, Gravity, ImportDrift, ImportError, ImportReport};
use rolecall::present::{
    import::{ImportPreview, checklist, hidden_files_warning, problems},
    workspace::releases,
};
use rolecall::review::{Review, gains_by_other_ways};
use rolecall::text::{
    label::Tone,
    query::Choice,
    words::{capitalized, count, number},
};

pub fn view(
    session: Session,
    report: &ImportReport,
    preview: Result<Shared<ImportPreview>, ImportError>,
) -> AnyView {
    let picker = report.release_is_open.then(|| {
        let used =
            preview.as_ref().ok().map(|preview| preview.workspace.current().release.to_string());
        release_picker(session, used)
    });
    let damaged = lines(report, &[Gravity::Damaged]);
    let is_whole = damaged.is_empty();
    let damaged = (!is_whole)
        .then(|| view! { <Notice tone=Tone::Bad>{lists::lines(damaged)}</Notice> }.into_any());
    let preview = match preview {
        Ok(preview) => preview,
        Err(why) => {
            let (title, skipped) = (capitalized(&why.to_string()), skipped(report));
            return view! {
                {damaged}
                <Card title actions=move || discard(session)>{picker} {skipped}</Card>
                {sheets::view(session, report)}
            }
            .into_any();
        }
    };
    let environment = preview.workspace.current();
    let items = lists::checklist(checklist(environment, Some(report)));
    let assumed =
        lists::sentences([report.notes.clone(), engine::assumptions(environment)].concat());
    let hidden_files = hidden_files_warning(report)
        .map(|warning| view! { <Notice tone=Tone::Warn>{warning}</Notice> }.into_any());
    let rest =
        vec![lists::gaps(environment, false), skipped(report), lists::section("Assumed", assumed)];
    view! {
        {decision(session, preview.clone(), is_whole, picker)}
        {damaged}
        {hidden_files}
        {sheets::view(session, report)}
        {preview.refreshes.then(|| drift(&preview, &report.drift))}
        <div class="import-columns">
            <Card title="Understood">{items}</Card>
            <Card title="Worth knowing">{rest}</Card>
        </div>
    }
    .into_any()
}

fn discard(session: Session) -> AnyView {
    view! { <Button on:click=move |_| session.discard()>"Discard"</Button> }.into_any()
}

fn decision(
    session: Session,
    preview: Shared<ImportPreview>,
    is_whole: bool,
    picker: Option<AnyView>,
) -> AnyView {
    let (title, effect) = (preview.title.clone(), preview.effect.clone());
    let starts_anew = session.pending.read_untracked().starts_anew;
    let anew = (preview.refreshes || starts_anew).then(|| {
        let on_change = move |anew| session.pending.write().starts_anew = anew;
        view! { <Checkbox label="Start a new workspace from these files alone" checked=starts_anew on_change /> }.into_any()
    });
    let is_confirmed = RwSignal::new(preview.second_look.is_none());
    let second_look = preview.second_look.clone().map(|warning| second_look(warning, is_confirmed));
    let label = match (is_whole, preview.refreshes) {
        (false, _) => "Import the rest",
        (true, true) => "Refresh the workspace",
        (true, false) => "Import",
    };
    view! {
        <section class="card import-decision" aria-label="Preview">
            <header>
                <div class="grow" role="status">
                    <h2>{title}</h2>
                    <p class="muted">{effect}</p>
                </div>
                {discard(session)}
                <Button kind=Kind::Primary icon=Icon::Check disabled=Signal::derive(move || !is_confirmed.get()) on:click=move |_| session.accept(&preview)>{label}</Button>
            </header>
            {second_look}
            {picker}
            {anew}
        </section>
    }
    .into_any()
}

fn second_look(warning: String, is_confirmed: RwSignal<bool>) -> AnyView {
    let on_change = move |checked| is_confirmed.set(checked);
    view! {
        <Notice tone=Tone::Warn>
            <span class="grow"><strong>{warning}</strong> " Check that the files are whole, and of this environment."</span>
            <Checkbox label="Yes, remove them" checked=is_confirmed on_change />
        </Notice>
    }
    .into_any()
}

fn release_picker(session: Session, used: Option<String>) -> AnyView {
    let blank = used.is_none().then(|| Choice { label: "Choose…".into(), ..Choice::new("", "") });
    let choices = blank.into_iter().chain(releases()).collect();
    let on_change = move |release| session.pending.write().release = release;
    view! { <div class="import-release"><Select label="Use the rules of Airflow" choices value=used.unwrap_or_default() on_change /></div> }.into_any()
}

fn lines(report: &ImportReport, gravities: &[Gravity]) -> Vec<lists::Line> {
    problems(report, gravities)
        .into_iter()
        .map(|problem| [problem.place, problem.sentence, String::new()])
        .collect()
}

fn skipped(report: &ImportReport) -> AnyView {
    let routine = lines(report, &[Gravity::Routine]);
    let routine = (!routine.is_empty()).then(|| {
        let summary = format!("{} that Airflow passes over too", count(routine.len(), "file"));
        view! { <details><summary>{summary}</summary> {lists::lines(routine)}</details> }.into_any()
    });
    (lists::section("Skipped", lines(report, &[Gravity::Skipped, Gravity::Foreign])), routine)
        .into_any()
}

/// The first few names show at once, and the rest when asked for.
fn names(how: &'static str, names: &[String]) -> AnyView {
    const FIRST: usize = 8;
    const MORE: usize = 200;
    let (names, shown) = (names.to_vec(), RwSignal::new(FIRST));
    let list = move || {
        let hidden = names.len().saturating_sub(shown.get());
        let more = (hidden > 0).then(|| {
            let label = format!("and {} more", number(hidden));
            view! { " " <button type="button" class="link" on:click=move |_| *shown.write() += MORE>{label}</button> }.into_any()
        });
        (names.iter().take(shown.get()).cloned().collect::<Vec<_>>().join(", "), more).into_any()
    };
    view! { <dt>{capitalized(how)}</dt> <dd>{list}</dd> }.into_any()
}

fn difference(difference: &Difference) -> AnyView {
    let lists: Vec<_> = difference.lists().map(|(how, all)| names(how, all)).collect();
    view! { <div class="import-difference"><h3>{difference.summary()}</h3> <dl>{lists}</dl></div> }
        .into_any()
}

fn drift(preview: &ImportPreview, drift: &ImportDrift) -> AnyView {
    let after = Engine::new((**preview.workspace.current()).clone());
    let before = use_store().current.get_untracked();
    let (review, gains) =
        (Shared::new(Review::between(&before, &after)), gains_by_other_ways(&before, &after));
    let is_same = preview.drift.is_empty() && review.is_empty() && gains.is_empty();
    let lead =
        if is_same { "Nothing has changed.".to_owned() } else { review.lead(&gains).to_string() };
    let differences: Vec<_> = drift.differences.iter().map(difference).collect();
    let conflicts = lists::sentences(preview.conflicts.clone());
    let conflicts = (!conflicts.is_empty()).then(|| {
        view! { <Notice tone=Tone::Warn>{lists::section("Conflicts with the draft", conflicts)}</Notice> }.into_any()
    });
    view! {
        <Card title="Since the last import" lead>
            {differences}
            {conflicts}
            <ReviewList review />
        </Card>
    }
    .into_any()
}
