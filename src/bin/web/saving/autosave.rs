//! Stores each change in the browser. It replaces only what this tab has read or written.

use super::{
    Listed, Slot, Start,
    database::{self, Replace, Stamp},
    environments::Parked,
    leaving,
    start::parse,
    tab,
};
use crate::shared::Shared;
use crate::store::Store;
use futures_util::lock::{Mutex, OwnedMutexGuard};
use leptos::{prelude::*, task::spawn_local};
use rolecall::present::workspace::is_example;
use rolecall::workspace::Workspace;
use std::{
    sync::{Arc, Once},
    time::Duration,
};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{BroadcastChannel, MessageEvent};

/// Long enough for an edit to be painted first.
const DELAY: Duration = Duration::from_millis(40);

/// Tells other tabs to forget what they hold. Any other message tells them to look at the storage.
const ERASED: &str = "erased";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// Nothing is stored, since nothing was changed.
    Untouched,
    Saving,
    Saved,
    /// Storage is full or refused. Each change tries again.
    Failed,
    /// Another tab stored something while this one had changes. Saving waits for the user.
    Conflict,
    /// Another tab or the browser has removed what was stored. Saving waits for the user.
    Removed,
    /// What is stored is damaged, or of a newer format. Saving waits for the user.
    Unreadable {
        why: String,
        text: String,
    },
}

/// The workspace that needs no saving, if any, and the slot's stamp when it held that.
#[derive(Clone, Default)]
pub(super) struct Settled {
    pub workspace: Option<Shared<Workspace>>,
    pub stamp: Stamp,
}

#[derive(Clone, Copy)]
pub struct Autosave {
    pub(super) store: Store,
    /// Where the open workspace is stored.
    pub slot: RwSignal<Slot>,
    pub status: RwSignal<Status>,
    pub(super) settled: StoredValue<Settled>,
    pub(super) stored: RwSignal<Vec<Listed>>,
    pub(super) parked: StoredValue<Vec<Parked>>,
    /// Held while a step runs, so that steps take turns.
    turn: StoredValue<Arc<Mutex<()>>>,
    tabs: StoredValue<Option<BroadcastChannel>, LocalStorage>,
}

/// What to do if this tab and the slot have both changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prefer {
    Neither,
    Ours,
    Stored,
}

impl Autosave {
    pub fn new(store: Store, start: Start) -> Self {
        let tabs = BroadcastChannel::new("rolecall").ok();
        tab::remember(tab::SLOT, &start.slot.0);
        let autosave = Self {
            store,
            status: RwSignal::new(start.status),
            slot: RwSignal::new(start.slot),
            settled: StoredValue::new(Settled {
                workspace: Some(store.peek()),
                stamp: start.stamp,
            }),
            stored: RwSignal::new(start.stored),
            parked: StoredValue::default(),
            turn: StoredValue::default(),
            tabs: StoredValue::new_local(tabs.clone()),
        };
        if let Some(tabs) = tabs {
            let listener = Closure::<dyn Fn(MessageEvent)>::new(move |message: MessageEvent| {
                if message.data() == ERASED {
                    autosave.start_afresh();
                } else {
                    autosave.sync(Prefer::Neither);
                }
            });
            tabs.set_onmessage(Some(listener.into_js_value().unchecked_ref()));
        }
        Effect::watch(move || store.workspace(), move |_, _, _| autosave.on_change(), false);
        Effect::new(move || {
            store.arriving.track();
            if let Some((label, workspace)) = store.arriving.write_untracked().take() {
                autosave.add(label, workspace);
            }
        });
        leaving::ask_while(Box::new(move || {
            autosave.has_changes() || autosave.parked.read_value().iter().any(Parked::has_changes)
        }));
        autosave
    }

    /// Stores this tab's workspace over whatever is there.
    pub fn keep_ours(self) {
        self.sync(Prefer::Ours);
    }

    /// Takes the stored workspace, as a step that can be undone.
    pub fn take_stored(self) {
        self.sync(Prefer::Stored);
    }

    /// Erases every slot, and starts the page afresh in every tab.
    pub async fn erase(self) {
        let _turn = self.take_turn().await;
        if database::erase().await.is_err() {
            return self.store.report(Err("The browser refused to erase its storage.".into()));
        }
        self.post(&ERASED.into());
        self.start_afresh();
    }

    fn start_afresh(self) {
        // Nothing may be stored while the page reloads.
        self.status.set(Status::Removed);
        self.settle(self.store.peek(), None);
        self.parked.set_value(Vec::new());
        tab::forget_all();
        leaving::reload_unasked();
    }

    pub(super) fn has_changes(self) -> bool {
        self.settled.read_value().workspace != Some(self.store.peek())
    }

    pub(super) async fn take_turn(self) -> OwnedMutexGuard<()> {
        self.turn.get_value().lock_owned().await
    }

    fn on_change(self) {
        if self.has_changes()
            && matches!(self.status.get_untracked(), Status::Untouched | Status::Saved)
        {
            self.status.set(Status::Saving);
        }
        set_timeout(move || self.sync(Prefer::Neither), DELAY);
    }

    pub(super) fn sync(self, prefer: Prefer) {
        spawn_local(async move {
            let _turn = self.take_turn().await;
            self.step(prefer).await;
            if let Ok(stored) = database::list().await {
                self.stored.set(stored);
            }
        });
    }

    /// Stores this tab's changes, or takes another tab's. The caller has the turn.
    pub(super) async fn step(self, prefer: Prefer) {
        let waits = matches!(
            self.status.get_untracked(),
            Status::Conflict | Status::Removed | Status::Unreadable { .. }
        );
        let step = match prefer {
            Prefer::Neither if waits => return,
            Prefer::Neither if !self.has_changes() => self.pull(prefer).await,
            Prefer::Stored => self.pull(prefer).await,
            Prefer::Neither | Prefer::Ours => self.push(prefer).await,
        };
        self.status.set(match step.unwrap_or(Status::Failed) {
            Status::Saved | Status::Untouched if self.has_changes() => Status::Saving,
            status => status,
        });
    }

    async fn push(self, prefer: Prefer) -> Result<Status, idb::Error> {
        let (workspace, slot) = (self.store.peek(), self.slot.get_untracked());
        let Settled { workspace: settled, stamp } = self.settled.get_value();
        let has_current =
            settled.is_some_and(|settled| Arc::ptr_eq(settled.current(), workspace.current()));
        let replace = if prefer == Prefer::Ours {
            Replace::Anything
        } else {
            Replace::Only { stamp, has_current }
        };
        let stamp = database::write(&slot, &workspace, replace).await?;
        if stamp.is_none() {
            return self.pull(prefer).await;
        }
        // Some browsers put the question to the user, which the example is not worth.
        if !is_example(&workspace) {
            static ASKED: Once = Once::new();
            ASKED.call_once(database::ask_to_persist);
        }
        self.settle(workspace, stamp);
        self.tell_other_tabs();
        Ok(Status::Saved)
    }

    async fn pull(self, prefer: Prefer) -> Result<Status, idb::Error> {
        let stamp = self.settled.read_value().stamp.clone();
        let Some(stored) = database::read(&self.slot.get_untracked()).await? else {
            return Ok(if stamp.is_some() { Status::Removed } else { Status::Untouched });
        };
        if prefer != Prefer::Stored && stamp == stored.stamp {
            return Ok(Status::Saved);
        }
        Ok(match parse(stored.text) {
            Err(unreadable) => unreadable,
            Ok(_) if prefer == Prefer::Neither && self.has_changes() => Status::Conflict,
            Ok(workspace) => {
                self.store.follow_other_tab(workspace);
                self.settle(self.store.peek(), stored.stamp);
                Status::Saved
            }
        })
    }

    fn settle(self, workspace: Shared<Workspace>, stamp: Stamp) {
        self.settled.set_value(Settled { workspace: Some(workspace), stamp });
    }

    pub(super) fn tell_other_tabs(self) {
        self.post(&JsValue::NULL);
    }

    fn post(self, message: &JsValue) {
        if let Some(tabs) = self.tabs.get_value() {
            tabs.post_message(message).ok();
        }
    }
}
