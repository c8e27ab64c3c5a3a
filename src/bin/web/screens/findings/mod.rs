//! Findings: what is unsafe or broken, and what must stay true. The recipes share their previews.

mod audit;
mod expectations;
mod fixes;
mod impact;
mod list;
mod panel;
mod pickers;
mod recipes;
mod report;

pub use expectations::PinButton;
pub use fixes::Fixes;
pub use impact::fix_effects;
pub use recipes::Recipes;
pub use report::after_paint;

use crate::router::use_router;
use crate::widgets::{Badge, Page, Tabs};
use leptos::prelude::*;
pub use report::use_report;
use rolecall::check::findings::Severity;
use rolecall::present::route::Param;
use rolecall::text::{label::Tone, words::number};

#[component]
pub fn Findings() -> impl IntoView {
    let (tab, checked) = (use_router().param(Param::Tab), use_report(0));
    let listing = list::use_listing(checked);
    let lead =
        move || checked.get().map_or("Checking…".into(), |checked| checked.report.summary());
    let options = vec![("", "Findings"), ("expectations", "Expectations"), ("audit", "Audit log")];
    let content = move || match tab.get().as_str() {
        "expectations" => expectations::tab(checked),
        "audit" => audit::tab(),
        _ => list::tab(checked, listing),
    };
    view! {
        <Page title="Findings" lead=Signal::derive(lead) panel=move || panel::panel(checked, listing)>
            <Tabs label="Findings" param=Param::Tab options />
            {content}
        </Page>
    }
}

/// For the navigation: what would fail a check, or else the warnings.
#[component]
pub fn FindingCount() -> impl IntoView {
    // Long enough for a run of quick edits to go by.
    let checked = use_report(300);
    move || {
        let report = &checked.get()?.report;
        let (tone, many, what) = match (report.failures(), report.open(Severity::Warning)) {
            (0, 0) => return None,
            (0, warnings) => (Tone::Warn, warnings, " to look at"),
            (failures, _) => (Tone::Bad, failures, " failing"),
        };
        Some(
            view! { <Badge tone>{number(many)}<span class="visually-hidden">{what}</span></Badge> },
        )
    }
}
