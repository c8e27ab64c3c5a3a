//! The one place that builds edits: what a button, a fix or a recipe does to the draft.

pub mod access_control;
pub mod dags;
pub mod fixes;
pub mod iam;
pub mod people;
mod proposal;
pub mod recipes;

pub use proposal::Proposal;
