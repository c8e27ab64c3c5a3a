//! The page's state: one workspace, its history, and an engine for each side.

use crate::shared::Shared;
use leptos::prelude::*;
use rolecall::change::Proposal;
use rolecall::engine::{Diff, Engine, Refusal};
use rolecall::model::{Edit, Environment, Fact};
use rolecall::present::workspace::announcement;
use rolecall::workspace::{Consequences, Workspace};
use std::mem;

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

/// A workspace with the steps that Undo and Redo take from it.
pub struct History {
    pub present: Shared<Workspace>,
    past: Vec<Step>,
    future: Vec<Step>,
}

impl History {
    pub fn new(workspace: Workspace) -> Self {
        Self { present: Shared::new(workspace), past: Vec::new(), future: Vec::new() }
    }
}

/// A form that was open when another tab's changes came in, and the workspace that filled it in.
struct StaleForm {
    dialog: web_sys::Element,
    base: Shared<Workspace>,
}

#[derive(Clone, Copy)]
pub struct Store {
    workspace: RwSignal<Shared<Workspace>>,
    past: RwSignal<Vec<Step>>,
    future: RwSignal<Vec<Step>>,
    stale_form: StoredValue<Option<StaleForm>, LocalStorage>,
    /// A workspace that waits for the autosave to give it a slot, with what brought it.
    pub arriving: RwSignal<Option<(String, Workspace)>>,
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
pub fn engine_for(
    environment: &Environment,
    built: [Option<&Shared<Engine>>; 2],
) -> Shared<Engine> {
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
        let (past, future, arriving, toast) = Default::default();
        let stale_form = StoredValue::new_local(None);
        Self {
            workspace,
            past,
            future,
            stale_form,
            arriving,
            side,
            toast,
            current,
            draft,
            shown,
            diff,
        }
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
        if self.stale_base().is_some_and(|base| base.differs_on(&self.peek(), &edits)) {
            return Err(self.refuse_stale_form().into());
        }
        let edited = self.peek().edit(edits)?;
        self.side.set(Side::Draft);
        if edited.entries() == self.peek().entries() {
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
        if self.stale_base().is_some_and(|base| base.current() != self.peek().current()) {
            return Err(self.refuse_stale_form().into());
        }
        self.commit(label, self.peek().learn_all(facts)?);
        Ok(())
    }

    /// Takes back these edits.
    pub fn revert(self, label: String, edits: &[Edit]) {
        let reverted = self.peek().without(edits);
        // The only edits that go are those that the label speaks of.
        let consequences =
            Consequences { cancelled: 0, ..Consequences::between(&self.peek(), &reverted) };
        let text = announcement(&label, &consequences);
        self.replace(label, reverted);
        self.toast.set(Some(Toast::Undoable(text)));
    }

    /// Takes back some edits and makes others, as one step.
    pub fn replace_edits(self, old: &[Edit], Proposal { label, edits }: Proposal) {
        match self.peek().without(old).edit(edits) {
            Ok(edited) => self.commit(label, edited),
            Err(refusal) => self.report(Err(refusal.into())),
        }
    }

    /// Takes a changed copy of the workspace as one undoable step: a recipe, an import, an accepted
    /// finding. Its new edits get `label` as their action, and the toast says what became of others.
    pub fn commit(self, label: String, workspace: Workspace) {
        let before = self.peek();
        let text = announcement(&label, &Consequences::between(&before, &workspace));
        let attributed = workspace.attributed_to(&label, &before);
        self.replace(label, attributed);
        self.toast.set(Some(Toast::Undoable(text)));
    }

    /// Takes a workspace as it is, as one undoable step.
    pub fn replace(self, label: String, workspace: Workspace) {
        let mut past = self.past.write();
        if past.len() == UNDO_STEPS {
            past.remove(0);
        }
        past.push(Step { label: label.clone(), workspace: self.peek() });
        self.future.set(Vec::new());
        self.workspace.set(Shared::new(workspace));
        self.toast.set(Some(Toast::Undoable(label)));
    }

    /// Takes what another tab stored. A form that is open then asks before it overwrites that.
    pub fn follow_other_tab(self, workspace: Workspace) {
        if let Ok(Some(dialog)) = document().query_selector("dialog[open]") {
            let base = self.stale_base().unwrap_or_else(|| self.peek());
            self.stale_form.set_value(Some(StaleForm { dialog, base }));
        }
        self.replace("Took another tab's changes".into(), workspace);
    }

    fn stale_base(self) -> Option<Shared<Workspace>> {
        let form = self.stale_form.read_value();
        form.as_ref().filter(|form| form.dialog.is_connected()).map(|form| form.base.clone())
    }

    /// Only once: submitting again is the user's answer.
    fn refuse_stale_form(self) -> Refusal {
        self.stale_form.set_value(None);
        Refusal::ChangedMeanwhile
    }

    /// Opens a workspace of its own, such as another environment's. The open one stays in the switcher.
    pub fn add_workspace(self, label: String, workspace: Workspace) {
        self.arriving.set(Some((label, workspace)));
    }

    /// Shows another workspace, and gives back the one that was shown.
    pub fn exchange(self, next: History) -> History {
        self.toast.set(None);
        History {
            present: mem::replace(&mut self.workspace.write(), next.present),
            past: mem::replace(&mut self.past.write(), next.past),
            future: mem::replace(&mut self.future.write(), next.future),
        }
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
