//! Cluster policies, which can rewrite every DAG's `access_control`.

use super::{File, syntax::first_mention};
use crate::model::{Cause, ClusterPolicy};

const HOOKS: [&str; 2] = ["dag_policy", "task_policy"];

/// Looks in a Python file, such as `airflow_local_settings.py` or a plugin, for a cluster policy
/// that touches `access_control`.
pub fn cluster_policy((path, bytes): File) -> Option<ClusterPolicy> {
    let text = String::from_utf8_lossy(bytes);
    if !text.contains("access_control") || !HOOKS.iter().any(|hook| text.contains(hook)) {
        return None;
    }
    let touched = first_mention(bytes, &["access_control", "_access_control"]);
    let (line, cause) = match (first_mention(bytes, &HOOKS), touched) {
        (Ok(hook), Ok(touched)) => (hook.and(touched)?, Cause::Policy),
        _ => (1, Cause::UnreadablePolicy),
    };
    Some(ClusterPolicy { file: path.into(), line, cause, inputs: None })
}

/// The DAG folder is on Python's path, so Airflow finds local settings there too. They may import
/// their policy from any other file.
pub fn in_folder(files: &[File]) -> Option<ClusterPolicy> {
    let settings = files.iter().find(|(path, _)| *path == "airflow_local_settings.py")?;
    let modules = files.iter().filter(|(path, _)| path.ends_with(".py"));
    [settings].into_iter().chain(modules).find_map(|file| cluster_policy(*file))
}
