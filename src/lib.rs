//! Who can do what in Cloud Composer.

pub mod import;
pub mod model;
