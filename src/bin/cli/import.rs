//! `rolecall import`

use crate::failure::{Failure, notes};
use crate::source;
use rolecall::engine;
use rolecall::import::{ImportDrift, ImportReport, Kind, Options, limits};
use rolecall::present::import::{columns_as_read, drift_lines};
use rolecall::text::words::list;
use rolecall::workspace::Workspace;
use std::fmt::Display;
use std::io::{self, Write};
use std::{fs, path::Path, path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: source::Inputs,
    /// The workspace to write. To refresh one and keep its draft, give it as a SOURCE too
    #[arg(short, long, value_name = "WORKSPACE")]
    output: PathBuf,
    /// Write it even if most of the people, DAGs, roles or grants that were known are gone
    #[arg(long)]
    allow_removals: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let options = Options { dates: arguments.inputs.dates(), ..Options::default() };
    let source::Imported { workspace, import } = arguments.inputs.import(options)?;
    let report = import.report;
    let path = &arguments.output;
    let failure = |cause: &dyn Display| Failure::input(format!("{}: {cause}", path.display()));

    let mut drift = report.drift.clone();
    if let Some(old) = existing(path).map_err(|why| failure(&why))?
        && !is_source(path, &arguments.inputs, &report)
    {
        check_replaceable(&old, &workspace).map_err(|why| failure(&why))?;
        let overwritten = ImportDrift::between(old.current(), workspace.current());
        if drift.large_removals.is_empty() {
            drift = overwritten;
        }
    }
    if !drift.large_removals.is_empty() && !arguments.allow_removals {
        notes(drift_lines(&drift));
        let removals = list(&drift.large_removals, "and");
        return Err(failure(&format!(
            "this would remove {removals}, so nothing was written; if that is right, add --allow-removals"
        )));
    }
    let json = workspace.to_json();
    check_readable(&json).map_err(|why| failure(&format!("nothing was written, as {why}")))?;
    write(path, &json).map_err(|error| failure(&error))?;

    for understood in &report.understood {
        writeln!(out, "{}: {}", understood.file, understood.summary)?;
    }
    for line in report.sheets.iter().map(columns_as_read).chain(drift_lines(&drift)) {
        writeln!(out, "{line}")?;
    }
    notes(engine::assumptions(workspace.current()));
    writeln!(out, "Wrote {}", path.display())?;
    Ok(ExitCode::SUCCESS)
}

/// The workspace that is about to be replaced. Any other file is left alone.
fn existing(path: &Path) -> Result<Option<Workspace>, String> {
    if !path.is_file() {
        return Ok(None);
    }
    let bytes = fs::read(path).map_err(|error| format!("{error}, so it is left alone"))?;
    if bytes.is_empty() {
        return Ok(None);
    }
    let old = Workspace::from_json(&String::from_utf8_lossy(&bytes));
    old.map(Some).map_err(|why| format!("{why}, so it is left alone; choose another name"))
}

/// Whether the workspace that the import built on is this very file.
fn is_source(path: &Path, inputs: &source::Inputs, report: &ImportReport) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let opened = report.understood.iter().find(|read| read.kind == Kind::Workspace);
    opened.is_some_and(|opened| inputs.places_of(&opened.file).any(|place| place == path))
}

fn check_replaceable(old: &Workspace, new: &Workspace) -> Result<(), String> {
    let (was, is) = (&old.current().address, &new.current().address);
    if !was.may_be(is) {
        let (was, is) = (was.path(), is.path());
        return Err(format!(
            "it is the workspace of {was}, and the files describe {is}; choose another name, or delete it first"
        ));
    }
    let lost = lost_work(old, new);
    if lost.is_empty() {
        return Ok(());
    }
    let lost = list(lost, "and");
    Err(format!("its {lost} would be lost; give it as a SOURCE too, or delete it first"))
}

/// What the old workspace has that the new one lacks, and that a new export may not bring back.
fn lost_work(old: &Workspace, new: &Workspace) -> Vec<&'static str> {
    let mut lost = Vec::new();
    let edits = new.all_edits();
    if old.all_edits().iter().any(|edit| !edits.contains(edit)) {
        lost.push("draft");
    }
    if old.expectations().iter().any(|expectation| !new.expectations().contains(expectation)) {
        lost.push("expectations");
    }
    if old.accepted().iter().any(|(id, reason)| new.accepted().get(id) != Some(reason)) {
        lost.push("accepted findings");
    }
    if old.policy().is_some() && old.policy() != new.policy() {
        lost.push("policy");
    }
    if old.revoked().iter().any(|role| !new.revoked().contains(role)) {
        lost.push("revocations");
    }
    if new.current().usage.periods.is_empty() && !old.current().usage.periods.is_empty() {
        lost.push("event log");
    }
    lost
}

fn check_readable(json: &str) -> Result<(), String> {
    if json.len() as u64 > limits::FILE_BYTES {
        let most = limits::FILE_BYTES / limits::MEGABYTE;
        return Err(format!("it would be over the limit of {most} MB for a file"));
    }
    match Workspace::from_json(json) {
        Ok(_) => Ok(()),
        Err(why) => Err(format!("it could not be opened again: {why}")),
    }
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
