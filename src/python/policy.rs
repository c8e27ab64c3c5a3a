//! Cluster policies, which can rewrite every DAG's `access_control`.

use super::inputs::{Digests, Further, digest};
use super::{eval::Runner, folder::Folder, folder::ROOT};
use crate::model::{Cause, ClusterPolicy};

/// The first of the local settings and plugins that may touch `access_control`, with the inputs
/// of them all.
pub fn find(folder: &Folder, runner: &mut Runner, digests: &mut Digests) -> Option<ClusterPolicy> {
    let (mut first, mut all_inputs) = (None, String::new());
    for (path, source) in &folder.files {
        let is_settings = match path.strip_prefix(ROOT) {
            Some(below) => below == "/airflow_local_settings.py",
            None => path.ends_with("/airflow_local_settings.py"),
        };
        if !is_settings && (path.starts_with(ROOT) || !path.ends_with(".py")) {
            continue;
        }
        let (line, cause, inputs) = match source.outline() {
            Ok(outline) => {
                let may_have_hooks = is_settings || outline.hook_line.is_some();
                if !may_have_hooks && outline.access_control_line.is_none() {
                    continue;
                }
                let (has_effect, inputs) = runner.try_policy(path);
                let mut code = inputs.files.iter().filter(|file| file.ends_with(".py"));
                let is_mentioned = code.any(|file| {
                    let outline = folder.files.get(&**file).and_then(|it| it.outline().ok());
                    outline.is_none_or(|it| it.access_control_line.is_some())
                });
                if !(has_effect || may_have_hooks && is_mentioned) {
                    continue;
                }
                (outline.access_control_line.or(outline.hook_line), Cause::Policy, inputs)
            }
            Err(_) if is_settings || seems_a_policy(source.bytes.unwrap_or_default()) => {
                (None, Cause::UnreadablePolicy, Further::AllButDagFiles.into())
            }
            Err(_) => continue,
        };
        all_inputs += &digests.of(path, source, &inputs);
        let (file, line) = (source.name.into(), line.unwrap_or(1));
        first.get_or_insert(ClusterPolicy { file, line, cause, inputs: None });
    }
    Some(ClusterPolicy { inputs: Some(digest(all_inputs.as_bytes())), ..first? })
}

fn seems_a_policy(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains("_policy")
}
