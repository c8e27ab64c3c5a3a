//! The findings, under a heading for each kind.

use super::report::Latest;
use crate::router::use_router;
use crate::shared::Shared;
use crate::widgets::{EmptyState, Icon, Notice, SearchField, Segmented, WindowedList, badge};
use leptos::prelude::*;
use rolecall::present::{
    findings::Listing,
    route::{Param, Place},
};
use rolecall::text::{
    label::Tone,
    query::Query,
    words::{count, number},
};

pub type Listed = Memo<Shared<Listing>>;

pub fn use_listing(checked: Latest) -> Listed {
    let (query, show) = (use_router().param(Param::Search), use_router().param(Param::Show));
    Memo::new(move |_| {
        let listing = checked.get().map(|checked| {
            let (report, query) = (&checked.report, Query::new(&query.get()));
            Listing::new(&report.findings, &report.accepted, !show.read().is_empty(), &query)
        });
        Shared::new(listing.unwrap_or_default())
    })
}

pub fn tab(checked: Latest, listing: Listed) -> AnyView {
    let router = use_router();
    let (query, show, selected) =
        (router.param(Param::Search), router.param(Param::Show), router.param(Param::Finding));
    let row = move |at: usize| {
        let listing = listing.get();
        let Some(row) = listing.rows.get(at) else { return ().into_any() };
        let findings = listing.findings(row);
        let Some(first) = findings.first() else { return ().into_any() };
        let (class, text) = if row.is_heading {
            ("row-link truncate finding-kind", first.kind.title.to_owned())
        } else {
            ("row-link truncate grow finding", first.message.clone())
        };
        let aside = if row.is_heading {
            (findings.len() > 1).then(|| number(findings.len()))
        } else {
            first.fix.as_ref().map(|_| "Has a fix".to_owned())
        };
        let title = text.clone();
        view! {
            {row.is_heading.then(|| badge(first.severity.label()))}
            <a class=class href=router.href_with(Param::Finding, &row.id) title=title>{text}</a>
            <small>{aside}</small>
        }
        .into_any()
    };
    let failing = move || {
        let failed = checked.get()?.report.failed().count();
        let verb = if failed == 1 { " does not hold. " } else { " do not hold. " };
        (failed > 0).then(|| {
            let href = Place::Findings.with(Param::Tab, "expectations").href();
            view! { <Notice tone=Tone::Warn>{count(failed, "expectation") + verb} <a href=href>"See why"</a></Notice> }
                .into_any()
        })
    };
    let empty = move || {
        let (icon, title, advice) = match (query.read().is_empty(), show.read().is_empty()) {
            _ if checked.read().is_none() => return ().into_any(),
            (false, _) => (Icon::Search, "No finding matches", "Try a person, a role or a DAG."),
            (_, true) => (
                Icon::Check,
                "No open findings",
                "To keep it so, add expectations and run rolecall check in CI.",
            ),
            _ => (
                Icon::Info,
                "No accepted findings",
                "Accept a finding that you mean to live with, and it is kept here with your reason.",
            ),
        };
        view! { <EmptyState icon title><p>{advice}</p></EmptyState> }.into_any()
    };
    view! {
        {failing}
        <div class="toolbar">
            <SearchField label="Search findings" value=query on_input=move |text: String| router.replace(Param::Search, &text) />
            <Segmented
                label="Show"
                options=vec![("", "Open"), ("accepted", "Accepted")]
                value=show
                on_change=move |value| router.set(Param::Show, value)
            />
        </div>
        <WindowedList
            label="Findings"
            len=move || listing.get().rows.len()
            row
            row_height=34
            current=move || listing.get().position(&selected.get())
            empty=move || empty
        />
    }
    .into_any()
}
