//! The recipes: a few questions, a preview, then edits in the draft.

use super::preview::{note, preview};
use crate::router::use_router;
use crate::store::use_store;
use crate::widgets::{
    Button, Card, Checkbox, Chip, EmptyState, Icon, Kind, LinkButton, Notice, Picker, Section,
    TextField,
};
use leptos::prelude::*;
use rolecall::change::recipes::{Field, Input, RECIPES, Recipe};
use rolecall::check::expectations::sentence;
use rolecall::check::{self, Prepared};
use rolecall::engine::Engine;
use rolecall::present::{
    choices,
    route::{Param, Place},
};
use rolecall::text::{label::Tone, query::Choice, words::capitalized};

pub fn tab() -> AnyView {
    let router = use_router();
    let chosen = router.param(Param::Recipe);
    let card = move |recipe: &'static Recipe| {
        view! {
            <a class="card" href=router.href_with(Param::Recipe, recipe.id)>
                <h2>{recipe.title}</h2>
                <p class="muted">{recipe.lead}</p>
            </a>
        }
    };
    (move || match Recipe::named(&chosen.get()) {
        Some(recipe) => untrack(|| form(recipe)),
        None => view! { <div class="recipes">{RECIPES.map(card).into_iter().collect_view()}</div> }
            .into_any(),
    })
    .into_any()
}

fn form(recipe: &'static Recipe) -> AnyView {
    let store = use_store();
    let fields = (recipe.fields)(&store.draft.get());
    let values: Vec<_> =
        fields.iter().map(|field| (field.key, RwSignal::new(field.default.clone()))).collect();
    let inputs: Vec<_> =
        fields.iter().zip(&values).map(|(field, (_, value))| input(field, *value)).collect();
    let values = StoredValue::new(values);
    let answers =
        move || values.read_value().iter().map(|(key, value)| (*key, value.get())).collect();
    let prepared = RwSignal::new(None);
    // A preview holds only for the answers and the workspace that it was made from.
    Effect::new(move || {
        let _subscribed = (answers(), store.workspace());
        prepared.set(None);
    });
    let prepare = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        prepared.set(Some(untrack(|| {
            check::prepare(recipe, &store.peek(), &store.draft.get(), &answers())
        })));
    };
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
                    {inputs}
                    <div class="row">
                        <button type="submit" class="button">"Preview"</button>
                        <LinkButton kind=Kind::Quiet href=Place::Findings.with(Param::Tab, "recipes").href()>"All recipes"</LinkButton>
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
    let Prepared { workspace, edits, expectations, notes, preview: tried } = prepared;
    let draft = store.draft.get_untracked();
    let kept: Vec<_> =
        expectations.iter().map(|each| view! { <li>{sentence(&draft, each)}</li> }).collect();
    let kept = (!kept.is_empty())
        .then(|| view! { <Section title="Expectations that it adds"><ul>{kept}</ul></Section> });
    let take = Callback::new(move |()| {
        store.side.set(crate::store::Side::Draft);
        store.commit(format!("Applied: {}", recipe.title), workspace.clone());
        router.go(Place::Findings.route());
    });
    let (notes, effect) = (notes.into_iter().map(note).collect_view(), preview(tried, edits));
    view! {
        <Card
            title="Preview"
            actions=move || view! { <Button kind=Kind::Primary on:click=move |_| take.run(())>"Add to the draft"</Button> }
        >
            {notes} {kept} {effect}
        </Card>
    }
    .into_any()
}

fn input(&Field { label, hint, input, .. }: &Field, value: RwSignal<String>) -> AnyView {
    let picker = match input {
        Input::Line | Input::Lines => {
            return view! { <TextField label hint value multiline=matches!(input, Input::Lines) /> }.into_any();
        }
        Input::Switch => {
            let set = move |on| value.set(if on { "yes" } else { "" }.to_owned());
            return view! { <Checkbox label checked=move || !value.read().is_empty() on_change=set /> }.into_any();
        }
        Input::One(options) => one(label, choices::offered(options), value),
        Input::Many(options) => many(label, choices::offered(options), value),
    };
    view! { <div class="field">{picker} <small>{hint}</small></div> }.into_any()
}

type Choices = fn(&Engine) -> Vec<Choice>;

fn picker(
    label: &'static str,
    choices: Choices,
    value: Signal<String>,
    on_pick: Callback<String>,
    below: AnyView,
) -> AnyView {
    let draft = use_store().draft;
    view! {
        <div class="field">
            <span class="field-label" aria-hidden="true">{label}</span>
            <Picker label choices=move || choices(&draft.get()) value on_pick />
            {below}
        </div>
    }
    .into_any()
}

pub fn one(label: &'static str, choices: Choices, value: RwSignal<String>) -> AnyView {
    picker(
        label,
        choices,
        value.into(),
        Callback::new(move |picked| value.set(picked)),
        ().into_any(),
    )
}

/// `value` has one pick on each line.
pub fn many(label: &'static str, choices: Choices, value: RwSignal<String>) -> AnyView {
    let set = move |name: &str, is_picked: bool| {
        let before = value.get_untracked();
        let kept: Vec<_> =
            before.lines().filter(|own| *own != name).chain(is_picked.then_some(name)).collect();
        value.set(kept.join("\n"));
    };
    let chip = move |name: &str| {
        let own = name.to_owned();
        view! { <Chip text=name.to_owned() on_remove=move || set(&own, false) /> }
    };
    let chips =
        view! { <div class="wrap">{move || value.get().lines().map(chip).collect_view()}</div> };
    picker(
        label,
        choices,
        Signal::default(),
        Callback::new(move |picked: String| set(&picked, true)),
        chips.into_any(),
    )
}
