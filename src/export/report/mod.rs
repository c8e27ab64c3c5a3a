//! The access review: a report for the auditor, and a workbook for those who decide.
//!
//! Both are about the environment as it is. A draft has not been run, so it is in neither.

mod html;
mod page;
mod roster;
mod workbook;

pub use page::{OtherEnvironment, report};
pub use workbook::workbook;

use crate::model::{Email, Environment, LastActive};

/// The report's and the workbook's file names.
pub const FILES: [&str; 2] = ["access-review.html", "access-review.xlsx"];

fn collected(environment: &Environment) -> String {
    environment.collected.map_or_else(|| "Not known".to_owned(), |date| date.to_string())
}

fn last_active(environment: &Environment, email: &Email) -> String {
    match environment.users.get(email).map(|user| environment.usage.last_active(user)) {
        Some(LastActive::On(date)) => date.to_string(),
        Some(LastActive::Unknown) => "Not known".to_owned(),
        Some(LastActive::Never) | None => "Never".to_owned(),
    }
}
