//! Takes in files, unpacks archives, and keeps the limits.

use super::{
    layout,
    report::{Gravity, Problem},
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
    /// Lists and maps within each other. The JSON parser allows somewhat more.
    pub const NESTING: usize = 32;
}

/// The files of one import. A path has `/` between its parts, and starts with what the user gave:
/// `users.json`, or `export/dags/finance/close.py` for the folder `export`.
#[derive(Debug, Default)]
pub struct Files {
    files: Vec<(String, Vec<u8>)>,
    problems: Vec<Problem>,
    bytes: u64,
    is_full: bool,
}

impl Files {
    /// Whether a file is worth loading. If it is past a limit, the report will say so.
    pub fn admits(&mut self, path: &str, size: u64) -> bool {
        if self.is_full || !layout::may_matter(path) {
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
        self.problems.push(Problem::new(path, Gravity::Skipped, why));
        false
    }

    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        if self.admits(path, bytes.len() as u64) {
            self.keep(path, bytes, 0);
        }
    }

    /// Records a file that could not be loaded.
    pub fn unreadable(&mut self, path: &str, why: &str) {
        self.problems.push(Problem::new(
            path,
            Gravity::Damaged,
            format!("it cannot be read: {why}"),
        ));
    }

    fn keep(&mut self, path: &str, bytes: Vec<u8>, depth: usize) {
        self.bytes += bytes.len() as u64;
        if !bytes.starts_with(b"PK\x03\x04") && !bytes.starts_with(b"PK\x05\x06") {
            return self.files.push((path.to_owned(), bytes));
        }
        let kept = self.files.len();
        if let Err((gravity, why)) = self.unpack(path, &bytes, depth) {
            // Half of an archive would look like a whole one.
            self.files.truncate(kept);
            let gravity = if layout::is_in_dags(path) { Gravity::Skipped } else { gravity };
            self.problems.push(Problem::new(path, gravity, why));
        }
    }

    fn unpack(&mut self, path: &str, bytes: &[u8], depth: usize) -> Result<(), (Gravity, String)> {
        if depth >= limits::ARCHIVE_DEPTH {
            let most = limits::ARCHIVE_DEPTH;
            return Err((
                Gravity::Skipped,
                format!("it is past the limit of {most} archives within each other"),
            ));
        }
        let damaged =
            |error: ZipError| (Gravity::Damaged, format!("the zip cannot be read: {error}"));
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if archive.len() > limits::FILES {
            let most = number(limits::FILES);
            return Err((Gravity::Skipped, format!("it is over the limit of {most} files")));
        }
        if ["[Content_Types].xml", "content.xml"]
            .iter()
            .any(|name| archive.index_for_name(name).is_some())
        {
            let why = "it is an office document; save a sheet as CSV, or paste its cells";
            return Err((Gravity::Foreign, why.to_owned()));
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
                return Err((Gravity::Damaged, format!("{name} is larger than the zip says")));
            }
            self.keep(&inner, bytes, depth + 1);
        }
        Ok(())
    }

    /// In the order of their paths, so that the order in which they came does not count.
    pub(super) fn into_sorted(mut self) -> (Vec<(String, Vec<u8>)>, Vec<Problem>) {
        self.files.sort_unstable();
        self.files.dedup();
        (self.files, self.problems)
    }
}
