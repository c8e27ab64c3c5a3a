//! What one tab remembers through a reload. Without storage it simply forgets.

use leptos::prelude::window;

pub(super) const SLOT: &str = "slot";

fn key(name: &str) -> String {
    format!("rolecall:{name}")
}

pub fn recall(name: &str) -> Option<String> {
    window().session_storage().ok()??.get_item(&key(name)).ok()?
}

pub fn remember(name: &str, value: &str) {
    if let Ok(Some(storage)) = window().session_storage() {
        storage.set_item(&key(name), value).ok();
    }
}

/// The slot that this tab had open, or in a new tab the one that any tab opened last.
pub(super) fn last_slot() -> Option<String> {
    recall(SLOT).or_else(|| window().local_storage().ok()??.get_item(&key(SLOT)).ok()?)
}

pub(super) fn remember_slot(slot: &str) {
    remember(SLOT, slot);
    if let Ok(Some(storage)) = window().local_storage() {
        storage.set_item(&key(SLOT), slot).ok();
    }
}

pub(super) fn forget_all() {
    for storage in [window().session_storage(), window().local_storage()] {
        let Ok(Some(storage)) = storage else { continue };
        let names = (0..storage.length().unwrap_or(0)).filter_map(|at| storage.key(at).ok()?);
        // Another app on this site may share the storage.
        let ours: Vec<String> = names.filter(|name| name.starts_with(&key(""))).collect();
        for name in ours {
            storage.remove_item(&name).ok();
        }
    }
}
