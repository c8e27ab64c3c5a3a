//! CSV, and cells pasted from a spreadsheet or a web page.

use super::record::{Record, is_among, unnumbered};
use super::{Block, Found, Table, Text, table};
use crate::import::report::Flaw;
use crate::model::Email;

const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
const MOST_COLUMNS: usize = 2_000;

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    builder.from_reader(text.as_bytes())
}

/// The cells of a line under each separator that it has.
fn splits(line: &str) -> impl Iterator<Item = (u8, Vec<String>)> {
    let present = SEPARATORS.into_iter().filter(|separator| line.as_bytes().contains(separator));
    present.filter_map(|separator| {
        let cells = reader(line, separator).into_records().next()?.ok()?;
        (cells.len() <= MOST_COLUMNS).then(|| (separator, cells.iter().map(String::from).collect()))
    })
}

pub fn is_about_people(headings: &[String]) -> bool {
    let has = |names| headings.iter().any(|heading| is_among(unnumbered(heading), names));
    let is_heading = |heading: &String| !heading.contains('@');
    headings.len() > 1
        && headings.iter().all(is_heading)
        && (has(Record::EMAIL) || has(Record::PERSON) && has(Record::ROLES))
}

pub fn read(text: &Text, first: usize) -> Found {
    let line = text.line(first);
    // Building a CSV reader for every line of a long log would be slow.
    let words = line.split(['\t', ';', ',', '|']).take(MOST_COLUMNS);
    let mut words = words.map(|word| unnumbered(word.trim_matches('"')));
    if !words.any(|word| {
        [Record::EMAIL, Record::ROLES, &["dagid", "resource"]]
            .iter()
            .any(|names| is_among(word, names))
    }) {
        return Ok(None);
    }
    let is_header =
        |(_, cells): &(u8, Vec<String>)| is_about_people(cells) || table::is_airflows(cells);
    let Some((separator, headings)) =
        splits(line).filter(is_header).max_by_key(|(_, cells)| cells.len())
    else {
        return Ok(None);
    };
    let end = text.end_of_table(first + 1);
    let table = rows(text, first + 1, end, separator, &headings)?;
    Ok(Some((Block::Table(table), end)))
}

/// Rows with no header, each an address and then its roles.
pub fn headless(text: &Text) -> Option<Table> {
    let first = (0..text.len().min(5)).find(|&at| text.line(at).contains('@'))?;
    let starts_with_address = |(_, cells): &(u8, Vec<String>)| {
        cells.len() > 1
            && cells
                .iter()
                .enumerate()
                .all(|(at, cell)| Email::from(&**cell).is_address() == (at == 0))
    };
    let (separator, _) = splits(text.line(first)).find(starts_with_address)?;
    rows(text, first, text.len(), separator, &["email".to_owned(), "roles".to_owned()]).ok()
}

fn rows(
    text: &Text,
    first: usize,
    end: usize,
    separator: u8,
    headings: &[String],
) -> Result<Table, Flaw> {
    let named = headings.iter().rposition(|heading| !heading.is_empty()).map_or(0, |last| last + 1);
    let headings = headings.get(..named).unwrap_or(headings);
    let ends_with_list = headings.last().is_some_and(|last| {
        is_among(unnumbered(last), Record::ROLES) || is_among(last, &["action"])
    });
    let mut table = Table::new(headings);
    table.is_sheet = !table::is_airflows(headings);
    let source = text.span(first, end);
    for record in reader(source, separator).into_records() {
        let record = record.map_err(|error| Flaw::damaged(None, error.to_string()))?;
        // The reader places a record at the first of the empty lines above it.
        let at = record.position().map_or(first, |position| first + position.line() as usize - 1);
        let at = (at..end).find(|&at| !text.line(at).is_empty()).unwrap_or(at);
        let mut cells: Vec<String> = record.iter().map(|cell| unquoted(cell).to_owned()).collect();
        if cells.iter().any(|cell| {
            cell.lines()
                .skip(1)
                .any(|line| line.contains('@') && line.as_bytes().contains(&separator))
        }) {
            return Err(Flaw::damaged(Some(at + 1), "a quotation mark is never closed"));
        }
        let surplus = cells.split_off(cells.len().min(headings.len()));
        match cells.last_mut() {
            // `ana@example.com,Viewer,finance`: a list that nobody quoted.
            Some(last) if ends_with_list => {
                last.extend(surplus.iter().flat_map(|cell| [",", cell]))
            }
            _ if surplus.iter().all(String::is_empty) => {}
            _ => {
                let why = format!(
                    "the row has more cells than the header; quote a cell that has {:?} in it",
                    char::from(separator)
                );
                return Err(Flaw::damaged(Some(at + 1), why));
            }
        }
        let is_empty = cells.iter().all(|cell| cell.trim_matches(',').is_empty());
        if !is_empty && cells != headings {
            cells.resize(headings.len(), String::new());
            table.push(at, cells);
        }
    }
    Ok(table)
}

/// After `, ` the reader takes a quotation mark for text.
fn unquoted(cell: &str) -> &str {
    cell.trim_matches('"')
}
