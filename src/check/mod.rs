//! What is wrong with an environment: findings, and expectations that do not hold.

mod aims;
pub mod expectations;
pub mod findings;
mod isolation;
mod judged;
mod location;
mod policy;
mod privileged;
mod report;

pub use aims::{Prepared, prepare};
pub use isolation::{FolderReach, isolation};
pub use judged::Judged;
pub use location::Location;
pub use policy::{Intended, PolicyReport};
pub use privileged::{Holders, Privilege};
pub use report::{CheckReport, Paths};
