//! `rolecall policy`, and the `--policy` of the other commands.

use crate::failure::{Failure, notes, warn};
use crate::source;
use rolecall::change::policy::{
    DriftKind, compile, first_policy, isolating, policy_from_usage, to_yaml,
};
use rolecall::check::Intended;
use rolecall::engine::{self, Engine};
use rolecall::import::policy::{MOST_BYTES, PolicyFile, SCHEMA};
use rolecall::model::{Date, Mistake};
use rolecall::workspace::Workspace;
use std::io::{Read, Write};
use std::{fs::File, path::PathBuf, process::ExitCode, time::SystemTime};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: source::Inputs,
    /// Propose a team for each folder, in place of today's Op, User and Viewer
    #[arg(long)]
    isolate: bool,
    /// Propose teams from what the event log shows people doing
    #[arg(long, conflicts_with = "isolate")]
    from_usage: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let workspace = arguments.inputs.import(Default::default())?.workspace;
    let engine = Engine::new(workspace.draft().environment.clone());
    notes(engine::assumptions(engine.environment()));
    let mut policy = first_policy(&engine);
    if arguments.from_usage {
        let today = source::day_of(SystemTime::now());
        let today = today.ok_or_else(|| Failure::input("this machine's clock is not set"))?;
        let proposed = policy_from_usage(&engine, today).map_err(Failure::input)?;
        notes([proposed.summary()]);
        policy = proposed.policy;
    } else if arguments.isolate {
        policy = isolating(&policy, &engine);
        notes(["Groups were matched to folders by name. Read the file, and `diff --policy` it."]);
    } else if policy.teams.is_empty() && !engine.environment().folders().is_empty() {
        notes(["There are no teams today. With --isolate, each folder becomes one."]);
    }
    out.write_all(to_yaml(&policy).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

pub fn print_schema(out: &mut impl Write) -> Result<ExitCode, Failure> {
    out.write_all(SCHEMA.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

#[derive(clap::Args)]
pub struct PolicyFlags {
    /// A policy file, which says who belongs where
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The day by which the policy's exceptions end [default: today, in UTC]
    #[arg(long, value_name = "DATE")]
    today: Option<Date>,
}

impl PolicyFlags {
    /// The file that `--policy` names, or else the policy that came with the sources.
    pub fn or_stored(&self, workspace: &Workspace) -> Result<Option<Intended>, Failure> {
        match (self.read()?, workspace.policy()) {
            (None, Some(stored)) => {
                let file = PolicyFile::without_lines((**stored).clone());
                Ok(Some(Intended { file, path: None, today: self.today()? }))
            }
            (named, _) => Ok(named),
        }
    }

    /// With the edits of the file that `--policy` names, if it names one.
    pub fn apply(&self, workspace: Workspace) -> Result<Workspace, Failure> {
        let Some(Intended { file, today, .. }) = self.read()? else { return Ok(workspace) };
        let engine = Engine::new(workspace.draft().environment.clone());
        let compiled = compile(&file.policy, &engine, today).map_err(|mistakes| {
            self.failure(file.locate(mistakes, &engine.environment().address))
        })?;
        for drift in compiled.drift.iter().filter(|drift| drift.kind == DriftKind::Unknown) {
            warn(format!("unknown: {}", drift.message));
        }
        notes(&compiled.notes);
        let edited = workspace.edit(compiled.edits());
        edited.map_err(|refusal| self.failure(vec![Mistake::new(&[], refusal.to_string())]))
    }

    pub fn failure(&self, mistakes: Vec<Mistake>) -> Failure {
        let file = self.policy.as_ref().map_or("the policy".into(), |path| path.to_string_lossy());
        let told = |mistake: &Mistake| {
            let line = mistake.line.map(|line| format!(":{line}")).unwrap_or_default();
            // A name must not start a line of its own, or steer the terminal.
            format!("{file}{line}: {mistake}").replace(char::is_control, "\u{fffd}")
        };
        Failure::input(mistakes.iter().map(told).collect::<Vec<_>>().join("\nrolecall: "))
    }

    fn read(&self) -> Result<Option<Intended>, Failure> {
        let Some(path) = &self.policy else { return Ok(None) };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| Failure::input(format!("{}: {error}", path.display())))?;
        let (text, _, is_mangled) = encoding_rs::UTF_8.decode(&bytes);
        if is_mangled && bytes.len() <= MOST_BYTES {
            return Err(self.failure(vec![Mistake::new(&[], "save the file as UTF-8")]));
        }
        let file = PolicyFile::read(&text).map_err(|mistakes| self.failure(mistakes))?;
        Ok(Some(Intended { file, path: Some(path.display().to_string()), today: self.today()? }))
    }

    fn today(&self) -> Result<Date, Failure> {
        let today = self.today.or_else(|| source::day_of(SystemTime::now()));
        today.ok_or_else(|| Failure::input("this machine's clock is not set: give --today"))
    }
}
