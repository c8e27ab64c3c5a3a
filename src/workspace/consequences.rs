//! What one action did to the edits that were there before it.

use super::{Standing, Workspace, subject::Subject};
use crate::engine::Refusal;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Consequences {
    /// Why each edit that has just stalled cannot be made.
    pub stalled: Vec<Refusal>,
    /// How many were stalled or idle, and apply again.
    pub resumed: usize,
    /// How many have just lost their effect.
    pub idled: usize,
    /// How many went with the role, user or DAG that they changed.
    pub cancelled: usize,
}

impl Consequences {
    pub fn between(before: &Workspace, after: &Workspace) -> Self {
        let kept = after.by_target();
        let came_or_went = |subject: Subject<'_>| {
            subject.is_in(&before.draft.environment) != subject.is_in(&after.draft.environment)
        };
        let mut found = Self::default();
        for old in before.entries.iter() {
            let Some(new) = kept.get(&old.edit.target()) else {
                found.cancelled += usize::from(Subject::changed_by(&old.edit).any(came_or_went));
                continue;
            };
            match (&old.standing, &new.standing) {
                (Standing::Applies | Standing::Idle, Standing::Stalled(why)) => {
                    found.stalled.push(why.clone());
                }
                (Standing::Stalled(_) | Standing::Idle, Standing::Applies)
                    if new.edit == old.edit =>
                {
                    found.resumed += 1;
                }
                (Standing::Applies, Standing::Idle) => found.idled += 1,
                _ => {}
            }
        }
        found
    }
}
