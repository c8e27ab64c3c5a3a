//! The command line: a thin shell over the library, for CI and scripts.

mod access;
mod check;
mod diff;
mod explain;
mod failure;
mod import;
mod pair;
mod plan;
mod policy;
mod report;
mod source;
mod who;

use clap::Parser;
use failure::Failure;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// See who can do what in Cloud Composer's Airflow, and export the commands that change it.
#[derive(Parser)]
#[command(name = "rolecall", version)]
enum Command {
    /// List what each person can do with each DAG
    Access(access::Arguments),
    /// Say why a person can or cannot do one thing
    Explain(explain::Arguments),
    /// List everyone who can do one thing, each with the reason
    Who(who::Arguments),
    /// Report findings and expectations, and exit 1 on an error or a broken expectation
    Check(check::Arguments),
    /// Print the script that makes a draft real
    Plan(plan::Arguments),
    /// Read exports and a DAG folder into a workspace
    Import(import::Arguments),
    /// Say who gains and who loses what
    Diff(diff::Arguments),
    /// Write the access review: a report for the auditor, and a workbook for the teams
    Report(report::Arguments),
    /// Print a first policy file, which changes nothing
    Policy(policy::Arguments),
    /// Print the JSON Schema of a policy file, for editors
    PolicySchema,
    /// Print the Python script that lists, for `check`, the DAGs that your own Airflow loads
    ManifestScript,
}

fn run(command: Command, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let code = match command {
        Command::Access(arguments) => access::run(&arguments, out),
        Command::Explain(arguments) => explain::run(&arguments, out),
        Command::Who(arguments) => who::run(&arguments, out),
        Command::Check(arguments) => check::run(&arguments, out),
        Command::Plan(arguments) => plan::run(&arguments, out),
        Command::Import(arguments) => import::run(&arguments, out),
        Command::Diff(arguments) => diff::run(&arguments, out),
        Command::Report(arguments) => report::run(&arguments, out),
        Command::Policy(arguments) => policy::run(&arguments, out),
        Command::PolicySchema => policy::print_schema(out),
        Command::ManifestScript => {
            out.write_all(rolecall::import::MANIFEST_SCRIPT.as_bytes())?;
            Ok(ExitCode::SUCCESS)
        }
    }?;
    out.flush()?;
    Ok(code)
}

fn main() -> ExitCode {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    run(Command::parse(), &mut out).unwrap_or_else(Failure::report)
}
