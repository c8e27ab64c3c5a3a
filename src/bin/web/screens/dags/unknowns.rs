//! Settling by hand what the DAG folder leaves open.

use super::access_control;
use crate::store::use_store;
use crate::widgets::{Button, FormDialog, Icon, Notice, Select, Selection, TextField, opens};
use leptos::prelude::*;
use rolecall::change::{
    ChangeError,
    dags::{Defines, settle},
};
use rolecall::model::{DagId, Fact, MANIFEST_ADVICE};
use rolecall::present::dags::{
    location,
    unknowns::{OpenLine, Summary, open_lines, with_unknown_access_control},
};
use rolecall::text::{
    label::Tone,
    query::Choice,
    words::{count, some_of},
};

pub fn manifest_advice() -> AnyView {
    // Every second part is between backticks.
    let part = |(at, text): (usize, &'static str)| {
        if at % 2 == 1 { view! { <code>{text}</code> }.into_any() } else { text.into_any() }
    };
    view! { <small>{MANIFEST_ADVICE.split('`').enumerate().map(part).collect_view()}</small> }
        .into_any()
}

pub fn notice(selection: Selection) -> Option<AnyView> {
    let store = use_store();
    let summary = Summary::of(store.current.get().environment());
    if summary == Summary::default() {
        return None;
    }
    let row = |text: Option<String>, button: AnyView| {
        text.map(
            |text| view! { <div class="with-control"><span class="grow">{text}</span> {button}</div> },
        )
    };
    let select = move |_| {
        let dags = with_unknown_access_control(store.peek().current());
        selection.clear();
        selection.set(dags.iter().map(DagId::to_string).collect(), true);
    };
    let harmless = move |_| {
        store.learn(
            "Said that the policy leaves access_control alone",
            Fact::PolicyIsHarmless(true),
        );
    };
    Some(
        view! {
            <Notice tone=Tone::Warn>
                {row(summary.lines, view! { <Button on:click=opens(dialog)>"Say which…"</Button> }.into_any())}
                {row(summary.access_control, view! { <Button on:click=select>"Select to fill in"</Button> }.into_any())}
                {row(summary.policy, view! { <Button on:click=harmless>"It changes none"</Button> }.into_any())}
                {manifest_advice()}
            </Notice>
        }
        .into_any(),
    )
}

/// For those of the ticked DAGs whose `access_control` is not known, if there are any.
pub fn fill_in_button(selection: Selection) -> Option<AnyView> {
    let mut dags = with_unknown_access_control(use_store().current.get().environment());
    dags.retain(|dag| selection.contains(dag));
    if dags.is_empty() {
        return None;
    }
    let fill_in = opens(move |on_close| access_control::fill_in_dialog(dags.clone(), on_close));
    Some(
        view! { <Button icon=Icon::Pencil on:click=fill_in>"Fill in access_control…"</Button> }
            .into_any(),
    )
}

const NOT_KNOWN: &str = "";
const NO_DAG: &str = "none";
const DAGS: &str = "dags";

/// The answer about one line, while it is given.
#[derive(Clone)]
struct Answer {
    about: OpenLine,
    choice: RwSignal<String>,
    ids: RwSignal<String>,
}

impl Answer {
    fn new(about: OpenLine) -> Self {
        let ids: Vec<&str> = about.ids.iter().map(|id| &**id).collect();
        Self { choice: RwSignal::default(), ids: RwSignal::new(ids.join("\n")), about }
    }

    fn fact(&self) -> Result<Option<Fact>, ChangeError> {
        let defines = match self.choice.get().as_str() {
            NO_DAG => Defines::NoDag,
            DAGS => Defines::Dags(self.ids.get()),
            _ => Defines::NotKnown,
        };
        settle(&self.about.file, self.about.line, &defines)
    }

    fn view(&self) -> AnyView {
        let Self { about, choice, ids } = self.clone();
        let is_one_dag = about.ids.len() == 1;
        let choices = Choice::labelled(&if is_one_dag {
            [
                (NOT_KNOWN, "Not known"),
                (DAGS, "This DAG exists"),
                (NO_DAG, "This DAG does not exist"),
            ]
        } else {
            [
                (NOT_KNOWN, "Not known"),
                (DAGS, "It defines these DAGs"),
                (NO_DAG, "It defines no DAG"),
            ]
        });
        let asks_for_ids = move || !is_one_dag && *choice.read() == DAGS;
        let place = location(&about.file, Some(about.line));
        view! {
            <div class="open-line" role="group" aria-label=place.clone()>
                <div class="with-control">
                    <div class="grow">
                        <strong>{some_of(about.ids.iter(), 3)}</strong> " " <code>{place.clone()}</code>
                        <p class="muted">{about.reason} "."</p>
                    </div>
                    <Select label="Answer" compact=true choices value=choice on_change=move |to| choice.set(to) />
                </div>
                {move || asks_for_ids().then(|| view! { <TextField label="DAG ids" value=ids multiline=true /> })}
            </div>
        }
        .into_any()
    }
}

fn dialog(on_close: Callback<()>) -> AnyView {
    let store = use_store();
    let answers: Vec<_> = open_lines(store.peek().current()).into_iter().map(Answer::new).collect();
    let rows = answers.iter().map(Answer::view).collect_view();
    let has_ids = answers.iter().any(|answer| !answer.about.ids.is_empty());
    let answers = StoredValue::new(answers);
    let answer_the_rest = move |choice: &str| {
        for answer in answers.read_value().iter() {
            let applies = choice == NO_DAG || !answer.about.ids.is_empty();
            if applies && *answer.choice.read() == NOT_KNOWN {
                answer.choice.set(choice.to_owned());
            }
        }
    };
    let on_submit = move || {
        let mut facts = Vec::new();
        for answer in answers.read_value().iter() {
            facts.extend(answer.fact()?);
        }
        if facts.is_empty() {
            return Err(ChangeError::Missing("an answer for at least one line").into());
        }
        store.try_learn::<String>(format!("Settled {}", count(facts.len(), "line")), facts)
    };
    view! {
        <FormDialog title="Which DAGs exist?" submit="Save" wide=true on_submit on_close>
            <div><p class="muted">"This corrects what Rolecall knows, and changes nothing."</p> {manifest_advice()}</div>
            <div class="open-lines">{rows}</div>
            <div class="wrap">
                <span class="muted">"For those not yet answered:"</span>
                {has_ids.then(|| view! { <Button on:click=move |_| answer_the_rest(DAGS)>"The named DAGs exist"</Button> })}
                <Button on:click=move |_| answer_the_rest(NO_DAG)>"None exists"</Button>
            </div>
        </FormDialog>
    }
    .into_any()
}
