//! Turns the SOURCE arguments into a workspace.

use crate::Failure;
use rolecall::engine::{self, Engine, Who};
use rolecall::workspace::Workspace;
use std::{fs, path::PathBuf};

#[derive(clap::Args)]
pub struct Sources {
    /// A workspace, an export file, or a folder of them
    #[arg(required = true, value_name = "SOURCE")]
    paths: Vec<PathBuf>,
    /// Read a workspace's current environment, not its draft
    #[arg(long)]
    current: bool,
}

impl Sources {
    /// Says on standard error what the answers assume.
    pub fn engine(&self) -> Result<Engine, Failure> {
        let workspace = load(&self.paths)?;
        let environment =
            if self.current { workspace.current() } else { &workspace.draft().environment };
        engine::assumptions(environment)
            .iter()
            .for_each(|assumption| eprintln!("note: {assumption}"));
        Ok(Engine::new(environment.clone()))
    }
}

pub fn load(paths: &[PathBuf]) -> Result<Workspace, Failure> {
    let [path] = paths else { return Err(Failure::input("give one workspace")) };
    let failure =
        |cause: &dyn std::fmt::Display| Failure::input(format!("{}: {cause}", path.display()));
    let json = fs::read_to_string(path).map_err(|error| failure(&error))?;
    Workspace::from_json(&json).map_err(|error| failure(&error))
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
