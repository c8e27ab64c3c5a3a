//! The Why panel: the gates that one answer passes, as a chain.

use super::findings::{Fixes, PinButton};
use crate::browser;
use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{CopyButton, Kind, SidePanel, VerdictMark};
use leptos::prelude::*;
use rolecall::engine::{Engine, Question, Who};
use rolecall::model::DagId;
use rolecall::present::{
    choices::{dag_route, role_route},
    route::Param,
    why::{Check, Gate, Reason, Why, reply},
};

/// Open while the address has a question, in its parameters `can` and `dag`.
#[component]
pub fn WhyPanel(
    engine: Memo<Shared<Engine>>,
    who: Memo<Who>,
    /// Whether the engine plays a scenario, which no edit of the draft could fix.
    #[prop(optional, into)]
    imagined: Signal<bool>,
) -> impl IntoView {
    let router = use_router();
    let (can, dag) = (router.param(Param::Can), router.param(Param::Dag));
    let question = Memo::new(move |_| {
        let dag = Some(dag.get()).filter(|dag| !dag.is_empty()).map(DagId::from);
        engine.get().question(&can.get(), dag.as_ref())
    });
    let close = move || router.go(router.here().with(Param::Can, "").with(Param::Dag, ""));
    // The focus is often on the mark that was picked, outside the panel.
    let keys = window_event_listener(leptos::ev::keydown, move |event| {
        let is_free = !event.default_prevented() && !browser::shows_dialog();
        if event.key() == "Escape" && is_free && question.try_get_untracked().flatten().is_some() {
            close();
        }
    });
    on_cleanup(move || keys.remove());
    Effect::new(move || {
        question.track();
        who.track();
        if let Ok(Some(body)) = document().query_selector(".side-panel-body") {
            body.set_scroll_top(0);
        }
    });
    let current = use_store().current;
    let reasons = move || {
        let (engine, who, question) = (engine.get(), who.get(), question.get()?);
        let text = reply(&engine, &who, &question, engine != current.get());
        Some(chain(Why::new(&engine, &who, &question), (!imagined.get()).then_some(text)))
    };
    let next = move || {
        let question = question.get().filter(|_| !imagined.get())?;
        Some(next_steps(who.get(), question))
    };
    view! {
        <Show when=move || question.read().is_some()>
            <SidePanel title="Why" on_close=close>
                {reasons}
                {next}
            </SidePanel>
        </Show>
    }
}

fn next_steps(who: Who, question: Question) -> impl IntoView {
    let dag = question.dag().map(|dag| {
        view! { <p><a href=dag_route(dag).href()>"Open " {dag.to_string()} " in DAGs"</a></p> }
    });
    view! {
        <Fixes who=who.clone() question=question.clone() />
        <PinButton who question />
        {dag}
    }
}

fn chain(why: Why, reply: Option<String>) -> impl IntoView {
    let copy =
        reply.map(|text| view! { <CopyButton text label="Copy a reply" kind=Kind::Quiet /> });
    let other_ways = (!why.other_ways.is_empty()).then(|| {
        view! {
            <div class="section other-ways">
                <h3>{Why::OTHER_WAYS}</h3>
                {why.other_ways.into_iter().map(check).collect_view()}
            </div>
        }
    });
    let note = |text: String| view! { <p class="muted">{text}</p> };
    view! {
        <div class="why-answer" data-verdict=why.verdict.word()>
            <div class="row">
                <div class="grow"><VerdictMark verdict=why.verdict spelled=true /></div>
                {copy}
            </div>
            <p>{why.headline}</p>
        </div>
        {other_ways}
        <ol class="gates">{why.gates.into_iter().map(gate).collect_view()}</ol>
        {why.notes.into_iter().map(note).collect_view()}
        <small>{why.footnote}</small>
    }
}

fn gate(gate: Gate) -> impl IntoView {
    view! {
        <li>
            <VerdictMark verdict=gate.verdict() />
            <div class="section">
                <h3>{gate.title}</h3>
                {gate.checks.into_iter().map(check).collect_view()}
            </div>
        </li>
    }
}

fn check(check: Check) -> impl IntoView {
    let reason = |Reason { role, text }| {
        let role =
            role.map(|role| view! { <a href=role_route(&role).href()>{role.to_string()}</a> " " });
        view! { <p class="muted">{role} {text}</p> }
    };
    view! {
        <div class="check" data-verdict=check.verdict.word()>
            <p>{check.title} <span class="visually-hidden">": " {check.verdict.word()}</span></p>
            {check.reasons.into_iter().map(reason).collect_view()}
        </div>
    }
}
