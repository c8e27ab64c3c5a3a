//! The first screen after an import.

use super::findings::use_report;
use crate::widgets::{Card, Icon, Page, tone_name};
use crate::{browser, store::use_store};
use leptos::prelude::*;
use rolecall::check::FolderReach;
use rolecall::present::overview::{Figure, Overview, Pointer, outsiders};
use rolecall::present::route::{Param, Place};
use rolecall::text::words::{count, number};

/// A part of a folder's bar: its class, its label, and how many people it stands for.
type Segment = (&'static str, &'static str, fn(&FolderReach) -> usize);

const SEGMENTS: [Segment; 5] = [
    ("admins", "Admins", |reach| reach.admins),
    ("team", "Own team", |reach| reach.team),
    ("run", "Others who can trigger", |reach| reach.others_who_run),
    ("view", "Others who can view", |reach| reach.others_who_view),
    ("unsure", "Unknown", |reach| reach.unknown),
];
const MOST_UNKNOWNS: usize = 5;

pub fn screen() -> AnyView {
    let (store, checked, lead) = (use_store(), use_report(0), RwSignal::new(String::new()));
    let body = move || {
        let checked = checked.get()?;
        let overview =
            Overview::new(&store.peek(), &checked.engine, &checked.report, browser::today());
        lead.set(overview.lead.clone());
        Some(content(overview))
    };
    view! { <Page title="Overview" lead>{body}</Page> }.into_any()
}

fn content(overview: Overview) -> AnyView {
    let Overview { people, privileges, isolation, folders, mut unknowns, steps, .. } = overview;
    let unknown_lead = match unknowns.len() {
        0 => "Nothing is missing from the import.".to_owned(),
        1..=MOST_UNKNOWNS => "Answers that rest on these say so.".to_owned(),
        all => format!("The first {MOST_UNKNOWNS} of {}. Import lists them all.", number(all)),
    };
    unknowns.truncate(MOST_UNKNOWNS);
    let legend =
        SEGMENTS.map(|(class, label, _)| view! { <li><i class=class></i>{label}</li> }.into_any());
    let bars: Vec<_> = folders.iter().map(|reach| bar(reach, people)).collect();
    let has_folders = !bars.is_empty();
    view! {
        <div class="overview">
            <section class="overview-figures" aria-label="Privileged access">
                {privileges.into_iter().map(figure).collect::<Vec<_>>()}
            </section>
            <Card title="Next" lead="The most pressing first.">
                <ol class="overview-pointers">{steps.into_iter().map(pointer).collect::<Vec<_>>()}</ol>
            </Card>
            <Card title="Who reaches each team's DAGs" lead=isolation>
                <div class="overview-reach" hidden=!has_folders>
                    <ul class="overview-bars">{bars}</ul>
                    <ul class="overview-legend" aria-hidden="true">{Vec::from(legend)}</ul>
                </div>
            </Card>
            <Card title="What is unknown" lead=unknown_lead>
                <ul class="overview-pointers">{unknowns.into_iter().map(pointer).collect::<Vec<_>>()}</ul>
            </Card>
        </div>
    }
    .into_any()
}

fn figure(Figure { count, verb, detail, tone, route }: Figure) -> AnyView {
    view! {
        <a class="card" data-tone=tone_name(tone) href=route.href()>
            <strong>{count}</strong>
            <span>{verb}</span>
            <small class="muted">{detail}</small>
        </a>
    }
    .into_any()
}

fn pointer(Pointer { title, detail, route }: Pointer) -> AnyView {
    view! {
        <li>
            <a href=route.href()>
                <span class="grow"><strong>{title}</strong> <span class="muted">{detail}</span></span>
                {Icon::ChevronRight.view()}
            </a>
        </li>
    }
    .into_any()
}

/// The whole width is everyone.
fn bar(reach: &FolderReach, people: usize) -> AnyView {
    let parts = SEGMENTS.map(|(class, label, of)| (class, label, of(reach)));
    let parts = parts.into_iter().filter(|(.., many)| *many > 0);
    let said: Vec<String> =
        parts.clone().map(|(_, label, many)| format!("{label}: {many}")).collect();
    let segments = parts.map(|(class, label, many)| {
        let width = format!("{}%", many * 100 / people.max(1));
        view! { <i class=class style:width=width title=format!("{label}: {many}")></i> }.into_any()
    });
    view! {
        <li>
            <a class="truncate" href=Place::Dags.with(Param::Folder, &reach.folder).href() title=count(reach.dags, "DAG")>{reach.folder.clone()}</a>
            <span class="overview-bar" role="img" aria-label=format!("{}.", said.join(", "))>{segments.collect::<Vec<_>>()}</span>
            <small class="muted">{outsiders(reach)}</small>
        </li>
    }
    .into_any()
}
