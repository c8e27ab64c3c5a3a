//! Follows a DAG file as Python would run it, on constants alone.
//!
//! What cannot be known is a value too, which remembers the objects that it may stand for. Both
//! sides of an undecided branch are followed and their heaps merged (`paths`), and what is handed
//! to code that cannot be seen becomes unknown (`unfollowed`). Airflow's `DAG` and much of the
//! standard library are short `models`, written in Python and followed like any other code.

mod attributes;
mod builtins;
mod calls;
mod classes;
mod containers;
mod copies;
mod dags;
mod data;
mod expressions;
mod formatting;
mod harvest;
mod import_cache;
mod imports;
mod items;
mod loops;
mod models;
mod names;
mod objects;
mod operators;
mod packages;
mod paths;
mod statements;
mod strings;
mod unfollowed;

use super::{
    Skip,
    folder::{Folder, ROOT, split_zip},
    limits::{MAX_DEPTH, MAX_STEPS},
    loader::{Adoption, Loader},
    syntax::{
        Unparsed,
        tree::{Block, Shape},
    },
};
use crate::model::{Limit, Release};
use dags::Suspect;
use data::{Cursor, Dict, Heap, Ref, Seq, Value};
use harvest::Definitions;
use import_cache::{ImportCache, Snapshot};
use names::Frame;
use paths::Exits;

/// The interpreter's own tables. They are on the heap, so that they fork and merge with it.
const GLOBALS: Ref = Ref { is_imported: false, index: 0 };
const REGISTERED_DAGS: Ref = Ref { is_imported: false, index: 1 };
const SEARCH_PATH: Ref = Ref { is_imported: false, index: 2 };
const MODULES: Ref = Ref { is_imported: true, index: 0 };
const MODELS: Ref = Ref { is_imported: true, index: 1 };

/// Follows the files of one folder, each as if in a process of its own.
pub struct Runner<'a> {
    folder: Folder<'a>,
    release: Release,
    /// The imported objects that every file starts with.
    models: Snapshot,
    cache: ImportCache,
}

struct Evaluator<'a> {
    folder: &'a Folder<'a>,
    cache: &'a mut ImportCache,
    release: Release,
    adoption: Adoption,
    /// The DAG file.
    path: &'a str,
    at: Cursor,
    depth: usize,
    heap: Heap,
    /// The next free address in the region being filled, and in the other.
    next: Ref,
    next_elsewhere: Ref,
    /// The imported objects below this address are the models'.
    end_of_models: Ref,
    exits: Exits,
    frame: Frame,
    /// The functions being called.
    calls: Vec<Ref>,
    inside: Inside,
    effects: Effects,
    suspects: Vec<Suspect>,
}

/// What surrounds the code being followed.
#[derive(Default)]
struct Inside {
    try_blocks: usize,
    dag_blocks: usize,
    /// Calls that unseen code may or may not make.
    possible_calls: usize,
    /// The first address of the current round of a loop over a set.
    round_over_set: Option<Ref>,
}

/// What was seen on any path.
#[derive(Clone, Copy, Default)]
struct Effects {
    may_raise: bool,
    /// The first line that this release of Airflow would refuse, and why.
    misfit: Option<(u32, &'static str)>,
}

type Flow<T = Value> = Result<T, Interruption>;

#[derive(Clone, Copy)]
enum Interruption {
    /// This path left by `return`, `raise` or the like, and its heap waits in [`Exits`].
    Jumped,
    Limit(Limit),
}

impl<'a> Runner<'a> {
    pub fn new(folder: Folder<'a>, release: Release) -> Self {
        let (models, cache) = (Snapshot::empty(), ImportCache::default());
        let mut runner = Self { folder, release, models, cache };
        runner.models = runner.evaluator("").load_models();
        runner
    }

    pub fn run(&mut self, path: &str, tree: &Block) -> Result<Definitions, Unparsed> {
        let mut evaluator = self.evaluator(path);
        let outcome = evaluator.block(tree);
        let line = Some(evaluator.at.line).filter(|&line| line > 0);
        match outcome.and_then(|()| evaluator.harvest()) {
            Ok(definitions) => Ok(definitions),
            Err(Interruption::Limit(why)) => Err((Skip::Limit(why), line)),
            Err(Interruption::Jumped) => {
                Err((Skip::Fails("it raises an error when Airflow loads it"), line))
            }
        }
    }

    fn evaluator<'e>(&'e mut self, path: &'e str) -> Evaluator<'e> {
        let mut evaluator = Evaluator {
            folder: &self.folder,
            cache: &mut self.cache,
            release: self.release,
            adoption: Loader::of(self.release).adoption,
            path,
            at: Cursor::default(),
            depth: 0,
            heap: Heap { imported: self.models.region.clone(), ..Heap::default() },
            next: GLOBALS,
            next_elsewhere: self.models.next,
            end_of_models: self.models.next,
            exits: Exits::default(),
            frame: Frame::new(vec![GLOBALS], true),
            calls: Vec::new(),
            inside: Inside::default(),
            effects: Effects::default(),
            suspects: Vec::new(),
        };
        let zip = split_zip(path).map(|(zip, _)| format!("{ROOT}/{zip}").into());
        evaluator.allocate(Dict::of_module(path, evaluator.at.module_name(), ""));
        evaluator.allocate(Dict::scope());
        evaluator.allocate(Seq::of(Shape::List, zip.into_iter().chain([ROOT.into()]).collect()));
        evaluator
    }
}

impl Evaluator<'_> {
    /// Takes `steps` from the budget, before the work that they stand for.
    fn afford(&self, steps: usize) -> Flow<()> {
        self.at.spend(steps);
        if self.at.spent() > MAX_STEPS { Err(Interruption::Limit(Limit::TooLong)) } else { Ok(()) }
    }

    /// Every recursion goes through here.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        self.afford(1)?;
        if self.depth >= MAX_DEPTH {
            return Err(Interruption::Limit(Limit::TooDeep));
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    fn inside<T>(
        &mut self,
        construct: fn(&mut Inside) -> &mut usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        *construct(&mut self.inside) += 1;
        let outcome = work(self);
        *construct(&mut self.inside) -= 1;
        outcome
    }

    /// Lines are those of the DAG file, so within another file it stays the calling line.
    fn reach_line(&mut self, line: u32) {
        if self.frame.is_in_dag_file {
            self.at.line = line;
        }
    }
}
