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
mod files;
mod formatting;
mod generators;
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
mod yaml;

use super::folder::{CONFIG, Folder, PLUGINS, ROOT, Source};
use super::inputs::{Further, Inputs};
use super::limits::{MAX_DEPTH, MAX_STEPS};
use super::loader::{Adoption, Loader};
use super::{Skip, Skipped, reading::Findings, syntax::tree::Shape};
use crate::model::{Limit, Release};
use data::{Cursor, Dict, Heap, Ref, Seq, Value};
use generators::Generator;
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
    folder: &'a Folder<'a>,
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
    /// The DAG file's whole path.
    path: &'a str,
    at: Cursor,
    /// Imports cost fewer steps when they are cached, so their share is counted apart.
    steps_of_imports: usize,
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
}

/// What surrounds the code being followed.
#[derive(Default)]
struct Inside {
    try_blocks: usize,
    dag_blocks: usize,
    /// Paths that may or may not be taken.
    branches: usize,
    /// Calls that unseen code may make, with arguments that are not known.
    callbacks: usize,
    generator: Option<Generator>,
    /// The first address of the current round of a loop over a set.
    round_over_set: Option<Ref>,
}

/// What was seen on any path, with the first line of each.
#[derive(Clone, Default)]
struct Effects {
    may_raise: bool,
    /// A line that this release of Airflow would refuse, and why.
    misfit: Option<(u32, &'static str)>,
    /// An error that Python seems certain to raise.
    error: Option<u32>,
    /// Code that ran in another order than Python's, so that nothing is certain.
    out_of_order: Option<u32>,
    /// Code that may change any object and define any DAG, such as `exec`.
    lost_track: Option<u32>,
    /// Outside code that seems to define DAGs, and any other.
    dag_factory: Option<u32>,
    outside_call: Option<u32>,
    inputs: Inputs,
}

type Flow<T = Value> = Result<T, Interruption>;

#[derive(Clone, Copy)]
enum Interruption {
    /// This path left by `return`, `raise` or the like, and its heap waits in [`Exits`].
    Jumped,
    Limit(Limit),
}

impl<'a> Runner<'a> {
    pub fn new(folder: &'a Folder<'a>, release: Release) -> Self {
        let (models, cache) = (Snapshot::empty(), ImportCache::default());
        let mut runner = Self { folder, release, models, cache };
        runner.models = runner.evaluator("").load_models();
        runner
    }

    pub fn run(&mut self, path: &str, source: &Source) -> Findings {
        let body = match source.body() {
            Ok(body) => body,
            Err(why) => return Findings::unread(source.name, why),
        };
        let mut evaluator = self.evaluator(path);
        let outcome = evaluator.block(&body);
        let line = Some(evaluator.at.line).filter(|&line| line > 0);
        let Effects { error, out_of_order, lost_track, .. } = evaluator.effects;
        let why = Skip::Fails("it raises an error when Airflow loads it");
        let mut findings = match outcome.and_then(|()| evaluator.harvest(source.name)) {
            Ok(findings) => findings,
            Err(Interruption::Limit(why)) => {
                Findings::unread(source.name, (Skip::Limit(why), line))
            }
            Err(_) if error.or(out_of_order).or(lost_track).is_some() => {
                Findings::unread(source.name, (why, line))
            }
            Err(_) => {
                let skipped = Some(Skipped { file: source.name.into(), line, why });
                Findings { skipped, ..Findings::default() }
            }
        };
        findings.inputs.add(&evaluator.effects.inputs);
        findings
    }

    /// Whether a file may change a DAG's `access_control`, by its import or its hooks.
    pub fn try_policy(&mut self, path: &str) -> (bool, Inputs) {
        let mut evaluator = self.evaluator("");
        let outcome = evaluator.try_policy(path);
        if outcome.is_err() {
            evaluator.may_read(Further::AllButDagFiles);
        }
        (outcome.unwrap_or(true), evaluator.effects.inputs)
    }

    fn evaluator<'e>(&'e mut self, path: &'e str) -> Evaluator<'e> {
        let mut evaluator = Evaluator {
            folder: self.folder,
            cache: &mut self.cache,
            release: self.release,
            adoption: Loader::of(self.release).adoption,
            path,
            at: Cursor::default(),
            steps_of_imports: 0,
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
        };
        let name = path.strip_prefix(ROOT).and_then(|below| below.strip_prefix('/')).unwrap_or("");
        let zip = self.folder.split_zip(name).map(|(zip, _)| format!("{ROOT}/{zip}"));
        let search_path =
            zip.as_deref().into_iter().chain(["/usr/lib/python3", ROOT, CONFIG, PLUGINS]);
        evaluator.allocate(Dict::of_module(path, evaluator.at.module_name(), ""));
        evaluator.allocate(Dict::scope());
        evaluator.allocate(Seq::of(Shape::List, search_path.map(Value::from).collect()));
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

    fn is_model(&self, at: Ref) -> bool {
        at.is_imported && at < self.end_of_models
    }

    fn may_read(&mut self, further: Further) {
        self.effects.inputs.further = self.effects.inputs.further.max(further);
    }

    fn lose_track(&mut self) {
        self.effects.lost_track.get_or_insert(self.at.line);
        self.may_read(Further::Everything);
    }

    /// Lines are those of the DAG file, so within another file it stays the calling line.
    fn reach_line(&mut self, line: u32) {
        if self.frame.is_in_dag_file {
            self.at.line = line;
        }
    }
}
