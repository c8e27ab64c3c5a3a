//! What someone can do apart from DAGs.

use super::Subject;
use crate::widgets::{Card, VerdictMark};
use leptos::prelude::*;
use rolecall::{
    engine::Verdict,
    present::view_as::{Item, another_way_words, other_abilities},
};

/// An answer that opens its reasons.
pub fn item(subject: Subject, item: Item) -> impl IntoView {
    let Item { label, question, verdict, other_way } = item;
    let other_way = other_way
        .map(|verdict| view! { <small class="other-way">{another_way_words(verdict)}</small> });
    view! {
        <a
            class="item"
            class:none=verdict == Verdict::Deny
            href=subject.href(&question)
            aria-current=subject.current(&question)
        >
            <VerdictMark verdict />
            <span>{label} " " {other_way}</span>
        </a>
    }
}

#[component]
pub fn OtherAbilities(subject: Subject) -> impl IntoView {
    let items = move |items: Vec<Item>| {
        let items = items.into_iter().map(|each| item(subject, each));
        view! { <div class="items">{items.collect_view()}</div> }
    };
    move || {
        let (in_airflow, detours) = other_abilities(&subject.engine.get(), &subject.who.get());
        view! {
            <Card title="In Airflow" lead="No folder can limit these: they reach every team's data.">
                {items(in_airflow)}
            </Card>
            <Card title="Around Airflow's roles" lead="IAM alone decides these, whatever their roles are.">
                {items(detours)}
            </Card>
        }
    }
}
