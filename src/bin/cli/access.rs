//! `rolecall access`

use crate::{Failure, source};
use rolecall::engine::{self, DagAccess, Engine, Person, Verdict, View, Who};
use rolecall::export::csv;
use rolecall::model::DagId;
use rolecall::present::view_as::{OpenWay, open_ways};
use rolecall::text::words::count;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::{
    io::{self, Write},
    process::ExitCode,
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    sources: source::Sources,
    /// Only this person: an e-mail address, a numeric id, or `new` for someone new
    #[arg(long, value_name = "EMAIL")]
    user: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let engine = arguments.sources.engine()?;
    let people = match &arguments.user {
        Some(name) => vec![source::user(&engine, name)?],
        None => engine.people().iter().map(Person::who).collect(),
    };
    match arguments.format {
        Format::Text => write_text(&engine, &people, out),
        Format::Json => write_json(&engine, &people, out),
        Format::Csv => csv::write(&engine, &people, csv::Rows::EachDag, out),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// The DAGs on which something is allowed or unknown.
fn reachable<'e>(
    engine: &'e Engine,
    view: &View<'e>,
) -> impl Iterator<Item = (&'e DagId, DagAccess)> {
    let positions =
        view.dags(|access| !access.is_none()).into_iter().map(|position| position as usize);
    positions.filter_map(|position| {
        Some((&engine.environment().dags.at(position)?.id, view.at(position)))
    })
}

fn ids(access: DagAccess, verdict: Verdict) -> Vec<&'static str> {
    access.with(verdict).map(|ability| ability.id()).collect()
}

fn write_text(engine: &Engine, people: &[Who], out: &mut impl Write) -> io::Result<()> {
    let width = engine
        .environment()
        .dags
        .iter()
        .map(|dag| dag.id.chars().count())
        .max()
        .unwrap_or(0)
        .min(48);
    let mut wordings = FxHashMap::default();
    for who in people {
        let roles: Vec<&str> = engine.roles_of(who).iter().map(|(role, _)| &***role).collect();
        writeln!(
            out,
            "{who} ({})",
            if roles.is_empty() { "no role".to_owned() } else { roles.join(", ") }
        )?;
        let view = engine.view(who);
        let mut dags = reachable(engine, &view).peekable();
        if dags.peek().is_none() {
            writeln!(out, "  no DAG")?;
        }
        for (dag, access) in dags {
            let wording = wordings.entry(access).or_insert_with(|| {
                let unknown = Some(ids(access, Verdict::Unknown)).filter(|ids| !ids.is_empty());
                let unknown =
                    unknown.map(|ids| format!(" (unknown: {})", ids.join(" "))).unwrap_or_default();
                (ids(access, Verdict::Allow).join(" ") + &unknown).trim_start().to_owned()
            });
            writeln!(out, "  {dag:width$}  {wording}")?;
        }
        for open in open_ways(engine, &view).iter().filter(|open| open.verdict == Verdict::Allow) {
            let (ability, how) = (open.way.effect.id(), &open.way.how);
            match open.dag_count() {
                0 => writeln!(out, "  also {ability}, {how}")?,
                many => writeln!(out, "  also {ability} on {}, {how}", count(many, "DAG"))?,
            }
        }
    }
    Ok(())
}

/// Streams, one person to a line: the whole answer can run to hundreds of megabytes.
fn write_json(engine: &Engine, people: &[Who], out: &mut impl Write) -> io::Result<()> {
    let mut endings = FxHashMap::default();
    write!(
        out,
        r#"{{"assumptions":{},"users":["#,
        json!(engine::assumptions(engine.environment()))
    )?;
    for (number, who) in people.iter().enumerate() {
        let roles: Vec<_> = engine
            .roles_of(who)
            .into_iter()
            .filter(|(_, held)| *held == Verdict::Allow)
            .map(|(role, _)| role)
            .collect();
        let permissions: Vec<_> = engine
            .permissions_of(who)
            .into_iter()
            .map(|held| [&held.action, &held.resource])
            .collect();
        write!(
            out,
            "{}\n{{\"email\":{},\"roles\":{},\"permissions\":",
            separator(number),
            json!(who.id()),
            json!(roles)
        )?;
        serde_json::to_writer(&mut *out, &permissions)?;
        out.write_all(br#","dags":["#)?;
        let view = engine.view(who);
        for (number, (dag, access)) in reachable(engine, &view).enumerate() {
            let ending = endings.entry(access).or_insert_with(|| {
                format!(
                    r#","allowed":{},"unknown":{}}}"#,
                    json!(ids(access, Verdict::Allow)),
                    json!(ids(access, Verdict::Unknown))
                )
            });
            out.write_all(separator(number).as_bytes())?;
            out.write_all(br#"{"id":"#)?;
            serde_json::to_writer(&mut *out, dag)?;
            out.write_all(ending.as_bytes())?;
        }
        out.write_all(br#"],"other_ways":"#)?;
        let other_ways: Vec<_> =
            open_ways(engine, &view).iter().map(|open| way_json(engine, open)).collect();
        serde_json::to_writer(&mut *out, &other_ways)?;
        out.write_all(b"}")?;
    }
    out.write_all(b"\n]}\n")
}

/// An unknown way is mostly unknown on every DAG, so its DAGs are only counted.
fn way_json(engine: &Engine, open: &OpenWay<'_>) -> Value {
    let mut positions = Vec::new();
    if open.verdict == Verdict::Allow {
        positions = open.dags.concat();
        positions.sort_unstable();
    }
    let dags = positions.into_iter().filter_map(|at| engine.environment().dags.at(at as usize));
    json!({
        "ability": open.way.effect.id(),
        "verdict": open.verdict.word(),
        "how": open.way.how,
        "request": open.way.rule.request,
        "dag_count": open.dag_count(),
        "dags": dags.map(|dag| &dag.id).collect::<Vec<_>>(),
    })
}

fn separator(number: usize) -> &'static str {
    if number == 0 { "" } else { "," }
}
