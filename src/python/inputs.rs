//! Digests of what an unknown value may depend on.

use super::folder::{CONFIG, Folder, PLUGINS, ROOT, Source};
use crate::model::Digest;
use sha2::{Digest as _, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The first 128 bits of SHA-256, in hex. CRLF counts as LF.
pub fn digest(bytes: &[u8]) -> Digest {
    if !bytes.contains(&b'\r') {
        return exact_digest(bytes);
    }
    let mut hasher = Sha256::new();
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(text) => {
                hasher.update(text);
                hasher.update(b"\n");
            }
            None => hasher.update(line),
        }
    }
    finish(hasher)
}

/// As `sha256sum` starts, whatever the line endings.
pub fn exact_digest(bytes: &[u8]) -> Digest {
    finish(Sha256::new_with_prefix(bytes))
}

fn finish(hasher: Sha256) -> Digest {
    let first = hasher.finalize().first_chunk().copied().unwrap_or_default();
    format!("{:032x}", u128::from_be_bytes(first)).into()
}

/// What a file read while it was followed.
#[derive(Clone, Default)]
pub struct Inputs {
    pub files: BTreeSet<Rc<str>>,
    /// Paths that it found in a listing, or asked about.
    pub names: BTreeSet<Rc<str>>,
    pub further: Further,
}

/// What else it may read, through code that was not followed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Further {
    #[default]
    Nothing,
    DataFiles,
    AllButDagFiles,
    Everything,
}

impl From<Further> for Inputs {
    fn from(further: Further) -> Self {
        Self { further, ..Self::default() }
    }
}

impl Inputs {
    pub fn add(&mut self, other: &Self) {
        self.files.extend(other.files.iter().cloned());
        self.names.extend(other.names.iter().cloned());
        self.further = self.further.max(other.further);
    }
}

pub struct Digests<'a> {
    folder: &'a Folder<'a>,
    dag_files: BTreeSet<&'a str>,
    /// Of the local settings, which Airflow runs before every file.
    of_settings: String,
    /// Those that were worked out so far, of files and of groups of files.
    of_files: BTreeMap<&'a str, Digest>,
    of_groups: BTreeMap<Further, Digest>,
}

impl<'a> Digests<'a> {
    pub fn new(folder: &'a Folder<'a>, dag_files: BTreeSet<&'a str>) -> Self {
        let settings_in =
            |home| folder.files.get_key_value(&format!("{home}/airflow_local_settings.py"));
        let mut of_settings = String::new();
        if let Some((path, source)) = settings_in(ROOT) {
            of_settings += &of_source(path, source);
        }
        // Those from beside the folder may not be given each time, so they count only if they may set an
        // environment variable.
        for (path, source) in [PLUGINS, CONFIG].into_iter().filter_map(settings_in) {
            if source.bytes.is_some_and(|bytes| String::from_utf8_lossy(bytes).contains("env")) {
                of_settings += &format!("\n{}", of_source(path, source));
            }
        }
        Self {
            folder,
            dag_files,
            of_settings,
            of_files: BTreeMap::new(),
            of_groups: BTreeMap::new(),
        }
    }

    /// Of a file and all that it may read. Its own path counts only if it may look at it.
    pub fn of(&mut self, own: &str, source: &Source, inputs: &Inputs) -> Digest {
        let mut lines = vec![
            of_source(own, source).to_string(),
            self.of_group(inputs.further).to_string(),
            self.of_settings.clone(),
        ];
        let may_see_its_path = source.outline().map_or(true, |outline| outline.may_see_its_path);
        if inputs.further > Further::Nothing || may_see_its_path {
            lines.push(own.into());
        }
        lines.extend(inputs.files.iter().map(|path| format!("{path} {}", self.of_file(path))));
        lines.extend(inputs.names.iter().map(|path| path.to_string()));
        digest(lines.join("\n").as_bytes())
    }

    fn of_group(&mut self, group: Further) -> Digest {
        if let Some(known) = self.of_groups.get(&group) {
            return known.clone();
        }
        let mut lines = String::new();
        for path in self.folder.files.keys() {
            let smallest_group = match path {
                _ if !path.ends_with(".py") => Further::DataFiles,
                _ if !self.dag_files.contains(&**path) => Further::AllButDagFiles,
                _ => Further::Everything,
            };
            if smallest_group <= group {
                lines += &format!("{path} {}\n", self.of_file(path));
            }
        }
        self.of_groups.entry(group).or_insert(digest(lines.as_bytes())).clone()
    }

    fn of_file(&mut self, path: &str) -> Digest {
        let Some((path, source)) = self.folder.files.get_key_value(path) else { return "".into() };
        self.of_files.entry(path).or_insert_with(|| of_source(path, source)).clone()
    }
}

/// One that was not loaded equals no content.
fn of_source(path: &str, source: &Source) -> Digest {
    if path.ends_with(".py")
        && let Ok(outline) = source.outline()
    {
        return outline.digest.clone();
    }
    source.bytes.map_or_else(|| "not loaded".into(), digest)
}
