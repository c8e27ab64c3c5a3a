//! Tells the DAG folder from the exports beside it.

use super::report::{Gravity, ImportReport, Kind, Problem, Understood};
use crate::catalog::keys;
use crate::engine::Settings;
use crate::model::{DagFile, Environment};
use crate::python::{self, File, IgnoreSyntax, Reading};
use crate::text::words::count;
use std::collections::BTreeSet;

#[derive(Debug, Default)]
pub struct Layout<'a> {
    pub exports: Vec<File<'a>>,
    pub dag_folder: Option<DagFolder<'a>>,
    /// Python from beside the DAG folder, where a cluster policy may be.
    plugins: Vec<File<'a>>,
}

#[derive(Debug)]
pub struct DagFolder<'a> {
    /// With its final `/`, or empty when its files were given one by one.
    root: &'a str,
    files: Vec<File<'a>>,
}

pub fn is_zip(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("zip"))
}

fn is_source(path: &str) -> bool {
    path.ends_with(".py") || path.rsplit('/').next() == Some(".airflowignore")
}

/// The path as far as its first folder called `dags`.
fn dags_root(path: &str) -> Option<&str> {
    let start = if path.starts_with("dags/") { 0 } else { path.find("/dags/")? + 1 };
    path.get(..start + "dags/".len())
}

pub fn is_in_dags(path: &str) -> bool {
    dags_root(path).is_some()
}

/// False for what version control, editors and package managers leave in a folder.
pub fn may_hold_anything(path: &str) -> bool {
    let is_litter = |part: &str| {
        matches!(part, ".git" | "__pycache__" | "__MACOSX" | ".DS_Store") || part.starts_with("._")
    };
    let is_tooling = |part: &str| matches!(part, ".venv" | "venv" | "node_modules" | ".terraform");
    // Airflow looks into a folder of any name.
    let above_dags = dags_root(path).unwrap_or(path);
    !path.split('/').any(is_litter) && !above_dags.split('/').skip(1).any(is_tooling)
}

/// Whether the name alone leaves room for something to import.
pub fn may_matter(path: &str) -> bool {
    may_hold_anything(path) && (!is_in_dags(path) || is_source(path) || is_zip(path))
}

fn is_plugin(path: &str) -> bool {
    path.ends_with("airflow_local_settings.py") || path.starts_with("plugins/")
}

/// The nearest `dags` folder. Without one, the folder or zip that holds all of the Python.
fn find_root<'a>(sources: &[&'a str]) -> Option<&'a str> {
    let named = sources.iter().filter_map(|path| dags_root(path));
    named.min_by_key(|root| (root.matches('/').count(), *root)).or_else(|| {
        let top = |path: &&'a str| path.find('/').and_then(|end| path.get(..=end)).unwrap_or("");
        let mut tops = sources.iter().filter(|path| !is_plugin(path)).map(top);
        let first = tops.next()?;
        Some(if tops.all(|top| top == first) { first } else { "" })
    })
}

impl<'a> Layout<'a> {
    pub fn of(files: &'a [(String, Vec<u8>)], report: &mut ImportReport) -> Self {
        let paths = files.iter().map(|(path, _)| path.as_str());
        let root = find_root(&paths.filter(|path| is_source(path)).collect::<Vec<_>>());
        let mut layout = Self::default();
        let mut other_roots = BTreeSet::new();
        let mut inside = Vec::new();
        for (path, bytes) in files {
            match (root.and_then(|root| path.strip_prefix(root)), dags_root(path)) {
                (Some(below), Some(_)) => inside.push((below, &**bytes)),
                (Some(below), None) if is_source(path) => inside.push((below, &**bytes)),
                (None, Some(other)) => drop(other_roots.insert(other)),
                _ if is_source(path) => layout.plugins.push((path, bytes)),
                _ => layout.exports.push((path, bytes)),
            }
        }
        let why = format!("only one DAG folder is read, which is {}", root.unwrap_or("none"));
        let others =
            other_roots.into_iter().map(|other| Problem::new(other, Gravity::Skipped, &why));
        report.problems.extend(others);
        if let Some(root) = root {
            let outside = layout
                .plugins
                .iter()
                .filter(|(path, _)| !is_plugin(path) && !path.contains("/plugins/"));
            let why = format!("it is outside the DAG folder, {root}");
            report
                .problems
                .extend(outside.map(|(path, _)| Problem::new(path, Gravity::Foreign, &why)));
            if !is_in_dags(root) {
                report.note(match root {
                    "" => "No folder is called dags: the Python files and their folders are taken to sit directly in it.".to_owned(),
                    root => format!("No folder is called dags: {root} is taken to be the DAG folder."),
                });
            }
            layout.dag_folder = Some(DagFolder { root, files: inside });
        }
        layout
    }

    /// Reads the DAG folder as this environment's Airflow would.
    pub fn read_dags(
        &self,
        environment: &Environment,
        only_some: bool,
        report: &mut ImportReport,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Option<Reading> {
        let DagFolder { root, files } = self.dag_folder.as_ref()?;
        let mut reading = python::read(files, options(environment), progress);
        let in_plugins = || self.plugins.iter().copied().find_map(python::cluster_policy);
        reading.cluster_policy = reading.cluster_policy.or_else(in_plugins);
        report.problems.extend(reading.skipped.iter().map(|skipped| Problem {
            file: format!("{root}{}", skipped.file),
            line: skipped.line.map(|line| line as usize),
            why: skipped.why.to_string(),
            gravity: if skipped.why.is_routine() { Gravity::Routine } else { Gravity::Skipped },
        }));
        report.understood.push(Understood {
            file: if root.is_empty() { "Python files" } else { root }.to_owned(),
            kind: Kind::DagFolder,
            summary: format!(
                "{} in {}",
                count(reading.dags.len(), "DAG"),
                count(files.len(), "file")
            ),
        });
        let is_loose = root.is_empty() && files.iter().all(|(path, _)| !path.contains('/'));
        if only_some || root.is_empty() {
            keep_the_rest(&mut reading, files, is_loose, environment);
        }
        Some(reading)
    }
}

/// A few files say nothing of the others. Loose ones do not even say which folder they are in.
fn keep_the_rest(reading: &mut Reading, files: &[File<'_>], is_loose: bool, known: &Environment) {
    for dag in reading.dags.iter_mut().filter(|_| is_loose) {
        let placed = known.dags.get(&dag.id).and_then(|known| known.file.clone());
        let is_same_name = |placed: &DagFile| placed.rsplit('/').next() == dag.file.as_deref();
        dag.file = placed.filter(is_same_name).or(dag.file.take());
    }
    let given: BTreeSet<&str> = files.iter().map(|(path, _)| *path).collect();
    // Of two DAGs with one id, the first counts.
    let others = known
        .dags
        .iter()
        .filter(|dag| dag.file.as_deref().is_none_or(|file| !given.contains(file)));
    reading.dags.extend(others.cloned());
    let notes = known.unnamed_dags.iter().filter(|note| !given.contains(&*note.file));
    reading.unnamed.extend(notes.cloned());
    reading.cluster_policy = reading.cluster_policy.take().or_else(|| known.cluster_policy.clone());
}

fn options(environment: &Environment) -> python::Options {
    let syntax = environment.overrides.get(keys::IGNORE_FILE_SYNTAX);
    let mut options = python::Options::from(environment.release);
    options.ignore_syntax = match syntax.map(|syntax| syntax.trim()) {
        Some("glob") => Some(IgnoreSyntax::Glob),
        Some("regexp") => Some(IgnoreSyntax::Regexp),
        _ => None,
    };
    options.safe_mode = !environment.overrides.contains_key(keys::SAFE_MODE)
        || Settings::is_on(environment, keys::SAFE_MODE);
    options
}
