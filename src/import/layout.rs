//! Tells the DAG folder, the plugins and a manifest from the exports beside them.

use super::{
    dag_source::Manifest,
    report::{Gravity, ImportReport, Problem},
    workbook::{self, Workbook},
};
use crate::python::File;
use std::collections::BTreeSet;

/// The first line of the collecting script's list of files that it did not take.
const LEFT_OUT: &[u8] = b"Rolecall left out these files of the bucket:";
pub const LOCAL_SETTINGS: &str = "airflow_local_settings.py";

#[derive(Debug, Default)]
pub struct Layout<'a> {
    pub exports: Vec<File<'a>>,
    /// The DAG folder's path, with its final `/`. It is empty when files were given one by one.
    pub root: Option<&'a str>,
    /// By their paths below `root`, in order.
    pub dag_files: Vec<File<'a>>,
    /// The files below `root` that exist, but were not loaded.
    pub unread: Vec<String>,
    /// What is beside the DAG folder and on Python's path, where a cluster policy may be.
    pub plugins: Vec<File<'a>>,
    pub manifest: Option<(&'a str, Manifest)>,
    pub reviews: Vec<(&'a str, Workbook)>,
    /// Whether the DAG folder is the bucket's own, as the collecting script found it.
    pub is_collected: bool,
}

pub fn is_zip(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("zip"))
}

fn is_source(path: &str) -> bool {
    path.ends_with(".py") || path.rsplit('/').next() == Some(".airflowignore")
}

/// Whether Airflow looks for DAGs in a file of the DAG folder, as opposed to a DAG reading it.
pub fn is_code(path: &str) -> bool {
    is_source(path) || is_zip(path)
}

/// Where the first folder of a name starts in a path.
fn start_of(folder: &str, path: &str) -> Option<usize> {
    let mut starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    starts.find(|&at| path.get(at..).is_some_and(|below| below.starts_with(folder)))
}

/// The path as far as its first folder called `dags`.
fn dags_root(path: &str) -> Option<&str> {
    path.get(..start_of("dags/", path)? + "dags/".len())
}

pub fn is_in_dags(path: &str) -> bool {
    dags_root(path).is_some()
}

/// `plugins/policy.py` for `repo/plugins/policy.py`.
fn in_plugins(path: &str) -> Option<&str> {
    path.get(start_of("plugins/", path)?..)
}

/// False for what version control, editors and package managers leave in a folder.
pub fn may_hold_anything(path: &str) -> bool {
    let is_litter = |part: &str| {
        // Airflow loads Python from the DAG folder whatever it is called.
        let is_cache = (part == "__pycache__" || part.starts_with("._"))
            && !(is_in_dags(path) && path.ends_with(".py"));
        is_cache || matches!(part, ".git" | "__MACOSX" | ".DS_Store")
    };
    if path.ends_with("/__pycache__") && is_in_dags(path) {
        return may_hold_anything(&format!("{path}/any.py"));
    }
    let is_tooling = |part: &str| matches!(part, ".venv" | "venv" | "node_modules" | ".terraform");
    // Airflow looks into a folder of any name.
    let above_dags = dags_root(path).unwrap_or(path);
    !path.split('/').any(is_litter) && !above_dags.split('/').skip(1).any(is_tooling)
}

/// The nearest `dags` folder. Without one, the folder or zip that holds all of the Python.
fn find_root<'a>(sources: &[&'a str]) -> Option<&'a str> {
    let named = sources.iter().filter_map(|path| dags_root(path));
    named.min_by_key(|root| (root.matches('/').count(), *root)).or_else(|| {
        let is_plugin = |path: &str| path.ends_with(LOCAL_SETTINGS) || path.starts_with("plugins/");
        let top = |path: &&'a str| path.find('/').and_then(|end| path.get(..=end)).unwrap_or("");
        let mut tops = sources.iter().filter(|path| !is_plugin(path)).map(top);
        let first = tops.next()?;
        Some(if tops.all(|top| top == first) { first } else { "" })
    })
}

/// Whether a `dags` folder is in an archive of the collecting script, packed or not.
fn is_collected(root: &str, files: &[(String, Vec<u8>)]) -> bool {
    let Some(above) = root.strip_suffix("dags/").filter(|above| !above.is_empty()) else {
        return false;
    };
    let has = |name: &str| files.iter().any(|(path, _)| path.strip_prefix(above) == Some(name));
    has("environment.json") && (has("collected.txt") || start_of("rolecall-", above).is_some())
}

impl<'a> Layout<'a> {
    /// `report` already has the files that could not be loaded.
    pub fn of(files: &'a [(String, Vec<u8>)], report: &mut ImportReport) -> Self {
        let not_loaded: Vec<&str> = report.problems.iter().map(|problem| &*problem.file).collect();
        let paths = files.iter().map(|(path, _)| path.as_str());
        let root = find_root(&paths.filter(|path| is_source(path)).collect::<Vec<_>>());
        let below_root = |path: &&str| Some(path.strip_prefix(root?)?.to_owned());
        let in_dags = not_loaded.iter().filter(|path| is_in_dags(path) || is_source(path));
        let mut layout = Self {
            root,
            unread: in_dags.filter_map(below_root).collect(),
            is_collected: root.is_some_and(|root| is_collected(root, files)),
            ..Self::default()
        };
        let mut other_roots = BTreeSet::new();
        let mut outside = Vec::new();
        for (path, bytes) in files {
            let below = root.and_then(|root| path.strip_prefix(root));
            let is_plugin = path.starts_with("plugins/") && !is_in_dags(path);
            let may_be_export = !is_source(path) && !is_in_dags(path);
            if (may_be_export || path.ends_with(".json")) && Manifest::is_in(bytes) {
                layout.add_manifest((path, bytes), report);
            } else if may_be_export && let Some(read) = workbook::read(bytes) {
                match read {
                    Ok(review) => layout.reviews.push((path, review)),
                    Err(flaw) => report.problems.push(flaw.of(path)),
                }
            } else if may_be_export && bytes.starts_with(LEFT_OUT) {
                layout.add_left_out(bytes);
            } else if let Some(below) = below.filter(|_| !may_be_export && !is_plugin) {
                layout.dag_files.push((below, bytes));
                // Without a folder called `dags`, a `plugins` folder may be inside it or beside it.
                if let Some(plugin) = in_plugins(path).filter(|_| !is_in_dags(path)) {
                    layout.plugins.push((plugin, bytes));
                }
            } else if let Some(other) = dags_root(path) {
                other_roots.extend(Some(other).filter(|_| is_source(path)));
            } else if let Some(plugin) = in_plugins(path) {
                layout.plugins.push((plugin, bytes));
            } else if may_be_export {
                layout.exports.push((path, bytes));
                // In a folder of another name, it may as well be a DAG's data.
                if let Some(below) = below.filter(|_| root != Some("")) {
                    layout.dag_files.push((below, bytes));
                }
            } else {
                outside.push((&**path, &**bytes));
            }
        }
        layout.add_outside(&outside, report);
        let why = format!("only one DAG folder is read, which is {}", root.unwrap_or("none"));
        for other in other_roots {
            let gravity = if is_collected(other, files) {
                // The bucket's folder, beside a newer one, has nothing to add.
                Gravity::Routine
            } else if other.split('/').any(|part| matches!(part, "test" | "tests")) {
                Gravity::Foreign
            } else {
                Gravity::Skipped
            };
            report.problems.push(Problem::new(other, gravity, &why));
        }
        layout
    }

    fn add_manifest(&mut self, (path, bytes): File<'a>, report: &mut ImportReport) {
        let why = match (Manifest::read(bytes), &self.manifest) {
            (Err(error), _) => format!("the manifest cannot be read: {error}"),
            (Ok(_), Some((first, _))) => format!("{first} is a manifest too; give one"),
            (Ok(manifest), None) => return self.manifest = Some((path, manifest)),
        };
        report.problems.push(Problem::new(path, Gravity::Damaged, why));
    }

    fn add_left_out(&mut self, list: &[u8]) {
        if self.is_collected {
            let list = String::from_utf8_lossy(list);
            let paths = list.lines().filter_map(|line| line.strip_prefix("dags/"));
            self.unread.extend(paths.map(str::to_owned));
        }
    }

    /// Of other Python, only local settings, their neighbours and what names a policy's hook matter.
    fn add_outside(&mut self, files: &[File<'a>], report: &mut ImportReport) {
        let homes = files.iter().filter_map(|(path, _)| path.strip_suffix(LOCAL_SETTINGS));
        let home = homes.min_by_key(|home| home.len());
        for &(path, bytes) in files {
            let names_hook = || String::from_utf8_lossy(bytes).contains("dag_policy");
            if let Some(module) = home.and_then(|home| path.strip_prefix(home)) {
                self.plugins.push((module, bytes));
            } else if names_hook() {
                self.plugins.push((path.split_once('/').map_or(path, |(_, below)| below), bytes));
            } else {
                let why =
                    format!("it is outside the DAG folder, {}", self.root.unwrap_or_default());
                report.problems.push(Problem::new(path, Gravity::Foreign, why));
            }
        }
    }
}
