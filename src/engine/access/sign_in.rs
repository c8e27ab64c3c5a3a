//! The second gate: which user record a sign-in finds or creates.

use super::{Verdict, Who};
use crate::catalog::MissingRole;
use crate::engine::state::{EntryPoint, Registration, Settings};
use crate::model::{Account, Assumption, Environment, RoleName, User, fold_case};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignIn<'a> {
    /// Airflow 1 without `rbac`: there are no users and no roles.
    ClassicUi,
    Returning(&'a User),
    /// Their first sign-in takes this record over and renames it.
    PreRegistered(&'a User),
    Inactive(&'a User),
    /// This record holds their e-mail address under a username that no sign-in matches.
    Collision(&'a User),
    Registers(&'a Registration),
    /// Role bindings give the new record its roles.
    RegistersBound,
    /// The registration role does not exist.
    MissingRole(&'a Registration, MissingRole),
    AddressTooLong {
        limit: usize,
    },
}

impl<'a> SignIn<'a> {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Inactive(_)
            | Self::Collision(_)
            | Self::AddressTooLong { .. }
            | Self::MissingRole(_, MissingRole::Refuses) => Verdict::Deny,
            Self::MissingRole(_, MissingRole::Unknown) => Verdict::Unknown,
            _ => Verdict::Allow,
        }
    }

    pub fn user(self) -> Option<&'a User> {
        match self {
            Self::Returning(user)
            | Self::PreRegistered(user)
            | Self::Inactive(user)
            | Self::Collision(user) => Some(user),
            _ => None,
        }
    }

    /// The roles of the record that is found or created.
    pub(in crate::engine) fn roles(self) -> impl Iterator<Item = &'a RoleName> {
        let given = match self {
            Self::Registers(registration) => Some(&registration.role),
            _ => None,
        };
        self.user().into_iter().flat_map(|user| &user.roles).chain(given)
    }
}

/// The record that each address signs in to, by its position among the users.
#[derive(Debug, Default)]
pub(in crate::engine) struct Records {
    /// Only owners that differ from their record's e-mail column: the table finds the others.
    by_owner: FxHashMap<String, usize>,
}

impl Records {
    pub fn new(environment: &Environment) -> Self {
        let mut records = Self::default();
        for (position, user) in environment.users.iter().enumerate() {
            let owner = fold_case(user.owner());
            if *owner != *user.email
                && records.find(&owner, environment).is_none_or(|found| rank(user) < rank(found))
            {
                records.by_owner.insert(owner.into_owned(), position);
            }
        }
        records
    }

    pub fn find<'a>(&self, address: &str, environment: &'a Environment) -> Option<&'a User> {
        let address = fold_case(address);
        match self.by_owner.get(&*address) {
            Some(&position) => environment.users.at(position),
            None => {
                environment.users.get(&address).filter(|user| fold_case(user.owner()) == address)
            }
        }
    }

    /// `listed` is the record whose e-mail column is exactly theirs.
    pub fn sign_in<'a>(
        &self,
        who: &Who,
        listed: Option<&'a User>,
        environment: &'a Environment,
        settings: &'a Settings,
    ) -> SignIn<'a> {
        if !settings.rbac {
            return SignIn::ClassicUi;
        }
        let address = match who {
            Who::Newcomer(entry) => return register(*entry, environment, settings),
            Who::Person(email) => listed.map_or(&**email, User::owner),
        };
        // Outside Composer any username signs in.
        let is_composer = !environment.assumes(&Assumption::NotComposer);
        let account = |user: &User| match user.account() {
            Account::Colliding if !is_composer => Account::SignedIn,
            account => account,
        };
        let own = listed.filter(|user| account(user) == Account::SignedIn);
        let limit = settings.composer.longest_address;
        let found = own.or_else(|| self.find(address, environment));
        match found.filter(|user| !is_composer || !settings.misses_by_case(user)) {
            Some(user) => match account(user) {
                Account::Colliding => SignIn::Collision(user),
                _ if user.inactive => SignIn::Inactive(user),
                Account::SignedIn => SignIn::Returning(user),
                Account::PreRegistered => SignIn::PreRegistered(user),
            },
            None if address.chars().count() > limit => SignIn::AddressTooLong { limit },
            None => register(EntryPoint::Ui, environment, settings),
        }
    }
}

/// A sign-in looks for its subject first, then for its address as a username.
fn rank(user: &User) -> u8 {
    user.account() as u8
}

fn register<'a>(
    entry: EntryPoint,
    environment: &Environment,
    settings: &'a Settings,
) -> SignIn<'a> {
    let registration = settings.registration(entry);
    if !environment.roles.contains(&registration.role) {
        SignIn::MissingRole(registration, settings.composer.missing_registration_role)
    } else if environment.role_bindings.is_empty() {
        SignIn::Registers(registration)
    } else {
        SignIn::RegistersBound
    }
}
