//! Accepting findings, and when an acceptance no longer holds.

use super::Finding;
use crate::engine::Who;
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
        if let Some(cases) = &finding.cases {
            next = next.accepting_for(&finding.id, cases);
        }
    }
    next
}

/// The reasons, by id, less those of the findings that have spread since. These then say where to.
pub fn still_accepted(workspace: &Workspace, findings: &mut [Finding]) -> BTreeMap<Text, Text> {
    let mut reasons = workspace.accepted().clone();
    for finding in findings {
        let Some(cases) = finding.cases.as_ref().filter(|_| reasons.contains_key(&finding.id))
        else {
            continue;
        };
        let Some(accepted_for) = workspace.accepted_for(&finding.id) else {
            finding.message +=
                " Its acceptance covers later cases too, until you reopen it and accept it anew.";
            continue;
        };
        let accepted_for: FxHashSet<&Text> = accepted_for.iter().collect();
        let later: Vec<_> = cases.iter().filter(|case| !accepted_for.contains(case)).collect();
        if !later.is_empty() {
            // Only the id of someone new differs from its name.
            let names = some_of(later.iter().map(|case| Who::from_id(case)), 3);
            reasons.remove(&finding.id);
            finding.message += &format!(" It was accepted, but not for {names}.");
        }
    }
    reasons
}
