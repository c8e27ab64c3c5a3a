//! Accepting findings, and when an acceptance no longer holds.

use super::Finding;
use crate::model::Text;
use crate::text::words::some_of;
use crate::workspace::Workspace;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// Accepts the findings for the people and DAGs that they have now. With no reason, it opens them again.
pub fn accept(workspace: &Workspace, findings: &[Finding], reason: &str) -> Workspace {
    let ids: Vec<_> = findings.iter().map(|finding| finding.id.clone()).collect();
    let mut next = workspace.accept(&ids, reason);
    for finding in findings {
        next = next.accepting_for(&finding.id, cases(finding));
    }
    next
}

/// The reasons, by id, less those of the findings that have spread since. These then say where to.
pub fn still_accepted(workspace: &Workspace, findings: &mut [Finding]) -> BTreeMap<Text, Text> {
    let mut reasons = workspace.accepted().clone();
    for finding in findings {
        let Some(accepted_for) = workspace.accepted_for(&finding.id) else { continue };
        let accepted_for: FxHashSet<&Text> = accepted_for.iter().collect();
        let mut later = cases(finding);
        later.retain(|case| !accepted_for.contains(case));
        if !later.is_empty() {
            reasons.remove(&finding.id);
            finding.message +=
                &format!(" It was accepted, but not for {}.", some_of(later.iter(), 3));
        }
    }
    reasons
}

fn cases(finding: &Finding) -> Vec<Text> {
    if !finding.has_cases {
        return Vec::new();
    }
    let people = finding.people.iter().map(|who| Text::from(who.id()));
    people.chain(finding.dags.iter().map(|dag| Text::from(&**dag))).collect()
}
