//! The forms of a plan that are one text or one table.

use super::{
    notice,
    text::{file, paragraph, snippet, unshown},
    warnings,
};
use crate::shared::Shared;
use crate::store::use_store;
use leptos::prelude::*;
use rolecall::engine::{Diff, Engine};
use rolecall::export::{Override, Plan, Step, csv, overrides};
use rolecall::review::{Review, side_effects};
use rolecall::text::label::Tone;

/// The script lists all of them.
const MOST_LEFT_BEHIND: usize = 20;

pub fn script(plan: &Plan) -> AnyView {
    let lead = "Paste it, or run it with bash. It shows its steps, checks that they can work, and asks before it starts. It stops at the first error, and is safe to run again.";
    let options = view! { <p class="muted"><code>"--dry-run"</code> " only shows and checks. " <code>"--yes"</code> " does not ask, for a scheduled job."</p> };
    view! { {paragraph(lead)} {options} {file("rolecall-plan.sh", plan.script())} }.into_any()
}

pub fn overrides(plan: &Plan) -> AnyView {
    let changes = plan.overrides();
    let changes_iam = plan.steps.iter().any(|step| matches!(step, Step::Binding { .. }));
    if changes.is_empty() && !changes_iam {
        return paragraph("The draft changes no config override and no IAM binding.");
    }
    let lead = "If Terraform manages the environment or its IAM, add this too, or its next apply may take the change back.";
    view! { {override_table(&changes)} {paragraph(lead)} {file("rolecall.tf", plan.terraform())} }
        .into_any()
}

fn override_table(changes: &[Override]) -> AnyView {
    if changes.is_empty() {
        return ().into_any();
    }
    let row = |change: &Override| {
        let (section, key) = change.section_and_key();
        let value = change.value.as_deref().unwrap_or("(remove this override)");
        let cell = |text: &str| view! { <td><code>{text.to_owned()}</code></td> }.into_any();
        view! { <tr>{Vec::from([section, key, value].map(cell))}</tr> }.into_any()
    };
    view! {
        <table>
            <thead><tr><th>"Section"</th><th>"Key"</th><th>"Value"</th></tr></thead>
            <tbody>{changes.iter().map(row).collect::<Vec<_>>()}</tbody>
        </table>
        {snippet("Flags for gcloud composer environments update", overrides::flags(changes))}
    }
    .into_any()
}

pub fn rollback() -> AnyView {
    let store = use_store();
    let plan = match Plan::rollback(&store.current.get(), &store.draft.get()) {
        Ok(plan) => plan,
        Err(why) => return paragraph(why.to_string()),
    };
    let left = plan.left_behind.as_deref().unwrap_or_default();
    let left = match left {
        [] => notice(Tone::Good, "It leaves nothing behind.".to_owned()),
        _ => {
            let item = |text: &String| view! { <li>{text.clone()}</li> }.into_any();
            let items: Vec<_> = left.iter().take(MOST_LEFT_BEHIND).map(item).collect();
            let rest = (left.len() > MOST_LEFT_BEHIND).then_some("The script lists the rest.");
            view! { <h3>"What it leaves behind"</h3> <ul class="left-behind">{items}</ul> {rest} }
                .into_any()
        }
    };
    let lead = "This takes the change back once the plan has run. Keep it now: after a new import, Rolecall no longer knows the old state.";
    view! { {paragraph(lead)} {warnings(&plan)} {left} {file("rolecall-rollback.sh", plan.script())} }.into_any()
}

pub fn summary(plan: &Plan) -> AnyView {
    let store = use_store();
    let (before, after) = (store.current.get(), store.draft.get());
    let review = Review::of(Diff::clone(&store.diff.get()), &before, &after);
    let text = plan.markdown(&review, &side_effects(&before, &after, store.peek().edits()));
    vec![paragraph("Markdown, for a pull request or a ticket."), file("summary.md", text)]
        .into_any()
}

pub fn table() -> AnyView {
    let store = use_store();
    let of = |title: &str, name, side: Memo<Shared<Engine>>| {
        unshown(title.to_owned(), name, Signal::derive(move || csv::file(&side.get())))
    };
    vec![
        paragraph("A CSV file for an access review: each person, each DAG that they can reach, and what they can do with it."),
        of("Access now", "access-current.csv", store.current),
        of("Access with the draft", "access-draft.csv", store.draft),
    ]
    .into_any()
}
