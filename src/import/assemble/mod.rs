//! Joins the parts into an environment. What no part speaks of stays as the base has it.

mod dags;
mod iam;
mod people;
mod places;
mod policy;
mod resync;
mod roles;
mod settings;
mod source;
mod usage;

pub use settings::{settings, settings_are_assumed};
pub use source::{Occasion, join as join_source};

use super::{
    ImportReport,
    dag_source::{self, DagSource},
    part::Parts,
};
use crate::model::Environment;

/// Everything but the settings, which reading the DAG folder needs first.
pub fn contents(
    environment: &mut Environment,
    base: Option<&Environment>,
    mut parts: Parts,
    source: Option<&DagSource<'_>>,
    report: &mut ImportReport,
) {
    let touches_airflow = source.is_some()
        || parts.dags.is_some()
        || !parts.people.is_empty()
        || !parts.roles.is_empty();
    let base = base.filter(|_| report.continues);
    iam::join(environment, &parts, report);
    if let Some(bindings) = parts.role_bindings.take() {
        environment.role_bindings = bindings;
    }
    if let Some(base) =
        base.filter(|base| dag_source::options(base) != dag_source::options(environment))
    {
        // Which files Airflow loads, and what they may import, goes by the version and the settings.
        environment.source_history.is_outdated |= base.was_read_from_source();
    }
    dags::dags(environment, parts.dags.take(), parts.dags_are_partial, source, report);
    if source.is_none() {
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
    usage::join(environment, &parts.activity, report);
    if touches_airflow || base.is_none() || !parts.descriptions.is_empty() {
        roles::finish(environment, &parts.roles, is_whole);
    }
}

fn is_blank(base: &Environment) -> bool {
    let is_untouched = base.roles == crate::engine::fresh(base.release).roles;
    is_untouched && base.users.is_empty() && base.dags.is_empty() && base.assumed.is_empty()
}
