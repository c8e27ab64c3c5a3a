//! Words, lists, counts and quoting. Nothing here knows of Airflow.

pub mod label;
pub mod pasted;
pub mod query;
pub mod shell;
pub mod words;
