//! Bytes in, an environment and diagnostics out.

pub mod dag_folder;
