//! JSON and YAML.

use super::value::{self, TOO_LONG};
use super::{Block, Found, Text, Value, table};
use crate::import::{limits, report::Flaw};
use crate::text::words::number;

pub fn begins_json(line: &str) -> bool {
    let mut marks = line.chars().filter(|c| !c.is_whitespace());
    match (marks.next(), marks.next()) {
        (Some('['), None | Some('{' | '[' | '"')) | (Some('{'), None | Some('"')) => true,
        (Some('['), Some(']')) | (Some('{'), Some('}')) => marks.next().is_none(),
        _ => false,
    }
}

pub fn json(text: &Text, first: usize) -> Found {
    if !begins_json(text.line(first)) {
        return Ok(None);
    }
    let rest = text.span(first, text.len());
    let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
    match stream.next() {
        None => Ok(None),
        Some(Ok(mut value)) => {
            let mut end = stream.byte_offset();
            let follows =
                |end: usize| rest.get(end..).is_some_and(|rest| rest.trim_start().starts_with('{'));
            if value.is_object() && follows(end) {
                // As `jq '.[]'` prints a list.
                let mut items = vec![value];
                while follows(end)
                    && let Some(Ok(item)) = stream.next()
                {
                    value::push(&mut items, item).map_err(|_| too_long())?;
                    end = stream.byte_offset();
                }
                value = Value::Array(items.into());
            }
            let lines = rest.get(..end).map_or(1, |read| read.lines().count());
            Ok(Some((Block::Document(value), first + lines)))
        }
        Some(Err(error)) => {
            let line = Some((first + error.line()).min(text.len()));
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or(&message);
            Err(if cause.starts_with("recursion limit") {
                too_deep(line)
            } else if cause.starts_with(TOO_LONG) {
                too_long()
            } else if error.is_eof() || first + error.line() > text.len() {
                Flaw::damaged(line, "the JSON ends too soon; it may have been cut off")
            } else {
                Flaw::damaged(
                    line,
                    format!("the JSON is broken at column {}: {cause}", error.column()),
                )
            })
        }
    }
}

fn too_deep(line: Option<usize>) -> Flaw {
    Flaw::skipped(line, format!("it is nested past the limit of {} levels", limits::NESTING))
}

fn too_long() -> Flaw {
    Flaw::skipped(None, format!("a list is over the limit of {} items", number(limits::ITEMS)))
}

/// Keys that gcloud or Airflow print. Without one, lines that look like YAML are somebody else's.
const KNOWN_KEYS: [&str; 13] = [
    "name",
    "email",
    "username",
    "dag_id",
    "bindings",
    "etag",
    "config",
    "softwareConfig",
    "includedPermissions",
    "preferredMemberKey",
    "groupKey",
    "policy",
    "memberships",
];

/// The key of `key: value` or `- key: value`. Banners such as `WARNING: …` start with a capital.
fn key(line: &str) -> Option<&str> {
    let (key, value) = line.strip_prefix("- ").unwrap_or(line).trim_start().split_once(':')?;
    let key = key.trim_matches(['"', '\'']);
    let is_word = key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_word && (value.is_empty() || value.starts_with([' ', '\t']))).then_some(key)
}

/// Whether a line is how gcloud or Airflow would start a document.
pub fn begins_yaml(line: &str) -> bool {
    let openers = [
        "bindings",
        "auditConfigs",
        "config",
        "email",
        "name",
        "action",
        "dag_id",
        "bundle_name",
        "id",
    ];
    key(line).is_some_and(|key| openers.contains(&key)) && !line.contains('|')
}

pub fn yaml(text: &Text, first: usize) -> Found {
    let opening = text.line(first);
    // Text that was quoted in a document or a chat is indented as a whole.
    let margin = opening.len() - opening.trim_start_matches(' ').len();
    let unindented = |at: usize| {
        let line = text.line(at);
        line.get(margin.min(line.len() - line.trim_start_matches(' ').len())..).unwrap_or(line)
    };
    if key(unindented(first)).is_none() {
        return Ok(None);
    }
    let is_list = unindented(first).starts_with("- ");
    let mut takes_items = true;
    let mut continues = |at: &usize| match unindented(*at).trim_end() {
        line if line.starts_with("  id  ") && table::is_header(line) => false,
        line if line.is_empty() || line.starts_with([' ', '\t', '#']) => true,
        "---" => {
            takes_items = true;
            true
        }
        // After a key with a value, an item starts the next command's list.
        line if line.starts_with("- ") || line == "-" => takes_items,
        line => {
            takes_items = line.ends_with(':');
            !is_list && key(line).is_some()
        }
    };
    let end = (first..text.len()).find(|at| !continues(at)).unwrap_or(text.len());
    let lines = || (first..end).map(unindented);
    if !lines().filter_map(key).any(|key| KNOWN_KEYS.contains(&key)) {
        return Ok(Some((Block::Document(Value::Null), end)));
    }
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_depth: limits::NESTING,
            // The limit on a file's size bounds these.
            max_nodes: usize::MAX,
            max_events: usize::MAX,
            max_documents: usize::MAX,
        },
    };
    let source: String = lines().flat_map(|line| [line, "\n"]).collect();
    match serde_saphyr::from_str_multiple_with_options::<Value, Vec<_>>(&source, options) {
        Ok(documents) => {
            let items = documents.into_iter().flat_map(|document| match document {
                Value::Array(items) => items.into_vec(),
                other => vec![other],
            });
            Ok(Some((Block::Document(Value::Array(items.collect())), end)))
        }
        Err(error) => {
            let line = error.location().map(|location| first + location.line() as usize);
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or(&message);
            Err(match cause.to_ascii_lowercase() {
                lower if lower.contains(TOO_LONG) => too_long(),
                lower if lower.contains("depth") || lower.contains("recursion") => too_deep(line),
                _ => Flaw::damaged(line, format!("the YAML is broken: {cause}")),
            })
        }
    }
}
