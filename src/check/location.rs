use crate::model::{Dag, DagFile};
use std::fmt::{self, Display};

/// A place in the DAG folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: DagFile,
    pub line: Option<u32>,
}

impl Location {
    /// A line of the DAG's file, or else the line that defines the DAG.
    pub fn of(dag: &Dag, line: Option<u32>) -> Option<Self> {
        Some(Self { file: dag.file.clone()?, line: line.or(dag.line) })
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "dags/{}", self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ", line {line}"))
    }
}
