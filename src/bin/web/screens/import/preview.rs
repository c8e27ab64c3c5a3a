//! What was understood, assumed and skipped, and what accepting would change.

use super::{lists, session::Session};
use crate::screens::review::ReviewList;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{Button, Card, Checkbox, Icon, Kind, Notice, Select};
use leptos::prelude::*;
use rolecall::engine::{self, Engine};
use rolecall::import::{Gravity, ImportError, ImportReport};
use rolecall::present::{
    import::{ImportPreview, checklist, problems},
    workspace::releases,
};
use rolecall::review::Review;
use rolecall::text::{
    label::Tone,
    query::Choice,
    words::{capitalized, count},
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
            return view! { {damaged} <Card title actions=move || discard(session)>{picker} {skipped}</Card> }.into_any();
        }
    };
    let environment = preview.workspace.current();
    let items = lists::checklist(checklist(environment, Some(report)));
    let assumed =
        lists::sentences([report.notes.clone(), engine::assumptions(environment)].concat());
    let rest =
        vec![lists::gaps(environment, false), skipped(report), lists::section("Assumed", assumed)];
    view! {
        {decision(session, preview.clone(), is_whole, picker)}
        {damaged}
        {preview.refreshes.then(|| drift(&preview))}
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
    let anew = (preview.refreshes || session.starts_anew.get_untracked()).then(|| {
        let on_change = move |anew| session.starts_anew.set(anew);
        view! { <Checkbox label="Start a new workspace from these files alone" checked=session.starts_anew on_change /> }.into_any()
    });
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
                <Button kind=Kind::Primary icon=Icon::Check on:click=move |_| session.accept(&preview)>{label}</Button>
            </header>
            {picker}
            {anew}
        </section>
    }
    .into_any()
}

fn release_picker(session: Session, used: Option<String>) -> AnyView {
    let blank = used.is_none().then(|| Choice { label: "Choose…".into(), ..Choice::new("", "") });
    let choices = blank.into_iter().chain(releases()).collect();
    let on_change = move |release| session.release.set(release);
    view! { <div class="import-release"><Select label="Use the rules of Airflow" choices value=used.unwrap_or_default() on_change /></div> }.into_any()
}

fn lines(report: &ImportReport, gravities: &[Gravity]) -> Vec<lists::Line> {
    problems(report, gravities)
        .into_iter()
        .map(|(place, why)| [place, why, String::new()])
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

fn drift(preview: &ImportPreview) -> AnyView {
    let after = Engine::new((**preview.workspace.current()).clone());
    let review = Shared::new(Review::between(&use_store().current.get_untracked(), &after));
    let lead = match preview.drift.is_empty() && review.is_empty() {
        true => "Nothing has changed.".to_owned(),
        false => review.summary(),
    };
    let drift = preview.drift.join(" · ");
    let conflicts = lists::sentences(preview.conflicts.clone());
    let conflicts = (!conflicts.is_empty()).then(|| {
        view! { <Notice tone=Tone::Warn>{lists::section("Conflicts with the draft", conflicts)}</Notice> }.into_any()
    });
    view! {
        <Card title="Since the last import" lead>
            <p>{drift}</p>
            {conflicts}
            <ReviewList review />
        </Card>
    }
    .into_any()
}
