//! What each of Airflow's tables is read into.

use super::Value;
use super::record::{Record, is_among};
use crate::import::report::Flaw;
use std::rc::Rc;

#[derive(Debug)]
pub struct Table {
    pub headings: Vec<Rc<str>>,
    rows: Vec<Row>,
    /// Whether a cell was broken where a space may have been lost.
    pub may_lack_spaces: bool,
    /// Whether it does not end as Airflow ends a table, so that rows may be missing.
    pub may_be_cut_off: bool,
}

#[derive(Debug)]
struct Row {
    line: usize,
    cells: Value,
}

impl Table {
    pub(super) fn new(headings: &[impl AsRef<str>]) -> Self {
        Self {
            headings: headings.iter().map(|heading| heading.as_ref().trim().into()).collect(),
            rows: Vec::new(),
            may_lack_spaces: false,
            may_be_cut_off: false,
        }
    }

    /// `line` counts from 0.
    pub(super) fn push(&mut self, line: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let cells = cells.into_iter().map(|cell| Value::String(cell.as_ref().trim().into()));
        let cells = Value::Object(self.headings.iter().cloned().zip(cells).collect());
        self.rows.push(Row { line: line + 1, cells });
    }

    pub fn records(&self) -> Vec<Record<'_>> {
        self.rows.iter().map(|row| Record { value: &row.cells, line: Some(row.line) }).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn is_about_people(&self) -> bool {
        super::sheet::is_about_people(&self.headings)
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.headings.iter().any(|heading| is_among(heading, names))
    }
}

/// Whether these are the headings of one of Airflow's lists.
pub(super) fn is_airflows(headings: &[impl AsRef<str>]) -> bool {
    let has = |name| headings.iter().any(|heading| is_among(heading.as_ref(), &[name]));
    has("dagid")
        || has("event") && (has("when") || has("dttm"))
        || has("username") && has("email") && has("roles")
        || has("name") && has("resource") && has("action")
}

/// Whether these are all the headings of `users list` or of the List Users page. People give their
/// own sheets some of them, such as Username.
pub fn is_airflows_users(headings: &[impl AsRef<str>]) -> bool {
    let has = |names| headings.iter().any(|heading| is_among(heading.as_ref(), names));
    let all: [&[&str]; 6] = [
        &["id", "isactive"],
        &["username"],
        &["email"],
        &["firstname"],
        &["lastname"],
        &["roles", "role"],
    ];
    all.into_iter().all(has)
}

/// Whether a line starts another of Airflow's tables.
pub(super) fn is_header(line: &str) -> bool {
    let words: Vec<&str> =
        line.split([' ', '|', '│']).filter(|word| !word.is_empty()).take(12).collect();
    is_airflows(&words) || words == ["name"] || words == ["DAGS"]
}

/// `line` counts from 0.
pub(super) fn cut_in_row(line: usize) -> Flaw {
    Flaw::damaged(Some(line + 1), "the table ends in the middle of a row; it may have been cut off")
}
