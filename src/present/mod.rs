//! Filtering, sorting and wording for the screens and the command line.

pub mod choices;
pub mod edits;
pub mod label;
pub mod query;
pub mod route;
pub mod why;
pub mod words;
pub mod workspace;
