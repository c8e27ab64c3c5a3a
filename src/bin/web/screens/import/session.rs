//! The files that wait to be imported, and what the worker made of them. Every change reads them again.

use super::sources::Source;
use super::worker::{self, News, Running};
use crate::{shared::Shared, store::Store};
use leptos::prelude::*;
use rolecall::{
    import::ImportReport,
    present::{import::ImportPreview, workspace::is_example},
};

#[derive(Clone)]
pub enum State {
    Waiting,
    Reading,
    Died(String),
    /// Without a preview, it says why.
    Read(Shared<ImportReport>, Result<Shared<ImportPreview>, String>),
    Accepted,
}

#[derive(Clone, Copy)]
pub struct Session {
    pub sources: RwSignal<Vec<Source>, LocalStorage>,
    /// Whose rules to use where the files leave that open. Empty until the user picks.
    pub release: RwSignal<String>,
    /// Whether to leave the open workspace out of it.
    pub starts_anew: RwSignal<bool>,
    pub state: RwSignal<State>,
    /// What the worker is doing, and the share of that which is done.
    pub progress: RwSignal<(String, Option<f64>)>,
    running: StoredValue<Option<Running>, LocalStorage>,
    pastes: StoredValue<usize>,
    store: Store,
}

impl Session {
    pub fn new(store: Store) -> Self {
        let session = Self {
            sources: RwSignal::new_local(Vec::new()),
            release: RwSignal::default(),
            starts_anew: RwSignal::default(),
            state: RwSignal::new(State::Waiting),
            progress: RwSignal::default(),
            running: StoredValue::new_local(None),
            pastes: StoredValue::new(0),
            store,
        };
        Effect::new(move || session.read());
        session
    }

    /// A source takes the place of an earlier one of its name.
    pub fn add(self, new: Vec<Source>) {
        self.sources.try_update(|sources| {
            sources.retain(|old| new.iter().all(|new| new.name != old.name));
            sources.extend(new);
        });
    }

    pub fn paste(self, text: &str) {
        if !text.trim().is_empty() {
            *self.pastes.write_value() += 1;
            self.add(Source::pasted(self.pastes.get_value(), text).into_iter().collect());
        }
    }

    pub fn remove(self, name: &str) {
        self.sources.write().retain(|source| source.name != name);
    }

    pub fn show_progress(self, doing: String, share: Option<f64>) {
        self.progress.set((doing, share));
        if !matches!(*self.state.read_untracked(), State::Reading) {
            self.state.set(State::Reading);
        }
    }

    pub fn discard(self) {
        self.sources.set(Vec::new());
        self.release.set(String::new());
        self.starts_anew.set(false);
        self.state.set(State::Waiting);
    }

    pub fn accept(self, preview: &ImportPreview) {
        self.discard();
        self.state.set(State::Accepted);
        self.store.commit(preview.label(), preview.workspace.clone());
    }

    fn read(self) {
        self.running.set_value(None);
        let sources = self.sources.read();
        if sources.is_empty() {
            if !matches!(*self.state.read_untracked(), State::Accepted | State::Waiting) {
                self.state.set(State::Waiting);
            }
            return;
        }
        let open = self.store.workspace();
        let base = if self.starts_anew.get() || is_example(&open) {
            String::new()
        } else {
            open.to_json()
        };
        self.show_progress("Reading".into(), None);
        match worker::start(&sources, &base, &self.release.get(), move |news| self.hear(news)) {
            Ok(running) => self.running.set_value(Some(running)),
            Err(why) => self.state.set(State::Died(why.into())),
        }
    }

    fn hear(self, news: News) {
        let state = match news {
            News::Progress(doing, done, total) => {
                let number = rolecall::text::words::number;
                let share = done as f64 / total.max(1) as f64;
                return self.show_progress(
                    format!("{doing}: {} of {}", number(done), number(total)),
                    Some(share),
                );
            }
            News::Died(why) => State::Died(why.into()),
            News::Done(report, imported) => {
                let preview = imported.map(|imported| {
                    Shared::new(ImportPreview::new(&self.store.peek(), &imported, &report))
                });
                State::Read(Shared::new(report), preview)
            }
        };
        self.state.set(state);
        // Ending the worker frees its copy of the files, and of any secrets in them.
        self.running.set_value(None);
    }
}
