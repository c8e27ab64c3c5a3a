//! `gcloud composer environments describe`

use super::iam;
use crate::catalog::keys;
use crate::import::report::Flaw;
use crate::import::text::{Record, scalar};
use crate::model::{Address, RoleBinding, Text, Version};
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Description {
    pub address: Address,
    /// As the image names it. An alias such as `airflow-2` is no full version.
    pub airflow: String,
    pub composer: Option<Version>,
    /// Only those that bear on access.
    pub overrides: BTreeMap<Text, Text>,
    pub role_bindings: Vec<RoleBinding>,
}

impl Description {
    pub fn has_settings_of(&self, other: &Self) -> bool {
        self.airflow == other.airflow
            && self.overrides == other.overrides
            && self.role_bindings == other.role_bindings
    }

    pub fn summary(&self) -> String {
        match &*self.address.name {
            "" => format!("Airflow {}", self.airflow),
            name => format!("{name}, Airflow {}", self.airflow),
        }
    }
}

fn software(record: Record<'_>) -> Option<Record<'_>> {
    record.at(&["config", "softwareconfig"]).or_else(|| record.get(&["softwareconfig"]))
}

pub fn is_one(record: Record<'_>) -> bool {
    software(record).is_some() || record.text(&["name"]).contains("/environments/")
}

pub fn read(record: Record<'_>) -> Result<Description, Flaw> {
    let lacks_image = || {
        Flaw::damaged(
            None,
            "the description has no config.softwareConfig.imageVersion; give all of it",
        )
    };
    let software = software(record).ok_or_else(lacks_image)?;
    let image = software.text(&["imageversion"]).to_ascii_lowercase();
    if image.is_empty() {
        return Err(lacks_image());
    }
    let versions =
        image.trim().strip_prefix("composer-").and_then(|rest| rest.split_once("-airflow-"));
    let (composer, airflow) = versions.ok_or_else(|| {
        Flaw::damaged(
            None,
            format!("{image:?} is not an image such as composer-3-airflow-2.11.1-build.1"),
        )
    })?;
    let number = |text: &str| text.split('-').next().unwrap_or(text).to_owned();
    let overrides = software.list("airflowconfigoverrides").flat_map(Record::fields).filter_map(
        |(key, value)| {
            let key = keys::ALL.into_iter().find(|kept| kept.eq_ignore_ascii_case(key.trim()))?;
            Some((key.into(), scalar(value.value)?.into()))
        },
    );
    Ok(Description {
        address: address(record),
        airflow: number(airflow),
        composer: number(composer).parse().ok(),
        overrides: overrides.collect(),
        role_bindings: software
            .get(&["airflowrbacconfig"])
            .map(iam::role_bindings)
            .unwrap_or_default(),
    })
}

fn address(record: Record<'_>) -> Address {
    let name = record.text(&["name"]);
    let after = |label: &str| {
        let mut parts = name.split('/').zip(name.split('/').skip(1)).step_by(2);
        parts
            .find(|(before, _)| *before == label)
            .map(|(_, part)| part.to_owned())
            .unwrap_or_default()
    };
    let prefix =
        record.at(&["config", "daggcsprefix"]).or_else(|| record.at(&["storageconfig", "bucket"]));
    let prefix = prefix.and_then(|prefix| prefix.value.as_str()).unwrap_or("");
    Address {
        project: after("projects"),
        location: after("locations"),
        name: after("environments"),
        bucket: prefix.trim_start_matches("gs://").split('/').next().unwrap_or("").to_owned(),
    }
}
