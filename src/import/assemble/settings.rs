//! The address, the version and the overrides.

use crate::catalog::{Catalog, keys};
use crate::import::{
    ImportError, ImportReport,
    part::{Description, Parts, Source},
};
use crate::model::{Address, Assumption, Environment, Permission, Release, Role, Version};
use std::collections::BTreeSet;

/// The base, or an empty environment, with the settings that the parts give.
pub fn settings(
    parts: &Parts,
    base: Option<Environment>,
    chosen: Option<Release>,
    report: &mut ImportReport,
) -> Result<Environment, ImportError> {
    let mut environment = match parts.descriptions.last() {
        Some(description) => described(description, parts, base, chosen, report)?,
        None => undescribed(parts, base, chosen, report),
    };
    date(&mut environment, parts, report);
    Ok(environment)
}

/// An environment is as old as its list of users: one fresh policy or sheet does not renew the rest.
fn date(environment: &mut Environment, parts: &Parts, report: &mut ImportReport) {
    let Some(date) = parts.collected else { return };
    let has_users = parts.people.iter().any(|people| people.source == Source::WholeList);
    if let Some(known) = environment.collected.filter(|known| has_users && date < *known) {
        report.note(format!("These exports are of {date}, and older than those of {known}."));
    }
    if has_users || environment.users.is_empty() {
        environment.collected = Some(date);
    }
}

fn described(
    description: &Description,
    parts: &Parts,
    base: Option<Environment>,
    chosen: Option<Release>,
    report: &mut ImportReport,
) -> Result<Environment, ImportError> {
    if let Some(other) =
        parts.descriptions.iter().find(|other| !description.address.may_be(&other.address))
    {
        return Err(ImportError::TwoEnvironments(other.address.path(), description.address.path()));
    }
    let base = base.filter(|base| description.address.may_be(&base.address));
    report.continues = base.is_some();
    let (airflow, release) = version(description, base.as_ref(), chosen, report)?;
    let mut environment = base.unwrap_or_else(|| Environment::empty(airflow, release));
    let was = std::mem::take(&mut environment.address);
    let newer = |new: &String, old: String| if new.is_empty() { old } else { new.clone() };
    let Address { project, location, name, bucket } = &description.address;
    environment.address = Address {
        project: newer(project, was.project),
        location: newer(location, was.location),
        name: newer(name, was.name),
        bucket: newer(bucket, was.bucket),
    };
    (environment.airflow, environment.release) = (airflow, release);
    environment.composer = description.composer;
    environment.overrides = description.overrides.clone();
    environment.role_bindings = description.role_bindings.clone();
    environment.set_assumed(Assumption::DefaultSettings, false);
    Ok(environment)
}

/// Whether it was imported without its description.
pub fn settings_are_assumed(environment: &Environment) -> bool {
    environment.assumes(&Assumption::DefaultSettings)
}

fn version(
    description: &Description,
    base: Option<&Environment>,
    chosen: Option<Release>,
    report: &mut ImportReport,
) -> Result<(Version, Release), ImportError> {
    let airflow = description.airflow.parse::<Version>().ok();
    if let Some(recorded) = airflow.and_then(|airflow| Some((airflow, airflow.release()?))) {
        return Ok(recorded);
    }
    report.release_is_open = true;
    let chosen_before = base.filter(|base| Some(base.airflow) == airflow).map(|base| base.release);
    let release = chosen
        .or(chosen_before)
        .ok_or_else(|| ImportError::Unrecorded(description.airflow.clone()))?;
    Ok((airflow.unwrap_or(release.version()), release))
}

fn undescribed(
    parts: &Parts,
    base: Option<Environment>,
    chosen: Option<Release>,
    report: &mut ImportReport,
) -> Environment {
    report.continues = base.is_some();
    let is_open = base.as_ref().is_none_or(settings_are_assumed);
    report.release_is_open = is_open;
    let kept = base.as_ref().map(|base| base.release);
    let release = chosen.or(kept).or_else(|| likeliest(parts)).unwrap_or(Release::DEFAULT);
    let mut environment = base.unwrap_or_else(|| Environment::empty(release.version(), release));
    if is_open && kept != Some(release) {
        (environment.airflow, environment.release) = (release.version(), release);
        report.note(format!("The rules of Airflow {release} are used."));
        if release == Release::V1_10 {
            // Airflow 1 has users to list only with this on.
            environment.overrides.insert(keys::RBAC.into(), "True".into());
        }
    }
    environment.set_assumed(Assumption::DefaultSettings, is_open);
    environment
}

/// The release whose Admin is most like the exported one. Of equals, the newest.
fn likeliest(parts: &Parts) -> Option<Release> {
    if parts.people.iter().any(|people| people.is_from_airflow_1) {
        return Some(Release::V1_10);
    }
    let admin = parts
        .roles
        .iter()
        .find_map(|roles| roles.held.get(Role::ADMIN).filter(|held| !held.is_empty()))?;
    let exported: BTreeSet<&Permission> =
        admin.iter().filter(|held| held.on_dag().is_none()).collect();
    Release::ALL.into_iter().rev().min_by_key(|&release| {
        Catalog::of(release)
            .assignable()
            .collect::<BTreeSet<_>>()
            .symmetric_difference(&exported)
            .count()
    })
}
