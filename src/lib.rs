//! Who can do what in Cloud Composer.

pub mod model;
