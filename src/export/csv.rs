//! The access table, for an access review in a spreadsheet.

use crate::engine::{DagAccess, Engine, Person, Verdict, Who};
use crate::model::{Dag, DagAbility};
use rustc_hash::FxHashMap;
use std::io::{self, Write};

/// In place of a DAG: every one that has no row of its own. No DAG id has a space.
const OTHER_DAGS: &str = "(all other DAGs)";
const ALL_DAGS: &str = "(all DAGs)";
/// Well within a spreadsheet, and quick to write.
const MOST_ROWS: usize = 200_000;

/// How people whose roles cover every DAG are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    /// A row for each person and each DAG that they can reach.
    EachDag,
    /// One row stands for all the DAGs that their roles do not name.
    Folded,
}

/// Everyone's table as one text. It is folded if a spreadsheet would not hold it otherwise.
pub fn file(engine: &Engine) -> String {
    let reached = engine.ask_everyone(|view| view.dags(|access| !access.is_none()).len());
    let fits = reached.iter().map(|(_, dags)| dags).sum::<usize>() <= MOST_ROWS;
    let people: Vec<_> = engine.people().iter().map(Person::who).collect();
    // Without the byte order mark, Excel does not read it as UTF-8.
    let mut text = Vec::from("\u{feff}");
    _ = write(engine, &people, if fits { Rows::EachDag } else { Rows::Folded }, &mut text);
    String::from_utf8(text).unwrap_or_default()
}

/// Streams the table. Someone who can reach no DAG still has a row, so that nobody goes unreviewed.
pub fn write(engine: &Engine, people: &[Who], rows: Rows, out: &mut dyn Write) -> io::Result<()> {
    let abilities = DagAbility::ALL.map(DagAbility::id).join(",");
    write!(out, "person,roles,dag,folder,{abilities}\r\n")?;
    let place = |dag: &Dag| format!("{},{}", cell(&dag.id), cell(dag.folder().unwrap_or("")));
    let places: Vec<_> = engine.environment().dags.iter().map(place).collect();
    let mut endings = FxHashMap::default();
    for who in people {
        let roles: Vec<&str> = engine.roles_of(who).iter().map(|(role, _)| &***role).collect();
        let person = format!("{},{},", cell(&who.to_string()), cell(&roles.join("; ")));
        let mut row = |place: &str, access| {
            let ending = endings.entry(access).or_insert_with(|| ending(access));
            [&person, place, ending].iter().try_for_each(|part| out.write_all(part.as_bytes()))
        };
        let view = engine.view(who);
        let rest = if rows == Rows::Folded { view.on_other_dags() } else { DagAccess::default() };
        let own = view.dags(|access| access != rest);
        for position in own.iter().map(|&position| position as usize) {
            row(places.get(position).map_or("", String::as_str), view.at(position))?;
        }
        if own.is_empty() {
            row(&format!("{ALL_DAGS},"), rest)?;
        } else if !rest.is_none() && own.len() < places.len() {
            row(&format!("{OTHER_DAGS},"), rest)?;
        }
    }
    Ok(())
}

fn ending(access: DagAccess) -> String {
    let word = |ability| match access.of(ability) {
        Verdict::Allow => ",yes",
        Verdict::Deny => ",no",
        Verdict::Unknown => ",unknown",
    };
    DagAbility::ALL.map(word).concat() + "\r\n"
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn cell(text: &str) -> String {
    let starts_formula = |part: &str| {
        part.trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    // Where the list separator is a semicolon, a spreadsheet starts a new cell after one, quoted or not.
    let parts = text.split_inclusive([';', '\t', '\r', '\n']);
    let safe: String =
        parts.flat_map(|part| [if starts_formula(part) { "'" } else { "" }, part]).collect();
    if safe.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{}\"", safe.replace('"', "\"\""))
    } else {
        safe
    }
}
