//! Config overrides as a table and as gcloud's flags.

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
