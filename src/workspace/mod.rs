//! The one saved document: the environment as it is, the edits that make the draft, and what is
//! expected of it.
//!
//! An edit stays until the user reverts or replaces it, deletes what it changes, or imports a state
//! in which it is done. Meanwhile its [`Standing`] follows the other edits and `current`.

mod accepted;
mod consequences;
mod entry;
mod file;
mod format_1;
mod learn;
mod parts;
mod refresh;
mod subject;
mod supersede;

pub use consequences::Consequences;
pub use entry::{Action, Entry, Standing};
pub use file::{FORMAT, Unreadable};
pub(crate) use learn::names_every_role;

use crate::engine::{Draft, Refusal};
use crate::model::{Edit, Environment, Expectation, Policy, RevokedRole, Target, Text};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeMap, sync::Arc};
use subject::Subject;

/// A value: every change gives a new workspace, and cloning one is cheap.
#[derive(Clone, Debug)]
pub struct Workspace {
    current: Arc<Environment>,
    entries: Arc<[Entry]>,
    draft: Arc<Draft>,
    expectations: Arc<Vec<Expectation>>,
    accepted: Arc<BTreeMap<Text, Text>>,
    accepted_for: Arc<BTreeMap<Text, Vec<Text>>>,
    revoked: Arc<Vec<RevokedRole>>,
    policy: Option<Arc<Policy>>,
}

impl Workspace {
    pub fn new(current: Environment) -> Self {
        Self {
            draft: Arc::new(Draft::new(&current, &[])),
            current: Arc::new(current),
            entries: Arc::default(),
            expectations: Arc::default(),
            accepted: Arc::default(),
            accepted_for: Arc::default(),
            revoked: Arc::default(),
            policy: None,
        }
    }

    /// The same `Arc` until a fact or an import changes it.
    pub fn current(&self) -> &Arc<Environment> {
        &self.current
    }

    /// The same `Arc` until the edits or `current` change.
    pub fn draft(&self) -> &Arc<Draft> {
        &self.draft
    }

    /// The edits that apply, in the order in which they do.
    pub fn edits(&self) -> &[Edit] {
        &self.draft.edits
    }

    /// The edits that no longer apply, each with the reason. The draft is what the others leave.
    pub fn stalled(&self) -> &[(Edit, Refusal)] {
        &self.draft.refused
    }

    /// Every edit, whatever its standing, in the order of the actions that made them.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The edits of [`Self::entries`].
    pub fn all_edits(&self) -> Vec<Edit> {
        entry::edits_of(&self.entries)
    }

    /// Makes all of the edits, or none. They speak of the draft: a move starts where the file is now.
    ///
    /// Each replaces the earlier edit of its target. One that then has no effect is not kept.
    pub fn edit(&self, edits: impl IntoIterator<Item = Edit>) -> Result<Self, Refusal> {
        self.make(edits.into_iter().collect())
    }

    fn make(&self, edits: Vec<Edit>) -> Result<Self, Refusal> {
        let supersede::Merged { earlier: mut entries, new } = supersede::merge(self, edits)?;
        let asked: FxHashMap<_, _> = new.iter().map(|edit| (edit.target(), edit)).collect();
        // An edit that is made again keeps its place and its action.
        entries.retain(|old| asked.get(&old.edit.target()).is_none_or(|new| **new == old.edit));
        let kept: FxHashSet<_> = entries.iter().map(|entry| entry.edit.target()).collect();
        let added: Vec<_> = new.iter().filter(|edit| !kept.contains(&edit.target())).collect();
        let earlier = entries.len();
        entries.extend(added.into_iter().map(|edit| Entry::new(edit.clone(), None)));

        let mut draft = Draft::new(&self.current, &entry::edits_of(&entries));
        for (edit, refusal) in &draft.refused {
            if asked.contains_key(&edit.target()) {
                return Err(refusal.clone());
            }
        }
        entry::judge(&mut entries, &mut draft, &self.current);
        let needless = entries.extract_if(earlier.., |new| new.standing == Standing::Idle).count();
        // Even an edit without effect can make the draft count on a sync.
        if needless > 0 && (draft.syncs_roles || !draft.implied.is_empty()) {
            return Ok(self.with_entries(entries));
        }
        Ok(Self { entries: entries.into(), draft: Arc::new(draft), ..self.clone() })
    }

    /// Whether `later` has another edit, or none, for a target of `edits`, or has lost a person, a
    /// role or a DAG that they are about.
    pub fn differs_on(&self, later: &Self, edits: &[Edit]) -> bool {
        let (ours, theirs) = (self.by_target(), later.by_target());
        let is_gone = |subject: Subject<'_>| {
            subject.is_in(&self.draft.environment) && !subject.is_in(&later.draft.environment)
        };
        edits.iter().any(|edit| {
            let [ours, theirs] =
                [&ours, &theirs].map(|side| side.get(&edit.target()).map(|entry| &entry.edit));
            ours != theirs
                || Subject::changed_by(edit).chain(Subject::created_by(edit)).any(is_gone)
        })
    }

    fn by_target(&self) -> FxHashMap<Target<'_>, &Entry> {
        self.entries.iter().map(|entry| (entry.edit.target(), entry)).collect()
    }

    /// Records `action` as what made the edits that have no action yet and that `before` lacks.
    pub fn attributed_to(&self, action: &str, before: &Self) -> Self {
        let known = before.by_target();
        let last =
            self.entries.iter().filter_map(|entry| Some(entry.action.as_ref()?.number)).max();
        let action = Action { number: last.map_or(0, |last| last + 1), label: action.into() };
        let mut entries = self.entries.to_vec();
        for entry in entries.iter_mut().filter(|entry| entry.action.is_none()) {
            if known.get(&entry.edit.target()).is_none_or(|old| old.edit != entry.edit) {
                entry.action = Some(action.clone());
            }
        }
        Self { entries: entries.into(), ..self.clone() }
    }

    /// Takes back the edits that `pick` chooses. Those that depend on them stall.
    pub fn revert(&self, pick: impl Fn(&Edit) -> bool) -> Self {
        self.with_entries(self.entries.iter().filter(|entry| !pick(&entry.edit)).cloned().collect())
    }

    /// Takes back these edits.
    pub fn without(&self, edits: &[Edit]) -> Self {
        let targets: FxHashSet<_> = edits.iter().map(Edit::target).collect();
        self.revert(|edit| targets.contains(&edit.target()))
    }

    /// The same `Arc` until one is added or removed.
    pub fn expectations(&self) -> &Arc<Vec<Expectation>> {
        &self.expectations
    }

    /// Adds an expectation, unless it is there already.
    pub fn expecting(&self, expectation: Expectation) -> Self {
        let mut next = self.clone();
        if !self.expectations.contains(&expectation) {
            Arc::make_mut(&mut next.expectations).push(expectation);
        }
        next
    }

    pub fn no_longer_expecting(&self, expectation: &Expectation) -> Self {
        let mut next = self.clone();
        Arc::make_mut(&mut next.expectations).retain(|kept| kept != expectation);
        next
    }

    /// The roles that access reviews have said people must lose.
    pub fn revoked(&self) -> &Arc<Vec<RevokedRole>> {
        &self.revoked
    }

    pub fn with_revoked(&self, revoked: Vec<RevokedRole>) -> Self {
        Self { revoked: Arc::new(revoked), ..self.clone() }
    }

    /// Who is meant to belong where. It changes the draft only through the edits made from it.
    pub fn policy(&self) -> Option<&Arc<Policy>> {
        self.policy.as_ref()
    }

    pub fn with_policy(&self, policy: Option<Policy>) -> Self {
        Self { policy: policy.map(Arc::new), ..self.clone() }
    }

    fn with_entries(&self, mut entries: Vec<Entry>) -> Self {
        let mut draft = Draft::new(&self.current, &entry::edits_of(&entries));
        entry::judge(&mut entries, &mut draft, &self.current);
        Self { entries: entries.into(), draft: Arc::new(draft), ..self.clone() }
    }
}
