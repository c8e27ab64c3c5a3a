//! From a draft to typed steps, and their renderings.

pub mod shell;
