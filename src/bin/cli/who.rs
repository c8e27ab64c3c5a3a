//! `rolecall who`

use crate::{Failure, access::Format, explain, source};
use rolecall::engine::Engine;
use rolecall::model::DagId;
use rolecall::present::who_can;
use rolecall::review::who_can::WhoCan;
use std::{io::Write, process::ExitCode};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    sources: source::Sources,
    /// Such as trigger, read_connections or write_bucket
    #[arg(long, value_name = "ABILITY")]
    can: String,
    /// The DAG's id. Without it, an ability on DAGs is asked of any DAG
    #[arg(long, value_name = "ID")]
    dag: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let workspace = arguments.sources.workspace()?;
    let is_draft = !workspace.edits().is_empty();
    let engine = Engine::new(workspace.draft().environment.clone());
    let dag = arguments.dag.as_deref().map(DagId::from);
    let is_there = dag.as_ref().is_none_or(|dag| engine.environment().dags.contains(dag));
    let answer = match WhoCan::of(&engine, &arguments.can, dag.as_ref()).filter(|_| is_there) {
        Some(answer) => answer,
        None => WhoCan::new(&engine, &explain::question(&engine, &arguments.can, dag)?),
    };
    match arguments.format {
        Format::Text => write!(out, "{}", who_can::text(&engine, &answer, is_draft)),
        Format::Json => writeln!(out, "{}", who_can::json(&engine, &answer)),
        Format::Csv => write!(out, "{}", who_can::csv(&engine, &answer)),
    }?;
    Ok(ExitCode::SUCCESS)
}
