//! What becomes of the edits when `current` is replaced.

use super::{Entry, Standing, Workspace, entry::edits_of, names_every_role, subject::Subject};
use crate::engine::{self, Draft};
use crate::model::{AccessControl, Account, Dag, Edit, Environment};
use rustc_hash::FxHashSet;
use std::sync::Arc;

impl Workspace {
    /// Replaces `current` and keeps every edit.
    pub fn with_current(&self, current: Environment) -> Self {
        Self { current: Arc::new(current), ..self.clone() }.with_entries(self.entries.to_vec())
    }

    /// Replaces `current` with what was found in Airflow, and clears the edits that it shows to be done.
    pub fn refresh(&self, mut current: Environment) -> Self {
        self.hand_over_sources(&mut current);
        let mut entries = self.entries.to_vec();
        self.clear_finished_additions(&mut entries, &current);
        // The changes of something that the draft deleted go once it is really gone.
        let deleted = self.edits().iter().filter_map(Subject::deleted_by);
        let gone: FxHashSet<_> = deleted.filter(|subject| !subject.is_in(&current)).collect();
        entries.retain(|entry| {
            entry.standing != Standing::Idle
                || !Subject::changed_by(&entry.edit).any(|subject| gone.contains(&subject))
        });
        let next = Self { current: Arc::new(current), ..self.clone() }.with_entries(entries);

        // An edit may be idle only because of the others, so the idle ones are tried without them.
        let mut idle = next.entries.to_vec();
        idle.retain(|entry| entry.standing == Standing::Idle);
        if idle.is_empty() {
            return next;
        }
        let alone = Draft::new(&next.current, &edits_of(&idle));
        let mut done: FxHashSet<_> = idle.iter().map(|entry| entry.edit.target()).collect();
        for edit in &alone.edits {
            done.remove(&edit.target());
        }
        for (edit, _) in &alone.refused {
            done.remove(&edit.target());
        }
        next.revert(|edit| done.contains(&edit.target()))
    }

    /// The workspace once the plan has run: the draft is the new `current`. Stalled edits stay.
    pub fn applied(&self) -> Self {
        let mut stalled = self.entries.to_vec();
        stalled.retain(|entry| matches!(entry.standing, Standing::Stalled(_)));
        let current = Arc::new(self.draft.environment.clone());
        Self { current, ..self.clone() }.with_entries(stalled)
    }

    /// A bare listing shows that a DAG which the draft adds from source now exists, and no more.
    /// What the source said would go with the edit, so `now` takes it over.
    fn hand_over_sources(&self, now: &mut Environment) {
        let mut has_learnt = false;
        for edit in self.edits() {
            if let Edit::AddDag { dag } = edit
                && dag.line.is_some()
                && !self.current.dags.contains(&dag.id)
                && now.dags.get(&dag.id).is_some_and(|listed| {
                    listed.access_control == AccessControl::NotRead
                        && (listed.file.is_none() || listed.file == dag.file)
                })
            {
                now.dags.insert(dag.clone());
                has_learnt = true;
            }
        }
        if has_learnt {
            engine::complete(now, names_every_role(now));
        }
    }

    /// Adding or moving something a second time is refused, though it only means that it is done.
    fn clear_finished_additions(&self, entries: &mut Vec<Entry>, now: &Environment) {
        let files = now.dags.iter().filter_map(|dag| dag.file.as_ref());
        let objects: FxHashSet<&str> = files.map(|file| file.object()).collect();
        let added = self.edits().iter().filter_map(Subject::created_by);
        let arrived: FxHashSet<_> =
            added.filter(|&subject| self.has_arrived(subject, now)).collect();
        entries.retain(|Entry { edit, standing, .. }| match edit {
            Edit::MoveFile { from, to } => {
                let is_needed = *standing != Standing::Idle && !objects.contains(&**to);
                objects.contains(&**from) || is_needed
            }
            // A record that was replaced has both a deletion and a creation.
            _ if *standing == Standing::Applies => Subject::created_by(edit)
                .or(Subject::deleted_by(edit))
                .is_none_or(|subject| !arrived.contains(&subject)),
            _ => true,
        });
    }

    /// Whether a user or a DAG that the draft adds is now there, as the draft has it.
    fn has_arrived(&self, subject: Subject<'_>, now: &Environment) -> bool {
        let (before, draft) = (&self.current, &self.draft.environment);
        match subject {
            Subject::User(email) => match (now.users.get(email), draft.users.get(email)) {
                (Some(found), Some(wanted)) => {
                    before.users.get(email) != Some(found)
                        && found.account() != Account::Colliding
                        && found.roles == wanted.roles
                }
                _ => false,
            },
            Subject::Dag(id) => match (now.dags.get(id), draft.dags.get(id)) {
                (Some(found), Some(wanted)) => {
                    before.dags.get(id) != Some(found)
                        && (&found.file, &found.also_in) == (&wanted.file, &wanted.also_in)
                        && self.may_be_as_added(found, wanted)
                }
                _ => false,
            },
            // Creating a role that exists is merely idle.
            Subject::Role(_) => false,
        }
    }

    /// An `access_control` that was not read is no proof that a map was written.
    fn may_be_as_added(&self, found: &Dag, wanted: &Dag) -> bool {
        let is_as_added = |edit: &Edit| matches!(edit, Edit::AddDag { dag } if dag == found);
        found.access_control.same_value(&wanted.access_control)
            || !found.access_control.is_read() && wanted.access_control == AccessControl::Absent
            || self.edits().iter().any(is_as_added)
    }
}
