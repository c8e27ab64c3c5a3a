//! `rolecall import`

use crate::failure::{Failure, notes};
use crate::source;
use rolecall::engine;
use rolecall::import::{Kind, Options};
use rolecall::workspace::Workspace;
use std::io::{self, Write};
use std::{fs, path::Path, path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: source::Inputs,
    /// The workspace to write. To refresh one and keep its draft, give it as a SOURCE too
    #[arg(short, long, value_name = "WORKSPACE")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let source::Imported { workspace, import } = arguments.inputs.import(Options::default())?;
    let report = import.report;
    let path = &arguments.output;
    let failure =
        |cause: &dyn std::fmt::Display| Failure::input(format!("{}: {cause}", path.display()));
    if let Some(loss) = loss(path, report.has(Kind::Workspace)) {
        return Err(failure(&loss));
    }
    write(path, &workspace.to_json()).map_err(|error| failure(&error))?;
    for understood in &report.understood {
        writeln!(out, "{}: {}", understood.file, understood.summary)?;
    }
    notes(engine::assumptions(workspace.current()));
    writeln!(out, "Wrote {}", path.display())?;
    Ok(ExitCode::SUCCESS)
}

/// What writing over a file would lose that no import brings back.
fn loss(path: &Path, has_workspace: bool) -> Option<&'static str> {
    let existing =
        path.is_file().then(|| fs::read(path).ok())?.filter(|bytes| !bytes.is_empty())?;
    let Ok(old) = Workspace::from_json(&String::from_utf8_lossy(&existing)) else {
        return Some("it is not a workspace, so it is left alone; choose another name");
    };
    let has_work =
        !(old.edits().is_empty() && old.expectations().is_empty() && old.accepted().is_empty());
    (has_work && !has_workspace).then_some(
        "its draft, expectations or accepted findings would be lost; give it as a SOURCE too, or delete it first",
    )
}

/// A failed write leaves the old file as it was.
fn write(path: &Path, json: &str) -> io::Result<()> {
    if !path.is_file() {
        return fs::write(path, json);
    }
    let path = path.canonicalize()?;
    let beside = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let replace = || {
        fs::write(&beside, json)?;
        fs::set_permissions(&beside, fs::metadata(&path)?.permissions())?;
        fs::rename(&beside, &path)
    };
    replace().inspect_err(|_| drop(fs::remove_file(&beside)))
}
