//! How a spreadsheet was read, in words.

use crate::import::{Column, Meaning, SheetReading};
use crate::text::query::Choice;
use crate::text::words::some_of;

fn label(meaning: Meaning) -> &'static str {
    match meaning {
        Meaning::Email => "E-mail address",
        Meaning::Roles => "Names of roles",
        Meaning::Ticks => "Ticks for this role",
        Meaning::Name => "Name",
        Meaning::FirstName => "First name",
        Meaning::LastName => "Last name",
        Meaning::Username => "Username",
        Meaning::Active => "Active or not",
        Meaning::Ignore => "Ignore",
    }
}

/// What a column can be said to hold. One that is in question starts with no answer.
pub fn meanings(column: &Column) -> Vec<Choice> {
    let choice =
        |value: &str, label: &str| Choice { label: label.into(), ..Choice::new(value, "") };
    let mut choices = Vec::new();
    if column.meaning.is_err() {
        choices.push(choice("", "Choose…"));
    }
    choices.extend(Meaning::ALL.map(|meaning| choice(meaning.id(), label(meaning))));
    choices
}

/// `people.csv was read as: email from Email; roles from Airflow roles; ignored Team`
pub fn columns_as_read(sheet: &SheetReading) -> String {
    let with = |meaning: Meaning| {
        let columns = sheet.columns.iter().filter(|column| column.meaning == Ok(meaning));
        let headings: Vec<&str> = columns.map(|column| &*column.heading).collect();
        let some = some_of(headings.iter(), 8);
        match meaning {
            _ if headings.is_empty() => None,
            Meaning::Ignore => Some(format!("ignored {some}")),
            _ => Some(format!("{} from {some}", meaning.id())),
        }
    };
    let parts: Vec<String> = Meaning::ALL.into_iter().filter_map(with).collect();
    format!("{} was read as: {}", sheet.file, parts.join("; "))
}
