//! `roles list`, `roles export`, and permissions copied from Airflow's UI.

use super::{Origin, check_encoding, flaw_in, is_named};
use crate::catalog::Composer;
use crate::import::{
    report::Flaw,
    text::{Record, Table, UiList},
};
use crate::model::{Permission, RoleName};
use crate::text::words::count;
use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub struct Roles {
    /// Those tied to one DAG included. Every list is empty where only names were given.
    pub held: BTreeMap<RoleName, Vec<Permission>>,
    pub has_permissions: bool,
    pub may_lack_spaces: bool,
    /// Whether it is a page or may have been cut off.
    pub is_partial: bool,
    /// The role at which a table that may have been cut off ends. It may hold more than is listed.
    pub cut_at: Option<RoleName>,
}

impl Roles {
    /// Whether it lists every role, bar those with no permission. `roles export` has no built-in ones.
    pub fn is_whole(&self) -> bool {
        let has = |role: &&str| self.held.contains_key(*role);
        !self.is_partial && ["Admin", "Op", "User", "Viewer"].iter().all(has)
    }

    pub fn summary(&self) -> String {
        let roles = count(self.held.len(), "role");
        if !self.has_permissions {
            return format!("{roles}, names only");
        }
        let permissions = count(self.held.values().map(Vec::len).sum(), "permission");
        format!("{roles} with {permissions}")
    }

    fn add(&mut self, role: &str, permissions: impl IntoIterator<Item = Permission>) {
        let kept = permissions.into_iter().filter(|permission| !Composer::manages(permission));
        self.held.entry(role.into()).or_default().extend(kept);
    }
}

pub fn read(
    records: &[Record<'_>],
    table: Option<&Table>,
    origin: Origin<'_>,
) -> Result<Option<Roles>, Flaw> {
    let is_bare_name =
        |record: &Record<'_>| record.value.as_str().is_some_and(|name| !name.contains(['@', '/']));
    let is_name = |record: &Record<'_>| record.has("name") && record.fields().count() == 1;
    let has_permissions = records.first().is_some_and(|first| {
        first.has("name")
            && (first.has("resource") && first.has("action")
                || first.list("actions").any(|pair| pair.has("resource")))
    });
    if !(has_permissions || records.iter().all(is_bare_name) || records.iter().all(is_name)) {
        return Ok(None);
    }
    let may_lack_spaces = table.is_some_and(|table| table.may_lack_spaces);
    let mut roles = Roles { has_permissions, may_lack_spaces, ..Roles::default() };
    for (index, &record) in records.iter().enumerate() {
        let name = record.value.as_str().map_or_else(|| record.text(&["name"]), Into::into);
        if name.trim().is_empty() {
            return Err(flaw_in(record, index, "has no role's name"));
        }
        check_encoding(record, index, &name)?;
        roles.add(&name, permissions(record).map_err(|why| flaw_in(record, index, why))?);
    }
    // Any list of words has the form of an export of names, so one in a folder must show that it is one.
    let is_meant = is_named(origin.file) || origin.file.to_ascii_lowercase().contains("role");
    if !(has_permissions || is_meant || roles.is_whole()) {
        return Ok(None);
    }
    if table.is_some_and(|table| table.may_be_cut_off) {
        roles.cut_at = records.last().map(|last| (*last.text(&["name"])).into());
    }
    Ok(Some(roles))
}

fn permissions(record: Record<'_>) -> Result<Vec<Permission>, &'static str> {
    // Airflow's REST API nests each name: `{"action": {"name": …}, "resource": {"name": …}}`.
    let nested = record.list("actions").map(|pair| {
        let name = |part| {
            pair.get(&[part]).map(|part| part.text(&["name"])).filter(|name| !name.is_empty())
        };
        let (action, resource) =
            name("action").zip(name("resource")).ok_or("has an action without a name")?;
        Ok(Permission::new(&action, &resource))
    });
    let mut permissions = nested.collect::<Result<Vec<_>, &str>>()?;
    let resource = record.text(&["resource"]);
    let lists = record.list("action").filter_map(|actions| actions.value.as_str());
    let actions: Vec<&str> = lists
        .flat_map(|list| list.split(','))
        .map(str::trim)
        .filter(|action| !action.is_empty())
        .collect();
    match (resource.trim(), actions.is_empty()) {
        // How `roles export` writes a role with no permission.
        ("", _) => {}
        (_, true) => return Err("has a resource but no action"),
        (resource, false) => permissions.extend(
            actions.iter().map(|action| Permission::new(&action.to_ascii_lowercase(), resource)),
        ),
    }
    Ok(permissions)
}

pub fn from_ui(lists: &[UiList], origin: Origin<'_>) -> Result<Roles, Flaw> {
    let mut roles = Roles { has_permissions: true, ..Roles::default() };
    for list in lists {
        let named_by_file = origin.stem().filter(|_| lists.len() == 1);
        let role = list.role.as_deref().or(named_by_file).ok_or_else(|| {
            Flaw::damaged(
                Some(list.line),
                "these permissions name no role; write its name on a line above them",
            )
        })?;
        roles.add(role, list.permissions.iter().cloned());
    }
    Ok(roles)
}
