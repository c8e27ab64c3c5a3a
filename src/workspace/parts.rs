//! The workspace's JSON in two parts, so that saving an edit need not write the environment again.

use super::{FORMAT, Workspace, file::SavedAction};
use crate::model::{Edit, Expectation, Policy, RevokedRole, Text};
use serde::Serialize;
use serde_json::{Serializer, ser::PrettyFormatter};
use std::collections::BTreeMap;

#[derive(Serialize)]
struct Rest<'a> {
    rolecall: u32,
    expectations: &'a Vec<Expectation>,
    accepted: &'a BTreeMap<Text, Text>,
    accepted_for: &'a BTreeMap<Text, Vec<Text>>,
    revoked: &'a Vec<RevokedRole>,
    policy: Option<&'a Policy>,
    draft: Vec<Edit>,
    actions: Vec<SavedAction>,
}

// Both parts are written by the file's formatter: a second would double the page's writing code.
impl Workspace {
    /// Without indents, which would be half of it.
    pub fn current_json(&self) -> String {
        let mut bytes = Vec::new();
        let mut writer = Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b""));
        match self.current.serialize(&mut writer) {
            Ok(()) => String::from_utf8(bytes).unwrap_or_default(),
            Err(_) => String::new(),
        }
    }

    pub fn json_besides_current(&self) -> String {
        let Self {
            current: _,
            entries: _,
            draft: _,
            expectations,
            accepted,
            accepted_for,
            revoked,
            policy,
        } = self;
        let (draft, actions) = (self.all_edits(), self.actions());
        let rest = Rest {
            rolecall: FORMAT,
            expectations,
            accepted,
            accepted_for,
            revoked,
            policy: policy.as_deref(),
            draft,
            actions,
        };
        serde_json::to_string_pretty(&rest).unwrap_or_default()
    }

    /// Whether this release wrote `rest`, as [`Self::json_besides_current`].
    pub fn has_todays_format(rest: &str) -> bool {
        rest.starts_with(&format!("{{\n  \"rolecall\": {FORMAT},"))
    }

    /// The text that [`Self::from_json`] reads. Damaged parts give damaged text, with nothing left out.
    pub fn join_json(current: &str, rest: &str) -> String {
        let rest = rest.strip_suffix('}').unwrap_or(rest);
        format!("{rest}, \"current\": {current}}}")
    }
}
