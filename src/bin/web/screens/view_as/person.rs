//! Who the person is, and what the answers about them rest on.

use super::Subject;
use crate::shared::Shared;
use crate::widgets::{Badge, Chip, Icon, Notice};
use leptos::prelude::*;
use rolecall::engine::{self, Engine, Verdict};
use rolecall::model::{RoleName, User};
use rolecall::present::{
    choices::{person_route, role_route},
    view_as::{self, Alert},
    why::sign_in_title,
};
use rolecall::review::reasons::sign_in_story;
use rolecall::text::{label::Tone, words::count};

#[component]
pub fn Person(subject: Subject) -> impl IntoView {
    let role = |(role, held): (&RoleName, Verdict)| {
        let text =
            if held == Verdict::Allow { role.to_string() } else { format!("perhaps {role}") };
        view! { <Chip text href=role_route(role).href() /> }
    };
    let alert = move |Alert { tone, text, question }| {
        view! { <Notice tone>{text} " " <a href=subject.href(&question)>"See why"</a></Notice> }
    };
    move || {
        let (engine, who) = (subject.engine.get(), subject.who.get());
        let sign_in = engine.sign_in(&who);
        let (title, story) = (sign_in_title(sign_in), sign_in_story(sign_in));
        let name = sign_in.user().and_then(User::full_name).unwrap_or_else(|| who.to_string());
        let scenario = subject.is_scenario.get().then(|| {
            view! { <Badge tone=Tone::Accent>"Scenario: the draft is unchanged"</Badge> }
        });
        view! {
            <div class="subject">
                {Icon::Person.view()}
                <div class="grow">
                    <div class="wrap">
                        <h2><a href=who.email().map(|email| person_route(email).href())>{name}</a></h2>
                        {engine.roles_of(&who).into_iter().map(role).collect_view()}
                        {scenario}
                    </div>
                    <p class="muted">{title} ". " {story}</p>
                </div>
            </div>
            {view_as::alerts(&engine, &who).into_iter().map(alert).collect_view()}
        }
    }
}

#[component]
pub fn Assumptions(engine: Memo<Shared<Engine>>) -> impl IntoView {
    let assumptions = Memo::new(move |_| engine::assumptions(engine.get().environment()));
    move || {
        let all = assumptions.get();
        let heading = format!("These answers rest on {}", count(all.len(), "assumption"));
        (!all.is_empty()).then(|| {
            view! {
                <details class="assumptions" open=all.len() <= 2>
                    <summary>{heading}</summary>
                    <ul>{all.iter().map(|each| view! { <li>{each.clone()}</li> }).collect_view()}</ul>
                </details>
            }
        })
    }
}
