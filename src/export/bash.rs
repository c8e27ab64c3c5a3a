//! The pieces of bash that the script and the single commands share.

use super::{
    Override, Plan, Sign,
    action::{Action, Names, binding_command, tail},
    checks::binding_row,
    expected::Holding,
    overrides,
};
use crate::model::Scope;
use crate::text::shell::{line, quote};
use serde::Serialize;
use std::collections::BTreeSet;

const FUNCTIONS: &str = concat!(include_str!("helpers.sh"), "\n", include_str!("checks.sh"));

impl Plan {
    /// Carries the action out with the functions of `helpers.sh`.
    pub(super) fn call(&self, action: &Action) -> String {
        match action {
            Action::Airflow { command, arguments, done } => {
                let command = format!("airflow {}", tail(command, arguments));
                match done {
                    Some(done) => format!("unless {} \\\n    {command}", quote(done)),
                    None => command,
                }
            }
            Action::Register { email, role, arguments } => {
                format!("register {} \\\n    {}", line(&[email, role]), line(arguments))
            }
            Action::Configure(changes) => configure(changes),
            Action::Move { from, to } => format!("move {}", line(&[&**from, to])),
            Action::Wait(signs) => {
                format!("wait_for {}", input(&signs.iter().map(sign).collect::<Vec<_>>()))
            }
            Action::ChangeUsers(rows) => format!("change_users {}", input(rows)),
            Action::ChangeRoleBindings(rows) => format!("change_role_bindings {}", input(rows)),
            Action::Binding { binding, held } => {
                let command = binding_command(binding, *held, "\"$project\"", "\"$bucket\"");
                let command = command.replace("\\\n  ", "\\\n    ");
                if *held {
                    return command;
                }
                let holding = Holding::from(binding);
                let mut others =
                    self.expected.conditions.get(&holding).cloned().unwrap_or_default();
                others.remove(&binding.condition);
                let others = input(&[binding_row(&holding, &others)]);
                format!("unbind {} {command} {others}", resource(&binding.scope))
            }
            Action::Group { verb, group, address, otherwise } => {
                let otherwise = quote(&printable(otherwise));
                format!("change_group {verb} {} \\\n    {otherwise}", line(&[group, address]))
            }
            Action::ByHand(text) => {
                let lines: Vec<_> = text.lines().map(|text| quote(&printable(text))).collect();
                format!("by_hand {}", lines.join(" \\\n    "))
            }
        }
    }
}

/// The shell word for what a policy is attached to.
pub fn resource(scope: &Scope) -> &'static str {
    if *scope == Scope::Bucket { "\"gs://$bucket\"" } else { "\"$project\"" }
}

fn configure(changes: &[Override]) -> String {
    let key =
        |change: &Override| format!("config.softwareConfig.airflowConfigOverrides.{}", change.key);
    let keys: Vec<_> = changes.iter().map(key).collect();
    let values: Vec<_> = changes.iter().map(|it| it.value.as_deref().unwrap_or("")).collect();
    let words = [quote(&keys.join(",")), quote(&values.join("|")), overrides::flags(changes)];
    format!("configure {}", words.join(" \\\n    "))
}

fn sign(Sign { role, permission, held }: &Sign) -> String {
    let [role, action, resource] = [&**role, &permission.action, &permission.resource].map(json);
    format!(r#"{{"role": {role}, "action": {action}, "resource": {resource}, "held": {held}}}"#)
}

/// One line of JSON, with no character that a terminal would act on.
pub fn json(value: &(impl Serialize + ?Sized)) -> String {
    let mut text = String::new();
    for c in serde_json::to_string(value).unwrap_or_default().chars() {
        if c.is_control() {
            text += &format!("\\u{:04x}", u32::from(c));
        } else {
            text.push(c);
        }
    }
    text
}

/// Rows of JSON as a command's standard input.
pub fn input(rows: &[String]) -> String {
    if rows.is_empty() {
        return "</dev/null".to_owned();
    }
    format!("<<'JSON'\n{}\nJSON", rows.join("\n"))
}

pub fn variables(names: &Names, with_bucket: bool) -> String {
    let Names { project, location, environment, bucket } = names;
    let bucket = if with_bucket { format!("bucket={bucket}\n") } else { String::new() };
    format!("project={project}\nlocation={location}\nenvironment={environment}\n{bucket}")
}

/// The definitions of the functions that these commands call, and of those that they call in turn.
pub fn functions<'a>(commands: impl IntoIterator<Item = &'a str>) -> String {
    let mut called = BTreeSet::new();
    for command in commands {
        let name = command.split([' ', '\n']).next().unwrap_or("");
        called.insert(name);
        if name == "unless" {
            called.insert("airflow");
        }
    }
    let mut text = String::new();
    for function in FUNCTIONS.trim_end().rsplit("\n\n") {
        let code = function.lines().filter(|line| !line.starts_with('#'));
        let mut words = code.flat_map(|line| line.split([' ', '(', '\'']));
        if words.next().is_some_and(|name| called.contains(name)) {
            called.extend(words);
            text = format!("{function}\n\n{text}");
        }
    }
    text
}

/// Pasted into a terminal, the code is read to its end before any of it runs. It stops at the first
/// error, and its options, variables and `exit` never reach the user's own shell.
pub fn subshell(code: &str) -> String {
    format!("(\nset -euo pipefail\n\n{}\n)\n", code.trim_end())
}

/// An imported name must not be able to redraw the list that is being confirmed.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
