//! The workspaces of several environments, of which a tab has one open.

use super::{
    Autosave, Slot, Start, Status,
    autosave::{Prefer, Settled},
    database, tab,
};
use crate::shared::Shared;
use crate::store::History;
use leptos::{prelude::*, task::spawn_local};
use rolecall::present::workspace::EnvironmentCard;
use rolecall::workspace::Workspace;

/// A workspace in the switcher.
#[derive(Clone, PartialEq)]
pub struct Listed {
    pub slot: Slot,
    /// Missing if what is stored cannot be read.
    pub card: Option<EnvironmentCard>,
}

/// One that this tab has left. It keeps its undo steps, and any changes that could not be stored.
pub(super) struct Parked {
    slot: Slot,
    history: History,
    settled: Settled,
    status: Status,
}

impl Parked {
    pub(super) fn has_changes(&self) -> bool {
        self.settled.workspace.as_ref() != Some(&self.history.present)
    }
}

impl Autosave {
    /// Those that are stored or that this tab has opened, by name.
    pub fn environments(self) -> Vec<Listed> {
        let mut listed = self.stored.get();
        let open = EnvironmentCard::of(&self.store.workspace());
        listed.retain(|stored| stored.slot != *self.slot.read());
        listed.push(Listed { slot: self.slot.get(), card: Some(open) });
        for parked in self.parked.read_value().iter() {
            if listed.iter().all(|known| known.slot != parked.slot) {
                let card = EnvironmentCard::of(&parked.history.present);
                listed.push(Listed { slot: parked.slot.clone(), card: Some(card) });
            }
        }
        let key = |listed: &Listed| {
            format!("{} {}", listed.card.as_ref().map_or("", EnvironmentCard::name), listed.slot.0)
        };
        listed.sort_by_cached_key(key);
        listed
    }

    pub fn find(self, is_wanted: impl Fn(&EnvironmentCard) -> bool) -> Option<Slot> {
        let mut listed = untrack(|| self.environments()).into_iter();
        Some(listed.find(|listed| listed.card.as_ref().is_some_and(&is_wanted))?.slot)
    }

    /// Another environment's workspace, as switching to it would show it.
    pub async fn read(self, slot: &Slot) -> Option<Shared<Workspace>> {
        let parked = self.parked.with_value(|all| {
            let parked = all.iter().find(|parked| parked.slot == *slot)?;
            Some((parked.history.present.clone(), parked.has_changes()))
        });
        if let Some((unsaved, true)) = parked {
            return Some(unsaved);
        }
        let stored = database::read(slot).await.ok().flatten();
        let stored = stored.and_then(|stored| Workspace::from_json(&stored.text).ok());
        stored.map(Shared::new).or(parked.map(|(workspace, _)| workspace))
    }

    pub fn switch_to(self, slot: Slot) {
        spawn_local(async move {
            let _turn = self.take_turn().await;
            if slot != self.slot.get_untracked() {
                let next = self.fetch(slot).await;
                self.park_for(next).await;
                self.sync(Prefer::Neither);
            }
        });
    }

    pub(super) fn add(self, label: String, workspace: Workspace) {
        let card = EnvironmentCard::of(&workspace);
        let is_twin = |other: &EnvironmentCard| other.address == card.address;
        let note = match self.find(is_twin) {
            Some(_) => {
                format!("{label}. The other workspace of {} is still in the list", card.name())
            }
            None => label,
        };
        spawn_local(async move {
            let _turn = self.take_turn().await;
            let (slot, history) = (Slot::unused(), History::new(workspace));
            let settled = Settled::default();
            self.park_for(Parked { slot, history, settled, status: Status::Saving }).await;
            self.store.note(note);
            self.sync(Prefer::Neither);
        });
    }

    /// Deletes the open workspace from the browser, and opens another.
    pub fn remove(self) {
        spawn_local(async move {
            let _turn = self.take_turn().await;
            let (slot, card) = (self.slot.get_untracked(), EnvironmentCard::of(&self.store.peek()));
            let mut others = untrack(|| self.environments()).into_iter().map(|listed| listed.slot);
            let next = others.find(|other| *other != slot).unwrap_or_default();
            let is_stored = self.stored.read_untracked().iter().any(|stored| stored.slot == slot);
            if database::remove(&slot).await.is_err() && is_stored {
                return self.store.report(Err("The browser refused to remove it.".into()));
            }
            self.show(self.fetch(next).await);
            self.store.note(format!("Removed {} from this browser", card.name()));
            self.tell_other_tabs();
            self.sync(Prefer::Neither);
        });
    }

    async fn fetch(self, slot: Slot) -> Parked {
        let position = self.parked.read_value().iter().position(|parked| parked.slot == slot);
        if let Some(position) = position {
            return self.parked.write_value().remove(position);
        }
        let Start { workspace, slot, stamp, status, .. } = Start::from_slot(slot).await;
        let history = History::new(workspace);
        let settled = Settled { workspace: Some(history.present.clone()), stamp };
        Parked { slot, history, settled, status }
    }

    /// Stores the open workspace if that can be done, and opens `next`.
    async fn park_for(self, next: Parked) {
        if self.has_changes() {
            self.step(Prefer::Neither).await;
        }
        let left = self.show(next);
        self.parked.write_value().push(left);
    }

    /// Gives the one that was open.
    fn show(self, next: Parked) -> Parked {
        let left = Parked {
            slot: self.slot.get_untracked(),
            history: self.store.exchange(next.history),
            settled: self.settled.get_value(),
            status: self.status.get_untracked(),
        };
        tab::remember_slot(&next.slot.0);
        self.slot.set(next.slot);
        self.settled.set_value(next.settled);
        self.status.set(next.status);
        left
    }
}
