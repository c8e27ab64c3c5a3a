//! The DAGs screen: what it says of a DAG or a folder, and its edits.

pub mod access_control;
pub mod tree;
pub mod unknowns;
pub mod who_can;

use super::choices;
use crate::engine::Engine;
use crate::model::{Dag, DagFile, Environment, RoleName};
use crate::text::{
    label::{Label, Tone},
    query::Choice,
    words::{count, some_of},
};
use std::collections::BTreeSet;

/// How the address and the pickers name the top level, whose path is empty.
pub const TOP_LEVEL: &str = "/";

/// The line under the heading.
pub fn summary(engine: &Engine) -> String {
    let dags = &engine.environment().dags;
    let folders: BTreeSet<_> = dags.iter().filter_map(Dag::folder).collect();
    let roles = if engine.settings().per_folder.is_some() { "on" } else { "off" };
    format!(
        "{} in {}. Per-folder roles are {roles}.",
        count(dags.len(), "DAG"),
        count(folders.len(), "folder")
    )
}

/// Where a DAG can move. Each value is a path from `dags/` on.
pub fn destinations(engine: &Engine) -> Vec<Choice> {
    let folders = choices::directories(engine).into_iter();
    let folders = folders.map(|folder| Choice {
        keywords: folder.value.clone(),
        ..Choice::new(&format!("dags/{}", folder.value), "")
    });
    folders.chain([Choice::new("dags/", "top level")]).collect()
}

/// The role that per-folder roles give the DAGs in a directory.
pub fn folder_role(engine: &Engine, directory: &str) -> Option<RoleName> {
    engine.settings().folder_role(&DagFile::from("dag.py").object_in(directory)).map(RoleName::from)
}

/// The positions of the DAGs in a directory and below it. For the top level, only those directly in it.
pub fn inside(environment: &Environment, directory: &str) -> Vec<usize> {
    let is_inside = |dag: &Dag| {
        let rest = dag.file.as_ref().and_then(|file| file.directory().strip_prefix(directory));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    environment
        .dags
        .iter()
        .enumerate()
        .filter(|(_, dag)| is_inside(dag))
        .map(|(at, _)| at)
        .collect()
}

/// How the draft has changed a DAG.
pub fn change(current: &Environment, dag: &Dag) -> Option<Label> {
    let (text, help) = match current.dags.get(&dag.id) {
        None => ("New", "The draft adds it"),
        Some(old) if old.file != dag.file => ("Moved", "The draft moves its file"),
        Some(old) if old != dag => ("Edited", "The draft changes its access_control"),
        Some(_) => return None,
    };
    Some(Label::new(Tone::Accent, text, help))
}

/// `dags/finance/close.py, line 12`
pub fn location(file: &DagFile, line: Option<u32>) -> String {
    format!("dags/{file}{}", line.map(|line| format!(", line {line}")).unwrap_or_default())
}

/// What being in a directory gives its DAGs.
pub fn folder_story(engine: &Engine, directory: &str) -> &'static str {
    match folder_role(engine, directory) {
        Some(_) => "This role can read and edit every DAG in the folder.",
        None if engine.settings().per_folder.is_none() => {
            "Per-folder roles are off, so the folder grants nothing."
        }
        None if directory.is_empty() => "DAGs directly in dags/ get no folder role.",
        None => "The folder's name is too long for a role's, so it gets none.",
    }
}

/// What to know about a DAG's file before moving it.
pub fn file_notes(environment: &Environment, dag: &Dag) -> Vec<String> {
    let Some(file) = &dag.file else {
        return vec!["Its file is not known, so it cannot be moved. Import the DAG folder.".into()];
    };
    let shares_file = |other: &&Dag| {
        other.id != dag.id && other.file.as_ref().is_some_and(|own| own.object() == file.object())
    };
    let others: Vec<_> =
        environment.dags.iter().filter(shares_file).map(|other| &other.id).collect();
    let mut notes = Vec::new();
    if !others.is_empty() {
        notes.push(format!("Moving the file also moves {}.", some_of(others.iter(), 3)));
    }
    if !dag.also_in.is_empty() {
        let files = some_of(dag.also_in.iter(), 3);
        notes.push(format!(
            "It is also defined in {files}. Airflow keeps whichever it parsed last."
        ));
    }
    notes
}
