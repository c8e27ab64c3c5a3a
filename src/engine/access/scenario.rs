//! Ways in which one person's sign-in could go, played without changing the draft.

use super::{Engine, Who};
use crate::engine::state::{EntryPoint, Settings};
use crate::model::{Environment, Role, User};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scenario {
    /// They have no record, or it was deleted, and they come through this entry point.
    FirstSignIn(EntryPoint),
    /// As Google's guide has it: with their address as the username.
    PreRegistered,
    /// Pre-registered under a username that is not their address.
    Collision,
    Inactive,
    /// A first sign-in while the registration role does not exist.
    MissingRole,
    OnlyPublic,
}

impl Engine {
    /// Those that can happen to someone here.
    pub fn scenarios(&self, who: &Who) -> Vec<Scenario> {
        use Scenario::*;
        match who {
            _ if !self.settings.rbac => Vec::new(),
            Who::Newcomer(_) => vec![MissingRole],
            Who::Person(_) => {
                let first = self.settings.entry_points().iter().map(|&entry| FirstSignIn(entry));
                first.chain([PreRegistered, Collision, Inactive, MissingRole, OnlyPublic]).collect()
            }
        }
    }

    /// The environment in which the scenario has come true for one person.
    pub fn playing(&self, scenario: Scenario, who: &Who) -> Self {
        let mut environment = self.environment.clone();
        if let Some(address) = self.address(who) {
            let own = self.sign_in(who).user();
            if let Some(user) = own {
                environment.users.remove(&user.email);
            }
            let record = User {
                roles: self.sign_in(who).roles().cloned().collect(),
                ..User::pre_registered(address.into())
            };
            let record = match scenario {
                Scenario::FirstSignIn(_) | Scenario::MissingRole => None,
                Scenario::PreRegistered => Some(record),
                Scenario::Collision => Some(User { username: record.first_name.clone(), ..record }),
                Scenario::Inactive => Some(User { inactive: true, ..record }),
                Scenario::OnlyPublic => Some(User {
                    roles: [Role::PUBLIC.into()].into(),
                    ..own.cloned().unwrap_or(record)
                }),
            };
            if let Some(record) = record {
                environment.users.insert(record);
            }
        }
        if scenario == Scenario::MissingRole {
            misspell_registration_roles(&mut environment, &self.settings);
        }
        let entry =
            if let Scenario::FirstSignIn(entry) = scenario { entry } else { EntryPoint::Ui };
        Self::with_settings(Settings::of(&environment).entering_by(entry), environment)
    }
}

fn misspell_registration_roles(environment: &mut Environment, settings: &Settings) {
    for &entry in settings.entry_points() {
        let registration = settings.registration(entry);
        let mut name = registration.role.to_string();
        while environment.roles.contains(&name) {
            name.push('s');
        }
        environment.overrides.insert(registration.key.into(), name.into());
    }
}
