//! The DAG folder, read and never run: which DAGs Airflow would find, and their `access_control`.

mod eval;
mod folder;
mod ignore;
mod inputs;
mod limits;
mod loader;
mod policy;
mod reading;
mod syntax;

pub use inputs::{digest, exact_digest};
pub use reading::{Reading, Skip, Skipped};

use crate::model::{Limit, Release};
use eval::Runner;
use folder::{Folder, ROOT, Source};
use inputs::Digests;
use loader::Loader;
use std::{collections::BTreeSet, io::Cursor};

/// A path below `dags/`, and the file's content. A zip's members are files: `team.zip/close.py`.
pub type File<'a> = (&'a str, &'a [u8]);

/// All that the DAGs may be made from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sources<'a> {
    /// Python, data and `.airflowignore` files, by their paths below `dags/`.
    pub dags: &'a [File<'a>],
    /// From beside the folder: `plugins/policy.py`, `airflow_local_settings.py`.
    pub plugins: &'a [File<'a>],
    /// Paths below `dags/` that exist, but whose content was not loaded.
    pub unread: &'a [&'a str],
    /// The zips below `dags/` whose members are among `dags`. Their names do not tell.
    pub archives: &'a [&'a str],
}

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
pub fn read_sources(
    sources: Sources,
    options: Options,
    progress: &mut dyn FnMut(usize, usize),
) -> Reading {
    let folder = Folder::new(sources, options);
    let mut runner = Runner::new(&folder, options.release);
    let (mut reading, mut followed) = (Reading::default(), Vec::new());
    for ((path, source), done) in folder.below(ROOT).zip(1..) {
        match passed_over(source, &folder, options) {
            _ if ignore::is_ignore_file(path) => {}
            Some(why) if why.is_routine() => {
                reading.skipped.push(Skipped { file: source.name.into(), line: None, why });
            }
            Some(why) => {
                followed.push((path, source, reading::Findings::unread(source.name, (why, None))))
            }
            None => followed.push((path, source, runner.run(path, source))),
        }
        progress(done, sources.dags.len() + sources.unread.len());
    }
    let imported = followed.iter().flat_map(|(.., findings)| findings.inputs.files.clone());
    let imported = BTreeSet::from_iter(imported);
    let with_dags =
        followed.iter().filter(|(.., it)| !it.dags.is_empty() || !it.unnamed.is_empty());
    let mut digests = Digests::new(&folder, with_dags.map(|(path, ..)| path.as_str()).collect());
    for (path, source, mut findings) in followed {
        if !imported.contains(path.as_str()) {
            findings.unnamed.extend(findings.unless_imported.take());
        }
        let inputs = digests.of(path, source, &findings.inputs);
        reading.add(findings, &inputs);
    }
    reading.cluster_policy = policy::find(&folder, &mut runner, &mut digests);
    reading.skipped.extend(folder.ignores.unread.iter().cloned());
    reading.dags = reading::one_per_id(reading.dags);
    reading
}

/// Why the file is not followed, if it is not.
fn passed_over(source: &Source, folder: &Folder, options: Options) -> Option<Skip> {
    let (path, loader) = (source.name, Loader::of(options.release));
    let zip = folder.split_zip(path);
    let checks_words = options.safe_mode && (zip.is_none() || loader.safe_mode_in_zips);
    let is_other_code = || match zip {
        Some(_) => path.ends_with(".pyc"),
        None => {
            path.to_ascii_lowercase().ends_with(".zip")
                || source.bytes.is_some_and(is_zip_of_python)
        }
    };
    if folder.ignores.hides(zip.map_or(path, |(zip, _)| zip)) {
        Some(Skip::Ignored)
    } else if zip.is_some_and(|(_, member)| member.contains('/')) {
        Some(Skip::InsideZip)
    } else if path.ends_with(".py") {
        let lacks_words = source.bytes.is_some_and(|bytes| !loader.might_contain_dag(bytes));
        if checks_words && lacks_words { Some(Skip::SafeMode) } else { None }
    } else if is_other_code() {
        Some(Skip::Limit(Limit::NotSource))
    } else {
        Some(Skip::NotPython)
    }
}

/// Airflow tells a zip by its content, so it loads a `.whl` or an `.egg` too.
fn is_zip_of_python(bytes: &[u8]) -> bool {
    let is_loaded =
        |name: &str| !name.contains('/') && (name.ends_with(".py") || name.ends_with(".pyc"));
    zip::ZipArchive::new(Cursor::new(bytes))
        .is_ok_and(|zip| zip.file_names().any(|it| it.is_ok_and(|it| is_loaded(&it))))
}
