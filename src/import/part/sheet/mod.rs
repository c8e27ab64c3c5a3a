//! A spreadsheet of people and their roles.

mod cells;
mod columns;
mod headings;

pub use cells::is_active;

use super::people::{People, Source};
use super::{Parts, Roles, is_named, mangled};
use crate::catalog::Catalog;
use crate::engine::Settings;
use crate::import::choices::{ColumnChoice, Meaning, SheetReading};
use crate::import::report::Flaw;
use crate::import::text::{Header, Row, Sheet, address};
use crate::model::{Email, Environment, Release, RoleName, User};
use crate::workspace::names_every_role;
use cells::{flag, is_placeholder, role_names};
use rustc_hash::{FxHashMap, FxHashSet};

/// The environment and the roles that a sheet is expected to name.
pub struct Known {
    /// Its name. Empty if that is not known.
    environment: String,
    /// Of the roles, in lower case.
    names: FxHashSet<String>,
    /// Whether there are no others.
    is_whole: bool,
}

impl Known {
    pub fn new(base: Option<&Environment>, parts: &Parts) -> Self {
        let exported = &parts.roles;
        let described = parts.descriptions.first().map(|description| &description.address);
        let address = described.or(base.map(|base| &base.address));
        let usual = crate::engine::fresh(Release::DEFAULT);
        let built_in = Catalog::of(Release::DEFAULT).roles.iter();
        let roles = built_in.chain(base.into_iter().flat_map(|base| base.roles.iter()));
        let names = roles
            .map(|role| &*role.name)
            .chain(exported.iter().flat_map(|roles| roles.held.keys()).map(|name| &**name))
            .chain([Settings::of(&usual).composer.no_dags_role]);
        Self {
            environment: address.map(|address| address.name.clone()).unwrap_or_default(),
            names: names.map(str::to_lowercase).collect(),
            is_whole: exported.iter().any(Roles::is_whole) || base.is_some_and(names_every_role),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.names.contains(&name.to_lowercase())
    }

    /// Whether a name is unlikely to be a role's. One with a space is more often a title.
    fn doubts(&self, name: &str) -> bool {
        !self.has(name) && (self.is_whole || name.contains(' '))
    }
}

/// The column that a choice is about, if the sheet has it.
pub fn chosen_column(choice: &ColumnChoice, file: &str, sheet: &Sheet) -> Option<usize> {
    if choice.file.as_ref().is_some_and(|chosen| chosen != file) {
        return None;
    }
    let column = choice.column.trim();
    let by_number = || column.parse::<usize>().ok()?.checked_sub(1);
    let by_heading = sheet.headings.iter().position(|heading| heading.eq_ignore_ascii_case(column));
    by_heading.or_else(by_number).filter(|&at| at < sheet.headings.len())
}

/// What the columns mean. A sheet that merely lies in a folder, such as a list of customers, is not
/// asked about unless it names a role.
pub fn columns(
    file: &str,
    sheet: &Sheet,
    choices: &[ColumnChoice],
    known: &Known,
) -> Result<SheetReading, Flaw> {
    let mut chosen = vec![None; sheet.headings.len()];
    for choice in choices {
        if let Some(place) = chosen_column(choice, file, sheet).and_then(|at| chosen.get_mut(at)) {
            *place = Some(choice.meaning);
        }
    }
    let decided = columns::decide(sheet, &chosen, known);
    let reading = SheetReading { file: file.to_owned(), columns: decided.columns };
    let has = |meaning| reading.columns.iter().any(|column| column.meaning == Ok(meaning));
    let is_clear = has(Meaning::Roles) && has(Meaning::Email) && reading.questions().count() == 0;
    let is_meant = is_named(file)
        || is_clear
        || decided.names_a_role && (sheet.header == Header::Known || has(Meaning::Roles))
        || chosen.iter().any(Option::is_some);
    if is_meant { Ok(reading) } else { Err(Flaw::foreign(NO_ROLES)) }
}

const NO_ROLES: &str = "the list of people has no column called Roles";

/// A sheet's columns, by what they mean.
struct Layout {
    meanings: Vec<Meaning>,
    lists: Vec<usize>,
    ticks: Vec<(usize, RoleName)>,
}

impl Layout {
    fn new(reading: &SheetReading) -> Self {
        let mut layout = Self { meanings: Vec::new(), lists: Vec::new(), ticks: Vec::new() };
        for (at, column) in reading.columns.iter().enumerate() {
            let meaning = column.meaning.clone().unwrap_or(Meaning::Ignore);
            match meaning {
                Meaning::Roles => layout.lists.push(at),
                Meaning::Ticks => layout.ticks.push((at, column.heading.as_str().into())),
                _ => {}
            }
            layout.meanings.push(meaning);
        }
        layout
    }

    /// Of the first column with this meaning. Empty if there is none.
    fn cell<'a>(&self, row: &'a Row, meaning: Meaning) -> &'a str {
        self.meanings.iter().position(|&each| each == meaning).map_or("", |at| row.cell(at))
    }

    fn user(&self, row: &Row) -> Option<User> {
        let mut user = User::pre_registered(address(self.cell(row, Meaning::Email))?);
        let (first, full) = (self.cell(row, Meaning::FirstName), self.cell(row, Meaning::Name));
        if !first.is_empty() {
            user.first_name = first.into();
            user.last_name = self.cell(row, Meaning::LastName).into();
        } else if !full.is_empty() {
            let (first, last) = full.split_once(' ').unwrap_or((full, ""));
            (user.first_name, user.last_name) = (first.into(), last.into());
        }
        // Any other username is a company's own, and would lock its owner out of Composer.
        let username = self.cell(row, Meaning::Username);
        if username.starts_with(User::SUBJECT_PREFIX) {
            user.username = username.into();
        }
        user.inactive = is_active(self.cell(row, Meaning::Active)) == Some(false);

        let listed = self.lists.iter().flat_map(|&at| role_names(row.cell(at)));
        let ticked = self.ticks.iter().filter(|(at, _)| flag(row.cell(*at)) != Some(false));
        user.roles =
            listed.map(RoleName::from).chain(ticked.map(|(_, role)| role.clone())).collect();
        Some(user)
    }

    /// An empty cell of a list was not filled in, whereas a dash says "no role".
    fn lists_roles(&self, row: &Row) -> bool {
        self.lists.iter().any(|&at| !row.cell(at).is_empty())
    }

    /// Why a row cannot be read without guessing.
    fn fault(&self, row: &Row, user: &User, known: &Known) -> Option<String> {
        let mut listed = self.lists.iter().flat_map(|&at| role_names(row.cell(at)));
        if let Some(name) = listed.find(|name| is_placeholder(name) && !known.has(name)) {
            return Some(format!(
                "has {name:?} in place of a role; name the roles, or empty the cell to leave them as they are"
            ));
        }
        let active = self.cell(row, Meaning::Active);
        if !active.is_empty() && is_active(active).is_none() {
            return Some(format!("has {active:?} in place of active or inactive"));
        }
        let mut names = [&*user.email].into_iter().chain(user.roles.iter().map(|role| &**role));
        names.find_map(mangled)
    }
}

pub fn people(sheet: &Sheet, reading: &SheetReading, known: &Known) -> Result<People, Flaw> {
    let layout = Layout::new(reading);
    if layout.lists.is_empty() && layout.ticks.is_empty() {
        return Err(Flaw::foreign(NO_ROLES));
    }
    let mut people = People::new(Source::Sheet);
    people.ticked_roles = layout.ticks.iter().map(|(_, role)| role.clone()).collect();
    let mut places = FxHashMap::<Email, usize>::default();
    for row in &sheet.rows {
        let Some(user) = layout.user(row) else {
            people.left_out.push(Flaw::skipped(row.line, "the row has no e-mail address"));
            continue;
        };
        if let Some(why) = layout.fault(row, &user, known) {
            return Err(Flaw::damaged(row.line, format!("the row {why}")));
        }
        if layout.lists_roles(row) {
            people.with_listed_roles.insert(user.email.clone());
        }
        let says_active = !layout.cell(row, Meaning::Active).is_empty();
        let was_said = says_active && !people.with_active_cell.insert(user.email.clone());
        // A sheet may give each role a row of its own.
        let place = *places.entry(user.email.clone()).or_insert(people.users.len());
        match people.users.get_mut(place) {
            Some(earlier) if was_said && earlier.inactive != user.inactive => {
                let why = format!("the rows disagree on whether {} is active", user.email);
                return Err(Flaw::damaged(row.line, why));
            }
            Some(earlier) => {
                earlier.inactive |= user.inactive;
                earlier.roles.extend(user.roles);
            }
            None => people.users.push(user),
        }
    }
    if people.users.is_empty() {
        return Err(Flaw::damaged(None, "no row of the sheet has an e-mail address"));
    }
    Ok(people)
}
