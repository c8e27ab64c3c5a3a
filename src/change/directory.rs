//! Turns pasted addresses into the people that they stand for.

use super::ChangeError;
use crate::engine::{Engine, Who};
use crate::model::Email;
use crate::text::pasted;
use std::collections::BTreeSet;

pub struct Directory<'e> {
    engine: &'e Engine,
    groups: BTreeSet<String>,
}

impl<'e> Directory<'e> {
    pub fn new(engine: &'e Engine) -> Self {
        Self { engine, groups: engine.environment().group_names() }
    }

    /// Everyone in a pasted list.
    pub fn read(&self, text: &str) -> Result<BTreeSet<Email>, ChangeError> {
        let mut people = BTreeSet::new();
        for address in pasted::addresses(text)? {
            people.extend(self.people_at(&address)?);
        }
        Ok(people)
    }

    /// One person, or the members of a group.
    pub fn people_at(&self, typed: &str) -> Result<Vec<Email>, ChangeError> {
        let address = match typed.split_once(':') {
            Some(("principal", _)) => Email::from(typed),
            Some(("user" | "group" | "serviceAccount", address)) => address.to_lowercase().into(),
            _ => typed.to_lowercase().into(),
        };
        address.validate()?;
        if !typed.starts_with("group:") && !self.groups.contains(&*address) {
            return Ok(vec![self.as_recorded(address)]);
        }
        let members = self.engine.group_members(&address);
        if !members.unlisted.is_empty() {
            return Err(ChangeError::UnlistedGroup(address));
        }
        Ok(members.people.into_iter().map(|member| self.as_recorded(member)).collect())
    }

    /// The address as their record spells it, so that one person is never two.
    fn as_recorded(&self, email: Email) -> Email {
        let who = Who::Person(email.clone());
        self.engine.sign_in(&who).user().map_or(email, |user| user.email.clone())
    }
}
