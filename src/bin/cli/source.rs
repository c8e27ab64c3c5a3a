//! Turns the SOURCE arguments into a workspace.

mod disk;
mod flags;

pub use disk::day_of;
pub use flags::Flags;

use crate::failure::{Failure, notes, warn};
use crate::policy::PolicyFlags;
use rolecall::change::revocations;
use rolecall::engine::{self, Engine, Who};
use rolecall::import::{self, Files, Gravity, Import, ImportError, ImportReport, Options, Problem};
use rolecall::model::Date;
use rolecall::text::words::list;
use rolecall::workspace::Workspace;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

/// A repository has many files that are no exports, and only so many are named.
const MOST_FOREIGN: usize = 10;

#[derive(clap::Args)]
pub struct Inputs {
    /// A workspace, an export, or a folder or zip of them; a folder's dags/ is the DAG folder
    #[arg(required = true, value_name = "SOURCE")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
pub struct Sources {
    #[command(flatten)]
    inputs: Inputs,
    /// Read a workspace's current environment, not its draft
    #[arg(long)]
    current: bool,
    #[command(flatten)]
    pub policy: PolicyFlags,
}

impl Sources {
    pub fn paths(&self) -> &[PathBuf] {
        &self.inputs.paths
    }

    /// With `--current`, it has no edits of its own. `--policy` adds the policy's.
    pub fn workspace(&self) -> Result<Workspace, Failure> {
        let workspace = self.import()?.workspace;
        self.policy.apply(if self.current { workspace.revert(|_| true) } else { workspace })
    }

    /// Takes no account of `--current`.
    pub fn import(&self) -> Result<Imported, Failure> {
        self.inputs.import(folder_as_change())
    }

    pub fn is_current(&self) -> bool {
        self.current
    }

    /// Says on standard error what the answers assume.
    pub fn engine(&self) -> Result<Engine, Failure> {
        let environment = self.workspace()?.draft().environment.clone();
        notes(engine::assumptions(&environment));
        Ok(Engine::new(environment))
    }
}

/// An import that gave a workspace.
pub struct Imported {
    pub workspace: Workspace,
    pub import: Import,
}

/// An import of which nothing has been said yet.
pub struct Loaded {
    import: Import,
    /// The files that were given one by one.
    named: Vec<String>,
    folders: Vec<Folder>,
}

/// A folder that was given.
struct Folder {
    path: PathBuf,
    /// What was loaded from it, as the report names files.
    files: Vec<String>,
}

impl Folder {
    fn holds_nothing(&self, report: &ImportReport) -> bool {
        let foreign = report.problems.iter().filter(|problem| problem.gravity == Gravity::Foreign);
        let foreign: HashSet<&String> = foreign.map(|problem| &problem.file).collect();
        self.files.iter().all(|file| foreign.contains(file))
    }
}

pub fn read(paths: &[PathBuf], flags: Flags) -> Result<Loaded, Failure> {
    Inputs { paths: paths.to_vec(), flags }.read(folder_as_change())
}

fn folder_as_change() -> Options {
    Options { folder_is_change: true, ..Options::default() }
}

impl Inputs {
    pub fn import(&self, options: Options) -> Result<Imported, Failure> {
        self.read(options)?.settle()
    }

    /// A source that cannot be listed is reported when it is read.
    fn entries(&self) -> impl Iterator<Item = disk::Entry> {
        self.paths.iter().flat_map(|path| disk::entries(path).unwrap_or_default())
    }

    pub fn dates(&self) -> BTreeMap<String, Date> {
        let exports = self.entries().filter(|entry| !entry.name.ends_with(".py"));
        exports.filter_map(|entry| Some((entry.name, disk::modified(&entry.path)?))).collect()
    }

    /// The real paths of the files that the report calls `name`.
    pub fn places_of(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let entries = self.entries().filter(move |entry| entry.name == name);
        entries.filter_map(|entry| entry.path.canonicalize().ok())
    }

    fn read(&self, mut options: Options) -> Result<Loaded, Failure> {
        let mut files = Files::default();
        let mut named = Vec::new();
        let mut folders = Vec::new();
        for path in &self.paths {
            let failure = |error| Failure::input(format!("{}: {error}", path.display()));
            if path.is_dir() {
                let earlier = files.paths().count();
                disk::add_folder(&mut files, path).map_err(failure)?;
                let added = files.paths().skip(earlier).map(String::from).collect();
                folders.push(Folder { path: path.clone(), files: added });
            } else {
                disk::add_file(&mut files, path).map_err(failure)?;
                named.push(disk::file_name(path));
            }
        }
        options.release = self.flags.airflow;
        options.sheets = self.flags.sheets();
        options.only_some_dags = named.iter().any(|name| name.ends_with(".py"))
            || folders.iter().any(|folder| disk::below_dags(&folder.path).is_some());
        Ok(Loaded { import: import::read(files, options, &mut |_, _| {}), named, folders })
    }
}

impl Loaded {
    /// What `--column` named, if the import failed because no sheet has it.
    pub fn lacking_column(&self) -> Option<&str> {
        match &self.import.workspace {
            Err(ImportError::NoSuchColumn(column)) => Some(column),
            _ => None,
        }
    }

    pub fn announce(self) -> Result<(Workspace, ImportReport), Failure> {
        self.settle().map(|imported| (imported.workspace, imported.import.report))
    }

    /// Says on standard error what was skipped. A damaged export is a failure, and so is a file
    /// or folder that was named but has nothing that Rolecall reads.
    fn settle(self) -> Result<Imported, Failure> {
        let Self { import, named, folders } = self;
        let report = &import.report;
        let is_fatal = |problem: &&Problem| match problem.gravity {
            Gravity::Damaged => true,
            Gravity::Foreign => named.contains(&problem.file),
            Gravity::Skipped | Gravity::Routine => false,
        };
        let (fatal, others): (Vec<_>, Vec<_>) = report.problems.iter().partition(is_fatal);
        if !fatal.is_empty() {
            let causes = fatal.iter().map(|problem| flags::explain_problem(problem, report));
            return Err(Failure::input(causes.collect::<Vec<_>>().join("\nrolecall: ")));
        }
        let of = |gravity| others.iter().filter(move |problem| problem.gravity == gravity);
        let shown = of(Gravity::Skipped).chain(of(Gravity::Foreign).take(MOST_FOREIGN));
        for problem in shown {
            warn(format!("skipped: {problem}"));
        }
        let hidden = of(Gravity::Foreign).count().saturating_sub(MOST_FOREIGN);
        if hidden > 0 {
            warn(format!("skipped: {hidden} more that Rolecall does not read"));
        }
        if let Some(Folder { path, .. }) = folders.iter().find(|it| it.holds_nothing(report)) {
            let path = path.display();
            return Err(Failure::input(format!("{path}: it holds no DAG file and no export")));
        }
        notes(&report.notes);
        if !report.drift.large_removals.is_empty() {
            let removals = list(&report.drift.large_removals, "and");
            notes([format!("These files remove {removals} from the workspace.")]);
        }
        match import.workspace.clone() {
            Ok(workspace) => {
                let workspace =
                    revocations::draft(&workspace, &report.revoked).map_err(Failure::input)?;
                Ok(Imported { workspace, import })
            }
            Err(error) => Err(Failure::input(flags::explain(&error, report))),
        }
    }
}

/// The person that `--user` names. A stranger is refused, since that is more often a typing mistake.
pub fn user(engine: &Engine, name: &str) -> Result<Who, Failure> {
    match (engine.find_person(name), Who::from_id(name)) {
        (Some(person), _) => Ok(person.who()),
        (None, newcomer @ Who::Newcomer(_)) => Ok(newcomer),
        (None, _) => Err(Failure::input(format!(
            "nobody here is called {name:?}; `--user new` asks about someone who has never signed in"
        ))),
    }
}
