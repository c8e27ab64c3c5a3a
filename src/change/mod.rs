//! The one place that builds edits: what a button, a fix or a recipe does to the draft.

pub mod access_control;
pub mod base_role;
pub mod dags;
mod directory;
mod error;
pub mod fixes;
pub mod grants;
pub mod iam;
pub mod people;
pub mod policy;
mod proposal;
pub mod recipes;
pub mod revocations;
mod role_bindings;
pub mod roles;
pub mod settings;
pub mod stalled;
mod team_groups;
pub mod teams;

pub use error::ChangeError;
pub use proposal::Proposal;
pub(crate) use proposal::{distinct, merged};
