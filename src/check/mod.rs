//! What is wrong with an environment: findings, and expectations that do not hold.

mod aims;
pub mod expectations;
pub mod findings;
mod judged;
mod location;
mod report;

pub use aims::{Prepared, prepare};
pub use judged::Judged;
pub use location::Location;
pub use report::{CheckReport, Paths};
