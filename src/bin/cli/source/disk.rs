//! Loads files and folders, under the names that an import knows them by.

use rolecall::import::{self, Files, limits};
use rolecall::model::Date;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{fs, io, io::Read};
use walkdir::{DirEntry, WalkDir};

fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// A DAG file keeps its folders below `dags`. Any other is known by its name alone.
pub fn file_name(path: &Path) -> String {
    let is_python = path.extension().is_some_and(|extension| extension == "py");
    let dags = path.ancestors().find(|folder| is_python && folder.ends_with("dags"));
    let above = dags.unwrap_or(path).parent().unwrap_or(Path::new(""));
    with_slashes(path.strip_prefix(above).unwrap_or(path))
}

pub fn add_file(files: &mut Files, path: &Path) -> io::Result<()> {
    load(files, &file_name(path), path)
}

fn load(files: &mut Files, name: &str, path: &Path) -> io::Result<()> {
    let file = fs::File::open(path)?;
    let size = file.metadata()?.len();
    if files.admits(name, size) {
        // A pipe does not know its size.
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(limits::ARCHIVE_BYTES + 1).read_to_end(&mut bytes)?;
        files.add(name, bytes);
    }
    Ok(())
}

/// `dags/finance` for `repo/dags/finance`. Nothing for a folder that is or has a DAG folder itself.
pub fn below_dags(folder: &Path) -> Option<&Path> {
    if folder.ends_with("dags") || folder.join("dags").is_dir() {
        return None;
    }
    let dags = folder.ancestors().filter(|above| above.ends_with("dags")).last()?;
    let path = folder.strip_prefix(dags.parent()?).ok()?;
    Some(path).filter(|path| path.iter().all(|part| part != ".."))
}

pub struct Entry {
    pub name: String,
    pub path: PathBuf,
}

/// Every file in a folder that may hold anything. A file is its own only entry.
pub fn entries(source: &Path) -> io::Result<Vec<Entry>> {
    if !source.is_dir() {
        return Ok(vec![Entry { name: file_name(source), path: source.to_owned() }]);
    }
    // `.` and `..` have no name of their own.
    let whole = source.canonicalize()?;
    let own_name = Path::new(source.file_name().or(whole.file_name()).unwrap_or_default());
    let top = below_dags(source).unwrap_or(own_name);
    let name = |entry: &DirEntry| {
        with_slashes(&top.join(entry.path().strip_prefix(source).unwrap_or(entry.path())))
    };
    // Within one folder this is the order of the names, and it takes no path apart.
    let by_path = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
    let walk = WalkDir::new(source).follow_links(true).sort_by(by_path).into_iter();
    let mut entries = Vec::new();
    for entry in walk.filter_entry(|entry| import::may_hold_anything(&name(entry))) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                entries.push(Entry { name: name(&entry), path: entry.into_path() });
            }
            Ok(_) => {}
            // A link that loops or leads nowhere holds nothing.
            Err(error)
                if error.io_error().is_none_or(|error| error.kind() == io::ErrorKind::NotFound) => {
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(entries)
}

pub fn add_folder(files: &mut Files, folder: &Path) -> io::Result<()> {
    for Entry { name, path } in entries(folder)? {
        if let Err(error) = load(files, &name, &path) {
            files.unreadable(&name, &error.to_string());
        }
    }
    Ok(())
}

/// The day, in UTC, on which a file was last written.
pub fn modified(path: &Path) -> Option<Date> {
    day_of(fs::metadata(path).ok()?.modified().ok()?)
}

/// In UTC.
pub fn day_of(time: std::time::SystemTime) -> Option<Date> {
    const DAY_SECONDS: u64 = 24 * 60 * 60;
    let age = time.duration_since(UNIX_EPOCH).ok()?;
    let mut days = age.as_secs() / DAY_SECONDS;
    for year in 1970..=9999 {
        let length = if Date::new(year, 2, 29).is_some() { 366 } else { 365 };
        if days < length {
            let month = |month| (1..=31).filter_map(move |day| Date::new(year, month, day));
            return (1..=12).flat_map(month).nth(days as usize);
        }
        days -= length;
    }
    None
}
