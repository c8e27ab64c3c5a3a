//! Decides what the files are to the workspace: its new state, or a change to it.

use super::{
    Gravity, ImportError, ImportReport, Kind, Options, Problem, Understood, assemble,
    dag_source::{self, DagSource, Reports},
    layout::{self, Layout},
    part::Parts,
    proposal,
};
use crate::model::{Cause, Environment, SourceFile};
use crate::python::{self, File};
use crate::text::words::count;
use crate::workspace::Workspace;
use std::collections::BTreeSet;

#[derive(Debug)]
pub struct Import {
    pub workspace: Result<Workspace, ImportError>,
    pub report: ImportReport,
    /// If a DAG folder changed the workspace: with that change alone, and none of its own draft.
    pub without_draft: Option<Workspace>,
    /// What was given but not read, so that no check may pass.
    pub unread: Vec<Problem>,
}

pub fn build(
    parts: Parts,
    layout: &Layout<'_>,
    options: Options,
    mut report: ImportReport,
    progress: &mut dyn FnMut(usize, usize),
) -> Import {
    // A data file that was not loaded makes unknown whatever may read it.
    let is_data =
        |file: &str| layout::is_in_dags(file) && !layout::is_code(file) && !file.ends_with('/');
    let skipped = report.problems.iter().filter(|problem| problem.gravity <= Gravity::Skipped);
    let mut unread: Vec<Problem> =
        skipped.filter(|problem| !is_data(&problem.file)).cloned().collect();
    let reports = Reports { report: &mut report, unread: &mut unread, progress };
    let (workspace, without_draft) = match workspaces(parts, layout, options, reports) {
        Ok((workspace, without_draft)) => (Ok(workspace), without_draft),
        Err(error) => (Err(error), None),
    };
    let places = workspace.iter().flat_map(|workspace| &workspace.draft().environment.unnamed_dags);
    let mut named: BTreeSet<String> = unread.iter().map(|problem| problem.file.clone()).collect();
    for place in places.filter(|place| matches!(place.cause, Cause::Limit(_))) {
        let file = format!("{}{}", layout.root.unwrap_or("dags/"), place.file);
        if named.insert(file.clone()) {
            unread.push(Problem::new(&file, Gravity::Skipped, place.cause.to_string()));
        }
    }
    Import { workspace, report, without_draft, unread }
}

/// The workspace, and the same without its own draft if a DAG folder has changed it.
fn workspaces(
    mut parts: Parts,
    layout: &Layout<'_>,
    options: Options,
    Reports { report, unread, progress }: Reports<'_>,
) -> Result<(Workspace, Option<Workspace>), ImportError> {
    for (file, review) in &layout.reviews {
        let summary = format!(
            "an access review: {} to revoke, {} kept, {} undecided",
            count(review.revoked.len(), "role"),
            count(review.kept, "row"),
            review.undecided
        );
        report.understood.push(Understood {
            file: (*file).to_owned(),
            kind: Kind::Review,
            summary,
        });
        report.revoked.extend(review.revoked.iter().cloned());
    }
    if report.understood.is_empty()
        && layout.root.is_none()
        && layout.manifest.is_none()
        && (layout.plugins.is_empty() || options.base.is_none())
    {
        return Err(ImportError::Nothing);
    }
    if parts.workspaces.len() > 1 {
        return Err(ImportError::TwoWorkspaces);
    }
    let opened = parts.workspaces.pop();
    let base = opened.as_ref().map(|opened| Environment::clone(opened.current())).or(options.base);
    let mut environment = assemble::settings(&parts, base.clone(), options.release, report)?;
    if let Some((_, other)) =
        layout.reviews.iter().find(|(_, it)| !it.address.may_be(&environment.address))
    {
        return Err(ImportError::TwoEnvironments(environment.address.path(), other.address.path()));
    }
    let placed = dag_source::place(layout, &environment, report);
    let reports = Reports { report, unread, progress };
    let mut source =
        dag_source::read(layout, &placed, &environment, options.only_some_dags, reports);
    if let Some(source) = &mut source
        && options.folders_lack_hidden_files
    {
        dag_source::allow_for_hidden_files(source, layout, &environment, report);
    }
    let Some(opened) = opened else {
        record_sources(&mut environment, layout, source.as_ref(), report);
        assemble::contents(&mut environment, base.as_ref(), parts, source.as_ref(), report);
        return Ok((Workspace::new(environment), None));
    };
    if !report.continues {
        return Err(ImportError::TwoEnvironments(
            opened.current().address.path(),
            environment.address.path(),
        ));
    }
    // With a fresh export of roles or DAGs, a refresh takes the folder for the one that Airflow has.
    // Any other command does so only inside the collecting script's zip, which no pull request edits.
    let has_exports = !parts.roles.is_empty() || parts.dags.is_some();
    let above = layout.root.and_then(|root| root.strip_suffix("/dags/"));
    let is_archived =
        layout.is_collected && report.archives.iter().any(|zip| Some(&**zip) == above);
    // A workspace's first DAGs are no change either.
    let is_first = environment.dags.is_empty() && !options.folder_is_change;
    let is_deployed = is_first || has_exports && (is_archived || !options.folder_is_change);
    let (deployed, proposed) = if is_deployed { (source, None) } else { (None, source) };
    let has_news = record_sources(&mut environment, layout, deployed.as_ref(), report);
    assemble::contents(&mut environment, base.as_ref(), parts, deployed.as_ref(), report);
    let workspace = if !has_news && environment == **opened.current() {
        opened
    } else {
        opened.refresh(environment)
    };
    for (_, refusal) in workspace.stalled() {
        report.note(format!("A change of the draft cannot be made now, and is kept: {refusal}."));
    }
    let Some(source) = proposed else { return Ok((workspace, None)) };
    let proposed = proposal::apply(&workspace, &source, report)?;
    Ok((proposed.workspace, Some(proposed.without_draft)))
}

/// Keeps a digest of each file that tells of the environment. Returns whether there was any.
fn record_sources(
    environment: &mut Environment,
    layout: &Layout<'_>,
    source: Option<&DagSource<'_>>,
    report: &ImportReport,
) -> bool {
    let telling = report.understood.iter().filter(|it| it.kind != Kind::Workspace);
    let telling: BTreeSet<&str> = telling.map(|it| &*it.file).collect();
    let exports = layout.exports.iter().filter(|(path, _)| telling.contains(path));
    // Without its folder, since each archive has a name of its own.
    let file = |(path, bytes): &File<'_>| SourceFile {
        name: path.rsplit('/').next().unwrap_or(path).into(),
        digest: python::exact_digest(bytes),
    };
    let mut files: Vec<SourceFile> = exports.map(file).collect();
    if let Some(digest) =
        source.filter(|_| layout.root.is_some()).and_then(DagSource::digest_of_all)
    {
        files.push(SourceFile { name: "dags/".into(), digest });
    }
    let has_any = !files.is_empty();
    environment.source_history.files.extend(files);
    has_any
}
