use crate::change::people::register_again;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{Person, SignIn, Verdict};
use crate::model::{Account, IamPermission};
use crate::review::reasons::sign_in_story;

pub static KIND: Kind = Kind {
    id: "locked-out",
    severity: Severity::Error,
    title: "Someone cannot sign in",
    help: &[
        "A first sign-in looks for a record whose username is the person's e-mail address. If the \
         address is in a record with another username, no record matches and no new one can be \
         made, so Airflow answers 403.",
        "Pre-register people with their address as the username too. Before Airflow 2.4.3, an \
         address of over 64 characters cannot register at all.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    scene.engine.people().iter().filter_map(|person| about(scene, person)).collect()
}

fn about(scene: &Scene<'_>, person: &Person) -> Option<Finding> {
    let (email, who) = (&person.email, person.who());
    let listed = scene.environment.users.get(email);
    if listed.is_some_and(|user| user.account() == Account::SignedIn) || !email.is_address() {
        return None;
    }
    let (story, record) = match (scene.engine.sign_in(&who), listed) {
        (sign_in @ SignIn::Collision(user), _) => (sign_in_story(sign_in), Some(user)),
        (sign_in @ SignIn::AddressTooLong { .. }, _) => (sign_in_story(sign_in), None),
        (SignIn::PreRegistered(_), Some(user)) if !user.username.eq_ignore_ascii_case(email) => {
            let owner = &user.username;
            (
                format!(
                    "Their address is in a record with the username {owner}, who gets its roles."
                ),
                None,
            )
        }
        _ => return None,
    };
    // A record of someone whom IAM keeps out anyway harms nobody yet.
    let is_out = scene.engine.view(&who).iam(IamPermission::GetEnvironment) == Verdict::Deny;
    let edits = record.filter(|_| scene.records_count()).map(register_again).unwrap_or_default();
    let finding = KIND
        .about(email, format!("{email} is locked out. {story}"))
        .lowered_if(is_out, Severity::Warning)
        .fixed_by(format!("Register {email} again, with the same roles"), edits);
    Some(finding.affecting([who]))
}
