//! What the People screen's buttons do. Each takes the draft's engine.

use crate::change::{Proposal, iam};
use crate::engine::{Engine, EntryPoint, Verdict, Who};
use crate::model::{Binding, Edit, Email, IamPermission, MemberId, RoleName, Scope, User};
use crate::text::{pasted, words::name_or_count};
use std::collections::BTreeSet;

/// The least predefined role that opens the Airflow UI and lets one work in the console's DAG UI.
pub const ENTRY_ROLE: &str = "roles/composer.user";

pub fn record<'a>(engine: &'a Engine, email: &Email) -> Option<&'a User> {
    let listed = engine.environment().users.get(email);
    listed.or_else(|| engine.sign_in(&Who::Person(email.clone())).user())
}

/// Someone with no record is pre-registered, with the roles that their row shows and this change.
pub fn set_role(engine: &Engine, people: &[Email], role: &str, held: bool) -> Proposal {
    let edits = |email: &Email| match record(engine, email) {
        Some(user) => vec![Edit::Membership { email: user.email.clone(), role: role.into(), held }],
        None => {
            let mut roles = roles_at_sign_in(engine, email);
            let changed = if held { roles.insert(role.into()) } else { roles.remove(role) };
            if changed { register(email, &roles) } else { Vec::new() }
        }
    };
    let who = name_or_count(people, "person");
    Proposal {
        label: if held {
            format!("Gave {role} to {who}")
        } else {
            format!("Took {role} from {who}")
        },
        edits: people.iter().flat_map(edits).collect(),
    }
}

fn roles_at_sign_in(engine: &Engine, email: &Email) -> BTreeSet<RoleName> {
    engine.roles_of(&Who::Person(email.clone())).into_iter().map(|(role, _)| role.clone()).collect()
}

/// The roles are edits of their own, so that the person stays in the draft if a role leaves it.
fn register(email: &Email, roles: &BTreeSet<RoleName>) -> Vec<Edit> {
    let mut edits = vec![Edit::AddUser { user: User::pre_registered(email.clone()) }];
    edits.extend(memberships(email, roles));
    edits
}

fn memberships(email: &Email, roles: &BTreeSet<RoleName>) -> impl Iterator<Item = Edit> {
    roles.iter().map(|role| Edit::Membership {
        email: email.clone(),
        role: role.clone(),
        held: true,
    })
}

/// Someone with no record needs one to be kept out.
pub fn set_active(engine: &Engine, people: &[Email], active: bool) -> Proposal {
    let mut edits = Vec::new();
    for email in people {
        match record(engine, email) {
            Some(user) => edits.push(Edit::Active { email: user.email.clone(), active }),
            None if active => {}
            None => {
                edits.extend(register(email, &roles_at_sign_in(engine, email)));
                edits.push(Edit::Active { email: email.clone(), active });
            }
        }
    }
    let verb = if active { "Reactivated" } else { "Deactivated" };
    Proposal { label: format!("{verb} {}", name_or_count(people, "person")), edits }
}

pub fn remove(engine: &Engine, people: &[Email]) -> Proposal {
    let records = people.iter().filter_map(|email| record(engine, email));
    let emails: Vec<_> = records.map(|user| user.email.clone()).collect();
    Proposal {
        label: format!("Deleted the record of {}", name_or_count(&emails, "person")),
        edits: emails.into_iter().map(|email| Edit::RemoveUser { email }).collect(),
    }
}

/// What to know before deleting a record.
pub fn removal_warning(engine: &Engine) -> String {
    let role = &engine.settings().registration(EntryPoint::Ui).role;
    format!(
        "Deleting a record keeps nobody out: whoever passes IAM comes back as {role}. To keep someone out, deactivate them or take their IAM access away."
    )
}

pub fn grant_entry(email: &Email) -> Proposal {
    let binding = Binding {
        scope: Scope::Project,
        role: ENTRY_ROLE.into(),
        member: MemberId::person(email),
        condition: None,
    };
    iam::bind(binding)
}

/// The role that a new person should start with: the one that per-folder roles must be paired with.
pub fn starting_role(engine: &Engine) -> Option<String> {
    let settings = engine.settings();
    settings.per_folder.map(|_| settings.composer.no_dags_role.to_owned())
}

/// Gives the roles to everyone in the text, pre-registering those who have no record.
///
/// With `let_in`, those whom IAM keeps out get [`ENTRY_ROLE`].
pub fn pre_register(
    engine: &Engine,
    text: &str,
    roles: &BTreeSet<RoleName>,
    let_in: bool,
) -> Result<Proposal, String> {
    let address = |word: &str| match word.starts_with("principal://") {
        true => Email::from(word),
        false => word.to_lowercase().trim_start_matches("user:").into(),
    };
    let people =
        Vec::from_iter(BTreeSet::from_iter(pasted::addresses(text).into_iter().map(address)));
    if people.is_empty() || roles.is_empty() {
        return Err("give at least one address and one role".into());
    }
    let groups = engine.environment().group_names();
    let mut edits = Vec::new();
    for email in &people {
        if groups.contains(email.trim_start_matches("group:")) {
            return Err(format!(
                "{email} is a group, and Airflow registers only people: list its members"
            ));
        }
        match record(engine, email) {
            Some(user) => edits.extend(memberships(&user.email, roles)),
            None => edits.extend(register(email, roles)),
        }
        let view = engine.view(&Who::Person(email.clone()));
        if let_in && view.iam(IamPermission::GetEnvironment) == Verdict::Deny {
            edits.extend(grant_entry(email).edits);
        }
    }
    Ok(Proposal { label: format!("Added {}", name_or_count(&people, "person")), edits })
}
