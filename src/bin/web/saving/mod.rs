//! Keeping the user's work: in this browser, in files, and through a crash.

mod autosave;
pub mod crash;
mod database;
mod environments;
pub mod files;
pub mod leaving;
mod slot;
mod start;
pub mod tab;

pub use autosave::{Autosave, Status};
pub use environments::Listed;
pub use slot::Slot;
pub use start::{EXAMPLE, Start, fetch_workspace, linked_path};
