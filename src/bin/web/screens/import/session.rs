//! The files that wait to be imported, and what the worker made of them. Every change reads them again.

use super::collect;
use super::kept::{self, Pending};
use super::sources::{self, Source};
use super::worker::{self, Answer, ImportJob, Job, NamedBlob, News, Running, Stage, WorkerFailure};
use crate::{shared::Shared, store::Store, widgets::forget};
use leptos::prelude::*;
use rolecall::{
    import::{ImportError, ImportReport},
    present::{
        import::{ImportPreview, browser_withholds_hidden_files},
        workspace::is_example,
    },
    text::words::number,
    workspace::Workspace,
};

#[derive(Clone)]
pub enum State {
    Waiting,
    Reading,
    WorkerFailed(WorkerFailure),
    FolderFailed(String),
    /// Without a preview, it says why.
    Read(Shared<ImportReport>, Result<Shared<ImportPreview>, ImportError>),
    Accepted,
}

#[derive(Clone, Default)]
pub struct Progress {
    pub doing: String,
    /// From 0 to 1, where it is known.
    pub share: Option<f64>,
}

impl Progress {
    pub fn unmeasured(doing: &str) -> Self {
        Self { doing: doing.to_owned(), share: None }
    }

    fn of(stage: Stage, done: usize, total: usize) -> Self {
        let doing = match stage {
            Stage::LoadingFiles => "Loading files",
            Stage::ReadingDags => "Reading DAG files",
        };
        Self {
            doing: format!("{doing}: {} of {}", number(done), number(total)),
            share: Some(done as f64 / total.max(1) as f64),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Session {
    pub pending: RwSignal<Pending, LocalStorage>,
    pub state: RwSignal<State>,
    pub progress: RwSignal<Progress>,
    running: StoredValue<Option<Running>, LocalStorage>,
    pub store: Store,
}

impl Session {
    pub fn new(store: Store) -> Self {
        let session = Self {
            pending: kept::pending(),
            state: RwSignal::new(State::Waiting),
            progress: RwSignal::default(),
            running: StoredValue::new_local(None),
            store,
        };
        Effect::new(move || session.read());
        session
    }

    /// A source takes the place of an earlier one of its name.
    pub fn add(self, new: Vec<Source>) {
        self.pending.try_update(|pending| {
            pending.sources.retain(|old| new.iter().all(|new| new.name != old.name));
            pending.sources.extend(new);
        });
    }

    pub fn paste(self, text: &str) {
        if !text.trim().is_empty() {
            self.pending.write().paste(text);
        }
    }

    pub fn remove(self, name: &str) {
        self.pending.write().sources.retain(|source| source.name != name);
    }

    pub fn show_progress(self, progress: Progress) {
        self.progress.set(progress);
        if !matches!(*self.state.read_untracked(), State::Reading) {
            self.state.set(State::Reading);
        }
    }

    pub fn discard(self) {
        self.pending.set(Pending::default());
        self.state.set(State::Waiting);
    }

    pub fn accept(self, preview: &ImportPreview) {
        self.discard();
        forget(collect::FORM);
        self.state.set(State::Accepted);
        if preview.refreshes {
            self.store.commit(preview.label(), preview.workspace.clone());
        } else {
            self.store.add_workspace(preview.label(), preview.workspace.clone());
        }
    }

    fn read(self) {
        self.running.set_value(None);
        let pending = self.pending.read();
        if pending.sources.is_empty() {
            if !matches!(*self.state.read_untracked(), State::Accepted | State::Waiting) {
                self.state.set(State::Waiting);
            }
            return;
        }
        let open = self.store.workspace();
        let builds_on_open = !pending.starts_anew && !is_example(&open);
        let files: Vec<_> = pending.sources.iter().flat_map(|it| it.files.clone()).collect();
        let exports = files.iter().filter(|file| !file.path.ends_with(".py"));
        let date = |file: &NamedBlob| Some((file.path.clone(), sources::modified(&file.blob)?));
        let user_agent = window().navigator().user_agent().unwrap_or_default();
        let job = Job::Import(ImportJob {
            base: builds_on_open.then(|| open.to_json()),
            release: pending.release.parse().ok(),
            folders_lack_hidden_files: browser_withholds_hidden_files(&user_agent),
            sheets: pending.sheets.clone(),
            dates: exports.filter_map(date).collect(),
        });
        self.show_progress(Progress::unmeasured("Reading"));
        match worker::start(&job, files, move |news| self.hear(news)) {
            Ok(running) => self.running.set_value(Some(running)),
            Err(failure) => self.state.set(State::WorkerFailed(failure)),
        }
    }

    fn previewed(self, report: ImportReport, imported: Result<String, ImportError>) -> State {
        let preview = match imported.map(|json| Workspace::from_json(&json)) {
            Ok(Ok(imported)) => {
                Ok(Shared::new(ImportPreview::new(&self.store.peek(), &imported, &report)))
            }
            Ok(Err(_)) => return State::WorkerFailed(WorkerFailure::Stopped),
            Err(error) => Err(error),
        };
        State::Read(Shared::new(report), preview)
    }

    fn hear(self, news: News) {
        let state = match news {
            News::Progress { stage, done, total } => {
                return self.show_progress(Progress::of(stage, done, total));
            }
            News::Failed(failure) => State::WorkerFailed(failure),
            News::Done(Answer::Import { report, workspace }) => self.previewed(*report, workspace),
            News::Done(_) => State::WorkerFailed(WorkerFailure::Stale),
        };
        self.state.set(state);
        // Ending the worker frees its copy of the files, and of any secrets in them.
        self.running.set_value(None);
    }
}
