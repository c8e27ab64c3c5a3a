//! Stores each change in the browser. It replaces only what this tab has read or written.

use super::{
    Start,
    database::{self, Replace, Stamp},
    start::{parse, slot},
};
use crate::{shared::Shared, store::Store};
use leptos::{ev, prelude::*, task::spawn_local};
use rolecall::workspace::Workspace;
use std::{sync::Arc, time::Duration};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::BroadcastChannel;

/// Long enough for an edit to be painted first.
const DELAY: Duration = Duration::from_millis(40);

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
    /// What is stored is damaged, or of a newer format. Saving waits for the user.
    Unreadable {
        why: String,
        text: String,
    },
}

#[derive(Clone, Copy)]
pub struct Autosave {
    store: Store,
    pub status: RwSignal<Status>,
    pub link: StoredValue<Option<String>>,
    /// The workspace that needs no saving, and the slot's stamp when it held that.
    settled: StoredValue<(Shared<Workspace>, Stamp)>,
    /// Held while a step runs, so that steps take turns.
    turn: StoredValue<Shared<futures_util::lock::Mutex<()>>>,
    tabs: StoredValue<Option<BroadcastChannel>, LocalStorage>,
}

/// What to do if this tab and the slot have both changed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prefer {
    Neither,
    Ours,
    Stored,
}

impl Autosave {
    pub fn new(store: Store, start: Start) -> Self {
        let tabs = BroadcastChannel::new("rolecall").ok();
        let autosave = Self {
            store,
            status: RwSignal::new(start.status),
            link: StoredValue::new(start.link),
            settled: StoredValue::new((store.peek(), start.stamp)),
            turn: StoredValue::default(),
            tabs: StoredValue::new_local(tabs.clone()),
        };
        if let Some(tabs) = tabs {
            let listener = Closure::<dyn Fn()>::new(move || autosave.sync(Prefer::Neither));
            tabs.set_onmessage(Some(listener.into_js_value().unchecked_ref()));
        }
        Effect::watch(move || store.workspace(), move |_, _, _| autosave.on_change(), false);
        window_event_listener(ev::beforeunload, move |event| {
            if autosave.has_changes() {
                event.prevent_default();
            }
        });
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

    /// Erases every slot, and starts the page afresh.
    pub async fn erase(self) {
        let turn = self.turn.get_value();
        let _turn = turn.lock().await;
        if database::erase().await.is_err() {
            return self.store.report(Err("The browser refused to erase its storage.".into()));
        }
        self.settle(self.store.peek(), None);
        self.tell_other_tabs();
        location().reload().ok();
    }

    fn has_changes(self) -> bool {
        self.settled.read_value().0 != self.store.peek()
    }

    fn on_change(self) {
        if self.has_changes()
            && matches!(self.status.get_untracked(), Status::Untouched | Status::Saved)
        {
            self.status.set(Status::Saving);
        }
        set_timeout(move || self.sync(Prefer::Neither), DELAY);
    }

    fn sync(self, prefer: Prefer) {
        spawn_local(async move {
            let turn = self.turn.get_value();
            let _turn = turn.lock().await;
            let waits =
                matches!(self.status.get_untracked(), Status::Conflict | Status::Unreadable { .. });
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
        });
    }

    async fn push(self, prefer: Prefer) -> Result<Status, idb::Error> {
        let (workspace, link) = (self.store.peek(), self.link.get_value());
        let (settled, stamp) = self.settled.get_value();
        let has_current = Arc::ptr_eq(settled.current(), workspace.current());
        let replace = if prefer == Prefer::Ours {
            Replace::Anything
        } else {
            Replace::Only { stamp, has_current }
        };
        let stamp = database::write(slot(link.as_deref()), &workspace, replace).await?;
        if stamp.is_none() {
            return self.pull(prefer).await;
        }
        self.settle(workspace, stamp);
        self.tell_other_tabs();
        Ok(Status::Saved)
    }

    async fn pull(self, prefer: Prefer) -> Result<Status, idb::Error> {
        let link = self.link.get_value();
        let Some(stored) = database::read(slot(link.as_deref())).await? else {
            return Ok(Status::Untouched);
        };
        if prefer != Prefer::Stored && self.settled.read_value().1 == stored.stamp {
            return Ok(Status::Saved);
        }
        Ok(match parse(stored.text) {
            Err(unreadable) => unreadable,
            Ok(_) if prefer == Prefer::Neither && self.has_changes() => Status::Conflict,
            Ok(workspace) => {
                self.store.commit("Took another tab's changes".into(), workspace);
                self.settle(self.store.peek(), stored.stamp);
                Status::Saved
            }
        })
    }

    fn settle(self, workspace: Shared<Workspace>, stamp: Stamp) {
        self.settled.set_value((workspace, stamp));
    }

    fn tell_other_tabs(self) {
        if let Some(tabs) = self.tabs.get_value() {
            tabs.post_message(&JsValue::NULL).ok();
        }
    }
}
