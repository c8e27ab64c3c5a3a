//! Recognises what each block of text describes, by its content.

mod dags;
mod description;
mod iam;
mod people;
mod roles;

pub use dags::Listing;
pub use description::Description;
pub use iam::{Group, Policy};
pub use people::People;
pub use roles::Roles;

use super::dag_folder::File;
use super::report::{Flaw, Gravity, Kind, Problem, Report, Understood};
use super::text::{Block, Record, Table, Text};
use crate::model::{Dag, IamPermission, IamRole, RoleBinding, Scope};
use crate::present::words::count;
use crate::workspace::{Unreadable, Workspace};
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
    pub fn read(files: &[File<'_>], report: &mut Report) -> Self {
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
            match read_file(file, &text) {
                Ok(found) => found.into_iter().for_each(|part| parts.add(part, file, report)),
                Err(flaw) => report.problems.push(flaw.of(file)),
            }
        }
        parts
    }

    fn add(&mut self, part: Part, file: &str, report: &mut Report) {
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

fn read_file(file: &str, text: &str) -> Result<Vec<Part>, Flaw> {
    if text.trim_start().starts_with('{') && text.contains("\"rolecall\"") {
        match Workspace::from_json(text) {
            Ok(workspace) => return Ok(vec![Part::Workspace(workspace)]),
            Err(Unreadable::Damaged(_)) if !text.contains("\"rolecall\":") => {}
            Err(Unreadable::NotAWorkspace) => {}
            Err(error) => return Err(Flaw::damaged(None, error.to_string())),
        }
    }
    if text.contains('\0') {
        return Err(nothing_in(file, text));
    }
    let clean = Text::new(text);
    let blocks = clean.blocks().map_err(|flaw| match flaw.gravity {
        Gravity::Damaged if !is_meant_as_export(file, text) => nothing_in(file, text),
        _ => flaw,
    })?;
    let mut parts = Vec::new();
    let mut has_document = false;
    for (above, block) in &blocks {
        has_document |= matches!(block, Block::Document(value) if !value.is_null());
        parts.extend(recognise(block, Origin { file, above })?);
    }
    match parts.is_empty() {
        true if has_document => Err(foreign("it holds none of the exports that Rolecall reads")),
        true => Err(nothing_in(file, text)),
        false => Ok(parts),
    }
}

fn foreign(why: &str) -> Flaw {
    Flaw { line: None, why: why.to_owned(), gravity: Gravity::Foreign }
}

/// A folder may hold templates, scripts and notes in which a line only looks like JSON or YAML.
fn is_meant_as_export(file: &str, text: &str) -> bool {
    let marks = [
        "username",
        "dag_id",
        "resource",
        "bindings",
        "softwareConfig",
        "includedPermissions",
        "preferredMemberKey",
        "@",
    ];
    let is_data = [".txt", ".yaml", ".yml", ".csv", ".tsv", ".log", ".out"]
        .iter()
        .any(|end| file.ends_with(end));
    !file.contains('/')
        || file.ends_with(".json")
        || is_data && marks.iter().any(|mark| text.contains(mark))
}

/// Why a file has no data in it.
fn nothing_in(file: &str, text: &str) -> Flaw {
    let is_error = |line: &&str| line.starts_with("ERROR:") || line.contains("command error:");
    if let Some(error) = text.lines().find(is_error) {
        let error: String = error.chars().take(200).collect();
        foreign(&format!("it holds an error instead of an export: {error}"))
    } else if text.starts_with("\u{1f}\u{fffd}") || text.get(257..262) == Some("ustar") {
        foreign("it is a tar or gzip archive; unpack it, or use a zip")
    } else if text.contains('\0') {
        foreign("it is not text")
    } else if text.lines().any(|line| line.trim() == "No data found") {
        foreign("the command that made it listed nothing")
    } else if file.ends_with(".json") || file.ends_with(".zip") {
        let why = if text.trim().is_empty() {
            "it is empty"
        } else {
            "it is not what its name says, nor any export that Rolecall reads"
        };
        Flaw::damaged(None, why)
    } else if text.trim().is_empty() {
        foreign("it is empty")
    } else {
        foreign("it is none of the exports that Rolecall reads")
    }
}

fn recognise(block: &Block, origin: Origin<'_>) -> Result<Option<Part>, Flaw> {
    match block {
        Block::Objects(objects) => {
            Ok(dags::listing(objects.iter().map(String::as_str)).map(Part::Listing))
        }
        Block::Permissions(lists) => {
            roles::from_ui(lists, origin).map(|roles| Some(Part::Roles(roles)))
        }
        Block::Table(table) => of_records(&table.records(), Some(table), origin),
        Block::Document(value) => {
            let document = Record::new(value);
            // Airflow's REST API and Google's wrap a list in an object.
            let wrappers = ["users", "roles", "dags", "memberships", "environments"];
            let only = document.items().next().filter(|_| document.items().nth(1).is_none());
            let is_list = |inner: &Record<'_>| {
                inner
                    .value
                    .as_array()
                    .is_some_and(|items| items.iter().all(|item| item.is_object()))
            };
            let wrapped = only
                .filter(|only| !only.has("email"))
                .and_then(|only| only.get(&wrappers))
                .filter(is_list);
            let list = wrapped.filter(|_| !document.has("preferredmemberkey")).unwrap_or(document);
            of_records(&list.items().collect::<Vec<_>>(), None, origin)
        }
    }
}

/// The first record says what the list is.
fn of_records(
    records: &[Record<'_>],
    table: Option<&Table>,
    origin: Origin<'_>,
) -> Result<Option<Part>, Flaw> {
    let Some(&first) = records.first() else {
        return Ok(iam::group_address(origin).map(|address| Part::Group(Group::empty(address))));
    };
    let part = if description::is_one(first) {
        Part::Descriptions(
            records.iter().map(|&record| description::read(record)).collect::<Result<_, _>>()?,
        )
    } else if first.has("dagid") {
        Part::Dags(dags::read(records)?)
    } else if let Some(part) = iam::recognise(first, records, origin)? {
        part
    } else if people::is_one(first, table) {
        Part::People(people::read(records, table)?)
    } else if let Some(roles) = roles::read(records, table, origin)? {
        Part::Roles(roles)
    } else {
        let urls: Vec<_> =
            records.iter().map(|record| record.text(&["url", "storageurl"])).collect();
        return Ok(dags::listing(urls.iter().filter_map(|url| url.strip_prefix("gs://")))
            .map(Part::Listing));
    };
    Ok(Some(part))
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
