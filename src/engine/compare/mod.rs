//! What differs between two environments.

mod between;
mod diff;
mod plan_safety;
mod touched;

pub use between::edits_between;
pub use diff::{DagChange, DagSet, Diff, FeatureChange, Group};
pub use plan_safety::PlanSafety;
