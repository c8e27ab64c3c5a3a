//! The ticked rows of a table, for edits in bulk.

use super::{Button, Checkbox, Kind};
use crate::store::{Store, use_store};
use leptos::prelude::*;
use rolecall::engine::Engine;
use rolecall::text::words::number;
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
pub struct Selection {
    store: Store,
    ticked: RwSignal<BTreeSet<String>>,
    exists: fn(&Engine, &str) -> bool,
}

impl Selection {
    /// Ticks outlast a search, but count only while `exists` says so.
    pub fn new(exists: fn(&Engine, &str) -> bool) -> Self {
        Self { store: use_store(), ticked: RwSignal::default(), exists }
    }

    pub fn names<T: for<'a> From<&'a str>>(self) -> Vec<T> {
        let (engine, ticked) = (self.store.shown.get(), self.ticked.read());
        ticked
            .iter()
            .filter(|name| (self.exists)(&engine, name))
            .map(|name| T::from(name))
            .collect()
    }

    pub fn contains(self, name: &str) -> bool {
        self.ticked.read().contains(name)
    }

    /// It does nothing once the table has gone.
    pub fn clear(self) {
        self.ticked.try_update(BTreeSet::clear);
    }

    pub fn set(self, names: Vec<String>, on: bool) {
        let mut ticked = self.ticked.write();
        for name in names {
            if on {
                ticked.insert(name);
            } else {
                ticked.remove(&name);
            }
        }
    }

    /// One row's box.
    pub fn checkbox(self, name: &str) -> AnyView {
        let own = name.to_owned();
        self.checkbox_for(format!("Select {name}"), Callback::new(move |()| vec![own.clone()]))
    }

    /// A box for several rows at once.
    pub fn checkbox_for(self, label: String, names: Callback<(), Vec<String>>) -> AnyView {
        let checked = move || {
            let ticked = self.ticked.read();
            !ticked.is_empty() && {
                let names = names.run(());
                !names.is_empty() && names.iter().all(|name| ticked.contains(name))
            }
        };
        let on_change = move |on| self.set(names.run(()), on);
        view! { <Checkbox label compact=true checked on_change /> }.into_any()
    }

    /// The count and `actions`, while anything is ticked.
    pub fn bar(self, actions: impl Into<ViewFn>) -> AnyView {
        self.bar_of(actions.into())
    }

    fn bar_of(self, actions: ViewFn) -> AnyView {
        let count = Memo::new(move |_| self.names::<String>().len());
        let any = Memo::new(move |_| count.get() > 0);
        let bar = move || {
            view! {
                <div class="toolbar selection" role="group" aria-label="Selection">
                    <strong>{move || format!("{} selected", number(count.get()))}</strong>
                    {actions.run()}
                    <Button kind=Kind::Quiet on:click=move |_| self.clear()>"Clear"</Button>
                </div>
            }
        };
        (move || any.get().then(&bar)).into_any()
    }
}
