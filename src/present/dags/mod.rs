//! The DAGs screen: what it says of a DAG or a folder, and its edits.

pub mod access_control;
pub mod tree;
pub mod who_can;

use super::{
    choices,
    label::{Label, Tone},
    proposal::{Proposal, name_or_count},
    query::Choice,
    words::{count, some_of},
};
use crate::{
    engine::Engine,
    model::{
        AccessControl, Dag, DagFile, DagId, Edit, Environment, Fact, RoleName, SourceNote, Text,
    },
};
use std::collections::BTreeSet;

/// How the address and the pickers name the top level, whose path is empty.
pub const TOP_LEVEL: &str = "/";

/// `finance/tax` for that, for `dags/finance/tax/` and for `gs://bucket/dags/finance/tax`.
pub fn below_dags(typed: &str) -> &str {
    let typed = typed.trim().trim_matches('/');
    let in_bucket = typed.strip_prefix("gs://").and_then(|path| path.split_once('/'));
    match in_bucket.map_or(typed, |(_, path)| path) {
        "dags" => "",
        path => path.strip_prefix("dags/").unwrap_or(path),
    }
}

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
    let folders = folders.map(|folder| Choice::new(&format!("dags/{}", folder.value), ""));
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
    let shared = (!others.is_empty())
        .then(|| format!("Moving the file also moves {}.", some_of(others.iter(), 3)));
    let twice = (!dag.also_in.is_empty()).then(|| {
        format!(
            "It is also defined in {}. Airflow keeps whichever it parsed last.",
            some_of(dag.also_in.iter(), 3)
        )
    });
    shared.into_iter().chain(twice).collect()
}

/// Moves the DAGs' files into a folder, which is given as [`below_dags`] takes it.
pub fn move_to(
    environment: &Environment,
    dags: &[DagId],
    folder: &str,
) -> Result<Proposal, String> {
    let directory = below_dags(folder);
    let mut objects = BTreeSet::new();
    for id in dags {
        let file = environment.dags.get(id).and_then(|dag| dag.file.as_ref());
        objects.insert(file.ok_or_else(|| format!("the file of \"{id}\" is not known"))?.object());
    }
    let files = environment.dags.iter().filter_map(|dag| Some((&dag.id, dag.file.as_ref()?)));
    let moved: Vec<_> =
        files.filter(|(_, file)| objects.contains(file.object())).map(|(id, _)| id).collect();
    let edit = |from: DagFile| Edit::MoveFile { to: from.object_in(directory), from };
    Ok(Proposal {
        label: format!("Moved {} to dags/{directory}", name_or_count(&moved, "DAG")),
        edits: objects.into_iter().map(DagFile::from).map(edit).collect(),
    })
}

/// A new DAG with no `access_control`, in a file named after it.
pub fn add(id: &str, folder: &str) -> Proposal {
    let id = id.trim();
    let file = DagFile::from(format!("{id}.py")).object_in(below_dags(folder));
    let label = format!("Added {id} as dags/{file}");
    Proposal::one(label, Edit::AddDag { dag: Dag::new(id.into(), file, AccessControl::Absent) })
}

pub fn remove(dags: &[DagId]) -> Proposal {
    Proposal {
        label: format!("Removed {}", name_or_count(dags, "DAG")),
        edits: dags.iter().map(|dag| Edit::RemoveDag { dag: dag.clone() }).collect(),
    }
}

/// Names the DAGs that a line of the folder defines. Their `access_control` stays unknown.
pub fn name(note: &SourceNote, ids: &str) -> Result<Vec<Fact>, String> {
    let reason = Text::from("the DAG was named by hand");
    let dag = |id: &str| {
        let unknown = AccessControl::Computed { line: note.line, reason: reason.clone() };
        Fact::Dag(Dag { line: Some(note.line), ..Dag::new(id.into(), note.file.clone(), unknown) })
    };
    let facts: Vec<_> = super::pasted::addresses(ids).into_iter().map(dag).collect();
    if facts.is_empty() { Err("give at least one DAG id".into()) } else { Ok(facts) }
}
