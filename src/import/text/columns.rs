//! Tables that are held together by spaces alone: Airflow's `-o plain`, and lists of names.

use super::{Block, Found, Table, Text, table};
use unicode_width::UnicodeWidthStr;

/// The stretches between runs of two or more spaces, each with the column at which it starts.
fn fields(line: &str) -> Vec<(usize, &str)> {
    let mut column = 0;
    let placed = line.split("  ").map(|piece| {
        let start = column + usize::from(piece.starts_with(' '));
        column += piece.chars().count() + 2;
        (start, piece.trim())
    });
    placed.filter(|(_, field)| !field.is_empty()).collect()
}

pub fn aligned(text: &Text, first: usize) -> Found {
    let (starts, headings): (Vec<usize>, Vec<&str>) = fields(text.line(first)).into_iter().unzip();
    if headings.len() < 2 || headings.len() > 64 || !table::is_airflows(&headings) {
        return Ok(None);
    }
    let mut table = Table::new(&headings);
    let end = text.end_of_table(first + 1);
    // Airflow ends each row of its users with a list in brackets.
    let ends_with_list = |at: usize| text.line(at).trim_end().ends_with(']');
    let last = text.len().saturating_sub(1);
    let is_row = end == text.len() && fields(text.line(last)).len() > 1;
    if is_row && ends_with_list(first + 1) && table.has(&["roles"]) && !ends_with_list(last) {
        return Err(table::cut_in_row(last));
    }
    for at in first + 1..end {
        let fields = fields(text.line(at));
        if fields.len() < 2
            || fields.iter().all(|(_, field)| field.chars().all(|c| c == '-' || c == '='))
        {
            continue;
        }
        if fields.len() == headings.len() {
            table.push(at, fields.iter().map(|(_, field)| field));
            continue;
        }
        // A cell is empty, or has two spaces in it.
        let mut cells = vec![String::new(); headings.len()];
        for (start, field) in fields {
            let nearest =
                starts.iter().zip(&mut cells).min_by_key(|(heading, _)| heading.abs_diff(start));
            if let Some((_, cell)) = nearest {
                cell.extend(["  ", field]);
            }
        }
        table.push(at, cells);
    }
    Ok(Some((Block::Table(table), end)))
}

/// `roles list`, or Airflow 1's list of DAG ids.
pub fn single(text: &Text, first: usize) -> Found {
    let is_rule =
        |at: usize| ["=", "--"].iter().any(|rule| text.line(at).trim_start().starts_with(rule));
    let heading = match text.line(first).trim() {
        "DAGS" if is_rule(first + 1) => "dag_id",
        heading @ ("name" | "dag_id") => heading,
        _ => return Ok(None),
    };
    let mut table = Table::new(&[heading]);
    let top = first + 1 + usize::from(is_rule(first + 1));
    let end = text.end_of_table(top);
    let is_ruled = text.line(first + 1).trim_start().starts_with('=');
    table.may_be_cut_off = is_ruled && end == text.len() && !text.line(end - 1).trim().is_empty();
    let header = text.line(first);
    if table.may_be_cut_off && header.ends_with(' ') && text.line(end - 1).width() < header.width()
    {
        return Err(table::cut_in_row(end - 1));
    }
    // The rule above Airflow 1's report of parse times ends the list too.
    for at in (top..end).take_while(|&at| !is_rule(at)) {
        let name = text.line(at).trim();
        if !name.is_empty() && (heading == "name" || !name.contains(' ')) {
            table.push(at, [name]);
        }
    }
    Ok(Some((Block::Table(table), end)))
}
