//! The findings that the admin has decided to live with.

use super::Workspace;
use crate::model::Text;
use std::{collections::BTreeMap, sync::Arc};

impl Workspace {
    /// The reason for each accepted finding, by the finding's id.
    pub fn accepted(&self) -> &BTreeMap<Text, Text> {
        &self.accepted
    }

    /// The people and DAGs that a finding was accepted for. Without a list, it was for any.
    pub fn accepted_for(&self, finding: &str) -> Option<&[Text]> {
        self.accepted_for.get(finding).map(Vec::as_slice)
    }

    /// Accepts findings for a reason. With no reason, it opens them again.
    pub fn accept(&self, findings: &[Text], reason: &str) -> Self {
        let mut next = self.clone();
        let (accepted, reason) = (Arc::make_mut(&mut next.accepted), Text::from(reason.trim()));
        for id in findings {
            if reason.is_empty() {
                accepted.remove(id);
                Arc::make_mut(&mut next.accepted_for).remove(id);
            } else {
                accepted.insert(id.clone(), reason.clone());
            }
        }
        next
    }

    /// Adds to [`Self::accepted_for`]. Earlier names stay: the draft and the current state may each have their own.
    pub fn accepting_for(mut self, finding: &Text, names: &[Text]) -> Self {
        if self.accepted.contains_key(finding) {
            let all = Arc::make_mut(&mut self.accepted_for).entry(finding.clone()).or_default();
            all.extend_from_slice(names);
            all.sort();
            all.dedup();
        }
        self
    }
}
