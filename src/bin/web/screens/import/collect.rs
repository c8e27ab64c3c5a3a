//! How to get the files: one script, or piece by piece.

use crate::{
    store::use_store,
    widgets::{Card, Checkbox, CodeBlock, TextField, remembered},
};
use leptos::prelude::*;
use rolecall::{
    import::script::{NEEDS, script},
    model::Address,
    present::workspace::is_example,
};

pub const FORM: &str = "collect";

pub fn view() -> AnyView {
    let workspace = use_store().peek();
    let known = if is_example(&workspace) {
        Address::default()
    } else {
        workspace.current().address.clone()
    };
    let project = remembered(FORM, "project", known.project);
    let location = remembered(FORM, "location", known.location);
    let name = remembered(FORM, "environment", known.name);
    let with_activity = RwSignal::new(false);
    let text = Signal::derive(move || {
        script(
            &Address {
                project: project.get(),
                location: location.get(),
                name: name.get(),
                bucket: String::new(),
            },
            with_activity.get(),
        )
    });
    let need = |[part, permissions, role]: [&'static str; 3]| {
        view! { <dt>{part}</dt> <dd>{permissions} <small class="mono">{role}</small></dd> }
            .into_any()
    };
    view! {
        <Card title="Collect it all in Cloud Shell" lead="Name the environment, paste the script into Cloud Shell, and drop the zip that it downloads. It only asks for listings; its first lines say what Airflow does to answer them.">
            <div class="import-address">
                <TextField label="Project" value=project placeholder="acme-data" />
                <TextField label="Location" value=location placeholder="us-central1" />
                <TextField label="Environment" value=name placeholder="prod" />
            </div>
            <div>
                <Checkbox label="Also collect who did what, to see who would notice a change" checked=with_activity on_change=move |on| with_activity.set(on) />
                <p class="muted"><small>"Reads the event log and last sign-ins from Airflow’s REST API. That needs Airflow’s Admin role, and registers you as a user if you are not one yet. A run’s parameters stay out of the zip."</small></p>
            </div>
            <CodeBlock title="The script" text file="rolecall-collect.sh" />
            <details class="import-needs">
                <summary>"Permissions that it needs"</summary>
                <p class="muted">"A part that is refused is skipped and reported. The rest still imports."</p>
                <dl>{NEEDS.map(need).into_iter().collect::<Vec<_>>()}</dl>
            </details>
        </Card>
    }
    .into_any()
}

const FORMATS: [[&str; 2]; 7] = [
    ["Version and settings", "gcloud composer environments describe, as YAML or JSON"],
    [
        "People",
        "users list or users export; a spreadsheet of people and roles, as CSV, .xlsx or pasted cells",
    ],
    ["Roles", "roles list -p or roles export; a role’s permissions copied from Airflow’s UI"],
    ["DAGs", "The dags folder, a zip or a checkout of it; dags list; gcloud storage ls -r"],
    ["IAM", "The policies of the project, its ancestors and the bucket; custom roles"],
    ["Groups", "gcloud identity groups memberships list"],
    ["A workspace", "A file that Rolecall saved"],
];

pub fn formats() -> AnyView {
    let format =
        |[part, forms]: [&'static str; 2]| view! { <dt>{part}</dt> <dd>{forms}</dd> }.into_any();
    view! {
        <Card title="Or bring what you have" lead="Any of these will do for a start. Rolecall says what it assumes in place of the rest.">
            <dl class="import-formats">{FORMATS.map(format).into_iter().collect::<Vec<_>>()}</dl>
            <small>"Airflow’s lists may be JSON, YAML or tables. Prompts and log lines do no harm."</small>
        </Card>
    }
    .into_any()
}
