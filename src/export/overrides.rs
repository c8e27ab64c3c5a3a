//! Config overrides as a table, as gcloud's flags and for Terraform.

use super::Override;
use crate::text::shell::{gcloud_list, quote};

impl Override {
    /// As the Cloud console asks for them.
    pub fn section_and_key(&self) -> (&str, &str) {
        self.key.split_once('-').unwrap_or(("", &self.key))
    }
}

/// For `gcloud composer environments update`, which leaves the other overrides alone.
pub fn flags(overrides: &[Override]) -> String {
    let (mut set, mut removed) = (Vec::new(), Vec::new());
    for Override { key, value } in overrides {
        match value {
            Some(value) => set.push(format!("{key}={value}")),
            None => removed.push(key.to_string()),
        }
    }
    let flags = [("--update-airflow-configs", set), ("--remove-airflow-configs", removed)];
    let given = flags.iter().filter(|(_, items)| !items.is_empty());
    let words: Vec<_> =
        given.map(|(flag, items)| format!("{flag}={}", quote(&gcloud_list(items)))).collect();
    words.join(" ")
}

/// A fragment: Terraform's map replaces all overrides, and Rolecall knows only those about access.
pub fn terraform(overrides: &[Override]) -> String {
    let set = overrides.iter().filter(|change| change.value.is_some());
    let width = set.map(|change| change.key.len() + 2).max().unwrap_or(0);
    let entry = |Override { key, value }: &Override| match value {
        Some(value) => format!("  {:width$} = {}\n", string(key), string(value)),
        None => format!("  # Remove {}.\n", string(key)),
    };
    let entries: String = overrides.iter().map(entry).collect();
    format!(
        "# Merge into config.software_config of the google_composer_environment.\nairflow_config_overrides = {{\n{entries}}}\n"
    )
}

/// HCL's strings are JSON's, with templates.
fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace("${", "$${").replace("%{", "%%{")
}
