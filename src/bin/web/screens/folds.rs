//! Keeps what is unfolded in a list through a reload and Back. Its scroll position depends on that.

use crate::{router::use_router, saving::tab, scroll};
use leptos::prelude::*;

/// Each history entry has its own, as text. It is empty at first.
pub fn kept<T: Send + Sync + 'static>(
    list: &'static str,
    read: fn(&str) -> T,
    write: fn(&T) -> String,
) -> RwSignal<T> {
    let key = move || format!("{} {list}", scroll::entry().unwrap_or_default());
    let folds = RwSignal::new(read(&tab::recall(&key()).unwrap_or_default()));
    let router = use_router();
    Effect::new(move |earlier_key: Option<String>| {
        router.route();
        let key = key();
        // Back finds the entry's own folds. A new entry starts with them as they are.
        if earlier_key.is_some_and(|earlier| earlier != key)
            && let Some(stored) = tab::recall(&key)
        {
            folds.set(read(&stored));
        }
        tab::remember(&key, &write(&folds.read()));
        key
    });
    folds
}
