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

pub use inputs::digest;
pub use policy::cluster_policy;
pub use reading::{Reading, Skip, Skipped};

use crate::model::{AccessControl, Limit, Release};
use eval::Runner;
use folder::{Folder, split_zip};
use ignore::{Ignores, is_ignore_file};
use loader::Loader;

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

/// Reads the DAG folder with what lies beside it.
pub fn read_sources(
    sources: Sources,
    options: Options,
    progress: &mut dyn FnMut(usize, usize),
) -> Reading {
    let mut reading = read(sources.dags, options, progress);
    for path in sources.unread.iter().filter(|path| path.ends_with(".py")) {
        reading.skip(Skipped {
            file: (*path).into(),
            line: None,
            why: Skip::Limit(Limit::NotLoaded),
        });
    }
    if reading.cluster_policy.is_none() {
        reading.cluster_policy = sources.plugins.iter().copied().find_map(cluster_policy);
    }
    let all = Some(inputs::of_all(sources));
    let named = reading.dags.iter_mut().map(|dag| &mut dag.access_control);
    for value in named.chain(reading.unnamed.iter_mut().map(|dag| &mut dag.access_control)) {
        if let AccessControl::Computed { inputs, .. } = value {
            inputs.clone_from(&all);
        }
    }
    for unnamed in &mut reading.unnamed {
        unnamed.inputs.clone_from(&all);
    }
    if let Some(policy) = &mut reading.cluster_policy {
        policy.inputs = all;
    }
    reading
}

/// Reads a whole folder. `progress` hears how many files are done, and of how many.
pub fn read(files: &[File], options: Options, progress: &mut dyn FnMut(usize, usize)) -> Reading {
    let loader = Loader::of(options.release);
    let mut runner = Runner::new(Folder::new(files), options.release);
    let ignores = Ignores::new(files, loader, options.ignore_syntax);
    let mut reading = Reading { cluster_policy: policy::in_folder(files), ..Reading::default() };
    let mut found = Vec::new();
    let mut in_order = files.to_vec();
    in_order.sort_unstable_by_key(|(path, _)| *path);
    for ((path, bytes), done) in in_order.into_iter().zip(1..) {
        if !is_ignore_file(path) {
            let outcome = match passed_over((path, bytes), &ignores, &loader, options.safe_mode) {
                Some(why) => Err((why, None)),
                None => syntax::parse(bytes).and_then(|tree| runner.run(path, &tree)),
            };
            match outcome {
                Ok(definitions) => {
                    found.extend(definitions.dags);
                    reading.unnamed.extend(definitions.unnamed);
                    reading.skipped.extend(definitions.caveat);
                }
                Err((why, line)) => reading.skip(Skipped { file: path.into(), line, why }),
            }
        }
        progress(done, files.len());
    }
    reading.skipped.extend(ignores.unread);
    reading.dags = reading::one_per_id(found);
    reading
}

/// Why Airflow would not load the file, if it would not.
fn passed_over(file: File, ignores: &Ignores, loader: &Loader, safe_mode: bool) -> Option<Skip> {
    let (path, bytes) = file;
    let zip = split_zip(path);
    let checks_words = safe_mode && (zip.is_none() || loader.safe_mode_in_zips);
    if ignores.hides(zip.map_or(path, |(zip, _)| zip)) {
        Some(Skip::Ignored)
    } else if zip.is_some_and(|(_, member)| member.contains('/')) {
        Some(Skip::InsideZip)
    } else if path.ends_with(".zip") || (zip.is_some() && path.ends_with(".pyc")) {
        Some(Skip::Limit(Limit::NotSource))
    } else if !path.ends_with(".py") {
        Some(Skip::NotPython)
    } else {
        (checks_words && !loader.might_contain_dag(bytes)).then_some(Skip::SafeMode)
    }
}
