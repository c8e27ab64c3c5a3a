//! Runs one import away from the page, which so neither downloads the parsers nor shares their fate.
//! `import.js` drives it.

use rolecall::import::{self, Files, Options, PROTOCOL};
use rolecall::workspace::Workspace;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Job(Files);

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn protocol() -> String {
        PROTOCOL.to_owned()
    }

    pub fn admits(&mut self, path: &str, size: f64) -> bool {
        self.0.admits(path, size as u64)
    }

    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.add(path, bytes);
    }

    pub fn unreadable(&mut self, path: &str, why: &str) {
        self.0.unreadable(path, why);
    }

    /// Returns the report, the workspace, and why there is none. What is missing is empty, in the
    /// arguments too.
    pub fn run(self, base: &str, release: &str, progress: &js_sys::Function) -> Vec<String> {
        let base = Workspace::from_json(base).ok().map(|base| (**base.current()).clone());
        let options = Options { base, release: release.parse().ok(), only_some_dags: false };
        let import = import::read(self.0, options, &mut |done, total| {
            progress.call2(&JsValue::NULL, &done.into(), &total.into()).ok();
        });
        let (workspace, stop) = match import.workspace {
            Ok(workspace) => (workspace.to_json(), String::new()),
            Err(stop) => (String::new(), stop.to_string()),
        };
        vec![import.report.to_json(), workspace, stop]
    }
}

fn main() {}
