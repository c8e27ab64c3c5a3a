//! One finding, or all those under a heading: why it matters, whom it affects, and the fix.

use super::{
    impact,
    list::Listed,
    report::{Latest, after_paint},
};
use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{
    Button, FormDialog, Icon, Kind, Notice, Section, SidePanel, TextField, WindowedList, badge,
    opens,
};
use leptos::prelude::*;
use rolecall::change::{Proposal, fixes::Impact};
use rolecall::check::findings::{Finding, accept, broken_expectations};
use rolecall::engine::Engine;
use rolecall::model::Text;
use rolecall::present::{
    choices::dag_route,
    findings::Listing,
    route::{Param, Place, Route},
};
use rolecall::text::{
    label::Tone,
    words::{capitalized, count},
};

pub fn panel(checked: Latest, listing: Listed) -> AnyView {
    let router = use_router();
    let (tab, selected) = (router.param(Param::Tab), router.param(Param::Finding));
    let findings = move || {
        let listing = listing.get();
        let row = listing.position(&selected.get()).and_then(|at| listing.rows.get(at));
        row.map(|row| listing.findings(row).to_vec()).unwrap_or_default()
    };
    let title = Memo::new(move |_| {
        let first = findings().first().map(|first| first.kind.title.to_owned());
        first.filter(|_| tab.read().is_empty()).unwrap_or_default()
    });
    let body = move || {
        let checked = checked.get()?;
        let findings = findings();
        let reason = checked.report.accepted.get(&findings.first()?.id).cloned();
        details(&checked.engine, &findings, reason)
    };
    view! {
        <Show when=move || !title.read().is_empty()>
            <SidePanel title on_close=move || router.set(Param::Finding, "")>{body}</SidePanel>
        </Show>
    }
    .into_any()
}

fn details(engine: &Engine, findings: &[Finding], reason: Option<Text>) -> Option<AnyView> {
    let first = findings.first()?;
    let (message, id) = match findings.len() {
        1 => (first.message.clone(), first.id.to_string()),
        many => (count(many, "finding") + " of this kind", first.kind.id.to_owned()),
    };
    let place = first.location.as_ref().filter(|_| findings.len() == 1).map(ToString::to_string);
    let help = first.kind.help.iter().map(|paragraph| view! { <p class="muted">{*paragraph}</p> });
    let affected = Finding::affected(findings, engine);
    let people = affected
        .people
        .iter()
        .map(|who| (who.to_string(), Place::ViewAs.with(Param::Person, who.id())));
    let dags = affected.dags.iter().map(|dag| (dag.to_string(), dag_route(dag)));
    let every_dag =
        affected.every_dag.then(|| view! { <p class="muted">"It concerns every DAG."</p> });
    Some(
        view! {
            <div class="finding-summary">
                <p>{badge(first.severity.label())}</p>
                <p><strong>{message}</strong></p>
                <small>{place}</small>
            </div>
            {Listing::fix(findings).map(fix)}
            <Section title="Why it matters">{help.collect_view()}</Section>
            {links("person", "People affected", people.collect())}
            {links("DAG", "DAGs affected", dags.collect())}
            {every_dag}
            {acceptance(findings.to_vec(), reason)}
            <small class="mono">{id}</small>
        }
        .into_any(),
    )
}

fn fix(Proposal { label, edits }: Proposal) -> AnyView {
    let store = use_store();
    let (done, edits) = (format!("Applied: {label}"), StoredValue::new(edits));
    let (tried, broken) = (RwSignal::new(None), RwSignal::new(Vec::new()));
    after_paint(0, move || {
        let draft = store.draft.get_untracked();
        let (workspace, edits) = (store.peek(), edits.read_value());
        broken.set(broken_expectations(&workspace, &draft, &edits));
        tried.set(Some(Impact::of(&workspace, &draft, &edits)));
    });
    let effect = move || match tried.get() {
        None => view! { <p class="muted">"Working out what it changes…"</p> }.into_any(),
        Some(Err(why)) => {
            view! { <Notice tone=Tone::Warn>{capitalized(&why.to_string())}</Notice> }.into_any()
        }
        Some(Ok(tried)) => impact::details(tried, edits.get_value()),
    };
    let apply = move |_| store.edit(done.clone(), edits.get_value());
    view! {
        <Section title="Fix">
            <div class="offer">
                <div class="row">
                    <strong class="grow">{label}</strong>
                    <Button kind=Kind::Primary icon=Icon::Wand on:click=apply>"Apply"</Button>
                </div>
                {move || impact::warnings(broken.get())}
                {effect}
            </div>
        </Section>
    }
    .into_any()
}

fn links(noun: &str, label: &'static str, items: Vec<(String, Route)>) -> AnyView {
    let len = items.len();
    let row = move |at: usize| {
        let link = |(name, route): &(String, Route)| {
            view! { <a class="row-link truncate" href=route.href()>{name.clone()}</a> }
        };
        items.get(at).map(link).into_any()
    };
    let title = count(len, noun) + " affected";
    (len > 0)
        .then(|| view! { <Section title><WindowedList label len row row_height=30 /></Section> })
        .into_any()
}

fn acceptance(findings: Vec<Finding>, reason: Option<Text>) -> AnyView {
    let (store, findings) = (use_store(), Shared::new(findings));
    let decide = move |verb: &str, reason: &str| {
        store.commit(
            format!("{verb} {}", count(findings.len(), "finding")),
            accept(&store.peek(), &findings, reason),
        );
    };
    if let Some(reason) = reason {
        return view! {
            <Notice>
                <span class="grow">"Accepted: " {reason.to_string()}</span>
                <Button on:click=move |_| decide("Reopened", "")>"Reopen"</Button>
            </Notice>
        }
        .into_any();
    }
    let ask = opens(move |on_close| {
        let (reason, decide) = (RwSignal::new(String::new()), decide.clone());
        let on_submit = move || match reason.get_untracked().trim() {
            "" => Err("give a reason, for whoever reviews the workspace".to_owned()),
            reason => {
                decide("Accepted", reason);
                Ok(())
            }
        };
        view! {
            <FormDialog title="Accept" submit="Accept" on_submit on_close>
                <TextField label="Reason" value=reason hint="It is kept in the workspace. An accepted error no longer fails rolecall check, unless it spreads to another person or DAG." />
            </FormDialog>
        }
        .into_any()
    });
    view! { <p><Button on:click=ask>"Accept with a reason…"</Button></p> }.into_any()
}
