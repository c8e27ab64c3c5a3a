//! Moving, adding, removing and naming DAGs.

use super::{ChangeError, Proposal};
use crate::model::{AccessControl, Dag, DagFile, DagId, Edit, Environment, Fact, Schedule};
use crate::text::{
    pasted,
    words::{name_or_count, some_of},
};
use std::collections::BTreeSet;

/// `finance/tax` for that, for `dags/finance/tax/` and for `gs://bucket/dags/finance/tax`.
pub fn below_dags(typed: &str) -> &str {
    let typed = typed.trim().trim_matches('/');
    let in_bucket = typed.strip_prefix("gs://").and_then(|path| path.split_once('/'));
    match in_bucket.map_or(typed, |(_, path)| path) {
        "dags" => "",
        path => path.strip_prefix("dags/").unwrap_or(path),
    }
}

/// The folder as it is spelt here, if the typed one differs from exactly one only by case.
pub fn as_spelt(environment: &Environment, typed: &str) -> String {
    let typed = pasted::name(typed);
    let typed = below_dags(&typed);
    let (top, rest) = typed.split_at(typed.find('/').unwrap_or(typed.len()));
    let folders = environment.folders();
    let alike: Vec<_> = folders.iter().filter(|folder| folder.eq_ignore_ascii_case(top)).collect();
    if let [only] = alike[..] { format!("{only}{rest}") } else { typed.to_owned() }
}

/// Moves the DAGs' files into a folder, which is given as [`below_dags`] takes it.
pub fn move_to(
    environment: &Environment,
    dags: &[DagId],
    folder: &str,
) -> Result<Proposal, ChangeError> {
    let folder = pasted::name(folder);
    let directory = below_dags(&folder);
    let mut objects = BTreeSet::new();
    for id in dags {
        let file = environment.dags.get(id).and_then(|dag| dag.file.as_ref());
        objects.insert(file.ok_or_else(|| ChangeError::UnknownFile(id.clone()))?.object());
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

/// Moves files, each given by its path below the folder, to a folder of another name.
pub(crate) fn rename_folder(files: &BTreeSet<&str>, from: &str, to: &str) -> Vec<Edit> {
    let moved = |file: &&str| Edit::MoveFile {
        from: format!("{from}/{file}").into(),
        to: format!("{to}/{file}").into(),
    };
    files.iter().map(moved).collect()
}

/// A new DAG with no `access_control` and no schedule on assets, in a file named after it.
pub fn add(id: &str, folder: &str) -> Proposal {
    let (id, folder) = (pasted::name(id), pasted::name(folder));
    let file = DagFile::from(format!("{id}.py")).object_in(below_dags(&folder));
    let label = format!("Added {id} as dags/{file}");
    let dag = Dag::new(id.into(), file, AccessControl::Absent);
    Proposal::one(label, Edit::AddDag { dag: Dag { schedule: Schedule::NotOnAssets, ..dag } })
}

pub fn remove(dags: &[DagId]) -> Proposal {
    Proposal {
        label: format!("Removed {}", some_of(dags.iter(), 3)),
        edits: dags.iter().map(|dag| Edit::RemoveDag { dag: dag.clone() }).collect(),
    }
}

/// What the user knows about a line that may define DAGs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Defines {
    NotKnown,
    NoDag,
    /// Their ids, as a pasted list.
    Dags(String),
}

/// Settles which DAGs a line defines. There is no fact while that is not known.
pub fn settle(file: &DagFile, line: u32, answer: &Defines) -> Result<Option<Fact>, ChangeError> {
    let ids = match answer {
        Defines::NotKnown => return Ok(None),
        Defines::NoDag => BTreeSet::new(),
        Defines::Dags(text) => BTreeSet::from_iter(pasted::names(text)),
    };
    if ids.is_empty() && *answer != Defines::NoDag {
        return Err(ChangeError::NoDagIds { file: file.clone(), line });
    }
    let ids = ids.into_iter().map(DagId::from).collect();
    Ok(Some(Fact::DagsAt { file: file.clone(), line, ids }))
}
