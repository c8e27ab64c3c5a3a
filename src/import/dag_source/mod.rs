//! What the DAG folder, the plugins and a manifest say together.

mod extent;
mod hidden_files;
mod manifest;

pub use hidden_files::allow_for_hidden_files;
pub use manifest::{Manifest, SCRIPT as MANIFEST_SCRIPT};

use super::layout::{Layout, is_in_dags};
use super::report::{Gravity, ImportReport, Kind, Problem, Understood};
use crate::catalog::keys;
use crate::engine::Settings;
use crate::model::{ClusterPolicy, Dag, Digest, Environment, UnnamedDag};
use crate::python::{self, File, IgnoreSyntax, Sources};
use crate::text::words::{count, some_of};

/// The DAG folder's files below `dags/`, with paths of their own where the given ones fall short.
pub struct Placed<'a> {
    files: Vec<(String, &'a [u8])>,
    is_part: bool,
}

#[derive(Debug, Default)]
pub struct DagSource<'a> {
    pub dags: Vec<Dag>,
    pub unnamed: Vec<UnnamedDag>,
    /// The places that a manifest has spoken for.
    pub settled: Vec<UnnamedDag>,
    pub cluster_policy: Option<ClusterPolicy>,
    /// Of the DAG folder's helpers and data, if the policy may read them.
    pub policy_reads: Option<Digest>,
    /// Whether a file that is not here is gone.
    pub is_whole: bool,
    pub has_manifest: bool,
    /// In the order of their paths.
    files: Vec<File<'a>>,
    plugins: &'a [File<'a>],
}

impl DagSource<'_> {
    /// Whether what is known of a file below `dags/` gives way to this source.
    pub fn speaks_of(&self, file: &str) -> bool {
        self.is_whole || self.content_of(file).is_some()
    }

    /// Whether a policy that was in this file would have been found again.
    pub fn speaks_of_policy(&self, file: &str, was_in_folder: bool) -> bool {
        let mut plugins = self.plugins.iter().map(|(path, _)| *path);
        if was_in_folder {
            self.is_in_folder(file) || self.is_whole && !self.files.is_empty()
        } else if file.starts_with("plugins/") || file.contains("/plugins/") {
            plugins.any(|path| path.starts_with("plugins/"))
        } else {
            self.is_in_folder(file) || plugins.any(|path| file.ends_with(path))
        }
    }

    pub fn is_in_folder(&self, file: &str) -> bool {
        self.content_of(file).is_some()
    }

    pub fn digest_of(&self, file: &str) -> Option<Digest> {
        self.content_of(file).map(content_digest)
    }

    /// Of the files that a policy might import or read. Missing unless the whole folder is here.
    pub fn digest_for_policy(&self) -> Option<Digest> {
        self.digest_of_files(|path| !is_inert(path))
    }

    /// Missing unless the whole folder is here.
    pub fn digest_of_all(&self) -> Option<Digest> {
        self.digest_of_files(|_| true)
    }

    fn digest_of_files(&self, pick: impl Fn(&str) -> bool) -> Option<Digest> {
        let files = self.files.iter().filter(|(path, _)| pick(path));
        let lines = files.map(|(path, bytes)| format!("{} {path}\n", content_digest(bytes)));
        (self.is_whole && !self.files.is_empty())
            .then(|| python::digest(lines.collect::<String>().as_bytes()))
    }

    fn content_of(&self, file: &str) -> Option<&[u8]> {
        let at = self.files.binary_search_by_key(&file, |(path, _)| path).ok()?;
        self.files.get(at).map(|(_, bytes)| *bytes)
    }
}

/// Whether a file is prose or a query, from which no Python takes an `access_control`.
fn is_inert(path: &str) -> bool {
    [".md", ".rst", ".sql"].iter().any(|extension| path.ends_with(extension))
}

/// The same for a checkout on Windows.
fn content_digest(bytes: &[u8]) -> Digest {
    if !bytes.contains(&b'\r') {
        return python::exact_digest(bytes);
    }
    python::digest(&bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>())
}

/// A folder that is not called `dags` is one team's if the environment has a folder of its name.
pub fn place<'a>(
    layout: &Layout<'a>,
    known: &Environment,
    report: &mut ImportReport,
) -> Placed<'a> {
    let root = layout.root.unwrap_or_default();
    let name = root.trim_end_matches('/').trim_end_matches(".zip");
    let is_unnamed = layout.root.is_some() && !is_in_dags(root);
    let directory = extent::known_directory(name, known).filter(|_| is_unnamed);
    let prefix = directory.map(|directory| format!("{directory}/")).unwrap_or_default();
    if is_unnamed {
        report.note(match (directory, root) {
            (Some(directory), _) => format!("{root} is taken to be dags/{directory}. Nothing is removed."),
            (None, "") => "No folder is called dags: the Python files and their folders are taken to sit directly in it.".to_owned(),
            (None, _) => format!("No folder is called dags: {root} is taken to be the DAG folder."),
        });
    }
    let files = layout.dag_files.iter().map(|(path, bytes)| (format!("{prefix}{path}"), *bytes));
    Placed { files: files.collect(), is_part: directory.is_some() || root.is_empty() }
}

/// Reads the files as this environment's Airflow would. Nothing, if there are none.
pub fn read<'a>(
    layout: &'a Layout<'a>,
    placed: &'a Placed<'a>,
    known: &Environment,
    only_some: bool,
    reports: Reports<'_>,
) -> Option<DagSource<'a>> {
    if layout.root.is_none() && layout.plugins.is_empty() && layout.manifest.is_none() {
        return None;
    }
    let Reports { report, unread: not_read, progress } = reports;
    let files: Vec<File<'a>> = placed.files.iter().map(|(path, bytes)| (&**path, *bytes)).collect();
    let unread: Vec<&str> = layout.unread.iter().map(String::as_str).collect();
    let archives =
        report.archives.iter().filter_map(|zip| zip.strip_prefix(layout.root.unwrap_or_default()));
    let archives: Vec<&str> = archives.collect();
    let sources =
        Sources { dags: &files, plugins: &layout.plugins, unread: &unread, archives: &archives };
    let reading = python::read_sources(sources, options(known), progress);
    let root = layout.root.unwrap_or_default();
    report.problems.extend(reading.skipped.iter().map(|skipped| Problem {
        file: format!("{root}{}", skipped.file),
        line: skipped.line.map(|line| line as usize),
        why: skipped.why.to_string(),
        gravity: if skipped.why.is_routine() { Gravity::Routine } else { Gravity::Skipped },
    }));
    let mut source = DagSource {
        dags: reading.dags,
        unnamed: reading.unnamed,
        cluster_policy: reading.cluster_policy,
        is_whole: !only_some && !placed.is_part,
        files,
        plugins: &layout.plugins,
        ..DagSource::default()
    };
    if layout.root.is_some() {
        let files = count(source.files.len(), "file");
        report.understood.push(Understood {
            file: if root.is_empty() { "Python files" } else { root }.to_owned(),
            kind: Kind::DagFolder,
            summary: format!("{} in {files}", count(source.dags.len(), "DAG")),
        });
    } else if !layout.plugins.is_empty() {
        let summary = count(layout.plugins.len(), "file");
        report.understood.push(Understood {
            file: "plugins/".into(),
            kind: Kind::DagFolder,
            summary,
        });
    }
    if let Some((file, manifest)) = &layout.manifest {
        match manifest.why_unfit(&source, &unread, known.airflow) {
            None => add_manifest(&mut source, (file, manifest), known, report),
            Some(why) => {
                let why = format!("{why}, and is not used; make it again");
                not_read.push(Problem::new(file, Gravity::Skipped, why));
                report.problems.extend(not_read.last().cloned());
            }
        }
    }
    if root.is_empty() && source.files.iter().all(|(path, _)| !path.contains('/')) {
        extent::place_loose_files(&mut source, known);
    }
    let is_empty = source.dags.is_empty() && source.unnamed.is_empty();
    if source.is_whole && is_empty {
        source.is_whole = false;
        let why = "it holds no DAG, so nothing is removed";
        not_read.push(Problem::new(root, Gravity::Skipped, why));
        if !known.dags.is_empty() {
            report.problems.extend(not_read.last().cloned());
        }
    } else if source.is_whole
        && let Some(why) = extent::why_partial(&source, known)
    {
        source.is_whole = false;
        report.note(format!("The DAG folder {why}, so it is taken for a part, and nothing is removed. With Airflow's list of DAGs, those that are gone are removed."));
    }
    if !source.is_whole {
        let why = extent::why_not_enough(&source, known);
        let why = why.map(|why| format!("{why}; give the whole DAG folder"));
        not_read.extend(
            why.map(|why| Problem::new(layout.root.unwrap_or("plugins/"), Gravity::Skipped, why)),
        );
    }
    source.policy_reads = policy_reads(&source, known);
    Some(source)
}

/// Where reading tells of itself.
pub struct Reports<'a> {
    pub report: &'a mut ImportReport,
    /// What was given but not used, so that no check may pass.
    pub unread: &'a mut Vec<Problem>,
    pub progress: &'a mut dyn FnMut(usize, usize),
}

fn add_manifest(
    source: &mut DagSource<'_>,
    (file, manifest): (&str, &Manifest),
    known: &Environment,
    report: &mut ImportReport,
) {
    let policy = source.cluster_policy.as_ref().or(known.cluster_policy.as_ref());
    let lacks_policy =
        policy.map(|policy| &policy.file).filter(|file| !manifest.has_run_policy(file));
    if let Some(policy) = lacks_policy {
        report.note(format!(
            "The manifest was made without {policy}, so what that cluster policy does stays unknown."
        ));
    }
    if manifest.failed_files().len() > 0 {
        let files = some_of(manifest.failed_files(), 3);
        report.note(format!("The manifest has import errors for {files}. As production may load such a file, Rolecall's own reading of it counts."));
    }
    let is_final = lacks_policy.is_none();
    manifest.overrule(source, is_final);
    source.has_manifest = true;
    source.is_whole |= source.files.is_empty();
    let dags = count(manifest.dag_count(), "DAG");
    report.understood.push(Understood {
        file: file.to_owned(),
        kind: Kind::Manifest,
        summary: format!("{dags}, as Airflow {} loaded them", manifest.airflow),
    });
}

/// A policy among the plugins reads the DAG folder if its inputs differ without that folder.
fn policy_reads(source: &DagSource<'_>, known: &Environment) -> Option<Digest> {
    let policy = source.cluster_policy.as_ref()?;
    let alone = Sources { plugins: source.plugins, ..Sources::default() };
    let alone = python::read_sources(alone, options(known), &mut |_, _| {}).cluster_policy?;
    if alone.inputs == policy.inputs { None } else { source.digest_for_policy() }
}

/// The settings that decide which files Airflow loads.
pub fn options(environment: &Environment) -> python::Options {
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
