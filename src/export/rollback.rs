//! The way back from a draft that has been carried out.

use super::{NoPlan, Plan};
use crate::engine::{Draft, Engine, edits_between};
use crate::model::{Environment, Role};
use crate::review::{Review, edits::describe};
use crate::text::words::list;

impl Plan {
    /// Leads from `after` back to `before`, as far as Airflow allows.
    pub fn rollback(before: &Engine, after: &Engine) -> Result<Self, NoPlan> {
        let (original, changed) = (before.environment(), after.environment());
        let draft = Draft::restoring(changed, &edits_between(changed, original));
        let restored = Engine::new(draft.environment.clone());
        let mut plan = Self::as_far_as_possible(after, &restored, &draft)?;

        let review = Review::between(before, &restored);
        let lines = review.sections.iter().flat_map(|section| &section.lines);
        let access = lines.map(|line| format!("{}.", review.sentence(line)));
        let refused = draft.refused.iter().map(|(edit, why)| {
            format!("Not done: {}, because {why}.", describe(edit, before.catalog()))
        });
        let remains = remains(original, restored.environment());
        plan.left_behind = Some(access.chain(refused).chain(remains).collect());
        Ok(plan)
    }
}

/// The roles and permissions that were not there before.
fn remains(original: &Environment, restored: &Environment) -> Vec<String> {
    let remain = |pair: (Option<&Role>, Option<&Role>)| match pair {
        (None, Some(role)) => Some(format!("The role {} stays.", role.name)),
        (Some(old), Some(new)) if !new.permissions.is_subset(&old.permissions) => {
            let added = list(new.permissions.difference(&old.permissions), "and");
            Some(format!("The role {} keeps {added}.", new.name))
        }
        _ => None,
    };
    original.roles.differences(&restored.roles).filter_map(remain).collect()
}
