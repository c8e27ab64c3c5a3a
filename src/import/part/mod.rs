//! Recognises what each block of text describes, by its content.

mod activity;
mod dags;
mod description;
mod file;
mod iam;
mod kinds;
mod lists;
mod people;
mod recognise;
mod roles;
mod sheet;
mod sheets;

pub use activity::{Activity, Deed, Row};
pub use dags::Listing;
pub use description::Description;
pub use iam::{Group, GroupMember, MAYBE_GROUP, Policy, UNLISTED, is_placeholder};
pub use people::{People, Source};
pub use roles::Roles;

use super::Options;
use super::report::{Flaw, ImportError, ImportReport, Kind, Understood};
use super::text::Record;
use crate::model::{Dag, Date, IamPermission, IamRole, RoleBinding};
use crate::python::File;
use crate::workspace::Workspace;
use kinds::Part;
use std::collections::{BTreeMap, BTreeSet};

/// Everything that the exports hold, in the order of their files' names.
#[derive(Debug, Default)]
pub struct Parts {
    pub workspaces: Vec<Workspace>,
    pub descriptions: Vec<Description>,
    pub people: Vec<People>,
    pub roles: Vec<Roles>,
    pub dags: Option<Vec<Dag>>,
    /// Whether `dags` is a page or a cut-off table, which says nothing of the DAGs that it lacks.
    pub dags_are_partial: bool,
    pub listings: Vec<Listing>,
    pub policies: Vec<Policy>,
    pub has_ancestors: bool,
    pub custom_roles: BTreeMap<IamRole, BTreeSet<IamPermission>>,
    pub groups: Vec<Group>,
    /// Each group's address, by its resource name, such as `groups/01abc`.
    pub group_names: BTreeMap<String, String>,
    pub role_bindings: Option<Vec<RoleBinding>>,
    pub activity: Activity,
    /// When the exports were made, if there are any and that is known.
    pub collected: Option<Date>,
}

/// A part, before it is joined with the others.
struct Found {
    file: String,
    part: Part,
    extent: Extent,
}

/// How much of its list a part has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Whole,
    /// One page from Airflow's REST API.
    Page {
        total: usize,
    },
    MayBeCutOff,
}

/// Where a block was found.
#[derive(Clone, Copy)]
struct Origin<'a> {
    file: &'a str,
    /// The prompts and banners just above it.
    above: &'a str,
}

impl Origin<'_> {
    /// The file's name without its folder and extension. Pasted text has no extension, and so none.
    fn stem(&self) -> Option<&str> {
        Some(self.file.rsplit('/').next()?.rsplit_once('.')?.0)
    }

    fn found(&self, part: Part, extent: Extent) -> Found {
        Found { file: self.file.to_owned(), part, extent }
    }
}

/// Whether the user gave this very file, and not a folder or zip that has it among others.
fn is_named(file: &str) -> bool {
    !file.contains('/')
}

impl Parts {
    /// A file counts whole or not at all.
    pub fn read(
        files: &[File<'_>],
        options: &Options,
        report: &mut ImportReport,
    ) -> Result<Self, ImportError> {
        let mut found = Vec::new();
        for &(file, bytes) in files {
            match file::read(file, bytes, options, report) {
                Ok(parts) => found.extend(parts),
                Err(flaw) => report.problems.push(flaw.of(file)),
            }
        }
        lists::check_one_state(&found)?;
        lists::mark_partial(&mut found, report);

        let mut parts = Self::default();
        let mut sheets = Vec::new();
        for Found { file, part, .. } in found {
            match part {
                Part::Sheet(sheet) => sheets.push(sheets::Waiting { file, sheet }),
                part => parts.add(part, &file, report),
            }
        }
        // Which roles exist helps to tell a sheet's columns, so sheets come last.
        sheets::read(sheets, &mut parts, options, report)?;
        parts.collected = parts.collected.or_else(|| oldest_export(options, report));
        Ok(parts)
    }

    fn add(&mut self, part: Part, file: &str, report: &mut ImportReport) {
        if let Some(summary) = part.summary() {
            report.understood.push(Understood {
                file: file.to_owned(),
                kind: part.kind(),
                summary,
            });
        }
        match part {
            Part::Workspace(workspace) => self.workspaces.push(workspace),
            Part::Descriptions(descriptions) => self.descriptions.extend(descriptions),
            Part::Collected(date) => self.collected = Some(date),
            Part::People(mut people) => {
                report.problems.extend(people.left_out.drain(..).map(|flaw| flaw.of(file)));
                self.activity.has_users |= people.source != Source::Sheet;
                self.people.push(people);
            }
            Part::Sheet(_) => {}
            Part::Log(log) => self.activity.logs.push(log),
            Part::Logins(logins) => self.activity.logins.extend(logins),
            Part::Roles(roles) => self.roles.push(roles),
            Part::Dags { dags, is_partial } => {
                self.dags_are_partial =
                    is_partial && (self.dags.is_none() || self.dags_are_partial);
                self.dags.get_or_insert_default().extend(dags);
            }
            Part::Listing(listing) => self.listings.push(listing),
            Part::Policy(policy) => self.policies.push(policy),
            Part::Ancestors(policies) => {
                self.has_ancestors = true;
                self.policies.extend(policies);
            }
            Part::CustomRoles(roles) => self.custom_roles.extend(roles),
            Part::Group(group) => self.groups.push(group),
            Part::GroupNames(names) => self.group_names.extend(names),
            Part::RoleBindings(bindings) => self.role_bindings = Some(bindings),
        }
    }
}

/// A file in a zip is as old as the zip.
fn oldest_export(options: &Options, report: &ImportReport) -> Option<Date> {
    let date = |file: &str| {
        let folders = file.match_indices('/').filter_map(|(end, _)| file.get(..end));
        folders.chain([file]).find_map(|path| options.dates.get(path)).copied()
    };
    let kinds = [Kind::Description, Kind::People, Kind::Roles, Kind::DagList];
    let exports = report.understood.iter().filter(|read| kinds.contains(&read.kind));
    exports.filter_map(|read| date(&read.file)).min()
}

/// A flaw in one item of a list, by its line or else its place.
fn flaw_in(record: Record<'_>, index: usize, why: &str) -> Flaw {
    match record.line {
        Some(_) => Flaw::damaged(record.line, format!("the row {why}")),
        None => Flaw::damaged(None, format!("item {} of the list {why}", index + 1)),
    }
}

/// What is wrong with a name in which another program has already lost a letter. It would silently
/// match nothing.
fn mangled(name: &str) -> Option<String> {
    name.contains('\u{fffd}').then(|| {
        let name = name.replace('\u{fffd}', "?");
        format!("has {name:?}, in which a letter was lost; save the original as UTF-8")
    })
}

fn check_encoding(record: Record<'_>, index: usize, name: &str) -> Result<(), Flaw> {
    match mangled(name) {
        Some(why) => Err(flaw_in(record, index, &why)),
        None => Ok(()),
    }
}
