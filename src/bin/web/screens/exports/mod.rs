//! The plan of the draft, in each form that it can be taken away in.

mod forms;
mod names;
mod steps;
mod text;

use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{Card, Notice, Tabs};
use leptos::prelude::*;
use rolecall::export::{Plan, Warning};
use rolecall::present::route::Param;
use rolecall::text::{label::Tone, words::capitalized};

const TABS: [(&str, &str); 6] = [
    ("", "Commands"),
    ("script", "Script"),
    ("overrides", "Overrides and Terraform"),
    ("rollback", "Rollback"),
    ("summary", "Summary"),
    ("table", "Access table"),
];

#[component]
pub fn Exports() -> impl IntoView {
    let store = use_store();
    let content = move || {
        let (before, after) = (store.current.get(), store.draft.get());
        let workspace = store.workspace();
        match Plan::new(&before, &after, workspace.draft()) {
            Ok(plan) => exports(Shared::new(plan.expecting(workspace.expectations(), &after))),
            Err(why) => notice(Tone::Neutral, capitalized(&format!("{why}."))),
        }
    };
    view! {
        <div class="exports">
            <Card title="Make it real" lead="Rolecall changes nothing itself. Run these in Cloud Shell, or wherever gcloud is signed in.">
                {content}
            </Card>
        </div>
    }
}

fn exports(plan: Shared<Plan>) -> AnyView {
    let tab = use_router().param(Param::Export);
    let (warnings, names) = (warnings(&plan), names::missing(&plan));
    let form = move || match tab.get().as_str() {
        "script" => forms::script(&plan),
        "overrides" => forms::overrides(&plan),
        "rollback" => forms::rollback(),
        "summary" => forms::summary(&plan),
        "table" => forms::table(),
        _ => steps::list(plan.clone()),
    };
    view! {
        {warnings}
        {names}
        <Tabs label="Forms of the plan" param=Param::Export options=TABS.to_vec() />
        {form}
    }
    .into_any()
}

fn warnings(plan: &Plan) -> Vec<AnyView> {
    let tone = |warning: &Warning| if warning.is_grave() { Tone::Bad } else { Tone::Warn };
    plan.warnings.iter().map(|warning| notice(tone(warning), warning.to_string())).collect()
}

fn notice(tone: Tone, text: String) -> AnyView {
    view! { <Notice tone>{text}</Notice> }.into_any()
}
