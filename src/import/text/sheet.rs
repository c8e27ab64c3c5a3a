//! CSV, and cells pasted from a spreadsheet or a web page.

use super::record::{Record, is_among, is_email_heading, scalar, unnumbered};
use super::{Block, Found, Table, Text, table};
use crate::import::{limits, report::Flaw};
use crate::model::Email;
use csv::StringRecord;
use rustc_hash::FxHashSet;

const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

/// Cells that people keep themselves. What each column means is decided later.
#[derive(Debug)]
pub struct Sheet {
    /// Each is unique, and none is empty.
    pub headings: Vec<String>,
    pub header: Header,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    /// It names a column of addresses.
    Known,
    Unknown,
    Missing,
}

#[derive(Debug)]
pub struct Row {
    pub line: Option<usize>,
    cells: StringRecord,
}

impl Row {
    /// Empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or("")
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter()
    }
}

impl Sheet {
    fn new(headings: &[impl AsRef<str>], header: Header, rows: Vec<Row>) -> Self {
        let mut seen = FxHashSet::default();
        let unique = |(at, heading): (usize, &str)| match heading.trim() {
            "" => format!("Column {}", at + 1),
            heading if seen.insert(heading.to_lowercase()) => heading.to_owned(),
            heading => format!("{heading} {}", at + 1),
        };
        let headings = headings.iter().map(AsRef::as_ref).enumerate().map(unique).collect();
        Self { headings, header, rows }
    }

    /// The rows of a Markdown table, or the objects of a list. A list within one becomes one cell.
    pub fn of_records(records: &[Record<'_>]) -> Self {
        let fields = records.first().into_iter().flat_map(|first| first.fields());
        let headings: Vec<&str> = fields.map(|(key, _)| key).take(limits::COLUMNS).collect();
        let cell = |field: Record<'_>| {
            let items = field.items();
            let texts =
                items.map(|item| scalar(item.value).unwrap_or_else(|| item.text(&["name"])));
            texts.collect::<Vec<_>>().join("\n")
        };
        let row = |record: &Record<'_>| {
            let own: Vec<_> = record.fields().collect();
            let field = |(at, heading): (usize, &&str)| {
                let in_place = own.get(at).filter(|(key, _)| key == heading);
                in_place.or_else(|| own.iter().find(|(key, _)| key == heading)).copied()
            };
            let fields = headings.iter().enumerate().map(field);
            let cells = fields.map(|field| field.map(|(_, field)| cell(field)).unwrap_or_default());
            Row { line: record.line, cells: cells.collect() }
        };
        Self::new(&headings, Header::Known, records.iter().map(row).collect())
    }
}

/// `ana@example.com`, `Ana <ana@example.com>`, `mailto:…` or `user:…`. Google ignores its case.
pub fn address(cell: &str) -> Option<Email> {
    let cell = cell.trim();
    if cell.starts_with("principal://") {
        return Some(cell.into());
    }
    if cell.matches('@').count() != 1 {
        return None;
    }
    let bare = cell.rsplit(['<', ':']).next()?.trim_end_matches(['>', '.']).trim();
    Some(Email::from(bare.to_lowercase())).filter(Email::is_address)
}

fn reader(text: &str, separator: char) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator as u8).has_headers(false).flexible(true);
    builder.from_reader(text.as_bytes())
}

/// After `, ` the reader takes a quotation mark for text.
fn tidy(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

/// The cells of a line under one separator.
struct Split {
    separator: char,
    cells: Vec<String>,
}

fn splits(line: &str) -> impl Iterator<Item = Split> {
    let present = SEPARATORS.into_iter().filter(|&separator| line.contains(separator));
    present.filter_map(|separator| {
        let record = reader(line, separator).into_records().next()?.ok()?;
        let cells = record.iter().take(limits::COLUMNS + 1).map(|cell| tidy(cell).to_owned());
        Some(Split { separator, cells: cells.collect() })
    })
}

pub fn is_about_people(headings: &[impl AsRef<str>]) -> bool {
    let all = || headings.iter().map(AsRef::as_ref);
    let has = |names| all().any(|heading| is_among(unnumbered(heading), names));
    headings.len() > 1
        && all().all(|heading| !heading.contains('@'))
        && (all().any(is_email_heading) || has(Record::PERSON) && has(Record::ROLES))
}

pub fn read(text: &Text, first: usize) -> Found {
    let line = text.line(first);
    // Building a CSV reader for every line of a long log would be slow.
    let is_telling = |word: &str| {
        let word = unnumbered(tidy(word));
        is_email_heading(word)
            || is_among(word, Record::ROLES)
            || is_among(word, &["dagid", "resource", "event"])
    };
    if !line.split(SEPARATORS).take(limits::COLUMNS).any(is_telling) {
        return Ok(None);
    }
    let is_header =
        |split: &Split| is_about_people(&split.cells) || table::is_airflows(&split.cells);
    let Some(Split { separator, cells: mut headings }) =
        splits(line).filter(is_header).max_by_key(|split| split.cells.len())
    else {
        return Ok(None);
    };
    // A title such as "Roles, by e-mail" may stand above the real header.
    let is_title = !table::is_airflows(&headings) && {
        let mut below = (first + 1..text.len()).map(|at| text.line(at));
        let next = below.find(|line| !line.trim_matches(SEPARATORS).trim().is_empty());
        next.is_some_and(|next| splits(next).any(|split| is_header(&split)))
    };
    if is_title {
        return Ok(None);
    }
    while headings.last().is_some_and(String::is_empty) {
        headings.pop();
    }
    let (rows, end) = rows(text, first + 1, separator, &headings)?;
    let is_of_dags = headings.iter().any(|heading| is_among(heading, &["dagid"]));
    if is_about_people(&headings) && !is_of_dags && !table::is_airflows_users(&headings) {
        return Ok(Some((Block::Sheet(Sheet::new(&headings, Header::Known, rows)), end)));
    }
    let mut table = Table::new(&headings);
    // A page of Airflow's UI or a spreadsheet's copy of a list need not have all of it.
    table.may_be_cut_off = table::is_airflows_users(&headings);
    for row in rows {
        let cells = (0..headings.len()).map(|column| row.cell(column));
        table.push(row.line.map_or(first, |line| line - 1), cells);
    }
    Ok(Some((Block::Table(table), end)))
}

/// Rows that have an address, under a header that is in no known words or under none.
pub fn without_known_header(text: &Text) -> Option<Sheet> {
    let first = (0..text.len().min(5)).find(|&at| text.line(at).contains('@'))?;
    let has_address = |split: &Split| split.cells.iter().any(|cell| address(cell).is_some());
    let Split { separator, cells } = splits(text.line(first)).find(has_address)?;
    let above = first.checked_sub(1).map(|above| text.line(above)).unwrap_or("");
    let is_header = |split: &Split| {
        let named = split.cells.iter().filter(|cell| !cell.is_empty()).count();
        split.separator == separator && split.cells.len() == cells.len() && named > 1
    };
    let (rows, _) = rows(text, first, separator, &[]).ok()?;
    let (mut headings, header) = match splits(above).find(is_header) {
        Some(split) => (split.cells, Header::Unknown),
        None => (Vec::new(), Header::Missing),
    };
    let widest = rows.iter().map(|row| row.cells.len()).max()?.max(headings.len());
    headings.resize(widest.min(limits::COLUMNS), String::new());
    Some(Sheet::new(&headings, header, rows))
}

/// The rows from the line `first` on, and the line after them. With no headings, any width will do.
fn rows(
    text: &Text,
    first: usize,
    separator: char,
    headings: &[String],
) -> Result<(Vec<Row>, usize), Flaw> {
    if headings.len() > limits::COLUMNS {
        let why = format!("it is over the limit of {} columns", limits::COLUMNS);
        return Err(Flaw::skipped(Some(first), why));
    }
    let source = text.span(first, text.len());
    let mut reader = reader(source, separator);
    let mut record = StringRecord::new();
    let mut rows = Vec::new();
    while reader.read_record(&mut record).map_err(|error| Flaw::damaged(None, error.to_string()))? {
        let Some(start) = record.position() else { break };
        // The reader places a record at the first of the empty lines above it.
        let at = first + start.line() as usize - 1;
        let at = (at..text.len()).find(|&at| !text.line(at).is_empty()).unwrap_or(at);
        // A full row is one whatever its cells hold.
        if record.len() < headings.len().max(2) && text.begins_other_output(at) {
            return Ok((rows, at));
        }
        let written = source.get(start.byte() as usize..reader.position().byte() as usize);
        if has_open_quote(written.unwrap_or(""), &record, separator) {
            return Err(Flaw::damaged(Some(at + 1), "a quotation mark is never closed"));
        }
        let cells = fit(&record, headings).ok_or_else(|| {
            let why = format!(
                "the row has more cells than the header; quote a cell that has {separator:?} in it"
            );
            Flaw::damaged(Some(at + 1), why)
        })?;
        let is_empty = cells.iter().all(|cell| cell.trim_matches(',').is_empty());
        if !is_empty && !cells.iter().eq(headings) {
            rows.push(Row { line: Some(at + 1), cells });
        }
    }
    Ok((rows, text.len()))
}

/// Whether a cell of several lines has swallowed other rows. A note may well have several lines.
fn has_open_quote(written: &str, record: &StringRecord, separator: char) -> bool {
    if !record.as_slice().contains('\n') {
        return false;
    }
    let column = record.iter().position(|cell| address(cell).is_some()).unwrap_or(0);
    let is_row = |line: &str| {
        line.split(separator).count() >= record.len().max(2)
            && line.split(separator).nth(column).is_some_and(|cell| address(cell).is_some())
    };
    written.matches('"').count() % 2 == 1
        || record.iter().any(|cell| cell.lines().skip(1).any(is_row))
}

/// A row with no more cells than there are headings. Nothing if others are left over.
fn fit(record: &StringRecord, headings: &[String]) -> Option<StringRecord> {
    let mut cells = StringRecord::with_capacity(record.as_slice().len(), record.len());
    let Some(last) = headings.last().filter(|_| record.len() > headings.len()) else {
        cells.extend(record.iter().map(tidy));
        return Some(cells);
    };
    cells.extend(record.iter().take(headings.len() - 1).map(tidy));
    let rest: Vec<&str> = record.iter().skip(headings.len() - 1).map(tidy).collect();
    let has_surplus = rest.iter().skip(1).any(|cell| !cell.is_empty());
    if !has_surplus {
        cells.push_field(rest.first()?);
    } else if is_among(unnumbered(last), Record::ROLES) || is_among(last, &["action"]) {
        // `ana@example.com,Viewer,finance`: a list that nobody quoted.
        cells.push_field(&rest.join(","));
    } else {
        return None;
    }
    Some(cells)
}
