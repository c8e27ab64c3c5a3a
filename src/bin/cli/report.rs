//! `rolecall report`

use crate::{Failure, source};
use rolecall::engine::Engine;
use rolecall::export::report::{self, FILES};
use std::path::{Path, PathBuf};
use std::{fs, io::Write, process::ExitCode};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: source::Inputs,
    /// The folder to write the report and the workbook into
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The workspace of the last review, to say what has changed since
    #[arg(long, value_name = "WORKSPACE")]
    since: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let workspace = arguments.inputs.import(rolecall::import::Options::default())?.workspace;
    let earlier = match &arguments.since {
        Some(path) => {
            Some(source::read(std::slice::from_ref(path), source::Flags::default())?.announce()?.0)
        }
        None => None,
    };
    let engine = Engine::new((**workspace.current()).clone());
    let page = report::report(&workspace, &engine, earlier.as_ref()).map_err(Failure::input)?;
    let workbook = report::workbook(&engine).map_err(Failure::input)?;
    let [page_path, workbook_path] = FILES.map(|name| arguments.output.join(name));
    if fs::read(&workbook_path).is_ok_and(|old| old != workbook) {
        let why = "it may have been filled in, so it is left alone; choose another folder";
        return Err(Failure::input(format!("{}: {why}", workbook_path.display())));
    }
    let at = |path: &Path, error| Failure::input(format!("{}: {error}", path.display()));
    fs::create_dir_all(&arguments.output).map_err(|error| at(&arguments.output, error))?;
    for (path, bytes) in [(page_path, page.into_bytes()), (workbook_path, workbook)] {
        fs::write(&path, bytes).map_err(|error| at(&path, error))?;
        writeln!(out, "Wrote {}", path.display())?;
    }
    Ok(ExitCode::SUCCESS)
}
