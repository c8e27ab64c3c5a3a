use crate::catalog::keys;
use crate::change::settings;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{SignIn, Who};
use crate::review::reasons::sign_in_story;

pub static KIND: Kind = Kind {
    id: "missing-registration-role",
    severity: Severity::Error,
    title: "The registration role does not exist",
    help: &[
        "Composer does not create the registration role. On Airflow 2 every first sign-in then \
         fails with error 403; on Airflow 3 the person is registered with no role. People who \
         have signed in before notice nothing.",
        "Role names are case-sensitive, and UserNoDags (NoDags before Airflow 2.1.4) exists only \
         once per-folder roles have been on.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    scene.engine.newcomers().filter_map(|who| for_newcomer(scene, who)).collect()
}

fn for_newcomer(scene: &Scene<'_>, who: Who) -> Option<Finding> {
    let sign_in @ SignIn::MissingRole(registration, _) = scene.engine.sign_in(&who) else {
        return None;
    };
    let (role, composer) = (&registration.role, scene.settings.composer);
    let mut message = format!("{who} is locked out. {}", sign_in_story(sign_in));
    let needs_folders = **role == *composer.no_dags_role
        && composer.per_folder.is_some()
        && scene.settings.per_folder.is_none();
    let (label, edits) = if needs_folders {
        message += " Only per-folder roles create it, and they are off.";
        ("Turn per-folder roles on".to_owned(), vec![settings::switch(keys::PER_FOLDER, true)])
    } else {
        let mut roles = scene.environment.roles.iter().map(|role| &*role.name);
        let meant =
            roles.find(|name| name.eq_ignore_ascii_case(role) && !scene.wide_roles.contains(name));
        let meant = meant.unwrap_or_else(|| scene.engine.narrow_registration_role());
        (format!("Register newcomers as {meant}"), settings::register_as(scene.settings, meant))
    };
    let finding = KIND.about(format_args!("{}:{role}", who.id()), message);
    Some(finding.affecting([who]).fixed_by(label, edits))
}
