//! Checks the shown environment after an edit has been painted, and never before.

use crate::shared::Shared;
use crate::store::{Store, use_store};
use leptos::prelude::*;
use rolecall::check::CheckReport;
use rolecall::engine::Engine;
use rolecall::workspace::Workspace;
use std::{cell::RefCell, time::Duration};

/// A report, with what it is about.
pub struct Checked {
    pub report: CheckReport,
    pub engine: Shared<Engine>,
    workspace: Shared<Workspace>,
}

/// Empty until the first check is done, and a moment behind after each edit.
pub type Latest = RwSignal<Option<Shared<Checked>>>;

thread_local! {
    /// The navigation and the screen ask about the same workspace.
    static LAST: RefCell<Option<Shared<Checked>>> = const { RefCell::new(None) };
}

fn known(store: Store) -> Option<Shared<Checked>> {
    let now = (store.peek(), store.shown.get_untracked());
    LAST.with_borrow(Clone::clone).filter(|last| last.workspace == now.0 && last.engine == now.1)
}

fn check(store: Store) -> Option<Shared<Checked>> {
    known(store).or_else(|| {
        let (workspace, engine) = (store.peek(), store.shown.get_untracked());
        let report = CheckReport::new(&workspace, &engine);
        LAST.set(Some(Shared::new(Checked { report, engine, workspace })));
        known(store)
    })
}

/// It waits `delay` milliseconds after the paint, and starts again if another edit comes.
pub fn use_report(delay: u64) -> Latest {
    let store = use_store();
    let latest = RwSignal::new(known(store));
    Effect::new(move || {
        let _subscribed = (store.workspace(), store.shown.get());
        after_paint(delay, move || {
            let checked = check(store);
            if latest.get_untracked() != checked {
                latest.set(checked);
            }
        });
    });
    latest
}

/// Runs `work` after the next paint, unless the calling effect or view has gone or run again by then.
pub fn after_paint(delay: u64, work: impl FnOnce() + 'static) {
    let (wanted, work) = (StoredValue::new(()), Box::new(work) as Box<dyn FnOnce()>);
    let run = move || _ = wanted.try_get_value().map(|()| work());
    request_animation_frame(move || set_timeout(run, Duration::from_millis(delay)));
}
