//! A workspace in the list of environments.

use super::{is_example_address, name_of};
use crate::model::{Address, Date, Version};
use crate::text::words::count;
use crate::workspace::Workspace;
use serde::{Deserialize, Serialize};

/// Stored beside the workspace, so that the list need not read each one whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnvironmentCard {
    pub address: Address,
    airflow: Version,
    collected: Option<Date>,
    edits: usize,
}

impl EnvironmentCard {
    pub fn of(workspace: &Workspace) -> Self {
        let current = workspace.current();
        Self {
            address: current.address.clone(),
            airflow: current.airflow,
            collected: current.collected,
            edits: workspace.entries().len(),
        }
    }

    pub fn name(&self) -> &str {
        name_of(&self.address)
    }

    pub fn is_example(&self) -> bool {
        is_example_address(&self.address)
    }

    /// What a link calls it: `project/location/name`. Empty for the example, and for one without a name.
    pub fn link_name(&self) -> String {
        if self.is_example() || self.address.name.is_empty() {
            String::new()
        } else {
            self.address.path()
        }
    }

    /// "acme-prod · europe-west1 · Airflow 2.11.1 · collected 2027-01-04 · 3 edits"
    pub fn details(&self) -> String {
        let mut parts = Vec::new();
        for part in [&self.address.project, &self.address.location] {
            if !part.is_empty() {
                parts.push(part.clone());
            }
        }
        parts.push(format!("Airflow {}", self.airflow));
        if let Some(date) = self.collected {
            parts.push(format!("collected {date}"));
        }
        if self.edits > 0 {
            parts.push(count(self.edits, "edit"));
        }
        parts.join(" · ")
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default()
    }

    pub fn from_json(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }
}
