//! The recipes: a few questions, a preview, then edits in the draft.

use super::impact::{self, note};
use super::pickers::{many, one};
use super::report::after_paint;
use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{
    Button, Card, Checkbox, EmptyState, Form, Icon, Kind, LinkButton, Notice, Page, Section,
    TextField, forget, is_outdated, remembered,
};
use leptos::prelude::*;
use rolecall::change::recipes::{Field, Input, RECIPES, Recipe};
use rolecall::check::{self, Prepared};
use rolecall::check::{expectations::sentence, findings::broken_expectations};
use rolecall::present::{
    choices,
    route::{Param, Place},
};
use rolecall::text::{label::Tone, words::capitalized};

#[component]
pub fn Recipes() -> impl IntoView {
    let (store, router) = (use_store(), use_router());
    let chosen = router.param(Param::Recipe);
    let card = move |recipe: &'static Recipe| {
        view! {
            <a class="card" href=router.href_with(Param::Recipe, recipe.id)>
                <h2>{recipe.title}</h2>
                <p class="muted">{recipe.lead}</p>
            </a>
        }
    };
    let restart = Trigger::new();
    let list = move || {
        let has_policy = store.workspace().policy().is_some();
        let offered = RECIPES.into_iter().filter(|recipe| !has_policy || !recipe.overlaps_policy());
        let advice = if has_policy {
            "Your policy decides the admins, the teams and their readers. Change them in "
        } else {
            "A recipe acts once. To keep teams in step as people join and leave, use "
        };
        view! {
            <div class="recipes">{offered.map(card).collect_view()}</div>
            <p class="muted">{advice} <a class="link" href=Place::Teams.route().href()>"Teams"</a> "."</p>
        }
    };
    let content = move || match Recipe::named(&chosen.get()) {
        Some(recipe) => {
            restart.track();
            untrack(|| form(recipe, restart))
        }
        None => list.into_any(),
    };
    view! { <Page title="Recipes" lead="Common tasks: a few questions, a preview, then edits in the draft.">{content}</Page> }
}

fn form(recipe: &'static Recipe, restart: Trigger) -> AnyView {
    let store = use_store();
    let (form, opened_on) = (Form::provide(), store.draft.get());
    let mut first = (recipe.start)(&opened_on);
    let fields = first.fields(&opened_on).into_iter();
    let (values, inputs): (Vec<_>, Vec<_>) = fields.map(|field| input(recipe, field)).unzip();
    let answers = Shared::new(move || {
        let mut answers = (recipe.start)(&opened_on);
        for (field, value) in answers.fields(&opened_on).into_iter().zip(&values) {
            value.write_to(field.input);
        }
        answers
    });
    let (prepared, watched) = (RwSignal::new(None), answers.clone());
    // A preview holds only for the answers and the workspace that it was made from.
    Effect::new(move || {
        let _subscribed = (watched(), store.workspace());
        prepared.set(None);
    });
    let prepare = move |event: web_sys::SubmitEvent| {
        let (settled, answers) = (form.submit(&event), answers.clone());
        // Settling a picker changes an answer, and the effect above must see that first.
        after_paint(0, move || {
            let (workspace, draft) = (store.peek(), store.draft.get_untracked());
            let prepare = |()| Ok(check::prepare(&*untrack(&*answers), &workspace, &draft)?);
            prepared.try_set(Some(settled.and_then(prepare)));
        });
    };
    let warning = is_outdated(recipe.id).then(|| {
        let start_again = move |_| {
            forget(recipe.id);
            restart.notify();
        };
        view! {
            <Notice tone=Tone::Warn>
                <span class="grow">"The draft has changed since you typed this, and these answers may undo that change."</span>
                <Button on:click=start_again>"Start again"</Button>
            </Notice>
        }
    });
    let result = move || match prepared.get() {
        None => view! {
            <EmptyState icon=Icon::Diff title="Nothing has changed yet">
                <p>"Answer the questions, then preview who would gain and lose what."</p>
            </EmptyState>
        }
        .into_any(),
        Some(Err(why)) => view! { <Notice tone=Tone::Bad>{capitalized(&why)}</Notice> }.into_any(),
        Some(Ok(prepared)) => outcome(recipe, prepared),
    };
    view! {
        <div class="recipe">
            <Card title=recipe.title lead=recipe.lead>
                <form class="stack" on:submit=prepare>
                    {warning}
                    {inputs}
                    <div class="row">
                        <button type="submit" class="button">"Preview"</button>
                        <LinkButton kind=Kind::Quiet href=Place::Recipes.route().href()>"All recipes"</LinkButton>
                    </div>
                </form>
            </Card>
            <div aria-live="polite">{result}</div>
        </div>
    }
    .into_any()
}

fn outcome(recipe: &'static Recipe, prepared: Prepared) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let Prepared { workspace, edits, expectations, notes, impact } = prepared;
    let draft = store.draft.get_untracked();
    let kept: Vec<_> =
        expectations.iter().map(|each| view! { <li>{sentence(&draft, each)}</li> }).collect();
    let kept = (!kept.is_empty())
        .then(|| view! { <Section title="Expectations that it adds"><ul>{kept}</ul></Section> });
    let take = Callback::new(move |()| {
        forget(recipe.id);
        store.side.set(crate::store::Side::Draft);
        store.commit(format!("Applied: {}", recipe.title), workspace.clone());
        router.go(Place::Findings.route());
    });
    let warnings = impact::warnings(broken_expectations(&store.peek(), &draft, &edits));
    let (notes, effect) =
        (notes.into_iter().map(note).collect_view(), impact::details(impact, edits));
    view! {
        <Card
            title="Preview"
            actions=move || view! { <Button kind=Kind::Primary on:click=move |_| take.run(())>"Add to the draft"</Button> }
        >
            {warnings} {notes} {kept} {effect}
        </Card>
    }
    .into_any()
}

/// One answer while it is typed.
enum Value {
    Text(RwSignal<String>),
    List(RwSignal<Vec<String>>),
    Switch(RwSignal<bool>),
}

impl Value {
    /// `input` is that of the field that the value was made for.
    fn write_to(&self, input: Input<'_>) {
        match (self, input) {
            (Self::Text(value), Input::Line(to) | Input::Lines(to) | Input::One(_, to)) => {
                *to = value.get()
            }
            (Self::List(value), Input::Many(_, to)) => *to = value.get(),
            (Self::Switch(value), Input::Switch(to)) => *to = value.get(),
            _ => {}
        }
    }
}

fn input(recipe: &Recipe, Field { label, hint, input }: Field<'_>) -> (Value, AnyView) {
    let multiline = matches!(input, Input::Lines(_));
    let hinted =
        |picker| view! { <div class="field">{picker} <small>{hint}</small></div> }.into_any();
    match input {
        Input::Line(first) | Input::Lines(first) => {
            let value = remembered(recipe.id, label, first.clone());
            (Value::Text(value), view! { <TextField label hint value multiline /> }.into_any())
        }
        Input::One(options, first) => {
            let value = remembered(recipe.id, label, first.clone());
            (Value::Text(value), hinted(one(label, choices::offered(options), value)))
        }
        Input::Many(options, first) => {
            let value = remembered(recipe.id, label, first.clone());
            (Value::List(value), hinted(many(label, choices::offered(options), value)))
        }
        Input::Switch(first) => {
            let value = remembered(recipe.id, label, *first);
            let checkbox =
                view! { <Checkbox label checked=value on_change=move |on| value.set(on) /> };
            (Value::Switch(value), checkbox.into_any())
        }
    }
}
