//! The steps one by one.

use super::text::{paragraph, snippet, unshown};
use crate::shared::Shared;
use crate::widgets::{Badge, Button};
use leptos::prelude::*;
use rolecall::export::{Instruction, Plan, SourceChange, Step};
use rolecall::text::{label::Tone, words::some_of};

const FIRST: usize = 25;
const MORE: usize = 100;
/// How many of a wait's signs are spelled out.
const SIGNS: usize = 5;

pub fn list(plan: Shared<Plan>) -> AnyView {
    if plan.steps.is_empty() {
        return paragraph("These edits need no command.");
    }
    let (title, all) = (plan.size(), plan.clone());
    let all = unshown(title, "commands.txt", Signal::derive(move || all.commands_text()));
    let lead = format!(
        "{} Pasted together, the commands stop at an error and wait where they must. Only the script checks first.",
        plan.duration()
    );
    let len = plan.steps.len();
    let item = move |at: usize| plan.steps.get(at).map(|each| step(&plan, each)).into_any();
    view! { {all} {paragraph(lead)} {growing("steps", len, Box::new(item))} }.into_any()
}

/// A numbered list that shows its first items, and more on request.
fn growing(class: &'static str, len: usize, item: Box<dyn Fn(usize) -> AnyView + Send>) -> AnyView {
    let shown = RwSignal::new(FIRST);
    let items = move || -> Vec<AnyView> {
        (0..len.min(shown.get())).map(|at| view! { <li>{item(at)}</li> }.into_any()).collect()
    };
    let more = move || {
        let left = len.saturating_sub(shown.get());
        let show = move |_| *shown.write() += MORE;
        let label = format!("Show {} more of {left}", left.min(MORE));
        (left > 0).then(|| view! { <Button on:click=show>{label}</Button> }).into_any()
    };
    view! { <ol class=class>{items}</ol> {more} }.into_any()
}

fn step(plan: &Plan, step: &Step) -> AnyView {
    let instruction = plan.instruction(step);
    let is_manual = matches!(instruction, Instruction::ByHand(_));
    let body = match (step, instruction) {
        (Step::Deploy(changes), _) => source_changes(changes.clone()),
        (_, Instruction::Run(command)) => snippet("Command", command),
        (_, Instruction::Watch(command, signs)) => {
            let until = format!("Repeat this until {}.", some_of(signs.iter(), SIGNS));
            view! { <p>{until}</p> {snippet("Command", command)} }.into_any()
        }
        (_, Instruction::ByHand(text)) => view! { <p>{text}</p> }.into_any(),
    };
    view! {
        <div>
            <h3>{step.title()} " " {is_manual.then(|| view! { <Badge tone=Tone::Warn>"By hand"</Badge> })}</h3>
            {paragraph(step.why())}
        </div>
        {body}
    }
    .into_any()
}

fn source_changes(changes: Vec<SourceChange>) -> AnyView {
    let change = |change: &SourceChange| {
        let code = change.code().map(|code| snippet("Python", code));
        view! { <p>{change.sentence()}</p> {code} }
    };
    let len = changes.len();
    let item = Box::new(move |at: usize| changes.get(at).map(change).into_any());
    view! { {growing("source-changes", len, item)} <p>{SourceChange::AFTERWARDS}</p> }.into_any()
}
