//! Cluster policies, which can rewrite every DAG's `access_control`.

use super::{File, python::first_mention};
use crate::model::SourceNote;

const HOOKS: [&str; 2] = ["dag_policy", "task_policy"];

/// Looks in a Python file, such as `airflow_local_settings.py` or a plugin, for a cluster policy
/// that touches `access_control`.
pub fn cluster_policy((path, bytes): File) -> Option<SourceNote> {
    let text = String::from_utf8_lossy(bytes);
    if !text.contains("access_control") || !HOOKS.iter().any(|hook| text.contains(hook)) {
        return None;
    }
    let touched = first_mention(bytes, &["access_control", "_access_control"]);
    let (line, reason) = match (first_mention(bytes, &HOOKS), touched) {
        (Ok(hook), Ok(touched)) => (hook.and(touched)?, "a cluster policy touches access_control"),
        _ => (1, "it could not be read, and seems to hold a cluster policy for access_control"),
    };
    Some(SourceNote { file: path.into(), line, reason: reason.into() })
}

/// The DAG folder is on Python's path, so Airflow finds local settings there too. They may import
/// their policy from any other file.
pub fn in_folder(files: &[File]) -> Option<SourceNote> {
    let settings = files.iter().find(|(path, _)| *path == "airflow_local_settings.py")?;
    let modules = files.iter().filter(|(path, _)| path.ends_with(".py"));
    [settings].into_iter().chain(modules).find_map(|file| cluster_policy(*file))
}
