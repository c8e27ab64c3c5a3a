//! Settling an edit that no longer applies.

use super::{Proposal, settings::switch};
use crate::catalog::keys;
use crate::engine::{Refusal, Settings};
use crate::model::{Edit, User};
use crate::workspace::Workspace;

/// One click that settles the edits that have stalled for one reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    pub button: String,
    pub proposal: Proposal,
    /// Whether the proposal takes the place of those edits, which then go.
    pub replaces: bool,
}

/// There is none during a preview, whose end is the remedy.
pub fn remedy(workspace: &Workspace, edit: &Edit, refusal: &Refusal) -> Option<Remedy> {
    if matches!(workspace.edits().first(), Some(Edit::Version { .. })) {
        return None;
    }
    let offer = |button: &str, label: String, edit| Remedy {
        button: button.to_owned(),
        proposal: Proposal::one(label, edit),
        replaces: false,
    };
    match (refusal, edit) {
        (Refusal::NoRole(role), _) if comes_with_folder_roles(workspace, role) => Some(offer(
            "Turn on a role for each folder",
            "Turned on a role for each folder".to_owned(),
            switch(keys::PER_FOLDER, true),
        )),
        (Refusal::NoRole(role), _) => Some(offer(
            "Create it as an empty role",
            format!("Created the role {role}"),
            Edit::CreateRole { role: role.clone() },
        )),
        (Refusal::NoUser(email), _) => Some(offer(
            "Pre-register them",
            format!("Pre-registered {email}"),
            Edit::AddUser { user: User::pre_registered(email.clone()) },
        )),
        (Refusal::UserExists(email), Edit::AddUser { user }) if !user.roles.is_empty() => {
            let mut edits = Vec::new();
            for role in &user.roles {
                edits.push(Edit::Membership {
                    email: email.clone(),
                    role: role.clone(),
                    held: true,
                });
            }
            Some(Remedy {
                button: "Give that record the roles".to_owned(),
                proposal: Proposal { label: format!("Gave the roles to {email}"), edits },
                replaces: true,
            })
        }
        _ => None,
    }
}

fn comes_with_folder_roles(workspace: &Workspace, role: &str) -> bool {
    let draft = &workspace.draft().environment;
    let settings = Settings::of(draft);
    let is_off = settings.per_folder.is_none() && settings.composer.per_folder.is_some();
    let is_in_folder = || draft.dags.iter().any(|dag| dag.folder() == Some(role));
    is_off && (role == settings.composer.no_dags_role || is_in_folder())
}
