//! What to change in the DAGs' own source.

use super::SourceChange;
use crate::model::{AccessControl, Actions, DagFile, Text};

/// The keyword argument to paste into `DAG(...)`, where the value is known.
pub fn access_control(value: &AccessControl) -> Option<String> {
    let entries = match value {
        AccessControl::NotRead | AccessControl::Computed { .. } => return None,
        AccessControl::Absent => return Some("access_control=None,".to_owned()),
        AccessControl::Map(entries) if entries.is_empty() => {
            return Some("access_control={},".to_owned());
        }
        AccessControl::Map(entries) => entries,
    };
    let rows = entries.iter().map(|entry| {
        let actions = match &entry.actions {
            Actions::Flat(actions) => set(actions),
            Actions::Nested(resources) => {
                let of = |(resource, actions): &(Text, Vec<Text>)| {
                    format!("{}: {}", string(resource), set(actions))
                };
                format!("{{{}}}", resources.iter().map(of).collect::<Vec<_>>().join(", "))
            }
        };
        format!("    {}: {actions},\n", string(&entry.role))
    });
    Some(format!("access_control={{\n{}}},", rows.collect::<String>()))
}

fn set(actions: &[Text]) -> String {
    match actions {
        // `{}` would be a dict, and so the nested form.
        [] => "set()".to_owned(),
        _ => format!("{{{}}}", actions.iter().map(|it| string(it)).collect::<Vec<_>>().join(", ")),
    }
}

/// Python reads every escape that JSON writes.
fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl SourceChange {
    pub const AFTERWARDS: &str =
        "Deploy that, and wait until Airflow shows the new code with no import error.";

    /// One sentence, which [`Self::code`] may follow.
    pub fn sentence(&self) -> String {
        let place = |file: &Option<DagFile>| {
            file.as_ref().map_or("its file".to_owned(), |file| format!("dags/{file}"))
        };
        match self {
            Self::Remove { dag, file } => format!(
                "Remove the DAG {dag} from {}, and delete the file if nothing else needs it.",
                place(file)
            ),
            Self::Move { from, to } => format!(
                "Upload the edited dags/{from} as dags/{to}, which must not replace another file, and delete the old one."
            ),
            Self::UploadFolder => "Upload the rest of the changed DAG folder.".to_owned(),
            Self::Write { dag, file, access_control, is_new } => {
                match (is_new, access_control.is_read()) {
                    (true, true) => format!("Add the DAG {dag} in {}, with:", place(file)),
                    (false, true) => format!("In {}, give the DAG {dag}:", place(file)),
                    (true, false) => format!("Add the DAG {dag} in {}.", place(file)),
                    (false, false) => format!(
                        "In {}, give the DAG {dag} its access_control that is computed at run time.",
                        place(file)
                    ),
                }
            }
        }
    }

    pub fn code(&self) -> Option<String> {
        match self {
            Self::Write { access_control: value, .. } => access_control(value),
            _ => None,
        }
    }
}

pub(super) fn instructions(changes: &[SourceChange]) -> String {
    let paragraph = |change: &SourceChange| match change.code() {
        Some(code) => format!("{}\n\n{code}\n\n", change.sentence()),
        None => format!("{}\n\n", change.sentence()),
    };
    changes.iter().map(paragraph).collect::<String>() + SourceChange::AFTERWARDS
}
