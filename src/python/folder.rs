//! The files of the folder, as `import` finds them.

use super::{
    File,
    syntax::{self, Unparsed, tree::Block},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{cell::OnceCell, rc::Rc};

/// Where Composer mounts the folder.
pub const ROOT: &str = "/home/airflow/gcs/dags";

type Parsed = Result<Rc<Block>, Unparsed>;

pub struct Folder<'a> {
    /// A file is parsed at most once for all the files that import it.
    modules: FxHashMap<&'a str, (&'a [u8], OnceCell<Parsed>)>,
    directories: FxHashSet<&'a str>,
}

impl<'a> Folder<'a> {
    pub fn new(files: &[File<'a>]) -> Self {
        let python = || files.iter().filter(|(path, _)| path.ends_with(".py"));
        Self {
            modules: python().map(|&(path, bytes)| (path, (bytes, OnceCell::new()))).collect(),
            directories: python().flat_map(|(path, _)| directories_above(path)).collect(),
        }
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.modules.contains_key(path)
    }

    pub fn has_directory(&self, path: &str) -> bool {
        self.directories.contains(path)
    }

    pub fn module(&self, path: &str) -> Option<Parsed> {
        let (bytes, parsed) = self.modules.get(path)?;
        Some(parsed.get_or_init(|| syntax::parse(bytes).map(Rc::new)).clone())
    }
}

/// `a` and `a/b` for `a/b/c.py`.
pub fn directories_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').filter_map(|(at, _)| path.get(..at))
}

/// The zip that holds a file, and the file's path inside it.
pub fn split_zip(path: &str) -> Option<(&str, &str)> {
    let zip = directories_above(path).find(|directory| directory.ends_with(".zip"))?;
    Some((zip, path.get(zip.len() + 1..)?))
}
