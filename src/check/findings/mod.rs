//! What is unsafe or broken in an environment, whom it affects, and the fix.
//!
//! Each [`Kind`] has a file in `kinds/`, with its help and the code that finds it.

mod acceptance;
mod broken;
mod finding;
mod kinds;
mod scene;

pub use acceptance::{accept, still_accepted};
pub use broken::{FixEffects, broken_expectations};
pub use finding::{Affected, Finding, Kind, Severity};
pub use kinds::KINDS;

use crate::engine::Survey;
use crate::model::Environment;

/// The gravest first, then by kind. `current` shows whom a draft has deleted.
pub fn find(survey: &Survey<'_>, current: &Environment) -> Vec<Finding> {
    let scene = scene::Scene::new(survey, current);
    let applies = |kind: &&&Kind| scene.settings.rbac || !kind.needs_roles;
    let mut findings = Vec::new();
    for kind in KINDS.iter().filter(applies) {
        let mut found = (kind.find)(&scene);
        found.sort_by(|a, b| a.id.cmp(&b.id));
        found.dedup_by(|a, b| a.id == b.id);
        findings.extend(found);
    }
    findings.sort_by_key(|finding| finding.severity);
    findings
}
