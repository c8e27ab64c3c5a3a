//! Filtering, sorting and wording for the screens and the command line.

pub mod audit;
pub mod choices;
pub mod dags;
pub mod expectations;
pub mod findings;
pub mod grants;
pub mod iam;
pub mod import;
pub mod matrix;
pub mod overview;
pub mod people;
pub mod report;
pub mod roles;
pub mod route;
pub mod settings;
pub mod teams;
pub mod view_as;
pub mod who_can;
pub mod why;
pub mod workspace;
