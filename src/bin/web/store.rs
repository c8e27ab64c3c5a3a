//! The page's state: one workspace, its history, and an engine for each side.

use crate::shared::Shared;
use leptos::prelude::*;
use rolecall::change::Proposal;
use rolecall::engine::{Diff, Engine, Refusal};
use rolecall::model::{Edit, Environment, Fact};
use rolecall::workspace::Workspace;

const UNDO_STEPS: usize = 200;

/// Which environment the screens show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Current,
    Draft,
}

/// What just happened, or why it did not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Toast {
    Undoable(String),
    Note(String),
    Refused(String),
}

/// A workspace to return to, and what led away from it.
struct Step {
    label: String,
    workspace: Shared<Workspace>,
}

#[derive(Clone, Copy)]
pub struct Store {
    workspace: RwSignal<Shared<Workspace>>,
    past: RwSignal<Vec<Step>>,
    future: RwSignal<Vec<Step>>,
    pub side: RwSignal<Side>,
    pub toast: RwSignal<Option<Toast>>,
    pub current: Memo<Shared<Engine>>,
    /// The same engine as `current` while the two do not differ.
    pub draft: Memo<Shared<Engine>>,
    /// The side that the top bar's switch is on.
    pub shown: Memo<Shared<Engine>>,
    /// From `current` to `draft`.
    pub diff: Memo<Shared<Diff>>,
}

pub fn use_store() -> Store {
    expect_context()
}

/// Reuses an engine if one is for this environment. Shared rows make the comparison quick.
fn engine_for(environment: &Environment, built: [Option<&Shared<Engine>>; 2]) -> Shared<Engine> {
    let same = built.into_iter().flatten().find(|engine| engine.environment() == environment);
    same.cloned().unwrap_or_else(|| Shared::new(Engine::new(environment.clone())))
}

impl Store {
    pub fn new(workspace: Workspace) -> Self {
        let workspace = RwSignal::new(Shared::new(workspace));
        let side = RwSignal::new(Side::Draft);
        let current = Memo::new(move |last| engine_for(workspace.get().current(), [last, None]));
        let draft = Memo::new(move |last| {
            engine_for(&workspace.get().draft().environment, [Some(&current.get()), last])
        });
        let shown = Memo::new(move |_| match side.get() {
            Side::Current => current.get(),
            Side::Draft => draft.get(),
        });
        let diff = Memo::new(move |_| Shared::new(Diff::between(&current.get(), &draft.get())));
        let (past, future, toast) = Default::default();
        Self { workspace, past, future, side, toast, current, draft, shown, diff }
    }

    pub fn workspace(self) -> Shared<Workspace> {
        self.workspace.get()
    }

    /// The workspace, without subscribing to it: for event handlers.
    pub fn peek(self) -> Shared<Workspace> {
        self.workspace.get_untracked()
    }

    /// Changes the draft, and says so or says why not. `label` is past tense: "Gave Op to ana".
    pub fn edit(self, label: impl Into<String>, edits: Vec<Edit>) {
        self.report(self.try_edit(label.into(), edits));
    }

    /// Makes the edits that `propose` works out from the draft, whichever side is shown.
    pub fn propose(self, propose: impl FnOnce(&Engine) -> Proposal) {
        self.report(self.try_propose(|draft| Ok(propose(draft))));
    }

    /// As [`Self::propose`], for a form that shows the refusal itself.
    pub fn try_propose<E: From<Refusal>>(
        self,
        propose: impl FnOnce(&Engine) -> Result<Proposal, E>,
    ) -> Result<(), E> {
        let Proposal { label, edits } = propose(&self.draft.get_untracked())?;
        self.try_edit(label, edits)
    }

    /// As [`Self::edit`], for a form that shows the refusal itself.
    pub fn try_edit<E: From<Refusal>>(self, label: String, edits: Vec<Edit>) -> Result<(), E> {
        let edited = self.peek().edit(edits)?;
        self.side.set(Side::Draft);
        if edited.edits() == self.peek().edits() {
            self.note("Nothing changed: the draft was already so.");
        } else {
            self.commit(label, edited);
        }
        Ok(())
    }

    /// Corrects what is known of the real environment.
    pub fn learn(self, label: impl Into<String>, fact: Fact) {
        self.report(self.try_learn(label.into(), vec![fact]));
    }

    /// As [`Self::learn`], for a form that shows the refusal itself.
    pub fn try_learn<E: From<Refusal>>(self, label: String, facts: Vec<Fact>) -> Result<(), E> {
        let before = Workspace::clone(&self.peek());
        let learnt = facts.into_iter().try_fold(before, |workspace, fact| workspace.learn(fact))?;
        let label = match learnt.draft().refused.first() {
            Some((_, why)) => format!("{label}. Part of the draft no longer applies: {why}"),
            None => label,
        };
        self.commit(label, learnt);
        Ok(())
    }

    /// Replaces the workspace as one undoable step: an import, an accepted finding, an opened file.
    pub fn commit(self, label: String, workspace: Workspace) {
        let mut past = self.past.write();
        if past.len() == UNDO_STEPS {
            past.remove(0);
        }
        past.push(Step { label: label.clone(), workspace: self.peek() });
        self.future.set(Vec::new());
        self.workspace.set(Shared::new(workspace));
        self.toast.set(Some(Toast::Undoable(label)));
    }

    /// Opens the workspace of another environment.
    pub fn add_workspace(self, label: String, workspace: Workspace) {
        self.commit(label, workspace);
    }

    pub fn report(self, result: Result<(), String>) {
        if let Err(why) = result {
            self.toast.set(Some(Toast::Refused(why)));
        }
    }

    pub fn note(self, text: impl Into<String>) {
        self.toast.set(Some(Toast::Note(text.into())));
    }

    pub fn undo(self) {
        self.travel("Undone", self.past, self.future);
    }

    pub fn redo(self) {
        self.travel("Redone", self.future, self.past);
    }

    pub fn can_undo(self) -> bool {
        !self.past.read().is_empty()
    }

    pub fn can_redo(self) -> bool {
        !self.future.read().is_empty()
    }

    fn travel(self, verb: &str, from: RwSignal<Vec<Step>>, to: RwSignal<Vec<Step>>) {
        let Some(Step { label, workspace }) = from.write().pop() else { return };
        self.note(format!("{verb}: {label}"));
        to.write().push(Step { label, workspace: self.peek() });
        self.workspace.set(workspace);
    }
}
