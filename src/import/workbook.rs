//! The access review's workbook, as the reviewers have filled it in.

use super::report::Flaw;
use crate::model::{Address, RevokedRole, WorkbookWords as Words};
use calamine::{Data, Reader, Xlsx};
use std::io::Cursor;

#[derive(Debug, Default)]
pub struct Workbook {
    /// The environment that it was made for.
    pub address: Address,
    pub revoked: Vec<RevokedRole>,
    pub kept: usize,
    pub undecided: usize,
}

/// Nothing, if the file is no such workbook.
pub fn read(bytes: &[u8]) -> Option<Result<Workbook, Flaw>> {
    if is_one_sheet(bytes) {
        let why = "it is one sheet of an access review; give the whole workbook, as .xlsx";
        return Some(Err(Flaw::damaged(None, why)));
    }
    let mut book = Xlsx::new(Cursor::new(bytes)).ok()?;
    let about = rows(&mut book, Words::ABOUT).ok()?;
    let value = |label: &str| {
        let row = about.iter().find(|(_, cells)| cells.first().is_some_and(|first| first == label));
        row.and_then(|(_, cells)| cells.get(1).cloned()).unwrap_or_default()
    };
    about.iter().find(|(_, cells)| cells.iter().any(|cell| cell == Words::TITLE))?;
    let [project, location, name] = Words::ADDRESS.map(value);
    let mut workbook = Workbook {
        address: Address { project, location, name, ..Address::default() },
        ..Workbook::default()
    };
    for sheet in book.sheet_names().iter().filter(|sheet| *sheet != Words::ABOUT) {
        let read = rows(&mut book, sheet).and_then(|rows| workbook.add(&rows));
        if let Err(why) = read {
            return Some(Err(Flaw::damaged(None, format!("sheet {sheet}: {why}"))));
        }
    }
    Some(Ok(workbook))
}

/// Saved as CSV, a sheet would pass for a list of people, and its decisions would be lost.
fn is_one_sheet(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(bytes.get(..1000).unwrap_or(bytes));
    start.lines().any(|line| line.contains(Words::UNDER_REVIEW) && line.contains(Words::DECISION))
}

/// A row's number, and its cells.
type Row = (u32, Vec<String>);

/// Past this column a sheet has only the reviewers' own notes.
const MOST_COLUMNS: u32 = 100;

/// Cell by cell, so that a stray cell in a far corner costs nothing.
fn rows(book: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<Row>, String> {
    let mut cells = book.worksheet_cells_reader(sheet).map_err(|error| error.to_string())?;
    let mut rows = Vec::<Row>::new();
    while let Some(cell) = cells.next_cell().map_err(|error| error.to_string())? {
        let (row, column) = cell.get_position();
        let text = Data::from(cell.get_value().clone()).to_string().trim().to_owned();
        if text.is_empty() || column >= MOST_COLUMNS {
            continue;
        }
        if rows.last().is_none_or(|(last, _)| *last != row + 1) {
            rows.push((row + 1, Vec::new()));
        }
        if let Some((_, cells)) = rows.last_mut() {
            cells.resize(column as usize, String::new());
            cells.push(text);
        }
    }
    Ok(rows)
}

impl Workbook {
    /// Reviewers may sort the rows, and add or move columns.
    fn add(&mut self, rows: &[Row]) -> Result<(), String> {
        let names = [Words::EMAIL, Words::UNDER_REVIEW, Words::DECISION];
        let column = |cells: &[String], name: &str| {
            cells.iter().position(|cell| cell.eq_ignore_ascii_case(name))
        };
        let is_decision = |cell: &String| {
            [Words::KEEP, Words::REVOKE].iter().any(|word| cell.eq_ignore_ascii_case(word))
        };
        let has_decisions = rows.iter().any(|(_, cells)| cells.iter().any(is_decision));
        let mut rows = rows.iter();
        let has_a_name =
            |(_, cells): &&Row| names.iter().skip(1).any(|name| column(cells, name).is_some());
        let Some((_, header)) = rows.find(has_a_name) else {
            let why = format!(
                "it has decisions, but no columns \"{}\" and \"{}\"",
                Words::UNDER_REVIEW,
                Words::DECISION
            );
            // Otherwise it is a sheet of the reviewers' own.
            return if has_decisions { Err(why) } else { Ok(()) };
        };
        let find =
            |name| column(header, name).ok_or_else(|| format!("the column \"{name}\" is missing"));
        let columns = [find(Words::EMAIL)?, find(Words::UNDER_REVIEW)?, find(Words::DECISION)?];
        for (number, cells) in rows {
            let [email, roles, decision] =
                columns.map(|at| cells.get(at).map_or("", String::as_str));
            if decision.is_empty() {
                self.undecided += usize::from(!email.is_empty());
            } else if decision.eq_ignore_ascii_case(Words::KEEP) {
                self.kept += 1;
            } else if !decision.eq_ignore_ascii_case(Words::REVOKE) {
                return Err(format!(
                    "row {number} says {decision:?}; write {} or {}",
                    Words::KEEP,
                    Words::REVOKE
                ));
            } else if email.is_empty() || roles.is_empty() {
                return Err(format!("row {number} revokes, but lacks the address or the roles"));
            } else {
                let roles = roles.lines().map(str::trim).filter(|role| !role.is_empty());
                self.revoked.extend(
                    roles.map(|role| RevokedRole { email: email.into(), role: role.into() }),
                );
            }
        }
        Ok(())
    }
}
