//! Digests of what an unknown value may depend on.

use super::folder::{CONFIG, Folder, PLUGINS, ROOT};
use crate::model::Digest;
use sha2::{Digest as _, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The first 128 bits of SHA-256, in hex. CRLF counts as LF.
pub fn digest(bytes: &[u8]) -> Digest {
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
    let hex: String = hasher.finalize().iter().take(16).map(|byte| format!("{byte:02x}")).collect();
    hex.as_str().into()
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
    pub folder: &'a Folder<'a>,
    pub dag_files: BTreeSet<&'a str>,
    /// Those that were worked out so far, of files and of groups of files.
    pub of_files: BTreeMap<&'a str, Digest>,
    pub of_groups: BTreeMap<Further, Digest>,
}

impl Digests<'_> {
    /// Of a file and all that it may read. Its own path counts only if it may look at it.
    pub fn of(&mut self, own: &str, inputs: &Inputs) -> Digest {
        let module = self.folder.files.get(own).and_then(|source| source.module().ok());
        let mut lines =
            vec![self.of_file(own).to_string(), self.of_group(inputs.further).to_string()];
        // Airflow runs local settings before every file.
        lines.push(self.of_file(&format!("{ROOT}/airflow_local_settings.py")).to_string());
        // Those from beside the folder may not be given each time, so they count only if they may set an
        // environment variable.
        for path in [PLUGINS, CONFIG].map(|home| format!("{home}/airflow_local_settings.py")) {
            let bytes = self.folder.files.get(&*path).and_then(|source| source.bytes);
            if bytes.is_some_and(|bytes| String::from_utf8_lossy(bytes).contains("env")) {
                lines.push(self.of_file(&path).to_string());
            }
        }
        if inputs.further > Further::Nothing || module.is_none_or(|it| it.may_see_its_path) {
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

    /// One that was not loaded equals no content.
    fn of_file(&mut self, path: &str) -> Digest {
        let Some((path, source)) = self.folder.files.get_key_value(path) else { return "".into() };
        let work_out = || match source.bytes {
            _ if let Some(Ok(module)) = path.ends_with(".py").then(|| source.module()) => {
                module.digest.clone()
            }
            Some(bytes) => digest(bytes),
            None => "not loaded".into(),
        };
        self.of_files.entry(path).or_insert_with(work_out).clone()
    }
}
