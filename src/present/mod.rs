//! Filtering, sorting and wording for the screens and the command line.

pub mod why;
pub mod words;
