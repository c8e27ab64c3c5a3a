//! What the DAG folder leaves open, for the user to settle.

use crate::model::{DagFile, DagId, Environment};
use crate::text::words::{capitalized, count};
use std::collections::BTreeMap;

/// A line that may define DAGs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenLine {
    pub file: DagFile,
    pub line: u32,
    pub reason: String,
    /// The ids that the source gives, if all that is open is whether those DAGs exist.
    pub ids: Vec<DagId>,
}

pub fn open_lines(environment: &Environment) -> Vec<OpenLine> {
    let mut by_line = BTreeMap::<_, Vec<_>>::new();
    for place in &environment.unnamed_dags {
        by_line.entry((&place.file, place.line)).or_default().push(place);
    }
    let mut lines = Vec::new();
    for ((file, line), places) in by_line {
        let ids: Option<Vec<_>> = places.iter().map(|place| place.id.exact()).collect();
        let reason = places.first().map(|place| capitalized(&place.reason())).unwrap_or_default();
        lines.push(OpenLine { file: file.clone(), line, reason, ids: ids.unwrap_or_default() });
    }
    lines
}

pub fn with_unknown_access_control(environment: &Environment) -> Vec<DagId> {
    let unknown = environment.dags.iter().filter(|dag| !dag.access_control.is_read());
    unknown.map(|dag| dag.id.clone()).collect()
}

/// One sentence for each kind of unknown that there is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub lines: Option<String>,
    pub access_control: Option<String>,
    pub policy: Option<String>,
}

impl Summary {
    pub fn of(environment: &Environment) -> Self {
        let lines = open_lines(environment).len();
        let dags = with_unknown_access_control(environment).len();
        Self {
            lines: (lines > 0)
                .then(|| format!("{} of source may define more DAGs.", count(lines, "line"))),
            access_control: (dags > 0)
                .then(|| format!("The access_control of {} is not known.", count(dags, "DAG"))),
            policy: environment.cluster_policy.as_ref().map(|policy| {
                let (file, line) = (&policy.file, policy.line);
                format!("The cluster policy in {file}, line {line}, may change any access_control.")
            }),
        }
    }
}
