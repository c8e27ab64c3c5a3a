//! A plan as one bash script.

use super::{
    Override, Plan, Sign,
    action::{Action, Names, binding_command, tail},
    overrides,
};
use crate::text::{
    shell::{line, quote},
    words::count,
};
use serde_json::json;

const HELPERS: &str = include_str!("helpers.sh");

/// The one list of steps is read twice, so what is shown is what runs.
const RUN: &str = r#"number=0
step() { printf '%4d. %s\n' $((number += 1)) "$1"; }
plan

printf '\nType "yes" to start: '
read -r answer || true
[[ $answer == yes ]] || fail 'Nothing was changed.'

number=0
step() {
  printf '\n== %d. %s\n' $((number += 1)) "$1"
  "${@:2}"
}
plan
printf '\nDone. Import the environment again to check the result.\n'
"#;

impl Plan {
    pub fn script(&self) -> String {
        let purpose = match self.left_behind {
            Some(_) => "Takes back a change to",
            None => "Changes",
        };
        let head = format!(
            "#!/usr/bin/env bash\n# {purpose} who can do what in a Composer environment with Airflow {}. Written by Rolecall.\n",
            self.airflow
        );
        let notes = self.notes();
        let say = |text: &String| format!("printf '\\n%s\\n' {}\n", quote(&printable(text)));
        let notes: String = notes.iter().map(say).collect();
        if self.steps.is_empty() {
            return format!(
                "{head}{}echo 'There is nothing to change.'\n{notes}",
                directive(&notes)
            );
        }
        let (mut steps, mut called) = (Vec::new(), vec!["fail"]);
        for (step, action) in self.steps.iter().zip(self.actions()) {
            let (title, call) = (quote(&printable(&step.title())), call(&action));
            steps.push(format!("  # {}\n  step {title} \\\n    {call}\n", step.why()));
            called.extend(helpers_called(&action));
        }
        let (steps, helpers) = (steps.join("\n"), helpers(called));
        let names = Names::of(&self.address);
        let variables = variables(&names, self.steps.iter().any(super::Step::needs_bucket));
        let jq = if helpers.contains("jq ") {
            "command -v jq >/dev/null || fail 'This script needs jq, which Cloud Shell has.'\n"
        } else {
            ""
        };
        let size = count(self.steps.len(), "step");
        format!(
            "{head}# It shows its steps and asks first, stops at the first error, and is safe to run again.\n\
             {}set -euo pipefail\n\n{variables}\nplan() {{\n{steps}}}\n\n{helpers}{jq}{notes}\
             printf '\\n{size} for the environment %s (project %s, %s):\\n\\n' \"$environment\" \"$project\" \"$location\"\n{RUN}",
            directive(&format!("{variables}{steps}{notes}")),
        )
    }

    /// The warnings, then what a rollback leaves behind.
    pub fn notes(&self) -> Vec<String> {
        let warnings = self.warnings.iter().map(|warning| format!("Note: {warning}"));
        let left = self.left_behind.iter().flatten().map(|left| format!("Left behind: {left}"));
        warnings.chain(left).collect()
    }
}

/// One action that needs the helpers, to paste by itself. Its own shell keeps the terminal open.
pub(super) fn snippet(action: &Action, names: &Names) -> String {
    let (variables, helpers) = (variables(names, true), helpers(helpers_called(action)));
    format!("bash <<'SCRIPT'\nset -euo pipefail\n{variables}\n{helpers}{}\nSCRIPT", call(action))
}

fn variables(names: &Names, with_bucket: bool) -> String {
    let Names { project, location, environment, bucket } = names;
    let bucket = if with_bucket { format!("bucket={bucket}\n") } else { String::new() };
    format!("project={project}\nlocation={location}\nenvironment={environment}\n{bucket}")
}

fn call(action: &Action) -> String {
    let unless = |done: &str| format!("unless {} \\\n    ", quote(done));
    let input = |rows: &[String]| format!("<<'JSON'\n{}\nJSON", rows.join("\n"));
    match action {
        Action::Airflow { command, arguments, done } => {
            format!("{}airflow {}", done.map(unless).unwrap_or_default(), tail(command, arguments))
        }
        Action::Register { email, role, arguments } => {
            format!("register {} \\\n    {}", line(&[email, role]), line(arguments))
        }
        Action::Configure(changes) => {
            let key = |change: &Override| {
                format!("config.softwareConfig.airflowConfigOverrides.{}", change.key)
            };
            let keys: Vec<_> = changes.iter().map(key).collect();
            let values: Vec<_> =
                changes.iter().map(|change| change.value.as_deref().unwrap_or("")).collect();
            let words =
                [quote(&keys.join(",")), quote(&values.join("|")), overrides::flags(changes)];
            format!("configure {}", words.join(" \\\n    "))
        }
        Action::Move { from, to } => format!("move {}", line(&[&**from, to])),
        Action::Wait(signs) => {
            format!("wait_for {}", input(&signs.iter().map(sign).collect::<Vec<_>>()))
        }
        Action::ChangeUsers(rows) => format!("change_users {}", input(rows)),
        Action::Binding { on_bucket, held, flags } => {
            let command = binding_command(*on_bucket, *held, flags, "\"$project\"", "\"$bucket\"");
            let done = (!held).then(|| unless("Policy binding with .* not found"));
            done.unwrap_or_default() + &command.replace("\\\n  ", "\\\n    ")
        }
        Action::ByHand(text) => format!("by_hand {}", quote(text)),
    }
}

fn sign(Sign { role, permission, held }: &Sign) -> String {
    let [role, action, resource] =
        [&**role, &permission.action, &permission.resource].map(|it| json!(it));
    format!(r#"{{"role": {role}, "action": {action}, "resource": {resource}, "held": {held}}}"#)
}

fn helpers_called(action: &Action) -> Vec<&'static str> {
    match action {
        Action::Airflow { done: None, .. } => vec!["airflow"],
        Action::Airflow { .. } => vec!["airflow", "unless"],
        Action::Register { .. } => vec!["register"],
        Action::Configure(_) => vec!["configure"],
        Action::Move { .. } => vec!["move"],
        Action::Wait(_) => vec!["wait_for"],
        Action::ChangeUsers(_) => vec!["change_users"],
        Action::Binding { held: true, .. } => vec![],
        Action::Binding { .. } => vec!["unless"],
        Action::ByHand(_) => vec!["by_hand"],
    }
}

/// These helpers, and those that they call.
fn helpers(mut called: Vec<&'static str>) -> String {
    let mut text = String::new();
    for function in HELPERS.trim_end().rsplit("\n\n") {
        let code = function.lines().filter(|line| !line.starts_with('#'));
        let mut words = code.flat_map(|line| line.split([' ', '(']));
        if words.next().is_some_and(|name| called.contains(&name)) {
            called.extend(words);
            text = format!("{function}\n\n{text}");
        }
    }
    text
}

/// Names are quoted so that nothing in them expands, which shellcheck takes for a mistake.
fn directive(text: &str) -> &'static str {
    if text.contains(['$', '`', '~', '‘', '’', '“', '”']) || text.contains(r"\'") {
        "# shellcheck disable=SC1003,SC1111,SC1112,SC2016,SC2088 # Names are meant as they stand.\n"
    } else {
        ""
    }
}

/// An imported name must not be able to redraw the list that is being confirmed.
pub(super) fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
