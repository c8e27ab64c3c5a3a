//! Who can do what in Cloud Composer.
