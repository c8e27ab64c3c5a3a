//! Filtering, sorting and wording for the screens and the command line.

pub mod choices;
pub mod dags;
pub mod edits;
pub mod grants;
pub mod iam;
pub mod import;
pub mod label;
pub mod matrix;
pub mod pasted;
pub mod people;
pub mod proposal;
pub mod query;
pub mod roles;
pub mod route;
pub mod settings;
pub mod view_as;
pub mod why;
pub mod words;
pub mod workspace;
