//! The Settings screen: the version and the overrides, in plain words.

use super::workspace::releases;
use crate::catalog::keys;
use crate::change::{self, Proposal};
use crate::engine::{Engine, EntryPoint};
use crate::model::{Address, Environment, Fact, Version};
use crate::review::reasons::sign_in_story;
use crate::text::{query::Choice, words::config_key};

/// An override that is on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch {
    pub key: &'static str,
    pub title: &'static str,
    pub help: &'static str,
}

impl Switch {
    /// Those that this version has.
    pub fn all(engine: &Engine) -> Vec<Self> {
        let rbac = Self {
            key: keys::RBAC,
            title: "Use roles",
            help: "Without this, Airflow 1 shows its classic UI, where whoever passes IAM can do everything.",
        };
        let per_folder = Self {
            key: keys::PER_FOLDER,
            title: "A role for each folder",
            help: "Each folder directly in dags/ gets a role of the same name, which can read and edit the DAGs in it.",
        };
        let composer = engine.settings().composer;
        let mut switches = Vec::new();
        if composer.has_rbac_switch {
            switches.push(rbac);
        }
        if composer.per_folder.is_some() {
            switches.push(per_folder);
        }
        switches
    }
}

/// What happens to someone new, one sentence for each entry point with a role of its own.
pub fn registration(engine: &Engine) -> Vec<String> {
    let settings = engine.settings();
    let in_ui = sign_in_story(engine.sign_in(&crate::engine::Who::NEWCOMER));
    let rest = settings.registration(EntryPoint::Rest);
    let by_rest = (settings.rbac && rest.role != settings.registration(EntryPoint::Ui).role).then(|| {
        format!(
            "Someone who calls the REST API first becomes {} instead, by {}. Picking a role here sets both.",
            rest.role,
            config_key(rest.key)
        )
    });
    [in_ui].into_iter().chain(by_rest).collect()
}

/// Takes a bucket as the console shows it, too: `gs://name/dags`.
pub fn address_fact([project, location, name, bucket]: [String; 4]) -> Fact {
    let bucket = bucket.trim().trim_start_matches("gs://").split('/').next().unwrap_or_default();
    let [project, location, name, bucket] =
        [&project, &location, &name, bucket].map(|part: &str| part.trim().to_owned());
    Fact::Address(Address { project, location, name, bucket })
}

/// Whose rules to use for a version. The first, empty choice is the version's own.
pub fn rule_choices() -> Vec<Choice> {
    [Choice::labelled(&[("", "That version's own")]), releases()].concat()
}

pub fn version_fact(version: &str, rules: &str) -> Result<Fact, String> {
    let airflow: Version = version.parse()?;
    let release = if rules.is_empty() { version } else { rules }.parse()?;
    Ok(Fact::Version { airflow, release })
}

/// The versions that a draft can preview. The first, empty choice is none.
pub fn preview_choices(current: &Environment) -> Vec<Choice> {
    let own = current.release.to_string();
    let others = releases().into_iter().filter(|choice| choice.value != own).collect();
    [Choice::labelled(&[("", "No other version")]), others].concat()
}

/// `choice` is the value of one of [`preview_choices`].
pub fn preview(current: &Environment, choice: &str) -> Proposal {
    change::settings::preview(current, choice.parse().ok())
}
