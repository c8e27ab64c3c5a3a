//! What the page and its worker say to each other. Both compile this file.
//!
//! A message is a list of [`VERSION`] and one value as JSON. The page sends one [`Job`], and a batch
//! of files for each [`Reply::NeedsFiles`], the last of them empty. A new kind of work is a variant
//! of [`Job`] and one of [`Answer`].

use js_sys::Array;
use rolecall::import::{ImportError, ImportReport, SheetChoices};
use rolecall::model::{Date, Policy, Release};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use wasm_bindgen::{JsCast, JsValue};

/// A browser may have cached the page or the worker of an earlier release.
const VERSION: &str = concat!("rolecall ", env!("CARGO_PKG_VERSION"), ", protocol 3");

#[derive(Serialize, Deserialize)]
pub enum Job {
    Import(ImportJob),
    /// The text of a policy file.
    ReadPolicy(String),
    /// Workspaces are JSON, as in a file.
    Report {
        workspace: String,
        earlier: Option<String>,
    },
    Workbook {
        workspace: String,
    },
}

#[derive(Default, Serialize, Deserialize)]
pub struct ImportJob {
    /// The JSON of the workspace to build on.
    pub base: Option<String>,
    pub release: Option<Release>,
    pub folders_lack_hidden_files: bool,
    pub sheets: SheetChoices,
    pub dates: BTreeMap<String, Date>,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    NeedsFiles,
    /// How many DAG files have been read.
    Progress {
        done: usize,
        total: usize,
    },
    Done(Answer),
    /// The worker did not understand the job.
    Stale,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    /// The workspace is JSON, as in a file.
    Import {
        report: Box<ImportReport>,
        workspace: Result<String, ImportError>,
    },
    /// The page, or why there is none.
    Report(Result<String, String>),
    Workbook(Result<Vec<u8>, String>),
    /// The policy, or a sentence for each mistake.
    Policy(Result<Policy, Vec<String>>),
}

pub fn encode(value: &impl Serialize) -> JsValue {
    let json = serde_json::to_string(value).unwrap_or_default();
    Array::of2(&VERSION.into(), &json.into()).into()
}

/// Nothing if another version wrote the message.
pub fn decode<T: DeserializeOwned>(message: &JsValue) -> Option<T> {
    let message = message.dyn_ref::<Array>()?;
    if message.get(0) != VERSION {
        return None;
    }
    serde_json::from_str(&message.get(1).as_string()?).ok()
}
