//! Decides what the files are to the workspace: its new state, or a change to it.

use super::{ImportError, ImportReport, Options, assemble, layout::Layout, part::Parts, proposal};
use crate::model::Environment;
use crate::workspace::Workspace;

pub fn build(
    mut parts: Parts,
    layout: &Layout<'_>,
    options: Options,
    report: &mut ImportReport,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Workspace, ImportError> {
    if report.understood.is_empty() && layout.dag_folder.is_none() {
        return Err(ImportError::Nothing);
    }
    if parts.workspaces.len() > 1 {
        return Err(ImportError::TwoWorkspaces);
    }
    let opened = parts.workspaces.pop();
    let base = opened.as_ref().map(|opened| Environment::clone(opened.current())).or(options.base);
    let mut environment = assemble::settings(&parts, base.clone(), options.release, report)?;
    let reading = layout.read_dags(&environment, options.only_some_dags, report, progress);
    let Some(opened) = opened else {
        assemble::contents(&mut environment, base.as_ref(), parts, reading, report);
        return Ok(Workspace::new(environment));
    };
    if !report.continues {
        return Err(ImportError::TwoEnvironments(
            opened.current().address.name.clone(),
            environment.address.name,
        ));
    }
    // With a fresh export of roles or DAGs, the folder is what Airflow has, and not a change to it.
    let is_proposal = parts.roles.is_empty() && parts.dags.is_none();
    let (proposed, real) = if is_proposal { (reading, None) } else { (None, reading) };
    assemble::contents(&mut environment, base.as_ref(), parts, real, report);
    let workspace =
        if environment == **opened.current() { opened } else { opened.refresh(environment) };
    for (_, refusal) in &workspace.draft().refused {
        report.note(format!("A change of the draft no longer applies, and is dropped: {refusal}."));
    }
    match proposed {
        Some(reading) => proposal::apply(&workspace, reading, report),
        None => Ok(workspace),
    }
}
