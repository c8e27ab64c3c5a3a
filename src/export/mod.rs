//! From a draft to typed steps, and their renderings.
//!
//! A [`Plan`] is a list of [`Step`]s in a safe order. It renders as single commands, as one script
//! and as a summary. The script is the steps, the checks that precede them, and whichever functions
//! of `helpers.sh` and `checks.sh` those call; [`overrides`] and [`source`] render the parts that are kept elsewhere.

mod action;
mod bash;
mod checks;
pub mod csv;
mod duration;
mod expected;
mod instruction;
mod markdown;
pub mod overrides;
mod plan;
pub mod report;
mod rollback;
mod schedule;
mod script;
pub mod source;
mod step;
mod terraform;
mod warning;
mod wording;

pub use instruction::Instruction;
pub use plan::{NoPlan, Plan};
pub use step::{BoundMember, Override, RoleChange, SPARE_ROLE, Sign, SourceChange, Step};
pub use warning::Warning;
