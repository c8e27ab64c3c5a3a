//! Reads a policy file, and remembers the line of everything in it.

mod node;
mod reader;
pub(super) mod source;

use crate::model::{Address, Mistake, Policy};
use node::{Node, Value};
use reader::Reader;
use std::collections::BTreeMap;

/// For editors: it completes keys, and marks the mistakes that need no environment to be seen.
pub const SCHEMA: &str = include_str!("policy.schema.json");

/// Far above a policy that lists 10,000 people one by one.
pub const MOST_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, Default)]
pub struct PolicyFile {
    pub policy: Policy,
    /// By [`Mistake::place`].
    lines: BTreeMap<Vec<String>, u32>,
}

impl PolicyFile {
    /// All mistakes that the file shows by itself, in the order of their lines.
    pub fn read(text: &str) -> Result<Self, Vec<Mistake>> {
        let root = node::parse(text).map_err(|mistake| vec![mistake])?;
        let mut reader = Reader::default();
        let policy = reader.policy(&root, &[]);
        if !reader.mistakes.is_empty() {
            reader.mistakes.sort_by_key(|mistake| mistake.line);
            return Err(reader.mistakes);
        }
        Ok(Self { policy, lines: reader.lines })
    }

    pub fn without_lines(policy: Policy) -> Self {
        Self { policy, lines: BTreeMap::new() }
    }

    /// Whether a text is meant as a policy, even one with mistakes. No export has these keys.
    pub fn is_meant(text: &str) -> bool {
        const OWN_KEYS: [&str; 4] = ["admins", "base_role", "newcomers", "per_folder_roles"];
        let keys = || text.lines().filter_map(|line| Some(line.split_once(':')?.0));
        if keys().any(|key| OWN_KEYS.contains(&key.trim_start_matches('\u{feff}'))) {
            return true;
        }
        // Other tools have teams and exceptions too, so these count only if the rest fits.
        let has_parts = keys().any(|key| ["teams", "exceptions", "environments"].contains(&key));
        let is_policy = |root: Node| match root.value {
            Value::Map(entries) => entries.iter().all(|it| reader::POLICY.contains(&&*it.key)),
            _ => false,
        };
        has_parts && text.contains('@') && node::parse(text).is_ok_and(is_policy)
    }

    /// The line of a place, or else of the nearest thing around it that the file has.
    pub fn line(&self, place: &[String], environment: &Address) -> Option<u32> {
        let own = self.policy.environment_key(environment);
        let own = own.map(|key| ["environments".to_owned(), key.to_string()]);
        (1..=place.len()).rev().find_map(|length| {
            let place = place.get(..length)?;
            let in_own = own.as_ref().and_then(|own| self.lines.get(&[own, place].concat()));
            in_own.or_else(|| self.lines.get(place)).copied()
        })
    }

    /// Gives their lines to the mistakes that an environment has shown.
    pub fn locate(&self, mut mistakes: Vec<Mistake>, environment: &Address) -> Vec<Mistake> {
        for mistake in &mut mistakes {
            mistake.line = self.line(&mistake.place, environment);
        }
        mistakes.sort_by_key(|mistake| mistake.line);
        mistakes
    }
}
