//! What `manifest.py` prints: the DAGs that a real Airflow loaded.

use super::{DagSource, content_digest};
use crate::model::{
    AccessControl, AccessEntry, Actions, Cause, Dag, DagFile, DagId, DagRight, Dependency, Digest,
    Limit, RoleName, Schedule, Table, Text, UnnamedDag,
};
use crate::python::{self, File};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use std::collections::BTreeMap;

pub const SCRIPT: &str = include_str!("manifest.py");

const MARK: &str = "\"rolecall_manifest\"";
/// The mark is the first key, but a CI log may stand above it.
const MARK_WITHIN_BYTES: usize = 100_000;

#[derive(Debug, Deserialize)]
pub struct Manifest {
    pub airflow: String,
    /// Whether that Airflow had any cluster policy.
    pub has_policies: bool,
    dags: Vec<Loaded>,
    /// The messages may hold secrets, and are not read.
    import_errors: BTreeMap<DagFile, serde::de::IgnoredAny>,
    files: BTreeMap<Text, Digest>,
    plugins: BTreeMap<Text, Digest>,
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
        Self::json_in(&encoding_rs::UTF_8.decode(start).0).is_some()
    }

    pub fn read(bytes: &[u8]) -> Result<Self, serde_json::Error> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let json = Self::json_in(&text).unwrap_or_default();
        Self::deserialize(&mut serde_json::Deserializer::from_str(json))
    }

    fn json_in(text: &str) -> Option<&str> {
        let (before, _) = text.split_once(MARK)?;
        text.get(before.trim_end().strip_suffix('{')?.len()..)
    }

    pub fn dag_count(&self) -> usize {
        self.dags.len()
    }

    pub fn failed_files(&self) -> impl ExactSizeIterator<Item = &DagFile> {
        self.import_errors.keys()
    }

    /// A file that was changed, added or removed after the manifest was made.
    pub fn outdated_by(&self, source: &DagSource<'_>, unread: &[&str]) -> Option<String> {
        let in_dags = source.files.iter().copied();
        if let Some(path) = first_changed(&self.files, in_dags) {
            return Some(format!("dags/{path}"));
        }
        let in_plugins = source.plugins.iter().filter(|_| !self.plugins.is_empty());
        let in_plugins =
            in_plugins.filter_map(|(path, bytes)| Some((path.strip_prefix("plugins/")?, *bytes)));
        if let Some(path) = first_changed(&self.plugins, in_plugins) {
            return Some(format!("plugins/{path}"));
        }
        let there: FxHashSet<&str> =
            source.files.iter().map(|(path, _)| *path).chain(unread.iter().copied()).collect();
        let is_gone = |path: &&Text| {
            source.is_whole && !there.contains(&***path) && crate::import::may_hold_anything(path)
        };
        let gone = self.files.keys().find(is_gone).filter(|_| !source.files.is_empty());
        gone.map(|path| format!("dags/{path}"))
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

/// The script passes over empty files, as its own output is one while it runs.
fn first_changed<'a>(
    digests: &BTreeMap<Text, Digest>,
    mut files: impl Iterator<Item = File<'a>>,
) -> Option<&'a str> {
    let is_changed = |(path, bytes): &File<'_>| match digests.get(*path) {
        Some(digest) => *digest != content_digest(bytes),
        None => !bytes.is_empty(),
    };
    files.find(is_changed).map(|(path, _)| path)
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
