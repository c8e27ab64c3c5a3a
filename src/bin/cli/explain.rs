//! `rolecall explain`

use crate::{Failure, source};
use rolecall::engine::{Engine, Question, Verdict};
use rolecall::model::DagId;
use rolecall::present::why::{Check, Why};
use std::{
    io::{self, Write},
    process::ExitCode,
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    sources: source::Sources,
    /// An e-mail address, a numeric id, or `new` for someone new
    #[arg(long, value_name = "EMAIL")]
    user: String,
    /// Such as view, trigger or clear with --dag, and open_ui or read_connections without
    #[arg(long, value_name = "ABILITY")]
    can: String,
    /// The DAG's id
    #[arg(long, value_name = "ID")]
    dag: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let engine = arguments.sources.engine()?;
    let who = source::user(&engine, &arguments.user)?;
    let dag = arguments.dag.as_deref().map(DagId::from);
    let why = Why::new(&engine, &who, &question(&engine, &arguments.can, dag)?);
    writeln!(out, "{}: {}", why.verdict.word(), why.headline)?;
    for gate in &why.gates {
        write_checks(gate.title, &gate.checks, out)?;
    }
    if !why.other_ways.is_empty() {
        write_checks(Why::OTHER_WAYS, &why.other_ways, out)?;
    }
    for paragraph in why.notes.iter().chain(&why.footnote) {
        writeln!(out, "\n{paragraph}")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_checks(title: &str, checks: &[Check], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n{title}")?;
    for check in checks {
        writeln!(out, "  {} {}", mark(check.verdict), check.title)?;
        for reason in &check.reasons {
            writeln!(out, "        {reason}")?;
        }
    }
    Ok(())
}

pub fn question(engine: &Engine, can: &str, dag: Option<DagId>) -> Result<Question, Failure> {
    if let Some(dag) = dag.as_ref().filter(|dag| !engine.environment().dags.contains(dag)) {
        return Err(Failure::input(format!("there is no DAG \"{dag}\"")));
    }
    engine.question(can, dag.as_ref()).ok_or_else(|| {
        let other_kind = engine.question(can, dag.is_none().then(|| "".into()).as_ref());
        let known: Vec<_> = engine.questions(dag.as_ref()).iter().map(Question::id).collect();
        Failure::input(match (other_kind, &dag) {
            (Some(_), None) => format!("{can:?} is about one DAG: add --dag ID"),
            (Some(_), Some(_)) => format!("{can:?} is not about one DAG: leave out --dag"),
            (None, _) => format!("{can:?} is not one of {}", known.join(", ")),
        })
    })
}

fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Allow => "[yes]",
        Verdict::Deny => "[no] ",
        Verdict::Unknown => "[?]  ",
    }
}
