//! The two environments that `diff` and `plan` compare.

use crate::{Failure, policy::PolicyFlags, source};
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
            let (workspace, _) = source::read(&self.workspace)?.announce()?;
            return Ok(Sides::Workspace(self.policy.apply(workspace)?));
        }
        let (from, to) = thread::scope(|scope| {
            let to = scope.spawn(|| source::read(&self.to));
            (source::read(&self.from), to.join().unwrap_or_else(|panic| resume_unwind(panic)))
        });
        let (from, to) = (from?.announce()?.0, to?.announce()?.0);
        Ok(Sides::Environments { from, to })
    }
}
