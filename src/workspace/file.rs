//! The workspace as JSON, in a stable order so that it reviews well in git.

use super::{Workspace, format_1};
use crate::engine::Draft;
use crate::model::{Edit, Environment, Expectation, Text};
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

/// The format that this release writes.
pub const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    /// The format's number. The key's name marks the file as a workspace.
    rolecall: u32,
    #[serde(default)]
    expectations: Arc<Vec<Expectation>>,
    #[serde(default)]
    accepted: Arc<BTreeMap<Text, Text>>,
    current: Cow<'a, Environment>,
    #[serde(default)]
    draft: Cow<'a, [Edit]>,
}

#[derive(Deserialize)]
struct Marker {
    rolecall: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("it is not a Rolecall workspace")]
    NotAWorkspace,
    #[error("it has format {0}, from a newer Rolecall; this one reads format {FORMAT}")]
    Newer(u32),
    #[error("the workspace is damaged: {0}")]
    Damaged(String),
}

impl Workspace {
    fn document(&self) -> Document<'_> {
        Document {
            rolecall: FORMAT,
            expectations: self.expectations.clone(),
            accepted: self.accepted.clone(),
            current: Cow::Borrowed(&self.current),
            draft: self.edits().into(),
        }
    }

    pub fn to_json(&self) -> String {
        // Writing fails only for a map whose keys are not text, and the model has none.
        serde_json::to_string_pretty(&self.document()).unwrap_or_default() + "\n"
    }

    /// An edit of the draft that does not apply makes the file damaged: none is dropped silently.
    pub fn from_json(json: &str) -> Result<Self, Unreadable> {
        let json = json.trim_start_matches('\u{feff}');
        let document = read(json)?;
        let draft = Draft::new(&document.current, &document.draft);
        if let Some((_, refusal)) = draft.refused.first() {
            return Err(Unreadable::Damaged(format!(
                "its draft has an edit that cannot be made: {refusal}"
            )));
        }
        Ok(Self {
            current: Arc::new(document.current.into_owned()),
            draft: Arc::new(draft),
            expectations: document.expectations,
            accepted: document.accepted,
        })
    }
}

/// Today's format is read in one pass. Any other takes a second look at its number.
fn read(json: &str) -> Result<Document<'static>, Unreadable> {
    let damaged = |error: serde_json::Error| Unreadable::Damaged(error.to_string());
    let first_try = serde_json::from_str::<Document<'_>>(json);
    let format = match &first_try {
        Ok(document) => Some(document.rolecall),
        Err(_) => serde_json::from_str::<Marker>(json).ok().and_then(|marker| marker.rolecall),
    };
    match format {
        Some(format) if format > FORMAT => Err(Unreadable::Newer(format)),
        Some(1) => {
            let mut document = serde_json::from_str(json).map_err(damaged)?;
            format_1::migrate(&mut document);
            // Through text, so that the page needs only one copy of the reading code.
            serde_json::from_str(&format!("{document:#}")).map_err(damaged)
        }
        None if !json.contains("\"rolecall\"") => Err(Unreadable::NotAWorkspace),
        _ => first_try.map_err(damaged),
    }
}
