//! What Airflow and Composer do.
//!
//! - `state`: what edits and syncs leave behind. [`Draft`] applies edits to an environment.
//! - `access`: IAM, sign-in and roles. [`Engine`] answers questions about one environment.
//! - `compare`: what differs between two environments.

mod access;
mod compare;
mod state;

pub use access::*;
pub use compare::*;
pub use state::*;
