use super::{Email, Keyed, RoleName, Text, is_default, name::is_address};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// A record in Airflow's user table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct User {
    pub email: Email,
    pub username: Text,
    #[serde(default)]
    pub first_name: Text,
    #[serde(default)]
    pub last_name: Text,
    #[serde(default)]
    pub roles: BTreeSet<RoleName>,
    /// No export has this flag, so it is set only by hand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inactive: bool,
}

/// What a record's username means for its owner's next sign-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Account {
    /// The username is the token's subject, so they have been here before.
    SignedIn,
    /// The username is an address: the first sign-in renames it and keeps the roles.
    PreRegistered,
    /// No sign-in can match the username, and the e-mail blocks a new record.
    Colliding,
}

impl User {
    /// What a Google account's username starts with, before its numeric id.
    pub const SUBJECT_PREFIX: &str = "accounts.google.com:";

    /// The record that Google's guide has an admin create, with no role yet.
    pub fn pre_registered(email: Email) -> Self {
        let (name, _) = email.split_once('@').unwrap_or((&email, ""));
        Self {
            username: (*email).into(),
            first_name: name.into(),
            last_name: "-".into(),
            roles: BTreeSet::new(),
            inactive: false,
            email,
        }
    }

    pub fn account(&self) -> Account {
        if self.username.starts_with(Self::SUBJECT_PREFIX) {
            Account::SignedIn
        } else if is_address(&self.username) || self.username.starts_with("principal://") {
            Account::PreRegistered
        } else if self.email.is_workforce_identity() {
            // The form of a workforce subject is not published, so any other username may be one.
            Account::SignedIn
        } else {
            Account::Colliding
        }
    }

    /// Whose record this is. A first sign-in matches the username, not the e-mail column.
    pub fn owner(&self) -> &str {
        match self.account() {
            Account::PreRegistered => &self.username,
            Account::SignedIn | Account::Colliding => &self.email,
        }
    }

    /// A name worth showing beside the address. Composer fills in the address and `-`.
    pub fn full_name(&self) -> Option<String> {
        let real = !self.first_name.is_empty()
            && !self.first_name.contains('@')
            && &*self.last_name != "-";
        real.then(|| format!("{} {}", self.first_name, self.last_name).trim().to_owned())
    }
}

impl Keyed for User {
    fn key(&self) -> &str {
        &self.email
    }
}
