//! The page's end of one import's worker.

use super::sources::Source;
use js_sys::Array;
use rolecall::{
    import::{PROTOCOL, Report},
    workspace::Workspace,
};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker};

pub enum News {
    /// What it is doing, how many files are done, and of how many.
    Progress(&'static str, usize, usize),
    /// Without a workspace, it says why.
    Done(Report, Result<Workspace, String>),
    Died(&'static str),
}

const DIED: &str = "The import stopped before it finished, perhaps for want of memory or of a connection to this site.";
const STALE: &str =
    "Rolecall has been updated since this page was opened. Reload it, and import again.";

/// Dropping it cancels the import.
pub struct Running {
    worker: Worker,
    _listener: Closure<dyn Fn(Event)>,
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
    let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| {
        // An error is dealt with here, and need not reach the console too.
        event.prevent_default();
        hear(event.dyn_ref().and_then(news).unwrap_or(News::Died(DIED)));
    });
    worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
    worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
    let running = Running { worker, _listener: listener };
    let (paths, blobs) = (Array::new(), Array::new());
    for (path, blob) in sources.iter().flat_map(|source| &source.files) {
        paths.push(&path.into());
        blobs.push(blob);
    }
    let request = Array::of5(&PROTOCOL.into(), &base.into(), &release.into(), &paths, &blobs);
    running.worker.post_message(&request).map_err(|_| DIED)?;
    Ok(running)
}

fn news(event: &MessageEvent) -> Option<News> {
    let message: Array = event.data().dyn_into().ok()?;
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
            Some(News::Done(Report::from_json(&text(2)?)?, workspace))
        }
    }
}
