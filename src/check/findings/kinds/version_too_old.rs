use crate::catalog::{Composer, keys};
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::Settings;
use crate::text::words::config_key;

pub static KIND: Kind = Kind {
    id: "version-too-old",
    severity: Severity::Error,
    title: "The version is too old for a feature that is on",
    help: &[
        "Per-folder roles need Composer 1.13.4 on Airflow 1, Composer 1.18.12 or 2.0.16 on \
         Airflow 2, and Airflow 3.1.7 on Airflow 3. On Airflow 1, roles need Composer 1.13.4 and \
         Airflow 1.10.10.",
        "An older environment accepts the override and may ignore it. Upgrade before relying on \
         it.",
    ],
    needs_roles: false,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let (environment, rules) = (scene.environment, scene.settings.composer);
    let airflow = environment.airflow;
    // Airflow 1 got its roles and its per-folder roles in the same releases.
    let too_old = match environment.composer {
        _ if rules.per_folder.is_none() => Some(format!("Airflow {airflow} does not support it")),
        Some(composer) => {
            let since = Composer::per_folder_since(airflow, composer);
            let is_met = composer.at_least(since.major, since.minor, since.patch.unwrap_or(0));
            (!is_met).then(|| format!("it needs Composer {since}, and this is {composer}"))
        }
        None => None,
    };
    let features =
        [keys::PER_FOLDER].into_iter().chain(rules.has_rbac_switch.then_some(keys::RBAC));
    let on = features.filter(|key| Settings::is_on(environment, key));
    on.filter_map(|key| {
        Some(KIND.about(key, format!("{} is on, but {}.", config_key(key), too_old.as_ref()?)))
    })
    .collect()
}
