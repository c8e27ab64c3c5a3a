//! The two environments that `diff` and `plan` compare.

use crate::source::{self, Flags, Loaded};
use crate::{Failure, policy::PolicyFlags};
use rolecall::import::ImportError;
use rolecall::workspace::Workspace;
use std::{panic::resume_unwind, path::PathBuf, thread};

#[derive(clap::Args)]
pub struct Pair {
    /// A workspace, whose draft is compared with its current environment. A DAG folder may follow it
    #[arg(value_name = "WORKSPACE", required_unless_present = "from", conflicts_with = "from")]
    workspace: Vec<PathBuf>,
    /// The environment before: a workspace, export files, or a folder of them
    #[arg(long, value_name = "SOURCE", num_args = 1.., requires = "to", conflicts_with = "policy")]
    from: Vec<PathBuf>,
    /// The environment after
    #[arg(long, value_name = "SOURCE", num_args = 1.., requires = "from")]
    to: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    policy: PolicyFlags,
}

pub enum Sides {
    /// Its current environment and its draft.
    Workspace(Workspace),
    /// The draft of each.
    Environments { from: Workspace, to: Workspace },
}

impl Pair {
    pub fn sides(&self) -> Result<Sides, Failure> {
        if self.from.is_empty() {
            let (workspace, _) = source::read(&self.workspace, self.flags.clone())?.announce()?;
            return Ok(Sides::Workspace(self.policy.apply(workspace)?));
        }
        let (from, to) = side_by_side(|| self.side(&self.from), || self.side(&self.to));
        let (from, to) = (from?, to?);
        if let Some(column) = from.lacking_columns.iter().find(|it| to.lacking_columns.contains(it))
        {
            return Err(Failure::input(ImportError::NoSuchColumn(column.clone())));
        }
        let (from, to) = (from.loaded.announce()?.0, to.loaded.announce()?.0);
        Ok(Sides::Environments { from, to })
    }

    /// A `--column` that this side lacks may be meant for the other.
    fn side(&self, paths: &[PathBuf]) -> Result<Side, Failure> {
        let (mut flags, mut lacking_columns) = (self.flags.clone(), Vec::new());
        loop {
            let loaded = source::read(paths, flags.clone())?;
            let Some(column) = loaded.lacking_column() else {
                return Ok(Side { loaded, lacking_columns });
            };
            flags.forget_column(column);
            lacking_columns.push(column.to_owned());
        }
    }
}

struct Side {
    loaded: Loaded,
    lacking_columns: Vec<String>,
}

/// Does two things at once.
pub fn side_by_side<A, B: Send>(
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}
