//! What `manifest.py` prints: the DAGs that a real Airflow loaded.

use super::{DagSource, content_digest};
use crate::import::layout::{LOCAL_SETTINGS, may_hold_anything};
use crate::model::{
    AccessControl, AccessEntry, Actions, Cause, Dag, DagFile, DagId, DagRight, Dependency, Digest,
    Limit, RoleName, Schedule, Table, Text, UnnamedDag, Version,
};
use crate::python::{self, File};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use std::collections::BTreeMap;

pub const SCRIPT: &str = include_str!("manifest.py");

const MARK: &str = "\"rolecall_manifest\":";
/// The mark is the first key, or the last once they are sorted. A CI log may stand around the JSON.
const MARK_WITHIN_BYTES: usize = 100_000;

#[derive(Debug, Deserialize)]
pub struct Manifest {
    pub airflow: String,
    /// Whether that Airflow had any cluster policy.
    has_policies: bool,
    dags: Vec<Loaded>,
    /// The messages may hold secrets, and are not read.
    import_errors: BTreeMap<DagFile, serde::de::IgnoredAny>,
    files: BTreeMap<Text, Digest>,
    plugins: BTreeMap<Text, Digest>,
    /// Of the `airflow_local_settings.py` that it loaded.
    local_settings: Option<Digest>,
}

#[derive(Debug, Deserialize)]
struct Loaded {
    id: DagId,
    file: DagFile,
    access_control: serde_json::Value,
    on_assets: bool,
}

#[derive(Deserialize)]
struct Entry {
    role: RoleName,
    actions: Held,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Held {
    Flat(Vec<Text>),
    Nested(BTreeMap<Text, Vec<Text>>),
}

impl Manifest {
    pub fn is_in(bytes: &[u8]) -> bool {
        let start = bytes.get(..MARK_WITHIN_BYTES).unwrap_or(bytes);
        let end = bytes.get(bytes.len().saturating_sub(MARK_WITHIN_BYTES)..).unwrap_or(bytes);
        [start, end].iter().any(|part| encoding_rs::UTF_8.decode(part).0.contains(MARK))
    }

    pub fn read(bytes: &[u8]) -> Result<Self, serde_json::Error> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let json = Self::json_in(&text).unwrap_or_default();
        Self::deserialize(&mut serde_json::Deserializer::from_str(json))
    }

    fn json_in(text: &str) -> Option<&str> {
        if text.starts_with('{') {
            Some(text)
        } else {
            text.get(
                text.find(
                    "
{",
                )?..,
            )
        }
    }

    pub fn dag_count(&self) -> usize {
        self.dags.len()
    }

    pub fn failed_files(&self) -> impl ExactSizeIterator<Item = &DagFile> {
        self.import_errors.keys()
    }

    /// Whether that Airflow ran the policy in this file.
    pub fn has_run_policy(&self, file: &str) -> bool {
        let is_plugin =
            file.split_once("plugins/").is_some_and(|(_, it)| self.plugins.contains_key(it));
        let is_settings = file.ends_with(LOCAL_SETTINGS) && self.local_settings.is_some();
        self.has_policies && (is_plugin || is_settings || self.files.contains_key(file))
    }

    /// Why it does not show what this Airflow makes of this source, if it does not.
    pub fn why_unfit(
        &self,
        source: &DagSource<'_>,
        unread: &[&str],
        airflow: Version,
    ) -> Option<String> {
        let major = self.airflow.split('.').next().and_then(|major| major.parse::<u16>().ok());
        // The script does not run on Airflow 1, whose DAGs Airflow 2 mostly loads.
        if major != Some(airflow.major.max(2)) {
            return Some(format!(
                "it is from Airflow {}, but the environment has {airflow}",
                self.airflow
            ));
        }
        let plugins = source
            .plugins
            .iter()
            .filter_map(|(path, bytes)| Some((path.strip_prefix("plugins/")?, *bytes)));
        let plugins: Vec<File<'_>> = plugins.collect();
        if self.plugins.is_empty() && plugins.iter().any(|(_, bytes)| !bytes.is_empty()) {
            return Some("it was made without the plugins folder".to_owned());
        }
        let in_dags =
            first_difference(&self.files, &source.files, source.is_whole.then_some(unread));
        let in_plugins = first_difference(&self.plugins, &plugins, Some(&[]));
        let settings = source.plugins.iter().find(|(path, _)| *path == LOCAL_SETTINGS);
        let settings =
            settings.filter(|(_, bytes)| self.local_settings != Some(content_digest(bytes)));
        let changed = (in_dags.map(|path| format!("dags/{path}")))
            .or(in_plugins.map(|path| format!("plugins/{path}")))
            .or(settings.map(|(path, _)| (*path).to_owned()))?;
        Some(format!("it is older than {changed}"))
    }

    /// Puts what Airflow loaded in place of what the reader made of the same files.
    ///
    /// A file that failed there may load in production, so the reader's word on it stands.
    pub fn overrule(&self, source: &mut DagSource<'_>, is_final: bool) {
        let read: Table<Dag> = std::mem::take(&mut source.dags).into_iter().collect();
        let failed: FxHashSet<&str> = self.failed_files().map(|file| file.object()).collect();
        let (open, settled) = std::mem::take(&mut source.unnamed)
            .into_iter()
            .partition(|place| failed.contains(place.file.object()));
        (source.unnamed, source.settled) = (open, settled);

        let place_inputs: FxHashMap<&DagFile, &Option<Digest>> =
            source.settled.iter().map(|place| (&place.file, &place.inputs)).collect();
        let loaded = self.dags.iter().map(|loaded| {
            let of_place = place_inputs.get(&loaded.file).and_then(|&inputs| inputs.clone());
            let inputs = of_place.or_else(|| source.digest_of(&loaded.file));
            let dag = Dag { is_final, inputs, ..loaded.as_dag() };
            match read.get(&dag.id) {
                Some(own) => joined(dag, own),
                None => dag,
            }
        });
        let all: Table<Dag> = loaded.chain(read.iter().cloned()).collect();
        source.dags = all.iter().cloned().collect();

        for file in self.failed_files().filter(|_| source.files.is_empty()) {
            let cause = Cause::Limit(Limit::NotLoaded);
            let access_control = AccessControl::computed(1, cause.clone());
            source
                .unnamed
                .push(UnnamedDag { access_control, ..UnnamedDag::new(file.clone(), 1, cause) });
        }
    }
}

/// One DAG, as Airflow loaded it and as the reader found it.
fn joined(loaded: Dag, read: &Dag) -> Dag {
    let mut dag = read.clone();
    if loaded.file == read.file && read.also_in.is_empty() {
        (dag.is_final, dag.schedule) = (loaded.is_final, loaded.schedule);
        // The reader's value has its lines.
        if !read.access_control.same_value(&loaded.access_control) {
            dag.access_control = loaded.access_control;
        }
    } else if let Some(file) = loaded.file.filter(|file| Some(file) != read.file.as_ref())
        && !read.also_in.contains(&file)
    {
        // In production Airflow keeps whichever file it parsed last.
        dag.also_in.push(file);
        let both: String = read.inputs.iter().chain(&loaded.inputs).map(|it| &**it).collect();
        let (line, inputs) = (read.line.unwrap_or(1), Some(python::digest(both.as_bytes())));
        dag.access_control = AccessControl::Computed { line, cause: Cause::DefinedTwice, inputs };
    }
    dag
}

/// A file that was changed, added or removed. `unread` are the other files that exist, if all are known.
fn first_difference<'a>(
    digests: &'a BTreeMap<Text, Digest>,
    files: &[File<'a>],
    unread: Option<&[&str]>,
) -> Option<&'a str> {
    let is_changed = |(path, bytes): &&File<'_>| match digests.get(*path) {
        Some(digest) => *digest != content_digest(bytes),
        // The script passes over empty files, as its own output is one while it runs.
        None => !bytes.is_empty(),
    };
    if let Some((path, _)) = files.iter().find(is_changed) {
        return Some(path);
    }
    let unread = unread.filter(|_| !files.is_empty())?;
    let there: FxHashSet<&str> =
        files.iter().map(|(path, _)| *path).chain(unread.iter().copied()).collect();
    let is_gone = |path: &&str| !there.contains(path) && may_hold_anything(&format!("dags/{path}"));
    digests.keys().map(|path| &**path).find(is_gone)
}

impl Loaded {
    fn as_dag(&self) -> Dag {
        let access_control = match Option::<Vec<Entry>>::deserialize(&self.access_control) {
            Ok(None) => AccessControl::Absent,
            Ok(Some(entries)) => {
                AccessControl::Map(entries.into_iter().map(Entry::into_model).collect())
            }
            Err(_) => AccessControl::computed(1, Cause::DependsOn(Dependency::ValueType)),
        };
        let schedule = if self.on_assets { Schedule::OnAssets } else { Schedule::NotOnAssets };
        Dag { schedule, ..Dag::new(self.id.clone(), self.file.clone(), access_control) }
    }
}

impl Entry {
    fn into_model(self) -> AccessEntry {
        let actions = match self.actions {
            Held::Flat(actions) => Actions::Flat(actions),
            // From 2.10 on, Airflow turns the flat form into this.
            Held::Nested(mut resources)
                if resources.keys().map(|key| &**key).eq([DagRight::DAGS]) =>
            {
                Actions::Flat(resources.remove(DagRight::DAGS).unwrap_or_default())
            }
            Held::Nested(resources) => Actions::Nested(resources.into_iter().collect()),
        };
        AccessEntry { role: self.role, actions, line: None }
    }
}
