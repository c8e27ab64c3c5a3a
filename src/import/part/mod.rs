//! Recognises what each block of text describes, by its content.

mod dags;
mod description;
mod file;
mod iam;
mod people;
mod roles;

pub use dags::Listing;
pub use description::Description;
pub use iam::{Group, Policy};
pub use people::People;
pub use roles::Roles;

use super::{
    report::{Flaw, Gravity, ImportReport, Kind, Problem, Understood},
    text::Record,
};
use crate::model::{Dag, IamPermission, IamRole, RoleBinding, Scope};
use crate::python::File;
use crate::text::words::count;
use crate::workspace::Workspace;
use std::collections::BTreeSet;

/// What starts each line of the collecting script's list of refusals.
const REFUSAL: &str = "Rolecall skipped ";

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
    pub custom_roles: Vec<(IamRole, BTreeSet<IamPermission>)>,
    pub groups: Vec<Group>,
    /// Each group's resource name, such as `groups/01abc`, with its address.
    pub group_names: Vec<(String, String)>,
    pub role_bindings: Option<Vec<RoleBinding>>,
}

enum Part {
    Workspace(Workspace),
    Descriptions(Vec<Description>),
    People(People),
    Roles(Roles),
    Dags(Vec<Dag>),
    Listing(Listing),
    Policy(Policy),
    Ancestors(Vec<Policy>),
    CustomRoles(Vec<(IamRole, BTreeSet<IamPermission>)>),
    Group(Group),
    GroupNames(Vec<(String, String)>),
    RoleBindings(Vec<RoleBinding>),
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
}

impl Parts {
    /// A file counts whole or not at all.
    pub fn read(files: &[File<'_>], report: &mut ImportReport) -> Self {
        let mut parts = Self::default();
        for &(file, bytes) in files {
            let (text, ..) = encoding_rs::UTF_8.decode(bytes);
            if text.starts_with(REFUSAL) {
                let refusals =
                    text.lines().filter_map(|line| line.strip_prefix(REFUSAL)?.split_once(": "));
                report.problems.extend(refusals.map(|(part, why)| {
                    Problem::new(
                        part,
                        Gravity::Skipped,
                        format!("the script could not collect it: {why}"),
                    )
                }));
                continue;
            }
            match file::read(file, &text, report) {
                Ok(found) => found.into_iter().for_each(|part| parts.add(part, file, report)),
                Err(flaw) => report.problems.push(flaw.of(file)),
            }
        }
        parts
    }

    fn add(&mut self, part: Part, file: &str, report: &mut ImportReport) {
        let (kind, summary) = part.summary();
        report.understood.push(Understood { file: file.to_owned(), kind, summary });
        match part {
            Part::Workspace(workspace) => self.workspaces.push(workspace),
            Part::Descriptions(descriptions) => self.descriptions.extend(descriptions),
            Part::People(mut people) => {
                report.problems.extend(people.left_out.drain(..).map(|flaw| flaw.of(file)));
                self.people.push(people);
            }
            Part::Roles(roles) => self.roles.push(roles),
            Part::Dags(dags) => self.dags.get_or_insert_default().extend(dags),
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

impl Part {
    fn summary(&self) -> (Kind, String) {
        match self {
            Self::Workspace(workspace) => (
                Kind::Workspace,
                format!("a workspace with {}", count(workspace.edits().len(), "change")),
            ),
            Self::Descriptions(all) => (
                Kind::Description,
                all.iter().map(Description::summary).collect::<Vec<_>>().join("; "),
            ),
            Self::People(people) => (Kind::People, count(people.users.len(), "person")),
            Self::Roles(roles) => (Kind::Roles, roles.summary()),
            Self::Dags(dags) if dags.iter().any(|dag| dag.file.is_none()) => {
                (Kind::DagList, format!("{}, ids only", count(dags.len(), "DAG")))
            }
            Self::Dags(dags) => (Kind::DagList, count(dags.len(), "DAG")),
            Self::Listing(listing) => (
                Kind::BucketListing,
                format!("{}, names only", count(listing.files.len(), "DAG file")),
            ),
            Self::Policy(policy) => {
                let kind = if policy.scope == Scope::Bucket {
                    Kind::BucketPolicy
                } else {
                    Kind::ProjectPolicy
                };
                (
                    kind,
                    format!(
                        "{} on the {}",
                        count(policy.bindings.len(), "grant"),
                        policy.scope.name()
                    ),
                )
            }
            Self::Ancestors(policies) => {
                let grants = policies.iter().map(|policy| policy.bindings.len()).sum();
                (
                    Kind::AncestorPolicies,
                    format!("{} on the project and above it", count(grants, "grant")),
                )
            }
            Self::CustomRoles(roles) => {
                (Kind::CustomIamRole, count(roles.len(), "custom IAM role"))
            }
            Self::Group(group) => {
                (Kind::Group, format!("a group of {}", count(group.members.len(), "member")))
            }
            Self::GroupNames(names) => {
                (Kind::Group, format!("the address of {}", count(names.len(), "group")))
            }
            Self::RoleBindings(bindings) => {
                (Kind::RoleBindings, count(bindings.len(), "role binding"))
            }
        }
    }
}

/// A flaw in one item of a list, by its line or else its place.
fn flaw_in(record: Record<'_>, index: usize, why: &str) -> Flaw {
    match record.line {
        Some(_) => Flaw::damaged(record.line, format!("the row {why}")),
        None => Flaw::damaged(None, format!("item {} of the list {why}", index + 1)),
    }
}

/// A name that decoding has mangled would silently match nothing.
fn check_encoding(record: Record<'_>, index: usize, name: &str) -> Result<(), Flaw> {
    match name.contains('\u{fffd}') {
        true => Err(flaw_in(
            record,
            index,
            &format!("has {name:?}, which is not UTF-8; save the file as UTF-8"),
        )),
        false => Ok(()),
    }
}
