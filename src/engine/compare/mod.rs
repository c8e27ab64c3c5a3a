//! What differs between two environments.

mod between;
mod cells;
mod copy;
mod diff;
mod inexpressible;
mod other_ways;
mod pairs;
mod patches;
mod plan_safety;
mod touched;

pub use between::edits_between;
pub use copy::Selection;
pub use diff::{DagChange, DagSet, Diff, FeatureChange, Group};
pub use inexpressible::{Inexpressible, inexpressible};
pub use other_ways::GainByAnotherWay;
pub use plan_safety::PlanSafety;
