//! Tables with lines between their columns: Airflow's `-o table`, Airflow 1's box, and Markdown.

use super::{Block, Found, Table, Text, record::is_among, table};
use crate::import::report::Flaw;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const BARS: [char; 3] = ['|', '│', '┃'];

fn cells(line: &str, is_framed: bool) -> Vec<&str> {
    let line = line.trim_end();
    let unframed = || line.trim_start().strip_prefix(BARS)?.strip_suffix(BARS);
    unframed().filter(|_| is_framed).unwrap_or(line).split(BARS).map(str::trim).collect()
}

fn is_rule(line: &str) -> bool {
    let is_stroke = |c: char| "=-+:| ".contains(c) || ('─'..='╿').contains(&c);
    line.chars().all(is_stroke) && line.contains(['=', '-', '═', '─', '━'])
}

pub fn read(text: &Text, first: usize) -> Found {
    let opening = text.line(first);
    if !opening.contains(BARS) || is_rule(opening) {
        return Ok(None);
    }
    // A narrow terminal wraps the headings too.
    let Some(rule) = (first + 1..first + 9).find(|&at| is_rule(text.line(at))) else {
        return Ok(None);
    };
    let is_framed = !text.line(rule).trim_start().starts_with(['=', '-', ':']);
    let mut headings: Vec<String> =
        cells(opening, is_framed).into_iter().map(String::from).collect();
    for at in first + 1..rule {
        let more = cells(text.line(at), is_framed);
        if more.len() != headings.len() {
            return Ok(None);
        }
        for (heading, more) in headings.iter_mut().zip(more) {
            heading.push_str(more);
        }
    }
    if !table::is_airflows(&headings) && !super::sheet::is_about_people(&headings) {
        return Ok(None);
    }
    let mut rows = Rows::new(&headings, text.line(rule));
    let end = text.end_of_table(rule + 1);
    // The next table's frame is not a row of this one.
    let is_row = |&at: &usize| text.line(at).contains(BARS) && !is_rule(text.line(at));
    let last = (rule + 1..end).rfind(is_row).unwrap_or(rule);
    // Airflow ends a table with a blank line or a frame. One in Markdown was typed, and has neither.
    let is_closed = last + 1 < text.len() && {
        let below = text.line(last + 1);
        last + 1 == end || below.trim().is_empty() || is_rule(below)
    };
    // Airflow pads each row to the width of the rule, unless the copy lost that.
    let is_padded = opening.ends_with(' ') && opening.width() == text.line(rule).width();
    if !is_closed && is_padded && text.line(last).width() < opening.width() {
        return Err(table::cut_in_row(last));
    }
    for at in (rule + 1..end).filter(is_row) {
        rows.add(at, cells(text.line(at), is_framed))?;
    }
    let mut table = rows.finish();
    table.may_be_cut_off = !is_closed;
    Ok(Some((Block::Table(table), end)))
}

/// Joins the lines of cells that were wrapped.
struct Rows<'a> {
    table: Table,
    /// Empty where the style of table never wraps.
    widths: Vec<usize>,
    /// A column whose values are too short to wrap, and never missing.
    anchor: Option<usize>,
    open: Option<(usize, Vec<String>)>,
    above: Vec<&'a str>,
}

impl<'a> Rows<'a> {
    fn new(headings: &[String], rule: &str) -> Self {
        let strokes: Vec<&str> = rule.trim().split('+').collect();
        let padding = |at: usize| usize::from(at > 0) + usize::from(at + 1 < strokes.len());
        let widths =
            strokes.iter().enumerate().map(|(at, stroke)| stroke.len().saturating_sub(padding(at)));
        Self {
            table: Table::new(headings),
            widths: if strokes.len() == headings.len() { widths.collect() } else { Vec::new() },
            anchor: headings
                .iter()
                .position(|heading| is_among(heading, &["id", "paused", "ispaused"])),
            open: None,
            above: Vec::new(),
        }
    }

    fn add(&mut self, at: usize, cells: Vec<&'a str>) -> Result<(), Flaw> {
        let expected = self.table.headings.len();
        if cells.len() != expected {
            let why = format!(
                "the row has {} cells, but the table has {expected} columns; export it again with -o json",
                cells.len()
            );
            return Err(Flaw::damaged(Some(at + 1), why));
        }
        if cells.iter().any(|cell| cell.ends_with('…')) {
            let why = "the terminal cut a cell short; export it again with -o json";
            return Err(Flaw::damaged(Some(at + 1), why));
        }
        if self.continues(&cells) {
            self.extend(&cells);
        } else {
            self.close();
            self.open = Some((at, cells.iter().map(|&cell| cell.to_owned()).collect()));
        }
        self.above = cells;
        Ok(())
    }

    fn continues(&self, cells: &[&str]) -> bool {
        if self.widths.is_empty() || self.open.is_none() {
            return false;
        }
        if let Some(anchor) = self.anchor {
            return cells.get(anchor).is_some_and(|cell| cell.is_empty());
        }
        let had_no_room =
            self.above.iter().zip(cells).zip(&self.widths).all(|((above, cell), &width)| {
                let word = cell.split(' ').next().unwrap_or(cell);
                cell.is_empty() || !above.is_empty() && above.width() + 1 + word.width() > width
            });
        had_no_room && (cells.contains(&"") || self.breaks_actions(cells))
    }

    /// Whether the last cells of this line and the one above are halves of one list of actions.
    fn breaks_actions(&self, cells: &[&str]) -> bool {
        let (Some(above), Some(cell)) = (self.above.last(), cells.last()) else { return false };
        let is_full = self.widths.last().is_some_and(|&width| above.width() >= width);
        let starts_anew = cell.starts_with("can_") || cell.starts_with("menu_");
        self.table.has(&["action"]) && is_full && (above.ends_with(',') || !starts_anew)
    }

    fn extend(&mut self, cells: &[&str]) {
        let Some((_, row)) = &mut self.open else { return };
        let columns = row.iter_mut().zip(cells).zip(self.above.iter().zip(&self.widths));
        for ((whole, cell), (above, &width)) in columns {
            let Some(next) = cell.chars().next() else { continue };
            // Only a word that is too long for a line of its own is broken.
            let is_full = above.width() + next.width().unwrap_or(1) > width;
            if is_full && !above.contains(' ') {
                self.table.may_lack_spaces = true;
            } else {
                whole.push(' ');
            }
            whole.push_str(cell);
        }
    }

    fn close(&mut self) {
        if let Some((line, cells)) = self.open.take() {
            self.table.push(line, cells);
        }
    }

    fn finish(mut self) -> Table {
        self.close();
        self.table
    }
}
