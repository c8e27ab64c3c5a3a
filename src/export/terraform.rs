//! The part of a plan that Terraform can hold, as one file: config overrides and IAM members.

use super::{Plan, Step, bash::printable};
use crate::model::{Binding, Condition, Scope};
use crate::text::words::count;
use std::collections::BTreeSet;

const OVERRIDES: &str = "\
# Terraform's map replaces all overrides, and Rolecall knows only those about access. So merge this
# into config.software_config of your google_composer_environment:
#   airflow_config_overrides = merge(YOUR_OTHER_OVERRIDES, local.rolecall_airflow_config_overrides)
";

impl Plan {
    pub fn terraform(&self) -> String {
        let (mut members, mut variables) = (Vec::new(), BTreeSet::new());
        let mut names = BTreeSet::new();
        let mut others = 0;
        for step in &self.steps {
            match step {
                Step::Binding { binding, held: true } => {
                    let name = unique(name_of(binding), &mut names);
                    members.push(self.member(binding, &name, &mut variables));
                }
                Step::Binding { binding, held: false } => members.push(removal(step, binding)),
                Step::Configure(_) => {}
                _ => others += 1,
            }
        }
        let mut blocks = vec![head(self.steps.len() - others, others)];
        for variable in variables {
            blocks.push(format!("variable \"{variable}\" {{\n  type = string\n}}\n"));
        }
        if !self.overrides().is_empty() {
            blocks.push(self.locals());
        }
        blocks.extend(members);
        blocks.join("\n")
    }

    /// Every override about access, as the plan leaves it.
    fn locals(&self) -> String {
        let changes = self.overrides();
        let (mut changed, mut removed) = (Vec::new(), String::new());
        for change in &changes {
            match &change.value {
                Some(value) => changed.push((string(&change.key), string(value))),
                None => {
                    removed += &format!("    # Remove {} from your own.\n", string(&change.key))
                }
            }
        }
        let mut kept = Vec::new();
        for (key, value) in &self.final_overrides {
            if changes.iter().all(|change| change.key != *key) {
                kept.push((string(key), string(value)));
            }
        }
        let mut entries = attributes(&changed, "    ") + &removed;
        if !kept.is_empty() {
            entries += &format!("\n    # These stay as they are.\n{}", attributes(&kept, "    "));
        }
        format!(
            "{OVERRIDES}locals {{\n  rolecall_airflow_config_overrides = {{\n{entries}  }}\n}}\n"
        )
    }

    /// An `_iam_member` leaves the role's other members alone. A name that is not known is added to
    /// `variables`.
    fn member(&self, binding: &Binding, name: &str, variables: &mut BTreeSet<String>) -> String {
        let (scope, parent) = match binding.scope {
            Scope::Bucket => ("bucket", &self.address.bucket),
            _ => ("project", &self.address.project),
        };
        let parent = if parent.is_empty() {
            variables.insert(format!("rolecall_{scope}"));
            format!("var.rolecall_{scope}")
        } else {
            string(parent)
        };
        let pairs =
            [(scope, parent), ("role", string(&binding.role)), ("member", string(&binding.member))];
        let mut body = attributes(&pairs, "  ");
        if let Some(Condition { title, expression, description }) = &binding.condition {
            let mut pairs = vec![("title", string(title)), ("expression", string(expression))];
            if !description.is_empty() {
                pairs.push(("description", string(description)));
            }
            body += &format!("\n  condition {{\n{}  }}\n", attributes(&pairs, "    "));
        }
        format!("resource \"{}\" \"{name}\" {{\n{body}}}\n", resource_type(binding))
    }
}

fn head(covered: usize, others: usize) -> String {
    let text = match (covered, others) {
        (0, _) => "The plan changes no config override and no IAM binding.".to_owned(),
        (_, 0) => "Add this to your configuration. It holds the whole plan.".to_owned(),
        _ => format!(
            "Run the script first: it has {} that Terraform cannot take, and keeps\n\
             # a safe order. Then add this to your configuration, so that the next apply keeps the change.",
            count(others, "more step")
        ),
    };
    format!("# Written by Rolecall. {text}\n")
}

/// Terraform takes away only what it manages, and Rolecall does not know what that is.
fn removal(step: &Step, binding: &Binding) -> String {
    let condition = match &binding.condition {
        Some(condition) => format!(", under the condition {}", string(&condition.title)),
        None => String::new(),
    };
    format!(
        "# TO DO: {}{condition}.\n\
         # Delete the {} that grants it. If your configuration has none, run the script.\n",
        printable(&step.title()),
        resource_type(binding)
    )
}

fn resource_type(binding: &Binding) -> &'static str {
    match binding.scope {
        Scope::Bucket => "google_storage_bucket_iam_member",
        _ => "google_project_iam_member",
    }
}

/// Such as `composer_user_for_user_ana_example_com`.
fn name_of(binding: &Binding) -> String {
    let role = binding.role.rsplit('/').next().unwrap_or("");
    let title = binding.condition.as_ref().map_or("", |condition| &condition.title);
    let text = format!("{role} for {} {title}", binding.member).to_ascii_lowercase();
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }
}

fn unique(name: String, taken: &mut BTreeSet<String>) -> String {
    let (mut candidate, mut number) = (name.clone(), 1);
    while !taken.insert(candidate.clone()) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}

/// With the `=` signs in one column, as `terraform fmt` has them.
fn attributes(pairs: &[(impl AsRef<str>, String)], indent: &str) -> String {
    let width = pairs.iter().map(|(key, _)| key.as_ref().len()).max().unwrap_or(0);
    pairs
        .iter()
        .map(|(key, value)| format!("{indent}{:width$} = {value}\n", key.as_ref()))
        .collect()
}

/// A string in which nothing is a template.
fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, chars.peek()) {
            ('"' | '\\', _) => quoted.extend(['\\', c]),
            ('$' | '%', Some('{')) => quoted.extend([c, c]),
            // Doubled as it stands, it could merge with the escape above.
            ('$', Some('$')) | ('%', Some('%')) => quoted += &format!("\\u{:04x}", u32::from(c)),
            _ if c.is_control() => quoted += &format!("\\u{:04x}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
