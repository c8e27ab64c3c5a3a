//! The page's end of the worker. Each job gets a worker of its own.

#[path = "../../../worker/protocol.rs"]
mod protocol;

pub use protocol::{Answer, ImportJob, Job};

use js_sys::Array;
use protocol::Reply;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Event, MessageEvent, Worker};

/// Handing a file over takes the page a moment, so the worker gets this many at a time.
const BATCH_FILES: usize = 100;

#[derive(Clone)]
pub struct NamedBlob {
    pub path: String,
    pub blob: Blob,
}

pub enum News {
    Progress { stage: Stage, done: usize, total: usize },
    Done(Answer),
    Failed(WorkerFailure),
}

#[derive(Clone, Copy)]
pub enum Stage {
    LoadingFiles,
    ReadingDags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorkerFailure {
    #[error(
        "The work stopped before it finished, perhaps for want of memory or of a connection to this site."
    )]
    Stopped,
    /// The worker is of another version than the page.
    #[error("Rolecall has been updated since this page was opened. Reload it, and try again.")]
    Stale,
}

/// Dropping it cancels the job.
pub struct Running {
    worker: Worker,
    _listener: Closure<dyn FnMut(Event)>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

pub fn start(
    job: &Job,
    files: Vec<NamedBlob>,
    hear: impl Fn(News) + 'static,
) -> Result<Running, WorkerFailure> {
    let worker = Worker::new("./import.js").map_err(|_| WorkerFailure::Stopped)?;
    let receiver = worker.clone();
    let total = files.len();
    let mut files = files.into_iter();
    let listener = Closure::<dyn FnMut(Event)>::new(move |event: Event| {
        // An error is dealt with here, and need not reach the console too.
        event.prevent_default();
        let Some(message) = event.dyn_ref::<MessageEvent>() else {
            return hear(News::Failed(WorkerFailure::Stopped));
        };
        hear(match protocol::decode(&message.data()) {
            Some(Reply::NeedsFiles) => {
                let done = total - files.len();
                let batch: Array = files.by_ref().take(BATCH_FILES).map(as_pair).collect();
                match receiver.post_message(&batch) {
                    Ok(()) => News::Progress { stage: Stage::LoadingFiles, done, total },
                    Err(_) => News::Failed(WorkerFailure::Stopped),
                }
            }
            Some(Reply::Progress { done, total }) => {
                News::Progress { stage: Stage::ReadingDags, done, total }
            }
            Some(Reply::Done(answer)) => News::Done(answer),
            Some(Reply::Stale) | None => News::Failed(WorkerFailure::Stale),
        });
    });
    worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
    worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
    let running = Running { worker, _listener: listener };
    running.worker.post_message(&protocol::encode(job)).map_err(|_| WorkerFailure::Stopped)?;
    Ok(running)
}

fn as_pair(file: NamedBlob) -> Array {
    Array::of2(&file.path.into(), &file.blob)
}
