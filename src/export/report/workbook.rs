//! A sheet for each team, and a row for each person. Every cell is written as text, never as a formula.

use super::roster::{Entry, rosters};
use crate::engine::Engine;
use crate::model::{Environment, User, WorkbookWords as Words};
use rust_xlsxwriter::{
    Color, DataValidation, DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet,
    XlsxError,
};
use std::collections::BTreeSet;

/// Each heading, with its column's width.
const COLUMNS: [(&str, u8); 9] = [
    (Words::EMAIL, 34),
    ("Name", 20),
    ("All roles", 18),
    ("Groups", 28),
    ("Privileged abilities", 30),
    ("Last active", 13),
    (Words::UNDER_REVIEW, 20),
    (Words::DECISION, 16),
    ("Comment", 36),
];
const DECISION_COLUMN: u16 = 7;
/// Excel's limits.
const NAME_CHARS: usize = 31;
const CELL_CHARS: usize = 32_767;

const INSTRUCTIONS: [&str; 4] = [
    "On your team's sheet, write Keep or Revoke for each person. An empty cell changes nothing.",
    "Revoke takes away the roles under review on that row. To revoke only some, delete the others from that cell.",
    "It does not change groups or IAM. Last active is a sign-in or a logged action; viewing a DAG is not logged.",
    "Save the whole workbook as .xlsx, and give it back to Rolecall, which drafts the revocations.",
];

pub fn workbook(engine: &Engine) -> Result<Vec<u8>, XlsxError> {
    let environment = engine.environment();
    let mut book = Workbook::new();
    // The library would ask for the time, and the same environment should give the same bytes.
    let made = ExcelDateTime::parse_from_str(
        &environment.collected.map_or("2000-01-01".to_owned(), |date| date.to_string()),
    )?;
    book.set_properties(&DocProperties::new().set_title(Words::TITLE).set_creation_datetime(&made));
    about(book.add_worksheet().set_name(Words::ABOUT)?, environment)?;
    // Excel keeps the name History for itself.
    let mut taken = BTreeSet::from([Words::ABOUT.to_lowercase(), "history".to_owned()]);
    for (team, entries) in rosters(engine) {
        let sheet = book.add_worksheet().set_name(sheet_name(team, &mut taken))?;
        team_sheet(sheet, &entries, environment)?;
    }
    book.save_to_buffer()
}

fn about(sheet: &mut Worksheet, environment: &Environment) -> Result<(), XlsxError> {
    let (address, bold) = (&environment.address, Format::new().set_bold());
    sheet.set_column_width(0, 14)?.set_screen_gridlines(false);
    sheet.write_string_with_format(0, 0, Words::TITLE, &bold.clone().set_font_size(16))?;
    let [project, location, name] = Words::ADDRESS;
    let collected = super::collected(environment);
    let facts = [
        (name, &address.name),
        (project, &address.project),
        (location, &address.location),
        ("Collected", &collected),
    ];
    for (row, (label, value)) in (2..).zip(facts) {
        sheet.write_string_with_format(row, 0, label, &bold)?.write_string(row, 1, value)?;
    }
    for (row, instruction) in (7..).zip(INSTRUCTIONS) {
        sheet.write_string(row, 0, instruction)?;
    }
    Ok(())
}

fn team_sheet(
    sheet: &mut Worksheet,
    entries: &[Entry<'_>],
    environment: &Environment,
) -> Result<(), XlsxError> {
    let heading = Format::new().set_bold().set_background_color(Color::RGB(0xF1_F3_F6));
    let plain = Format::new().set_text_wrap().set_align(FormatAlign::Top).set_num_format("@");
    let to_fill = plain.clone().set_background_color(Color::RGB(0xFD_F2_D9));
    for (column, (title, width)) in (0..).zip(COLUMNS) {
        sheet
            .set_column_width(column, width)?
            .write_string_with_format(0, column, title, &heading)?;
    }
    for (row, entry) in (1..).zip(entries) {
        for (column, text) in (0..).zip(cells(entry, environment)) {
            let text: String = text.chars().take(CELL_CHARS).collect();
            let format = if column == DECISION_COLUMN { &to_fill } else { &plain };
            sheet.write_string_with_format(row, column, text, format)?;
        }
    }
    let (last_row, choices) = (
        entries.len() as u32,
        DataValidation::new().allow_list_strings(&[Words::KEEP, Words::REVOKE])?,
    );
    sheet.add_data_validation(1, DECISION_COLUMN, last_row, DECISION_COLUMN, &choices)?;
    sheet.set_freeze_panes(1, 1)?.autofilter(0, 0, last_row, COLUMNS.len() as u16 - 1)?;
    Ok(())
}

fn cells(entry: &Entry<'_>, environment: &Environment) -> [String; COLUMNS.len()] {
    let lines = |roles: &[&crate::model::RoleName]| {
        roles.iter().map(|role| &***role).collect::<Vec<_>>().join("\n")
    };
    let email = &entry.person.email;
    [
        email.to_string(),
        environment.users.get(email).and_then(User::full_name).unwrap_or_default(),
        lines(&entry.roles),
        entry.groups.join("\n"),
        entry.privileges.join("\n"),
        super::last_active(environment, email),
        lines(&entry.under_review),
        String::new(),
        String::new(),
    ]
}

/// A name that Excel takes, and that no other sheet has in any case.
fn sheet_name(team: &str, taken: &mut BTreeSet<String>) -> String {
    let (local_part, _) = team.split_once('@').unwrap_or((team, ""));
    let plain = local_part.replace(|c: char| c.is_control() || "[]:*?/\\'".contains(c), "_");
    let mut number = 1;
    loop {
        let suffix =
            if number == 1 && !plain.is_empty() { String::new() } else { format!(" ({number})") };
        let name: String =
            plain.chars().take(NAME_CHARS - suffix.len()).chain(suffix.chars()).collect();
        if taken.insert(name.to_lowercase()) {
            return name;
        }
        number += 1;
    }
}
