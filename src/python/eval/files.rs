//! The folder's data files, as Python reads and lists them. The disk may hold more than was
//! given, so what is missing is unknown.

use super::data::{Arguments, Seq, Value};
use super::{Evaluator, Further};
use crate::model::Dependency;
use crate::python::folder::{BUCKET, directories_above, normalized};
use crate::python::{ignore::segment_as_regexp, limits::MAX_DATA_BYTES};
use regex_lite::Regex;
use std::collections::BTreeSet;

impl Evaluator<'_> {
    /// The path that a value spells. If that is not known, any of `others` may be meant.
    fn path_of(&mut self, value: &Value, others: Further) -> Option<String> {
        let path = self.text(value).and_then(|text| normalized(&text));
        if path.is_none() {
            self.may_read(others);
        }
        path
    }

    /// Unseen code may read the files that it is told of, and list the directories.
    pub(super) fn note_paths(&mut self, arguments: &Arguments, lists_files: bool) {
        let lists = arguments.values().filter_map(|it| self.seq(it));
        let given = arguments.values().chain(lists.flat_map(Seq::values));
        let paths = given.filter_map(|it| {
            normalized(self.own_attribute(it, "_path_").as_ref().unwrap_or(it).pattern())
        });
        for path in Vec::from_iter(paths) {
            if lists_files {
                let below = self.folder.below(&path).map(|(path, _)| path.as_str().into());
                self.effects.inputs.names.extend(below);
            }
            if self.folder.files.contains_key(&path) && path != self.path {
                self.effects.inputs.files.insert(path.into());
            }
        }
    }

    pub(super) fn unread_file(&mut self) -> Value {
        self.may_raise();
        self.at.unknown(Dependency::FileAtRunTime)
    }

    pub(super) fn read_file(&mut self, path: &Value) -> Option<Value> {
        let others = match path.pattern().rsplit_once('.') {
            Some((_, "py")) => Further::Everything,
            Some((_, extension)) if !extension.contains('*') => Further::DataFiles,
            _ => Further::AllButDagFiles,
        };
        let path = self.path_of(path, others)?;
        let source = self.folder.files.get(&path)?;
        self.effects.inputs.files.insert(path.into());
        let bytes = source.bytes.filter(|bytes| bytes.len() <= MAX_DATA_BYTES)?;
        self.at.spend(bytes.len() / 16);
        Some(str::from_utf8(bytes).ok()?.replace("\r\n", "\n").into())
    }

    /// "file", "directory", or "" for a path that the given files lack.
    pub(super) fn kind_of_file(&mut self, path: &Value) -> Option<Value> {
        let path = self.path_of(path, Further::DataFiles)?;
        let kind = match &path {
            path if self.folder.files.contains_key(path) => "file",
            path if self.folder.below(path).next().is_some() => "directory",
            _ => "",
        };
        self.effects.inputs.names.insert(format!("{path} {kind}").into());
        Some(kind.into())
    }

    /// The paths below a directory that a glob matches, from there on and in no known order.
    pub(super) fn list_files(&mut self, directory: &Value, glob: &Value) -> Option<Value> {
        let directory = self.path_of(directory, Further::AllButDagFiles)?;
        let Some(regex) = self.text(glob).and_then(|glob| glob_as_regex(&glob)) else {
            self.may_read(Further::AllButDagFiles);
            return None;
        };
        let (mut found, mut has_data) = (BTreeSet::new(), false);
        for (path, _) in self.folder.below(&directory) {
            let below = path.get(directory.len() + 1..)?;
            self.at.spend(below.len() / 4);
            has_data |= !path.ends_with(".py");
            found.extend(directories_above(below).chain([below]).filter(|it| regex.is_match(it)));
        }
        self.effects.inputs.names.extend(found.iter().map(|it| format!("{directory}/{it}").into()));
        // Only the Python may have been given, and the bucket has other folders.
        if !has_data && !glob.pattern().ends_with(".py") || BUCKET.starts_with(&directory) {
            return None;
        }
        let items = found.into_iter().map(Value::from).collect();
        Some(self.make(Seq { items, is_shuffled: true, ..Seq::default() }))
    }
}

fn glob_as_regex(glob: &str) -> Option<Regex> {
    let mut regex = String::new();
    for segment in glob.split('/') {
        match segment {
            "" | "." | ".." => return None,
            "**" => regex += "(?:.+/)?",
            _ => regex += &(segment_as_regexp(segment)? + "/"),
        }
    }
    Regex::new(&format!("^{}$", regex.strip_suffix('/')?)).ok()
}
