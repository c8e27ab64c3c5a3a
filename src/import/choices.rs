//! How each spreadsheet was read, and the user's corrections of that.

use serde::{Deserialize, Serialize};

/// What a column of a sheet holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Meaning {
    Email,
    Roles,
    /// The heading is a role, which a person has unless their cell is empty or says no.
    Ticks,
    Name,
    FirstName,
    LastName,
    Username,
    Active,
    Ignore,
}

impl Meaning {
    pub const ALL: [Self; 9] = [
        Self::Email,
        Self::Roles,
        Self::Ticks,
        Self::Name,
        Self::FirstName,
        Self::LastName,
        Self::Username,
        Self::Active,
        Self::Ignore,
    ];

    /// As the command line spells it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Email => "email",
            Self::Roles => "roles",
            Self::Ticks => "ticks",
            Self::Name => "name",
            Self::FirstName => "first-name",
            Self::LastName => "last-name",
            Self::Username => "username",
            Self::Active => "active",
            Self::Ignore => "ignore",
        }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|meaning| meaning.id().eq_ignore_ascii_case(id.trim()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetChoices {
    /// Of two for one column, the later counts.
    pub columns: Vec<ColumnChoice>,
    /// The tab to read, of a workbook that has several with people.
    pub tab: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnChoice {
    /// Without one, it is for every sheet that has the column.
    pub file: Option<String>,
    /// Its heading, or its number counted from 1.
    pub column: String,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetReading {
    pub file: String,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub heading: String,
    /// Its first few different values.
    pub examples: Vec<String>,
    pub meaning: Result<Meaning, ColumnQuestion>,
}

/// Why the user has to say what a column means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnQuestion {
    pub why: String,
    /// What it means, unless it is to be ignored.
    pub likely: Meaning,
}

/// A workbook with people on several tabs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TabChoice {
    pub file: String,
    pub tabs: Vec<String>,
    pub chosen: Option<String>,
}

impl SheetReading {
    pub fn questions(&self) -> impl Iterator<Item = (&Column, &ColumnQuestion)> {
        self.columns.iter().filter_map(|column| Some((column, column.meaning.as_ref().err()?)))
    }
}
