//! Turns the ids of an audit log into people.

use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{Badge, Card, CodeBlock, TextField, WindowedList, remembered};
use leptos::prelude::*;
use rolecall::present::{
    audit::{Subject, resolve},
    choices::person_route,
};
use rolecall::text::{label::Tone, words::count};

pub fn tab() -> AnyView {
    let (store, pasted) = (use_store(), remembered("audit", "log", String::new()));
    let result = move || {
        let text = Some(pasted.get()).filter(|text| !text.trim().is_empty())?;
        // The log is about the past, so someone whom the draft deletes still counts.
        let resolved = Shared::new(resolve(store.workspace().current(), &text));
        let (summary, text, len) = (resolved.summary(), resolved.text.clone(), resolved.ids.len());
        let row = move |at: usize| resolved.ids.get(at).map(subject).into_any();
        let found = (len > 0).then(|| {
            view! {
                <WindowedList label="Ids" len row />
                <CodeBlock title="With people in place of ids" text file="audit-log.txt" />
            }
        });
        Some(view! { <p role="status">{summary}</p> {found} }.into_any())
    };
    view! {
        <Card title="Who is in an audit log?" lead="Airflow's log names people by number. The imported user list says who they are.">
            <TextField
                label="Ids or rows of the log"
                value=pasted
                multiline=true
                placeholder="trigger  payroll_export  accounts.google.com:104857600000000000001"
            />
            {result}
        </Card>
    }
    .into_any()
}

fn subject(Subject { id, person, mentions }: &Subject) -> AnyView {
    let person = match person {
        Some(email) => view! { <a class="link truncate" href=person_route(email).href()>{email.to_string()}</a> }.into_any(),
        None => view! { <Badge tone=Tone::Warn>"Unknown"</Badge> }.into_any(),
    };
    view! {
        <code class="truncate">{id.clone()}</code>
        <span class="row grow">{person}</span>
        <small>{count(*mentions, "time")}</small>
    }
    .into_any()
}
