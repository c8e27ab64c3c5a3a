//! Runs one job away from the page, so that the page neither downloads the parsers nor stops when
//! one does. `import.js` drives it.

mod protocol;

use js_sys::{Date, Function};
use protocol::{Answer, ImportJob, Job, Reply};
use rolecall::engine::Engine;
use rolecall::export::report;
use rolecall::import::{self, Files, Options, policy::PolicyFile};
use rolecall::model::{Environment, Mistake};
use rolecall::workspace::Workspace;
use std::error::Error;
use wasm_bindgen::prelude::*;

const PROGRESS_EVERY_MS: f64 = 50.0;

/// A job, with the files that have come for it so far.
#[wasm_bindgen]
pub struct Task {
    job: Job,
    files: Files,
    post: Function,
}

#[wasm_bindgen]
impl Task {
    /// `post` sends a message to the page.
    pub fn start(message: &JsValue, post: Function) -> Option<Self> {
        let Some(job) = protocol::decode(message) else {
            send(&post, &Reply::Stale);
            return None;
        };
        Some(Self { job, files: Files::default(), post })
    }

    pub fn ask_for_files(&self) {
        send(&self.post, &Reply::NeedsFiles);
    }

    pub fn admits(&mut self, path: &str, size: f64) -> bool {
        self.files.admits(path, size as u64)
    }

    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.files.add(path, bytes);
    }

    pub fn unreadable(&mut self, path: &str, why: &str) {
        self.files.unreadable(path, why);
    }

    pub fn finish(self) {
        let answer = match self.job {
            Job::Import(job) => run_import(job, self.files, &self.post),
            Job::ReadPolicy(text) => read_policy(&text),
            Job::Report { workspace, earlier } => Answer::Report(
                write_report(&workspace, earlier.as_deref()).map_err(|error| error.to_string()),
            ),
            Job::Workbook { workspace } => {
                Answer::Workbook(write_workbook(&workspace).map_err(|error| error.to_string()))
            }
        };
        send(&self.post, &Reply::Done(answer));
    }
}

fn send(post: &Function, reply: &Reply) {
    post.call1(&JsValue::NULL, &protocol::encode(reply)).ok();
}

fn run_import(job: ImportJob, files: Files, post: &Function) -> Answer {
    let base = job.base.and_then(|json| Workspace::from_json(&json).ok());
    let options = Options {
        base: base.map(|base| Environment::clone(base.current())),
        release: job.release,
        folders_lack_hidden_files: job.folders_lack_hidden_files,
        sheets: job.sheets,
        dates: job.dates,
        ..Options::default()
    };
    let mut last_told = 0.0;
    let import = import::read(files, options, &mut |done, total| {
        if Date::now() - last_told >= PROGRESS_EVERY_MS {
            last_told = Date::now();
            send(post, &Reply::Progress { done, total });
        }
    });
    let workspace = import.workspace.map(|workspace| workspace.to_json());
    Answer::Import { report: Box::new(import.report), workspace }
}

fn write_report(workspace: &str, earlier: Option<&str>) -> Result<String, Box<dyn Error>> {
    let (workspace, earlier) =
        (Workspace::from_json(workspace)?, earlier.map(Workspace::from_json).transpose()?);
    let engine = Engine::new(Environment::clone(workspace.current()));
    Ok(report::report(&workspace, &engine, earlier.as_ref())?)
}

fn write_workbook(workspace: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let workspace = Workspace::from_json(workspace)?;
    Ok(report::workbook(&Engine::new(Environment::clone(workspace.current())))?)
}

fn read_policy(text: &str) -> Answer {
    let sentence = |mistake: Mistake| match mistake.line {
        Some(line) => format!("Line {line}: {mistake}"),
        None => mistake.to_string(),
    };
    Answer::Policy(match PolicyFile::read(text) {
        Ok(file) => Ok(file.policy),
        Err(mistakes) => Err(mistakes.into_iter().map(sentence).collect()),
    })
}

fn main() {}
