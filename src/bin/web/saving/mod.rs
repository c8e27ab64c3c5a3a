//! Keeping the user's work: in this browser, in files, and through a crash.

mod autosave;
pub mod crash;
mod database;
pub mod files;
mod start;

pub use autosave::{Autosave, Status};
pub use start::{EXAMPLE, Start, fetch_workspace};
