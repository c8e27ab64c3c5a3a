//! What every kind of table is read into.

use super::record::{Record, is_among};
use serde_json::Value;

#[derive(Debug)]
pub struct Table {
    pub headings: Vec<String>,
    rows: Vec<(usize, Value)>,
    /// Whether people keep it themselves, as opposed to Airflow printing it.
    pub is_sheet: bool,
    /// Whether a cell was broken where a space may have been lost.
    pub may_lack_spaces: bool,
}

impl Table {
    pub(super) fn new(headings: &[impl AsRef<str>]) -> Self {
        let mut seen = rustc_hash::FxHashSet::default();
        let unique =
            headings.iter().enumerate().map(|(at, heading)| match heading.as_ref().trim() {
                heading if seen.insert(heading) => heading.to_owned(),
                heading => format!("{heading} {at}"),
            });
        Self {
            headings: unique.collect(),
            rows: Vec::new(),
            is_sheet: false,
            may_lack_spaces: false,
        }
    }

    /// `line` counts from 0.
    pub(super) fn push(&mut self, line: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let cells = cells.into_iter().map(|cell| Value::from(cell.as_ref().trim()));
        self.rows.push((line + 1, self.headings.iter().cloned().zip(cells).collect()));
    }

    pub fn records(&self) -> Vec<Record<'_>> {
        self.rows.iter().map(|(line, value)| Record { value, line: Some(*line) }).collect()
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.headings.iter().any(|heading| is_among(heading, names))
    }
}

/// Whether these are the headings of one of Airflow's lists.
pub(super) fn is_airflows(headings: &[impl AsRef<str>]) -> bool {
    let has = |name| headings.iter().any(|heading| is_among(heading.as_ref(), &[name]));
    has("dagid")
        || has("username") && has("email") && has("roles")
        || has("name") && has("resource") && has("action")
}

/// Whether a line starts another of Airflow's tables.
pub(super) fn is_header(line: &str) -> bool {
    let words: Vec<&str> =
        line.split([' ', '|', '│']).filter(|word| !word.is_empty()).take(12).collect();
    is_airflows(&words) || words == ["name"] || words == ["DAGS"]
}
