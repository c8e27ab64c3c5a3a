//! `users list`, `users export`, and a spreadsheet of people and roles.

use super::{check_encoding, flaw_in};
use crate::import::report::Flaw;
use crate::import::text::{Record, Table, scalar};
use crate::model::{Email, RoleName, User};
use rustc_hash::FxHashMap;
use serde_json::Value;

#[derive(Debug, Default)]
pub struct People {
    pub users: Vec<User>,
    /// A sheet was typed by someone, and need not list everyone.
    pub is_sheet: bool,
    pub has_active_flag: bool,
    /// Only Airflow 1 heads its table so.
    pub is_from_airflow_1: bool,
    pub may_lack_spaces: bool,
    pub left_out: Vec<Flaw>,
}

const ACTIVE: &[&str] = &["active", "isactive"];
const FIRST_NAME: &[&str] = &["firstname", "givenname", "first"];
const LAST_NAME: &[&str] = &["lastname", "surname", "familyname", "last"];
const FULL_NAME: &[&str] = &["name", "fullname", "displayname"];

pub fn is_one(record: Record<'_>, table: Option<&Table>) -> bool {
    let has_roles = record.all(Record::ROLES).next().is_some();
    let has_email = record.get(Record::EMAIL).is_some();
    has_email && table.is_some() || has_roles && (has_email || record.get(Record::PERSON).is_some())
}

pub fn read(records: &[Record<'_>], table: Option<&Table>) -> Result<People, Flaw> {
    let has = |names| records.first().is_some_and(|first| first.get(names).is_some());
    let mut people = People {
        is_sheet: !(has(&["username"]) && has(&["email"])),
        has_active_flag: has(ACTIVE),
        is_from_airflow_1: table.is_some_and(|table| {
            !table.is_sheet && table.headings.starts_with(&["Id".into(), "Username".into()])
        }),
        may_lack_spaces: table.is_some_and(|table| table.may_lack_spaces),
        ..People::default()
    };
    let ticked = if records.first().is_some_and(|first| first.all(Record::ROLES).next().is_some()) {
        Vec::new()
    } else {
        ticked_columns(records)?
    };
    let mut places = FxHashMap::default();
    for (index, &record) in records.iter().enumerate() {
        let found = if people.is_sheet { from_sheet(record) } else { from_airflow(record) };
        let mut user = match found {
            Some(user) => user,
            None if people.is_sheet => {
                people.left_out.push(Flaw::skipped(record.line, "the row has no e-mail address"));
                continue;
            }
            None => return Err(flaw_in(record, index, "has neither an e-mail nor a username")),
        };

        user.roles =
            record.all(Record::ROLES).flat_map(|roles| roles_in(roles, people.is_sheet)).collect();
        let is_ticked = |role: &&&str| {
            record.value.get(**role).and_then(scalar).is_some_and(|cell| flag(&cell) == Some(true))
        };
        user.roles.extend(ticked.iter().filter(is_ticked).map(|&role| role.into()));
        let active = record.text(ACTIVE);
        user.inactive = !active.is_empty() && flag(&active) == Some(false);
        check_encoding(record, index, &user.email)?;
        user.roles.iter().try_for_each(|role| check_encoding(record, index, role))?;
        // A sheet may give each role a row of its own.
        let place = *places.entry(user.email.clone()).or_insert(people.users.len());
        match people.users.get_mut(place) {
            Some(earlier) if earlier.username == user.username => earlier.roles.extend(user.roles),
            Some(_) => {
                return Err(flaw_in(record, index, &format!("repeats the e-mail {}", user.email)));
            }
            None => people.users.push(user),
        }
    }
    if people.users.is_empty() {
        return Err(Flaw::damaged(None, "no row of the sheet has an e-mail address"));
    }
    Ok(people)
}

/// Airflow's record as it is, whatever its e-mail column holds.
fn from_airflow(record: Record<'_>) -> Option<User> {
    let (email, username) = (record.text(&["email"]), record.text(&["username"]));
    let email = [email.trim(), username.trim()].into_iter().find(|name| !name.is_empty())?;
    Some(User {
        username: if username.trim().is_empty() { email } else { username.trim() }.into(),
        first_name: record.text(FIRST_NAME).into(),
        last_name: record.text(LAST_NAME).into(),
        ..User::pre_registered(email.into())
    })
}

fn from_sheet(record: Record<'_>) -> Option<User> {
    let cells = Record::EMAIL.iter().chain(Record::PERSON).map(|name| record.text(&[name]));
    let mut user = User::pre_registered(cells.into_iter().find_map(|cell| address(&cell))?);
    let (first, last, full) =
        (record.text(FIRST_NAME), record.text(LAST_NAME), record.text(FULL_NAME));
    if !first.is_empty() {
        (user.first_name, user.last_name) = (first.into(), last.into());
    } else if !full.is_empty() {
        let (first, last) = full.split_once(' ').unwrap_or((&full, ""));
        (user.first_name, user.last_name) = (first.into(), last.into());
    }
    Some(user)
}

/// `ana@example.com`, `Ana <ana@example.com>`, `mailto:…` or `user:…`. Google ignores its case.
fn address(cell: &str) -> Option<Email> {
    let cell = cell.trim();
    if cell.starts_with("principal://") {
        return Some(cell.into());
    }
    let bare = cell.rsplit(['<', ':']).next()?.trim_end_matches('>').trim();
    Some(Email::from(bare.to_lowercase())).filter(Email::is_address)
}

/// A list, or a cell such as `Op,finance`, `['Op', 'finance']`, `[Op, finance]` or `Op; finance`.
fn roles_in(field: Record<'_>, is_sheet: bool) -> Vec<RoleName> {
    let Value::String(cell) = field.value else {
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
        _ if is_sheet => list.split([',', ';', '|', '\n', '、']).collect(),
        _ => list.split([',', ';']).collect(),
    };
    let names = names.into_iter().map(|name| name.trim().trim_matches(['\'', '"']));
    let is_blank = |name: &str| {
        name.is_empty()
            || is_sheet && matches!(&*name.to_lowercase(), "-" | "–" | "—" | "n/a" | "none")
    };
    names.filter(|name| !is_blank(name)).map(RoleName::from).collect()
}

fn flag(cell: &str) -> Option<bool> {
    match &*cell.trim().to_lowercase() {
        "x" | "y" | "yes" | "true" | "1" | "✓" | "✔" | "✅" | "○" => Some(true),
        "" | "n" | "no" | "false" | "0" | "-" => Some(false),
        _ => None,
    }
}

/// In a sheet with a column for each role, those that hold nothing but ticks.
fn ticked_columns<'a>(records: &[Record<'a>]) -> Result<Vec<&'a str>, Flaw> {
    let flags = |heading: &'a str| {
        records.iter().map(move |record| {
            record.value.get(heading).and_then(scalar).and_then(|cell| flag(&cell))
        })
    };
    let fields = records.first().into_iter().flat_map(|first| {
        let others: Vec<_> =
            [ACTIVE, &["id"]].iter().filter_map(|names| first.get(names)).collect();
        first.fields().filter(move |(_, field)| {
            !others.iter().any(|other| std::ptr::eq(other.value, field.value))
        })
    });
    let ticked: Vec<&str> = fields
        .map(|(heading, _)| heading)
        .filter(|heading| {
            flags(heading).all(|flag| flag.is_some())
                && flags(heading).any(|flag| flag == Some(true))
        })
        .collect();
    match ticked.is_empty() {
        true => Err(Flaw::foreign("the list of people has no column called Roles")),
        false => Ok(ticked),
    }
}
