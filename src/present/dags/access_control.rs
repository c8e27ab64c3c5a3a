//! Showing and editing a DAG's `access_control`.

use crate::engine::Engine;
use crate::model::{AccessControl, Dag};
use crate::text::label::{Label, Tone};

/// What the tree says about it, unless the DAG has none.
pub fn label(engine: &Engine, dag: &Dag) -> Option<Label> {
    match &dag.access_control {
        AccessControl::NotRead => Some(Label::new(
            Tone::Neutral,
            "Not read",
            "Its source was not given. The DAG folder or a manifest settles it",
        )),
        AccessControl::Computed { .. } => Some(Label::new(
            Tone::Warn,
            "Unknown",
            "It is decided at run time. A manifest settles it",
        )),
        AccessControl::Map(entries) if entries.is_empty() => {
            Some(Label::new(Tone::Neutral, "Empty", "It is {}"))
        }
        _ if !faults(engine, dag).is_empty() => {
            Some(Label::new(Tone::Bad, "Import error", "Airflow rejects it"))
        }
        AccessControl::Map(_) => Some(Label::new(Tone::Neutral, "Set", "It names roles")),
        AccessControl::Absent => None,
    }
}

/// What it is, unless its entries say so.
pub fn story(value: &AccessControl) -> String {
    match value {
        AccessControl::NotRead => "Not read: the DAG's source was not given.".into(),
        AccessControl::Computed { line, cause, .. } => {
            format!("Unknown: line {line} could not be worked out ({cause}).")
        }
        AccessControl::Absent => "The DAG has none.".into(),
        AccessControl::Map(entries) if entries.is_empty() => "It is empty: {}.".into(),
        AccessControl::Map(_) => String::new(),
    }
}

/// What stops its sync, one sentence each.
pub fn faults(engine: &Engine, dag: &Dag) -> Vec<String> {
    engine
        .declared(dag)
        .declarations
        .into_iter()
        .filter_map(|asked| {
            Some(format!("Airflow rejects the entry for {}: {}.", asked.role, asked.fault?.0))
        })
        .collect()
}
