//! The files that Python can get at, by their paths on Composer.

use super::syntax::{self, Module, Outline, Unparsed, tree::Block};
use super::{Options, Skip, Sources, ignore::Ignores};
use crate::model::Limit;
use rustc_hash::FxHashSet;
use std::{cell::OnceCell, collections::BTreeMap, collections::BTreeSet};

/// Where Composer mounts the environment's bucket, and two folders in it.
pub const BUCKET: &str = "/home/airflow/gcs";
pub const ROOT: &str = "/home/airflow/gcs/dags";
pub const PLUGINS: &str = "/home/airflow/gcs/plugins";
/// Where other files from beside the DAG folder are taken to be.
pub const CONFIG: &str = "/etc/airflow/config";

pub struct Folder<'a> {
    pub files: BTreeMap<String, Source<'a>>,
    /// Those that hold Python, at any depth.
    pub directories: BTreeSet<String>,
    pub ignores: Ignores<'a>,
    archives: FxHashSet<&'a str>,
}

pub struct Source<'a> {
    /// The path as it was given.
    pub name: &'a str,
    /// Missing if it was not loaded.
    pub bytes: Option<&'a [u8]>,
    outline: OnceCell<Result<Outline, Unparsed>>,
    /// Only a file that is imported keeps its tree.
    shared: OnceCell<Result<Block, Unparsed>>,
}

impl<'a> Folder<'a> {
    pub fn new(sources: Sources<'a>, options: Options) -> Self {
        let mut files = Vec::new();
        let mut add = |path, name, bytes| {
            files.push((
                path,
                Source { name, bytes, outline: OnceCell::new(), shared: OnceCell::new() },
            ));
        };
        for &name in sources.unread {
            add(format!("{ROOT}/{name}"), name, None);
        }
        for &(name, bytes) in sources.dags {
            add(format!("{ROOT}/{name}"), name, Some(bytes));
        }
        for &(name, bytes) in sources.plugins {
            let path = match name.split_once("plugins/") {
                Some((_, below)) => format!("{PLUGINS}/{below}"),
                None => format!("{CONFIG}/{}", name.rsplit('/').next().unwrap_or(name)),
            };
            add(path, name, Some(bytes));
        }
        let files = BTreeMap::from_iter(files);
        let python = files.keys().filter(|path| path.ends_with(".py"));
        let mut parents: Vec<&str> =
            python.filter_map(|path| path.get(..=path.rfind('/')?)).collect();
        parents.dedup();
        let directories =
            parents.into_iter().flat_map(directories_above).map(String::from).collect();
        Self {
            files,
            directories,
            archives: sources.archives.iter().copied().collect(),
            ignores: Ignores::new(sources.dags, options),
        }
    }

    /// The zip that holds a file, and the file's path inside it, for a path below `dags/`.
    pub fn split_zip<'p>(&self, path: &'p str) -> Option<(&'p str, &'p str)> {
        if self.archives.is_empty() {
            return None;
        }
        let zip = directories_above(path).find(|it| self.archives.contains(it))?;
        Some((zip, path.get(zip.len() + 1..)?))
    }

    /// The files at any depth in a directory, in the order of their paths.
    pub fn below(&self, directory: &str) -> impl Iterator<Item = (&String, &Source<'a>)> {
        // `0` is the character after `/`.
        self.files.range(format!("{directory}/")..format!("{directory}0"))
    }
}

impl Source<'_> {
    /// A tree that is the caller's to drop.
    pub fn body(&self) -> Result<Block, Unparsed> {
        match self.parse() {
            Ok(Module { body, outline }) => {
                self.outline.get_or_init(|| Ok(outline));
                Ok(body)
            }
            Err(why) => {
                self.outline.get_or_init(|| Err(why));
                Err(why)
            }
        }
    }

    /// One tree for all the files that import this one.
    pub fn shared_body(&self) -> Result<&Block, Unparsed> {
        self.shared.get_or_init(|| self.body()).as_ref().map_err(|why| *why)
    }

    pub fn outline(&self) -> Result<&Outline, Unparsed> {
        let outline = self.outline.get_or_init(|| self.parse().map(|module| module.outline));
        outline.as_ref().map_err(|why| *why)
    }

    fn parse(&self) -> Result<Module, Unparsed> {
        syntax::parse(self.bytes.ok_or((Skip::Limit(Limit::NotLoaded), None))?)
    }
}

/// `a` and `a/b` for `a/b/c.py`.
pub fn directories_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').filter_map(|(at, _)| path.get(..at))
}

/// An absolute path without `.`, `..` or spare slashes.
pub fn normalized(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.strip_prefix('/')?.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    Some(format!("/{}", parts.join("/")))
}
