//! `users list`, `users export`, and the users of Airflow's REST API and UI.

use super::sheet::is_active;
use super::{check_encoding, flaw_in};
use crate::import::report::Flaw;
use crate::import::text::{Record, Table, is_airflows_users, scalar};
use crate::model::{Email, RoleName, User};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Debug)]
pub struct People {
    pub users: Vec<User>,
    pub source: Source,
    pub has_active_flag: bool,
    /// Only Airflow 1 heads its table so.
    pub is_from_airflow_1: bool,
    pub may_lack_spaces: bool,
    /// Those for whom a sheet lists roles, and so says that they have no others.
    pub with_listed_roles: FxHashSet<Email>,
    /// The roles that head a sheet's columns of ticks, which say nothing of any other role.
    pub ticked_roles: FxHashSet<RoleName>,
    /// Those of whom a sheet says whether they are active.
    pub with_active_cell: FxHashSet<Email>,
    pub left_out: Vec<Flaw>,
}

/// From the least authority to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// Typed by someone.
    Sheet,
    /// Airflow's records, but perhaps not all of them.
    PartOfList,
    WholeList,
}

impl People {
    pub fn new(source: Source) -> Self {
        Self {
            users: Vec::new(),
            source,
            has_active_flag: false,
            is_from_airflow_1: false,
            may_lack_spaces: false,
            with_listed_roles: FxHashSet::default(),
            ticked_roles: FxHashSet::default(),
            with_active_cell: FxHashSet::default(),
            left_out: Vec::new(),
        }
    }
}

/// Whether Airflow wrote it. In a table, only all of Airflow's headings show that.
pub fn is_airflows(record: Record<'_>, table: Option<&Table>) -> bool {
    match table {
        Some(table) => is_airflows_users(&table.headings),
        None => record.has("username") && record.has("email") && has_roles(record),
    }
}

/// Whether it is about a person, whoever wrote it.
pub fn is_one(record: Record<'_>, table: Option<&Table>) -> bool {
    let has_address = record.get(Record::EMAIL).or(record.get(Record::PERSON)).is_some();
    has_address && has_roles(record) || table.is_some_and(Table::is_about_people)
}

fn has_roles(record: Record<'_>) -> bool {
    record.all(Record::ROLES).next().is_some()
}

pub fn read(records: &[Record<'_>], table: Option<&Table>) -> Result<People, Flaw> {
    let mut people = People::new(Source::WholeList);
    people.has_active_flag = records.first().is_some_and(|it| it.get(Record::ACTIVE).is_some());
    if let Some(table) = table {
        people.is_from_airflow_1 = table.headings.starts_with(&["Id".into(), "Username".into()]);
        people.may_lack_spaces = table.may_lack_spaces;
    }
    let mut places = FxHashMap::default();
    for (index, &record) in records.iter().enumerate() {
        let user = user(record)
            .ok_or_else(|| flaw_in(record, index, "has neither an e-mail nor a username"))?;
        if !record.has("username") {
            return Err(flaw_in(record, index, "has no username; it may have been cut off"));
        }
        check_encoding(record, index, &user.email)?;
        user.roles.iter().try_for_each(|role| check_encoding(record, index, role))?;
        let place = *places.entry(user.email.clone()).or_insert(people.users.len());
        match people.users.get_mut(place) {
            Some(earlier) if earlier.username == user.username => earlier.roles.extend(user.roles),
            Some(_) => {
                return Err(flaw_in(record, index, &format!("repeats the e-mail {}", user.email)));
            }
            None => people.users.push(user),
        }
    }
    Ok(people)
}

/// Airflow's record as it is, whatever its e-mail column holds.
fn user(record: Record<'_>) -> Option<User> {
    let (email, username) = (record.text(&["email"]), record.text(&["username"]));
    let email = [email.trim(), username.trim()].into_iter().find(|name| !name.is_empty())?;
    let active = record.text(Record::ACTIVE);
    Some(User {
        email: email.into(),
        username: if username.trim().is_empty() { email } else { username.trim() }.into(),
        first_name: record.text(Record::FIRST_NAME).into(),
        last_name: record.text(Record::LAST_NAME).into(),
        roles: record.all(Record::ROLES).flat_map(roles_in).collect(),
        inactive: is_active(&active) == Some(false),
    })
}

/// A list, or a cell such as `Op,finance`, `['Op', 'finance']` or `[Op, finance]`.
fn roles_in(field: Record<'_>) -> Vec<RoleName> {
    let Some(cell) = field.value.as_str() else {
        let names =
            field.items().map(|item| scalar(item.value).unwrap_or_else(|| item.text(&["name"])));
        return names.filter(|name| !name.is_empty()).map(|name| (*name).into()).collect();
    };
    let list = cell.trim();
    let list = list.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(list);
    let names: Vec<&str> = match list.strip_prefix('\'').and_then(|list| list.strip_suffix('\'')) {
        Some(quoted) if !quoted.contains('"') => {
            quoted.split("', '").flat_map(|names| names.split("','")).collect()
        }
        _ => list.split([',', ';']).collect(),
    };
    let names = names.into_iter().map(|name| name.trim().trim_matches(['\'', '"']));
    names.filter(|name| !name.is_empty()).map(RoleName::from).collect()
}
