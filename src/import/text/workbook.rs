//! An Excel workbook, as the CSV of each of its tabs.

use crate::import::{limits, report::Flaw};
use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};
use std::fmt::Display;
use std::io::{self, Cursor, Read};
use zip::ZipArchive;

/// Excel's own limit.
const MOST_ROWS: usize = 1 << 20;

pub struct Tab {
    pub name: String,
    pub csv: String,
}

/// The tabs that are not hidden. Nothing if it is no `.xlsx`.
pub fn tabs(bytes: &[u8]) -> Option<Result<Vec<Tab>, Flaw>> {
    if !bytes.starts_with(b"PK") {
        return None;
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    archive.index_for_name("xl/workbook.xml")?;
    Some(check_size(&mut archive).and_then(|()| read(bytes)))
}

fn broken(error: impl Display) -> Flaw {
    Flaw::damaged(None, format!("the workbook cannot be read: {error}"))
}

fn too_large(most: u64) -> Flaw {
    let most = most / limits::MEGABYTE;
    Flaw::skipped(None, format!("unpacked, the workbook is over the limit of {most} MB"))
}

/// The sizes that a zip claims prove nothing, so this unpacks it and counts.
fn check_size(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<(), Flaw> {
    let mut room = limits::TOTAL_BYTES;
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).map_err(broken)?.take(room + 1);
        let size = io::copy(&mut member, &mut io::sink()).map_err(broken)?;
        room = room.checked_sub(size).ok_or_else(|| too_large(limits::TOTAL_BYTES))?;
    }
    Ok(())
}

fn read(bytes: &[u8]) -> Result<Vec<Tab>, Flaw> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(broken)?;
    let mut tabs = Vec::new();
    let mut room = limits::FILE_BYTES as usize;
    for tab in workbook.sheets_metadata().to_vec() {
        if tab.typ == SheetType::WorkSheet && tab.visible == SheetVisible::Visible {
            let csv = as_csv(&mut workbook, &tab.name, room)?;
            room = room.saturating_sub(csv.len());
            tabs.push(Tab { name: tab.name, csv });
        }
    }
    Ok(tabs)
}

/// Cell by cell, since one stray cell far away would make a whole range enormous.
fn as_csv(workbook: &mut Xlsx<Cursor<&[u8]>>, tab: &str, room: usize) -> Result<String, Flaw> {
    let mut cells = workbook.worksheet_cells_reader(tab).map_err(broken)?;
    let mut csv = String::new();
    let (mut row, mut column) = (0, 0);
    while let Some(cell) = cells.next_cell().map_err(broken)? {
        let text = Data::from(cell.get_value().clone()).to_string();
        if text.is_empty() {
            continue;
        }
        let (cell_row, cell_column) = cell.get_position();
        let (cell_row, cell_column) = (cell_row as usize, cell_column as usize);
        if cell_row >= MOST_ROWS || (cell_row, cell_column) < (row, column) {
            return Err(broken("its cells are out of order"));
        }
        if cell_column >= limits::COLUMNS {
            let why = format!("it is over the limit of {} columns", limits::COLUMNS);
            return Err(Flaw::skipped(None, why));
        }
        if cell_row > row {
            csv.push_str(&"\n".repeat(cell_row - row));
            column = 0;
        }
        csv.push_str(&",".repeat(cell_column - column));
        (row, column) = (cell_row, cell_column);
        if text.contains([',', ';', '|', '\t', '\n', '\r', '"']) {
            csv.push_str(&format!("\"{}\"", text.replace('"', "\"\"")));
        } else {
            csv.push_str(&text);
        }
        if csv.len() > room {
            return Err(too_large(limits::FILE_BYTES));
        }
    }
    Ok(csv)
}
