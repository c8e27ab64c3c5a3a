//! The DAG folder as the rows of a tree.

use crate::model::{Dag, DagId, Environment};
use crate::present::choices::with_parents;
use crate::text::query::Query;
use std::collections::{BTreeMap, BTreeSet};

/// With more DAGs than this, folders start closed.
const MOST_SHOWN_OPEN: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// The top level has the empty path, and is always open.
    Folder {
        path: String,
        dags: usize,
        is_open: bool,
    },
    Dag(DagId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub depth: usize,
    pub node: Node,
}

/// Which folders the user has opened or closed.
#[derive(Clone, Debug, Default)]
pub struct Openness(BTreeMap<String, bool>);

impl Openness {
    pub fn set(&mut self, path: &str, is_open: bool) {
        self.0.insert(path.to_owned(), is_open);
    }

    /// A line for each folder: `+finance` if it is open, and `-finance` if it is closed.
    pub fn to_text(&self) -> String {
        let sign = |is_open: bool| if is_open { '+' } else { '-' };
        self.0.iter().map(|(path, is_open)| format!("{}{path}\n", sign(*is_open))).collect()
    }

    pub fn from_text(text: &str) -> Self {
        let mut openness = Self::default();
        for (sign, path) in text.lines().filter_map(|line| line.split_at_checked(1)) {
            openness.set(path, sign == "+");
        }
        openness
    }

    /// Opens a folder and those above it.
    pub fn reveal(&mut self, directory: &str) {
        with_parents(directory).for_each(|path| self.set(path, true));
    }
}

#[derive(Default)]
struct Folder<'a> {
    own: Vec<&'a DagId>,
    /// With those of its subfolders.
    total: usize,
    subfolders: BTreeSet<&'a str>,
}

fn matches(dag: &Dag, query: &Query) -> bool {
    query.matches(&[&dag.id, dag.file.as_deref().unwrap_or_default()])
}

/// The ids of the DAGs that a search finds, in closed folders too.
pub fn found(environment: &Environment, query: &Query) -> Vec<String> {
    environment
        .dags
        .iter()
        .filter(|dag| matches(dag, query))
        .map(|dag| dag.id.to_string())
        .collect()
}

/// Each folder, then its subfolders, then its own DAGs. A DAG whose file is unknown is outside them all.
pub fn rows(environment: &Environment, query: &Query, openness: &Openness) -> Vec<Row> {
    let mut folders = BTreeMap::<&str, Folder<'_>>::new();
    let mut unplaced = Vec::new();
    for dag in environment.dags.iter().filter(|dag| matches(dag, query)) {
        match &dag.file {
            None => unplaced.push(Row { depth: 0, node: Node::Dag(dag.id.clone()) }),
            Some(file) => folders.entry(file.directory()).or_default().own.push(&dag.id),
        }
    }
    let sizes: Vec<_> = folders.iter().map(|(path, folder)| (*path, folder.own.len())).collect();
    for (directory, size) in sizes {
        let mut parent = None;
        for path in [""].into_iter().chain(with_parents(directory)) {
            folders.entry(path).or_default().total += size;
            if let Some(parent) = parent.replace(path) {
                folders.entry(parent).or_default().subfolders.insert(path);
            }
        }
    }
    let starts_open = environment.dags.len() <= MOST_SHOWN_OPEN;
    let is_open = |path: &str| {
        path.is_empty() || !query.is_empty() || *openness.0.get(path).unwrap_or(&starts_open)
    };
    let folder_row = |path: &str, depth| {
        let dags = folders.get(path)?.total;
        Some(Row { depth, node: Node::Folder { path: path.into(), dags, is_open: is_open(path) } })
    };
    let (mut rows, mut waiting) = (Vec::new(), Vec::from_iter(folder_row("", 0)));
    while let Some(row) = waiting.pop() {
        if let Node::Folder { path, is_open: true, .. } = &row.node
            && let Some(folder) = folders.get(path.as_str())
        {
            let depth = row.depth + 1;
            waiting.extend(
                folder.own.iter().rev().map(|&id| Row { depth, node: Node::Dag(id.clone()) }),
            );
            waiting
                .extend(folder.subfolders.iter().rev().filter_map(|path| folder_row(path, depth)));
        }
        rows.push(row);
    }
    rows.extend(unplaced);
    rows
}
