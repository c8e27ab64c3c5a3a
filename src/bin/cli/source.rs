//! Turns the SOURCE arguments into a workspace.

use crate::failure::{Failure, notes, warn};
use rolecall::engine::{self, Engine, Who};
use rolecall::import::{
    self, Files, Gravity, Import, ImportError, ImportReport, Options, Problem, limits,
};
use rolecall::model::Release;
use rolecall::workspace::Workspace;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io, io::Read};
use walkdir::WalkDir;

/// A repository has many files that are no exports, and only so many are named.
const MOST_FOREIGN: usize = 10;

#[derive(clap::Args)]
pub struct Inputs {
    /// A workspace, an export, or a folder or zip of them; a folder's dags/ is the DAG folder
    #[arg(required = true, value_name = "SOURCE")]
    paths: Vec<PathBuf>,
    /// Use this Airflow version's rules if the environment's is not given, or was not recorded
    #[arg(long, value_name = "VERSION")]
    airflow: Option<Release>,
}

#[derive(clap::Args)]
pub struct Sources {
    #[command(flatten)]
    inputs: Inputs,
    /// Read a workspace's current environment, not its draft
    #[arg(long)]
    current: bool,
}

impl Sources {
    pub fn paths(&self) -> &[PathBuf] {
        &self.inputs.paths
    }

    /// With `--current`, it has no edits.
    pub fn workspace(&self) -> Result<Workspace, Failure> {
        let workspace = self.import()?.workspace;
        Ok(if self.current { workspace.revert(|_| true) } else { workspace })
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

pub fn read(paths: &[PathBuf]) -> Result<Loaded, Failure> {
    Inputs { paths: paths.to_vec(), airflow: None }.read(folder_as_change())
}

fn folder_as_change() -> Options {
    Options { folder_is_change: true, ..Options::default() }
}

impl Inputs {
    pub fn import(&self, options: Options) -> Result<Imported, Failure> {
        self.read(options)?.settle()
    }

    fn read(&self, mut options: Options) -> Result<Loaded, Failure> {
        let mut files = Files::default();
        let mut named = Vec::new();
        let mut folders = Vec::new();
        for path in &self.paths {
            let failure = |error| Failure::input(format!("{}: {error}", path.display()));
            if path.is_dir() {
                let earlier = files.paths().count();
                add_folder(&mut files, path).map_err(failure)?;
                let added = files.paths().skip(earlier).map(String::from).collect();
                folders.push(Folder { path: path.clone(), files: added });
            } else {
                named.push(add_named(&mut files, path).map_err(failure)?);
            }
        }
        options.release = self.airflow;
        options.only_some_dags = named.iter().any(|name| name.ends_with(".py"))
            || folders.iter().any(|folder| below_dags(&folder.path).is_some());
        Ok(Loaded { import: import::read(files, options, &mut |_, _| {}), named, folders })
    }
}

impl Loaded {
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
            return Err(Failure::input(
                fatal.iter().map(ToString::to_string).collect::<Vec<_>>().join("\nrolecall: "),
            ));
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
        match import.workspace.clone() {
            Ok(workspace) => Ok(Imported { workspace, import }),
            Err(stop @ ImportError::Unrecorded(_)) => {
                Err(Failure::input(format!("{stop} with --airflow")))
            }
            Err(stop) => Err(Failure::input(stop)),
        }
    }
}

fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Returns its name in the import. A DAG file keeps its folders below `dags`. Any other is known by its name alone.
fn add_named(files: &mut Files, path: &Path) -> io::Result<String> {
    let is_python = path.extension().is_some_and(|extension| extension == "py");
    let dags = path.ancestors().find(|folder| is_python && folder.ends_with("dags"));
    let above = dags.unwrap_or(path).parent().unwrap_or(Path::new(""));
    let name = with_slashes(path.strip_prefix(above).unwrap_or(path));
    if files.admits(&name, fs::metadata(path)?.len()) {
        // A pipe does not know its size.
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(limits::ARCHIVE_BYTES + 1).read_to_end(&mut bytes)?;
        files.add(&name, bytes);
    }
    Ok(name)
}

/// `dags/finance` for `repo/dags/finance`. Nothing for a folder that is or has a DAG folder itself.
fn below_dags(folder: &Path) -> Option<&Path> {
    if folder.ends_with("dags") || folder.join("dags").is_dir() {
        return None;
    }
    let dags = folder.ancestors().filter(|above| above.ends_with("dags")).last()?;
    let path = folder.strip_prefix(dags.parent()?).ok()?;
    Some(path).filter(|path| path.iter().all(|part| part != ".."))
}

fn add_folder(files: &mut Files, folder: &Path) -> io::Result<()> {
    // `.` and `..` have no name of their own.
    let whole = folder.canonicalize()?;
    let own_name = Path::new(folder.file_name().or(whole.file_name()).unwrap_or_default());
    let top = below_dags(folder).unwrap_or(own_name);
    let name = |path: &Path| with_slashes(&top.join(path.strip_prefix(folder).unwrap_or(path)));
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in
        walk.into_iter().filter_entry(|entry| import::may_hold_anything(&name(entry.path())))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let name = name(entry.path());
                if files.admits(&name, entry.metadata()?.len()) {
                    match fs::read(entry.path()) {
                        Ok(bytes) => files.add(&name, bytes),
                        Err(error) => files.unreadable(&name, &error.to_string()),
                    }
                }
            }
            Ok(_) => {}
            // A link that loops or leads nowhere holds nothing.
            Err(error)
                if error.io_error().is_none_or(|error| error.kind() == io::ErrorKind::NotFound) => {
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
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
