//! Joins the parts into an environment. What no part speaks of stays as the base has it.

mod dags;
mod iam;
mod people;
mod resync;
mod roles;
mod settings;

pub use dags::dags;
pub use settings::{settings, settings_are_assumed};

use super::{ImportReport, part::Parts};
use crate::model::Environment;
use crate::python::Reading;

/// Everything but the settings, which reading the DAG folder needs first.
pub fn contents(
    environment: &mut Environment,
    base: Option<&Environment>,
    mut parts: Parts,
    reading: Option<Reading>,
    report: &mut ImportReport,
) {
    let touches_airflow = reading.is_some()
        || parts.dags.is_some()
        || !parts.people.is_empty()
        || !parts.roles.is_empty();
    let base = base.filter(|_| report.continues);
    iam::join(environment, &parts, report);
    if let Some(bindings) = parts.role_bindings.take() {
        environment.role_bindings = bindings;
    }
    let has_source = reading.is_some();
    dags(environment, parts.dags.take(), reading, report);
    if !has_source {
        dags::add_listings(environment, &parts.listings);
    }
    if let Some(base) = base.filter(|_| touches_airflow || !parts.descriptions.is_empty()) {
        if is_blank(base) {
            // Its built-in roles were modelled, and are no export.
            environment.roles = Default::default();
        } else if !parts.roles.iter().any(|roles| roles.has_permissions && roles.is_whole()) {
            resync::resync(base, environment, report);
        }
    }
    let is_whole = roles::join(environment, &parts.roles, report);
    people::join(environment, parts.people, report);
    if touches_airflow || base.is_none() || !parts.descriptions.is_empty() {
        roles::finish(environment, &parts.roles, is_whole);
    }
}

fn is_blank(base: &Environment) -> bool {
    let is_untouched = base.roles == crate::engine::fresh(base.release).roles;
    is_untouched && base.users.is_empty() && base.dags.is_empty() && base.assumed.is_empty()
}
