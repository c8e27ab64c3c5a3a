//! Takes in files, unpacks archives, and keeps the limits.

use super::{
    layout,
    report::{Flaw, Gravity, ImportReport, Problem},
};
use crate::text::words::number;
use std::io::{Cursor, Read};
use zip::{ZipArchive, result::ZipError};

/// Each is far above real use.
pub mod limits {
    pub const MEGABYTE: u64 = 1_000_000;
    pub const FILE_BYTES: u64 = 64 * MEGABYTE;
    pub const ARCHIVE_BYTES: u64 = 256 * MEGABYTE;
    /// Of all files together, once unpacked.
    pub const TOTAL_BYTES: u64 = 512 * MEGABYTE;
    /// In one import, and in one archive.
    pub const FILES: usize = 100_000;
    /// Archives within archives.
    pub const ARCHIVE_DEPTH: usize = 3;
    /// In a spreadsheet.
    pub const COLUMNS: usize = 2_000;
    /// In one JSON or YAML list. A tiny item takes many times its size in memory.
    pub const ITEMS: usize = 2_000_000;
    /// Lists and maps within each other. The JSON parser allows somewhat more.
    pub const NESTING: usize = 32;
}

/// The files of one import. A path has `/` between its parts, and starts with what the user gave:
/// `users.json`, or `export/dags/finance/close.py` for the folder `export`.
#[derive(Debug, Default)]
pub struct Files {
    files: Vec<(String, Vec<u8>)>,
    archives: Vec<String>,
    problems: Vec<Problem>,
    /// Of all that was offered, loaded or not, in the order in which it came.
    paths: Vec<String>,
    bytes: u64,
    is_full: bool,
}

impl Files {
    /// Whether a file is worth loading. If it is past a limit, the report will say so.
    pub fn admits(&mut self, path: &str, size: u64) -> bool {
        if self.is_full || !layout::may_hold_anything(path) {
            return false;
        }
        let most = if layout::is_zip(path) { limits::ARCHIVE_BYTES } else { limits::FILE_BYTES };
        let why = if size > most {
            format!("it is over the limit of {} MB", most / limits::MEGABYTE)
        } else if self.bytes + size > limits::TOTAL_BYTES {
            let most = limits::TOTAL_BYTES / limits::MEGABYTE;
            format!("it would take the import over the limit of {most} MB")
        } else if self.files.len() >= limits::FILES {
            self.is_full = true;
            format!("it and those after it are past the limit of {} files", number(limits::FILES))
        } else {
            return true;
        };
        self.leave_out(path, Flaw::skipped(None, why));
        false
    }

    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        if self.admits(path, bytes.len() as u64) {
            self.keep(path, bytes, 0);
        }
    }

    /// Records a file that could not be loaded.
    pub fn unreadable(&mut self, path: &str, why: &str) {
        self.leave_out(path, Flaw::damaged(None, format!("it cannot be read: {why}")));
    }

    /// Of the files that were kept or reported, in the order in which they came.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str)
    }

    fn leave_out(&mut self, path: &str, mut flaw: Flaw) {
        // Only what the user named is known to be meant as an export.
        if path.contains('/') {
            flaw.gravity = flaw.gravity.max(Gravity::Skipped);
        }
        self.paths.push(path.to_owned());
        self.problems.push(flaw.of(path));
    }

    fn keep(&mut self, path: &str, bytes: Vec<u8>, depth: usize) {
        if is_archive(path, &bytes) && !is_office_document(&bytes) {
            self.bytes += bytes.len() as u64;
            let kept = self.files.len();
            if let Err(flaw) = self.unpack(path, &bytes, depth) {
                // Half of an archive would look like a whole one.
                self.files.truncate(kept);
                self.leave_out(path, flaw);
            }
        } else {
            self.bytes += bytes.len() as u64;
            self.paths.push(path.to_owned());
            self.files.push((path.to_owned(), bytes));
        }
    }

    fn unpack(&mut self, path: &str, bytes: &[u8], depth: usize) -> Result<(), Flaw> {
        if depth >= limits::ARCHIVE_DEPTH {
            let most = limits::ARCHIVE_DEPTH;
            let why = format!("it is past the limit of {most} archives within each other");
            return Err(Flaw::skipped(None, why));
        }
        let damaged =
            |error: ZipError| Flaw::damaged(None, format!("the zip cannot be read: {error}"));
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if archive.len() > limits::FILES {
            let most = number(limits::FILES);
            return Err(Flaw::skipped(None, format!("it is over the limit of {most} files")));
        }
        for index in 0..archive.len() {
            let member = archive.by_index(index).map_err(damaged)?;
            let name = member.name().map_err(damaged)?.replace('\\', "/");
            let inner = format!("{path}/{}", name.trim_start_matches("./").trim_start_matches('/'));
            let size = member.size();
            if name.ends_with('/') || member.is_symlink() || !self.admits(&inner, size) {
                continue;
            }
            // The size is only what the archive claims. One byte more reaches its checksum.
            let mut bytes = Vec::new();
            member.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(error.into()))?;
            if bytes.len() as u64 > size {
                return Err(Flaw::damaged(None, format!("{name} is larger than the zip says")));
            }
            self.keep(&inner, bytes, depth + 1);
        }
        self.archives.push(path.to_owned());
        Ok(())
    }

    /// In the order of their paths, so that the order in which they came does not count.
    pub(super) fn into_sorted(mut self, report: &mut ImportReport) -> Vec<(String, Vec<u8>)> {
        self.files.sort_unstable();
        self.files.dedup();
        self.archives.sort_unstable();
        report.archives = self.archives;
        report.problems.extend(self.problems);
        self.files
    }
}

/// As Airflow decides it: any file but a `.py` that has a zip's closing record near its end. One
/// that only starts like a zip counts too, so that a cut-off one is reported.
fn is_archive(path: &str, bytes: &[u8]) -> bool {
    const CLOSING_RECORD_BYTES: usize = 22;
    const LONGEST_COMMENT: usize = 1 << 16;
    let has_closing_record = || {
        let mut tail = bytes.windows(CLOSING_RECORD_BYTES).rev().take(LONGEST_COMMENT + 1);
        tail.any(|record| record.starts_with(b"PK\x05\x06"))
    };
    !path.ends_with(".py") && (bytes.starts_with(b"PK\x03\x04") || has_closing_record())
}

/// A workbook or the like is a zip too, but means something only as a whole.
fn is_office_document(bytes: &[u8]) -> bool {
    let Ok(archive) = ZipArchive::new(Cursor::new(bytes)) else { return false };
    let has = |name| archive.index_for_name(name).is_some();
    let has_python = || archive.file_names().flatten().any(|name| name.ends_with(".py"));
    (has("[Content_Types].xml") || has("content.xml")) && !has_python()
}
