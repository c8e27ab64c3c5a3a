//! Decides what each column of a sheet means. Where a wrong guess would give or take a role, it asks.

use super::Known;
use super::cells::{flag, is_active, is_removal, role_names};
use super::headings::{ACTION, COUNTERS, ENVIRONMENT, INACTIVE, STATUS, is_own_address};
use crate::import::choices::{Column, ColumnQuestion, Meaning};
use crate::import::text::{Header, Record, Row, Sheet, address, is_among, plain, unnumbered};
use crate::text::words::some_of;
use std::collections::BTreeSet;

const EXAMPLES: usize = 3;
const EXAMPLE_CHARS: usize = 40;

/// What one pass over the rows finds in a column.
#[derive(Default)]
struct Tally<'a> {
    examples: Vec<&'a str>,
    addresses: usize,
    /// Cells that are a tick, or start with one.
    ticks: usize,
    /// Cells that are neither a tick, a no, nor empty.
    others: usize,
    first_other: &'a str,
    has_removal: bool,
}

fn tallies(sheet: &Sheet) -> Vec<Tally<'_>> {
    let mut tallies: Vec<Tally<'_>> = sheet.headings.iter().map(|_| Tally::default()).collect();
    for row in &sheet.rows {
        for (cell, tally) in row.cells().zip(&mut tallies).filter(|(cell, _)| !cell.is_empty()) {
            if tally.examples.len() < EXAMPLES && !tally.examples.contains(&cell) {
                tally.examples.push(cell);
            }
            match flag(cell) {
                Some(is_ticked) => tally.ticks += usize::from(is_ticked),
                None => {
                    let word = cell.split([' ', ',', '(', '?', '*']).next().unwrap_or(cell);
                    tally.ticks += usize::from(word != "1" && flag(word) == Some(true));
                    tally.addresses += usize::from(address(cell).is_some());
                    tally.has_removal |= is_removal(cell);
                    tally.others += 1;
                    if tally.first_other.is_empty() {
                        tally.first_other = cell;
                    }
                }
            }
        }
    }
    tallies
}

/// The columns, and whether anything in them is a role that is known.
pub struct Decided {
    pub columns: Vec<Column>,
    pub names_a_role: bool,
}

/// `chosen` has the user's word on each column, where there is one.
pub fn decide(sheet: &Sheet, chosen: &[Option<Meaning>], known: &Known) -> Decided {
    let tallies = tallies(sheet);
    let candidates = sheet.headings.iter().zip(&tallies).zip(chosen).enumerate();
    let candidates: Vec<Candidate<'_>> = candidates
        .map(|(at, ((heading, tally), &chosen))| Candidate { at, heading, tally, chosen })
        .collect();
    let reader = Reader::new(sheet, &candidates, known);
    let column = |candidate: &Candidate<'_>| Column {
        heading: candidate.heading.to_owned(),
        examples: candidate.tally.examples.iter().map(|example| shortened(example)).collect(),
        meaning: candidate.chosen.map_or_else(|| reader.meaning(candidate), Ok),
    };
    let names_a_role = |candidate: &Candidate<'_>| {
        known.has(candidate.heading)
            || candidate.lists_roles() && reader.names(candidate).iter().any(|name| known.has(name))
    };
    Decided {
        columns: candidates.iter().map(column).collect(),
        names_a_role: candidates.iter().any(names_a_role),
    }
}

fn shortened(cell: &str) -> String {
    let mut short: String = cell.chars().take(EXAMPLE_CHARS).collect();
    if short.len() < cell.len() {
        short.push('…');
    }
    short.replace('\n', " ")
}

struct Candidate<'a> {
    at: usize,
    heading: &'a str,
    tally: &'a Tally<'a>,
    chosen: Option<Meaning>,
}

impl Candidate<'_> {
    fn is_among(&self, names: &[&str]) -> bool {
        is_among(self.heading, names)
    }

    /// `Role 1` and `Role 2` are of one family, and `Airflow roles` is of another.
    fn family(&self) -> String {
        plain(unnumbered(self.heading)).collect()
    }

    fn lists_roles(&self) -> bool {
        Record::ROLES.contains(&&*self.family())
    }

    /// The lower, the surer that its addresses are the people's own. Other headings come last.
    fn address_rank(&self) -> usize {
        let mut named = Record::EMAIL.iter().chain(Record::PERSON);
        named.position(|name| self.is_among(&[name])).unwrap_or(usize::MAX)
    }
}

/// What holds for the sheet as a whole.
struct Reader<'a> {
    sheet: &'a Sheet,
    known: &'a Known,
    /// The likeliest columns for the addresses, if the user has chosen none.
    addresses: Vec<usize>,
    /// The families of the columns that may list roles.
    families: BTreeSet<String>,
    /// Whether a heading or the user has said where the roles are listed.
    has_list: bool,
    /// Whether a column of ticks is headed by a known role.
    has_ticked_role: bool,
}

impl<'a> Reader<'a> {
    fn new(sheet: &'a Sheet, all: &[Candidate<'_>], known: &'a Known) -> Self {
        let is_chosen = |meaning| all.iter().any(|column| column.chosen == Some(meaning));
        let open = || all.iter().filter(|column| column.chosen.is_none());

        let with_addresses = || open().filter(|column| column.tally.addresses > 0);
        let best = with_addresses().map(Candidate::address_rank).min();
        let best = best.filter(|_| !is_chosen(Meaning::Email));
        let addresses = with_addresses().filter(|column| Some(column.address_rank()) == best);

        let lists = || all.iter().filter(|column| column.lists_roles());
        let chosen = lists().filter(|column| column.chosen == Some(Meaning::Roles));
        let mut families: BTreeSet<String> = chosen.map(Candidate::family).collect();
        if families.is_empty() {
            families
                .extend(lists().filter(|column| column.chosen.is_none()).map(Candidate::family));
            if families.iter().any(|family| family.starts_with("airflow")) {
                families.retain(|family| family.starts_with("airflow"));
            }
        }
        Self {
            sheet,
            known,
            addresses: addresses.map(|column| column.at).collect(),
            has_list: !families.is_empty() || is_chosen(Meaning::Roles),
            families,
            has_ticked_role: all.iter().any(|it| it.tally.ticks > 0 && known.has(it.heading)),
        }
    }

    fn meaning(&self, column: &Candidate<'_>) -> Result<Meaning, ColumnQuestion> {
        if self.addresses.contains(&column.at) {
            return self.addresses(column);
        }
        if column.lists_roles() {
            return self.listed_roles(column);
        }
        let by_heading = [
            (Record::FIRST_NAME, Meaning::FirstName),
            (Record::LAST_NAME, Meaning::LastName),
            (&["name", "fullname", "displayname"], Meaning::Name),
            (&["username"], Meaning::Username),
        ];
        if let Some((_, meaning)) = by_heading.iter().find(|(names, _)| column.is_among(names)) {
            return Ok(*meaning);
        }
        if column.tally.examples.is_empty() && !self.known.has(column.heading)
            || column.tally.addresses > 0
        {
            return Ok(Meaning::Ignore);
        }
        if self.sheet.header == Header::Missing {
            return self.unheaded(column);
        }
        if !self.known.has(column.heading) {
            if column.is_among(Record::ACTIVE) || column.is_among(STATUS) {
                return self.active(column);
            }
            if let Some(why) = self.limits_rows(column) {
                return ask(Meaning::Ignore, why);
            }
        }
        let ticks = self.ticks(column)?;
        if ticks == Meaning::Ignore && !self.has_list && !self.has_ticked_role {
            return self.under_another_heading(column);
        }
        Ok(ticks)
    }

    fn addresses(&self, column: &Candidate<'_>) -> Result<Meaning, ColumnQuestion> {
        if self.addresses.len() > 1 {
            return ask(Meaning::Email, "another column has addresses too".into());
        }
        let is_own = self.sheet.header == Header::Missing
            || column.is_among(Record::EMAIL)
            || column.is_among(Record::PERSON)
            || is_own_address(column.heading);
        if !is_own {
            let why = "its addresses may not be those of the people who get the roles";
            return ask(Meaning::Email, why.into());
        }
        Ok(Meaning::Email)
    }

    fn active(&self, column: &Candidate<'_>) -> Result<Meaning, ColumnQuestion> {
        let Some(odd) = self.cells(column).find(|cell| is_active(cell).is_none()) else {
            return Ok(Meaning::Active);
        };
        let odd = shortened(odd);
        ask(Meaning::Ignore, format!("it has {odd:?}; write active or inactive, or ignore it"))
    }

    /// Why not every row may mean "this person has these roles here", if the column suggests that.
    fn limits_rows(&self, column: &Candidate<'_>) -> Option<String> {
        if column.is_among(ENVIRONMENT) {
            let is_other = |cell: &&str| !cell.eq_ignore_ascii_case(&self.known.environment);
            let other = shortened(self.cells(column).find(is_other)?);
            return Some(format!(
                "it has {other:?}, which may be another environment; delete such rows, or ignore it to count every row"
            ));
        }
        let says_something = column.tally.ticks + column.tally.others > 0;
        let is_about_change = column.is_among(ACTION) || column.is_among(INACTIVE);
        if column.tally.has_removal || is_about_change && says_something {
            return Some("it may take access away, but each row gives the roles that it lists; list only what people are to have, then ignore it".into());
        }
        None
    }

    /// Those that are filled in.
    fn cells(&self, column: &Candidate<'_>) -> impl Iterator<Item = &'a str> {
        let at = column.at;
        self.sheet.rows.iter().map(move |row| row.cell(at)).filter(|cell| !cell.is_empty())
    }

    /// The different names in a column.
    fn names(&self, column: &Candidate<'_>) -> BTreeSet<&'a str> {
        self.sheet.rows.iter().flat_map(|row| role_names(row.cell(column.at))).collect()
    }

    fn listed_roles(&self, column: &Candidate<'_>) -> Result<Meaning, ColumnQuestion> {
        let family = column.family();
        if !self.families.contains(&family) {
            return Ok(Meaning::Ignore);
        }
        if self.families.len() > 1 {
            return ask(Meaning::Roles, "another column may hold the roles".into());
        }
        if family == "role" && self.has_ticked_role {
            return ask(Meaning::Roles, "it may hold job titles, as roles are ticked".into());
        }
        // One title is enough: the Admin beside it may be a title too.
        let may_be_title = |name: &&str| match &*family {
            _ if self.known.has(name) => false,
            "role" => self.known.doubts(name) || name.starts_with(char::is_uppercase),
            "roles" => name.contains(' '),
            _ => false,
        };
        let titles: Vec<_> = self.names(column).into_iter().filter(may_be_title).collect();
        if !titles.is_empty() {
            let titles = some_of(titles.iter(), 3);
            return ask(Meaning::Roles, format!("it may hold job titles, such as {titles}"));
        }
        Ok(Meaning::Roles)
    }

    fn ticks(&self, column: &Candidate<'_>) -> Result<Meaning, ColumnQuestion> {
        let Tally { ticks, others, first_other, .. } = *column.tally;
        let is_role = self.known.has(column.heading);
        let looks_ticked = ticks > 0 && ticks >= others;
        if self.has_list {
            // A column called Role has been asked about instead.
            if !is_role || ticks == 0 {
                return Ok(Meaning::Ignore);
            } else if !self.families.contains("role") {
                return ask(Meaning::Ticks, "another column lists roles too".into());
            }
        }
        if !is_role && (!looks_ticked || COUNTERS.contains(&&*column.family())) {
            Ok(Meaning::Ignore)
        } else if others > 0 {
            let odd = shortened(first_other);
            ask(Meaning::Ticks, format!("it has {odd:?}, which is neither a tick nor empty"))
        } else if !is_role && self.known.doubts(column.heading) {
            ask(Meaning::Ticks, "it has ticks, but no role has its name".into())
        } else {
            Ok(Meaning::Ticks)
        }
    }

    /// With no header, only the values can show that a column holds roles.
    fn unheaded(&self, column: &Candidate<'_>) -> Result<Meaning, ColumnQuestion> {
        let starts_with_role =
            |row: &Row| role_names(row.cell(1)).next().is_none_or(|name| self.known.has(name));
        let is_list = self.addresses == [0] && self.sheet.rows.iter().all(starts_with_role);
        let is_odd =
            |name: &&str| self.known.doubts(name) || !name.starts_with(char::is_alphabetic);
        if is_list && !self.names(column).iter().any(is_odd) {
            return Ok(Meaning::Roles);
        }
        ask(Meaning::Roles, "the sheet has no header that says what it holds".into())
    }

    /// A column such as Access or Team may be where the roles are, or only share their names.
    fn under_another_heading(&self, column: &Candidate<'_>) -> Result<Meaning, ColumnQuestion> {
        let names = self.names(column);
        let roles: Vec<_> = names.iter().filter(|name| self.known.has(name)).collect();
        if roles.is_empty() {
            return Ok(Meaning::Ignore);
        }
        let roles = some_of(roles.iter(), 3);
        ask(Meaning::Roles, format!("it is not called Roles, but it has {roles}"))
    }
}

fn ask(likely: Meaning, why: String) -> Result<Meaning, ColumnQuestion> {
    Err(ColumnQuestion { why, likely })
}
