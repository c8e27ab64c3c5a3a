//! The parts that one file holds, or why it holds none.

use super::{Extent, Found, Origin, Part, is_named, recognise, sheets};
use crate::import::Options;
use crate::import::report::{Flaw, Gravity, ImportReport, Problem};
use crate::import::text::{Block, Text, workbook_tabs};
use crate::workspace::{Unreadable, Workspace};

/// What starts each line of the collecting script's list of refusals.
const REFUSAL: &str = "Rolecall skipped ";
/// What stands before the time at which the collecting script ran.
const COLLECTED: &str = "Rolecall collected this at ";

const EMPTY_LIST: &str = "it lists nothing";
const UNKNOWN: &str = "it is none of the exports that Rolecall reads";

pub fn read(
    file: &str,
    bytes: &[u8],
    options: &Options,
    report: &mut ImportReport,
) -> Result<Vec<Found>, Flaw> {
    if let Some(tabs) = workbook_tabs(bytes) {
        let tabs = tabs.map_err(|flaw| match flaw.gravity {
            Gravity::Damaged if !is_named(file) => Flaw::skipped(None, flaw.why),
            _ => flaw,
        })?;
        return sheets::of_workbook(file, tabs, options, report);
    }
    // A byte order mark for UTF-16 is honoured too.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if let Some(flaw) = binary(bytes, &text) {
        return Err(if is_meant_as_export(file, "") { flaw } else { Flaw::foreign(flaw.why) });
    }
    if is_malformed {
        return Err(not_utf_8(file, &text));
    }
    if text.starts_with(REFUSAL) {
        report.problems.extend(text.lines().filter_map(refusal));
        return Ok(Vec::new());
    }
    of_text(file, &text, report)
}

fn refusal(line: &str) -> Option<Problem> {
    let (part, why) = line.strip_prefix(REFUSAL)?.split_once(": ")?;
    Some(Flaw::skipped(None, format!("the script could not collect it: {why}")).of(part))
}

fn binary(bytes: &[u8], text: &str) -> Option<Flaw> {
    let is_tar = bytes.get(257..262) == Some(b"ustar");
    if bytes.starts_with(b"\x1f\x8b") || is_tar {
        Some(Flaw::foreign("it is a tar or gzip archive; unpack it, or use a zip"))
    } else if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        Some(Flaw::foreign("it is an office document; save a sheet as CSV or .xlsx"))
    } else if text.contains('\0') {
        Some(Flaw::damaged(None, "it is not text; save it as UTF-8"))
    } else {
        None
    }
}

/// `text` has a replacement character for each bad byte.
fn not_utf_8(file: &str, text: &str) -> Flaw {
    let line = text.lines().position(|line| line.contains('\u{fffd}')).map(|at| at + 1);
    let why = "the text is not UTF-8; save it as UTF-8, which Excel calls \"CSV UTF-8\"";
    let gravity = if is_meant_as_export(file, text) { Gravity::Damaged } else { Gravity::Foreign };
    Flaw { line, why: why.to_owned(), gravity }
}

pub fn of_text(file: &str, text: &str, report: &mut ImportReport) -> Result<Vec<Found>, Flaw> {
    let whole_file = |part| Ok(vec![Origin { file, above: "" }.found(part, Extent::Whole)]);
    if let Some(date) = text.strip_prefix(COLLECTED).and_then(|at| at.get(..10)?.parse().ok()) {
        return whole_file(Part::Collected(date));
    }
    if text.trim_start().starts_with('{') && text.contains("\"rolecall\":") {
        match Workspace::from_json(text) {
            Ok(workspace) => return whole_file(Part::Workspace(workspace)),
            Err(Unreadable::NotAWorkspace) => {}
            // A package.json may name a tool called rolecall.
            Err(_) if !is_named(file) && !text.contains("\"current\"") => {}
            Err(error) => return Err(Flaw::damaged(None, error.to_string())),
        }
    }
    match of_blocks(file, text, report) {
        Err(flaw) if flaw.gravity < Gravity::Foreign && !is_meant_as_export(file, text) => {
            Err(Flaw::foreign(UNKNOWN))
        }
        found => found,
    }
}

fn of_blocks(file: &str, text: &str, report: &mut ImportReport) -> Result<Vec<Found>, Flaw> {
    let clean = Text::new(text);
    let blocks = clean.blocks()?;
    if blocks.is_empty() {
        return Err(nothing_in(file, text));
    }
    let lists_nothing = blocks.iter().all(|(_, block)| block.is_empty());
    let mut found = Vec::new();
    for (above, block) in blocks {
        if matches!(&block, Block::Table(table) if table.may_lack_spaces) {
            report.note(format!(
                "The cells of {file} were wrapped, so a name with a space just where its line broke may have lost it; -o json is exact."
            ));
        }
        found.extend(recognise::parts(block, Origin { file, above })?);
    }
    if !found.is_empty() {
        Ok(found)
    } else if lists_nothing {
        Err(Flaw::skipped(None, EMPTY_LIST))
    } else {
        Err(Flaw::foreign(UNKNOWN))
    }
}

/// Whether a file that cannot be read is a loss. A folder may hold settings, templates and notes
/// that only look like an export.
fn is_meant_as_export(file: &str, text: &str) -> bool {
    /// An export has all the words of one of these.
    const MARKS: [&[&str]; 12] = [
        &["event_log", "owner"],
        &["dttm", "event", "owner"],
        &["username", "email"],
        &["email", "role", "@"],
        &["dag_id", "fileloc"],
        &["dag_id", "filepath"],
        &["name", "resource", "can_"],
        &["bindings", "members", "roles/"],
        &["softwareconfig"],
        &["daggcsprefix"],
        &["includedpermissions"],
        &["preferredmemberkey"],
    ];
    /// What the collecting script and most people call their exports.
    const NAMES: [&str; 7] =
        ["users", "people", "roles", "permissions", "dags", "iam", "environment"];
    /// A file that was cut off this early may not have reached any mark.
    const SHORT_BYTES: usize = 200;
    const DATA: [&str; 8] = ["json", "txt", "yaml", "yml", "csv", "tsv", "log", "out"];

    if is_named(file) {
        return true;
    }
    let name = file.rsplit('/').next().unwrap_or(file).to_ascii_lowercase();
    let is_hidden = file.split('/').skip(1).any(|part| part.starts_with('.'));
    if is_hidden || !name.rsplit_once('.').is_some_and(|(_, kind)| DATA.contains(&kind)) {
        return false;
    }
    let text = text.to_ascii_lowercase().replace("e-mail", "email");
    let has_export_name = name.contains('@') || NAMES.iter().any(|start| name.starts_with(start));
    MARKS.iter().any(|words| words.iter().all(|word| text.contains(word)))
        || has_export_name && (text.len() < SHORT_BYTES || text.starts_with("error:"))
}

fn nothing_in(file: &str, text: &str) -> Flaw {
    let is_error = |line: &&str| line.starts_with("ERROR:") || line.contains("command error:");
    if let Some(error) = text.lines().find(is_error) {
        let error: String = error.chars().take(200).collect();
        let why = format!("it holds an error instead of an export: {error}");
        let is_lost = !is_named(file) && is_meant_as_export(file, "");
        return if is_lost { Flaw::skipped(None, why) } else { Flaw::foreign(why) };
    }
    if text.lines().any(|line| matches!(line.trim(), "No data found" | "Listed 0 items.")) {
        return Flaw::skipped(None, EMPTY_LIST);
    }
    let why = match text.trim() {
        "" => "it is empty",
        _ if file.ends_with(".zip") => "it is not a zip",
        _ => UNKNOWN,
    };
    if file.ends_with(".json") || file.ends_with(".zip") {
        Flaw::damaged(None, why)
    } else {
        Flaw::foreign(why)
    }
}
