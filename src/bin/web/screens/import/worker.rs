//! The page's end of one import's worker.

use super::sources::Source;
use js_sys::Array;
use rolecall::{
    import::{ImportReport, PROTOCOL},
    workspace::Workspace,
};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Event, MessageEvent, Worker};

pub enum News {
    /// What it is doing, how many files are done, and of how many.
    Progress(&'static str, usize, usize),
    /// Without a workspace, it says why.
    Done(ImportReport, Result<Workspace, String>),
    Died(&'static str),
}

/// Handing a file over takes the page a moment, so the worker asks for this many at a time.
const BATCH_FILES: usize = 100;

const DIED: &str = "The import stopped before it finished, perhaps for want of memory or of a connection to this site.";
const STALE: &str =
    "Rolecall has been updated since this page was opened. Reload it, and import again.";

/// Dropping it cancels the import.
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

/// `base` is a workspace's JSON and `release` a version; either may be empty.
pub fn start(
    sources: &[Source],
    base: &str,
    release: &str,
    hear: impl Fn(News) + 'static,
) -> Result<Running, &'static str> {
    let worker = Worker::new("./import.js").map_err(|_| DIED)?;
    let files = Vec::from_iter(sources.iter().flat_map(|source| source.files.iter().cloned()));
    let request = Array::of4(&PROTOCOL.into(), &base.into(), &release.into(), &files.len().into());
    let (receiver, mut files) = (worker.clone(), files.into_iter());
    let listener = Closure::<dyn FnMut(Event)>::new(move |event: Event| {
        // An error is dealt with here, and need not reach the console too.
        event.prevent_default();
        let message = event.dyn_ref::<MessageEvent>().and_then(|it| it.data().dyn_into().ok());
        if !message.as_ref().is_some_and(asks_for_files) {
            return hear(message.as_ref().and_then(news).unwrap_or(News::Died(DIED)));
        }
        let pair = |(path, blob): (String, Blob)| Array::of2(&path.into(), &blob);
        let batch: Array = files.by_ref().take(BATCH_FILES).map(pair).collect();
        if receiver.post_message(&batch).is_err() {
            hear(News::Died(DIED));
        }
    });
    worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
    worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
    let running = Running { worker, _listener: listener };
    running.worker.post_message(&request).map_err(|_| DIED)?;
    Ok(running)
}

fn asks_for_files(message: &Array) -> bool {
    message.get(0) == PROTOCOL && message.get(1) == "files"
}

fn news(message: &Array) -> Option<News> {
    let text = |at| message.get(at).as_string();
    let progress = |stage| {
        Some(News::Progress(
            stage,
            message.get(2).as_f64()? as usize,
            message.get(3).as_f64()? as usize,
        ))
    };
    if text(0)? != PROTOCOL {
        return Some(News::Died(STALE));
    }
    match &*text(1)? {
        "loading" => progress("Loading files"),
        "reading" => progress("Reading DAG files"),
        _ => {
            let stop = text(4)?;
            let workspace =
                if stop.is_empty() { Ok(Workspace::from_json(&text(3)?).ok()?) } else { Err(stop) };
            Some(News::Done(ImportReport::from_json(&text(2)?)?, workspace))
        }
    }
}
