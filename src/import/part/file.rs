//! The parts that one file holds, or why it holds none.

use super::{Group, Origin, Part, dags, description, flaw_in, iam, people, roles};
use crate::import::report::{Flaw, Gravity, ImportReport};
use crate::import::text::{Block, Record, Table, Text};
use crate::workspace::{Unreadable, Workspace};

pub fn read(file: &str, text: &str, report: &mut ImportReport) -> Result<Vec<Part>, Flaw> {
    if text.trim_start().starts_with('{') && text.contains("\"rolecall\":") {
        match Workspace::from_json(text) {
            Ok(workspace) => return Ok(vec![Part::Workspace(workspace)]),
            Err(Unreadable::NotAWorkspace) => {}
            Err(error) => return Err(Flaw::damaged(None, error.to_string())),
        }
    }
    if text.contains('\0') {
        return Err(nothing_in(file, text));
    }
    let clean = Text::new(text);
    let blocks = clean.blocks().map_err(|flaw| match flaw.gravity {
        Gravity::Damaged if !is_meant_as_export(file, text) => nothing_in(file, text),
        _ => flaw,
    })?;
    let mut parts = Vec::new();
    for (above, block) in &blocks {
        parts.extend(recognise(block, Origin { file, above })?);
        if matches!(block, Block::Table(table) if table.may_lack_spaces) {
            report.note(format!(
                "The cells of {file} were wrapped, so a name with a space just where its line broke may have lost it; -o json is exact."
            ));
        }
    }
    match blocks.as_slice() {
        _ if !parts.is_empty() => Ok(parts),
        [] => Err(nothing_in(file, text)),
        [(_, Block::Document(value))] if value.as_array().is_some_and(Vec::is_empty) => {
            Err(Flaw::skipped(None, EMPTY_LIST))
        }
        [(_, Block::Table(table))] if table.records().is_empty() => {
            Err(Flaw::skipped(None, EMPTY_LIST))
        }
        _ => Err(Flaw::foreign(UNKNOWN)),
    }
}

const EMPTY_LIST: &str = "it lists nothing";
const UNKNOWN: &str = "it is none of the exports that Rolecall reads";

/// A folder may hold templates, scripts and notes in which a line only looks like JSON or YAML.
fn is_meant_as_export(file: &str, text: &str) -> bool {
    let marks = [
        "username",
        "fileloc",
        "filepath",
        "resource:",
        "\"resource\"",
        "| resource",
        "bindings",
        "softwareConfig",
        "includedPermissions",
        "preferredMemberKey",
        "@",
    ];
    let is_data = [".txt", ".yaml", ".yml", ".csv", ".tsv", ".log", ".out"]
        .iter()
        .any(|end| file.ends_with(end));
    !file.contains('/')
        || file.ends_with(".json")
        || is_data && marks.iter().any(|mark| text.contains(mark))
}

fn nothing_in(file: &str, text: &str) -> Flaw {
    let is_error = |line: &&str| line.starts_with("ERROR:") || line.contains("command error:");
    if let Some(error) = text.lines().find(is_error) {
        let error: String = error.chars().take(200).collect();
        Flaw::foreign(format!("it holds an error instead of an export: {error}"))
    } else if text.starts_with("\u{1f}\u{fffd}") || text.get(257..262) == Some("ustar") {
        Flaw::foreign("it is a tar or gzip archive; unpack it, or use a zip")
    } else if text.starts_with("PK\u{3}\u{4}") {
        Flaw::foreign("it is an office document; save a sheet as CSV, or paste its cells")
    } else if text.lines().any(|line| matches!(line.trim(), "No data found" | "Listed 0 items.")) {
        Flaw::skipped(None, EMPTY_LIST)
    } else {
        let why = match text.trim() {
            "" => "it is empty",
            _ if file.ends_with(".zip") => "it is not a zip",
            _ if text.contains('\0') => "it is not text; save it as UTF-8",
            _ => UNKNOWN,
        };
        let is_promising = file.ends_with(".json") || file.ends_with(".zip");
        if is_promising { Flaw::damaged(None, why) } else { Flaw::foreign(why) }
    }
}

fn recognise(block: &Block, origin: Origin<'_>) -> Result<Vec<Part>, Flaw> {
    let part = match block {
        Block::Objects(objects) => {
            dags::listing(objects.iter().map(String::as_str)).map(Part::Listing)
        }
        Block::Permissions(lists) => Some(Part::Roles(roles::from_ui(lists, origin)?)),
        Block::Table(table) => of_records(&table.records(), Some(table), origin)?,
        Block::Document(value) => return of_document(Record::new(value), origin),
    };
    Ok(part.into_iter().collect())
}

/// Airflow's REST API and Google's wrap a list in an object.
fn unwrapped(document: Record<'_>) -> Record<'_> {
    let only = document.items().next().filter(|only| {
        document.items().nth(1).is_none() && !only.has("email") && !only.has("preferredmemberkey")
    });
    let inner =
        only.and_then(|only| only.get(&["users", "roles", "dags", "memberships", "environments"]));
    let is_list = |inner: &Record<'_>| {
        inner.value.is_array() && inner.items().all(|item| item.value.is_object())
    };
    inner.filter(is_list).unwrap_or(document)
}

/// The YAML of several commands, written to one file, runs together into one list or one map.
fn of_document(document: Record<'_>, origin: Origin<'_>) -> Result<Vec<Part>, Flaw> {
    let records: Vec<_> = unwrapped(document).items().collect();
    let Some(&first) = records.first() else {
        return Ok(iam::group_address(origin)
            .map(|address| Part::Group(Group::empty(address)))
            .into_iter()
            .collect());
    };
    let shape = |record: &Record<'_>| {
        (
            record.value.is_object(),
            ["roles", "dagid", "resource", "config"].map(|key| record.has(key)),
        )
    };
    let (mut parts, mut stray, mut index) = (Vec::new(), None, 0);
    // Each policy stands alone, unless `--flatten` has made many documents of one.
    let is_policy =
        |record: &Record<'_>| record.get(&["bindings"]).is_some_and(|list| list.value.is_array());
    for run in records.chunk_by(|a, b| shape(a) == shape(b) && !is_policy(a)) {
        match of_records(run, None, origin)? {
            Some(part) => parts.push(part),
            None => stray = stray.or(Some(index)),
        }
        index += run.len();
    }
    if let Some(index) = stray.filter(|_| !parts.is_empty()) {
        return Err(flaw_in(first, index, "is not like the others"));
    }
    if description::is_one(first) && is_policy(&first) {
        parts.extend(iam::recognise(first, &[first], origin)?);
    }
    Ok(parts)
}

/// The first record says what the list is.
fn of_records(
    records: &[Record<'_>],
    table: Option<&Table>,
    origin: Origin<'_>,
) -> Result<Option<Part>, Flaw> {
    let Some(&first) = records.first() else { return Ok(None) };
    let part = if description::is_one(first) {
        Part::Descriptions(
            records.iter().map(|&record| description::read(record)).collect::<Result<_, _>>()?,
        )
    } else if dags::is_one(first) {
        Part::Dags(dags::read(records)?)
    } else if let Some(part) = iam::recognise(first, records, origin)? {
        part
    } else if people::is_one(first, table) {
        Part::People(people::read(records, table)?)
    } else if let Some(roles) = roles::read(records, table, origin)? {
        Part::Roles(roles)
    } else {
        let urls: Vec<_> =
            records.iter().map(|record| record.text(&["url", "storageurl"])).collect();
        return Ok(dags::listing(urls.iter().filter_map(|url| url.strip_prefix("gs://")))
            .map(Part::Listing));
    };
    Ok(Some(part))
}
