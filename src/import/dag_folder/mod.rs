//! The DAG folder, read and never run: which DAGs Airflow would find, and their `access_control`.

mod reading;

pub use reading::{Reading, Skip, Skipped, Unnamed};

use crate::model::{Release, SourceNote};

/// A path below `dags/`, and the file's content. A zip's members are files: `team.zip/close.py`.
pub type File<'a> = (&'a str, &'a [u8]);

/// The settings that decide which files Airflow loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub release: Release,
    /// The override of `[core] dag_ignore_file_syntax`, if there is one.
    pub ignore_syntax: Option<IgnoreSyntax>,
    /// `[core] dag_discovery_safe_mode`
    pub safe_mode: bool,
}

impl From<Release> for Options {
    fn from(release: Release) -> Self {
        Self { release, ignore_syntax: None, safe_mode: true }
    }
}

/// How the lines of `.airflowignore` are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IgnoreSyntax {
    Regexp,
    Glob,
}

/// Reads a whole folder. `progress` hears how many files are done, and of how many.
pub fn read(files: &[File], _options: Options, progress: &mut dyn FnMut(usize, usize)) -> Reading {
    progress(files.len(), files.len());
    let unread = |(path, _): &File| Skipped {
        file: (*path).into(),
        line: None,
        why: Skip::Limit("Python is not read yet"),
    };
    Reading { skipped: files.iter().map(unread).collect(), ..Reading::default() }
}

/// Looks in a Python file from outside `dags/`, such as `airflow_local_settings.py` or a plugin,
/// for a cluster policy that touches `access_control`.
pub fn cluster_policy(_file: File) -> Option<SourceNote> {
    None
}
