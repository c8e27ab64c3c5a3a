//! The spreadsheets of one import: which tab of a workbook counts, and whether all is settled.

use super::sheet::{self, Known};
use super::{Found, Part, Parts, file, is_named};
use crate::import::Options;
use crate::import::choices::TabChoice;
use crate::import::report::{Flaw, Gravity, ImportError, ImportReport};
use crate::import::text::{Header, Record, Sheet, Tab, is_among, unnumbered};

/// A sheet whose columns are not decided yet.
pub struct Waiting {
    pub file: String,
    pub sheet: Sheet,
}

pub fn read(
    sheets: Vec<Waiting>,
    parts: &mut Parts,
    options: &Options,
    report: &mut ImportReport,
) -> Result<(), ImportError> {
    if let Some(open) = report.workbooks.iter().find(|workbook| workbook.chosen.is_none()) {
        return Err(ImportError::WhichTab(open.file.clone()));
    }
    let choices = &options.sheets.columns;
    for choice in choices.iter().filter(|choice| choice.file.is_none()) {
        if sheets.iter().all(|it| sheet::chosen_column(choice, &it.file, &it.sheet).is_none()) {
            return Err(ImportError::NoSuchColumn(choice.column.clone()));
        }
    }
    if sheets.is_empty() {
        return Ok(());
    }
    let opened = parts.workspaces.first().map(|workspace| &**workspace.current());
    let known = Known::new(opened.or(options.base.as_ref()), parts);
    let mut outcome = Ok(());
    for Waiting { file, sheet } in sheets {
        let Ok(reading) = sheet::columns(&file, &sheet, choices, &known)
            .map_err(|flaw| report.problems.push(flaw.of(&file)))
        else {
            continue;
        };
        if reading.questions().next().is_some() {
            outcome = outcome.and(Err(ImportError::WhichColumns(file)));
        } else {
            match sheet::people(&sheet, &reading, &known) {
                Ok(people) => parts.add(Part::People(people), &file, report),
                Err(flaw) => report.problems.push(flaw.of(&file)),
            }
        }
        report.sheets.push(reading);
    }
    outcome
}

/// What a workbook's one tab of people holds. Several may be for several environments, or for
/// several years, so the user picks one.
pub fn of_workbook(
    file: &str,
    tabs: Vec<Tab>,
    options: &Options,
    report: &mut ImportReport,
) -> Result<Vec<Found>, Flaw> {
    let mut candidates = Vec::new();
    for tab in tabs {
        match file::of_text(file, &tab.csv, report) {
            Err(flaw) if flaw.gravity == Gravity::Foreign => {}
            found => candidates.push(Candidate { name: tab.name, found }),
        }
    }
    let is_chosen = |tab: &Candidate| {
        options.sheets.tab.as_ref().is_some_and(|chosen| chosen.eq_ignore_ascii_case(&tab.name))
    };
    if candidates.iter().any(Candidate::has_header) {
        candidates.retain(|tab| tab.has_header() || is_chosen(tab));
    }
    if candidates.len() > 1 {
        if !is_named(file) && !candidates.iter().any(Candidate::lists_roles) {
            return Err(Flaw::foreign("none of its tabs has a column called Roles"));
        }
        let tabs = candidates.iter().map(|tab| tab.name.clone()).collect();
        candidates.retain(is_chosen);
        let chosen = candidates.first().map(|tab| tab.name.clone());
        report.workbooks.push(TabChoice { file: file.to_owned(), tabs, chosen });
        return candidates.pop().map_or(Ok(Vec::new()), |tab| tab.found);
    }
    let only = candidates.pop().ok_or_else(|| Flaw::foreign("none of its tabs lists people"))?;
    only.found
}

struct Candidate {
    name: String,
    found: Result<Vec<Found>, Flaw>,
}

impl Candidate {
    fn sheets(&self) -> impl Iterator<Item = &Sheet> {
        self.found.iter().flatten().filter_map(|found| match &found.part {
            Part::Sheet(sheet) => Some(sheet),
            _ => None,
        })
    }

    fn has_header(&self) -> bool {
        self.sheets().all(|sheet| sheet.header == Header::Known)
    }

    fn lists_roles(&self) -> bool {
        let mut headings = self.sheets().flat_map(|sheet| &sheet.headings);
        headings.any(|heading| is_among(unnumbered(heading), Record::ROLES))
    }
}
