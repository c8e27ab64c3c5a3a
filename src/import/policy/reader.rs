//! From the tree of a policy file to a [`Policy`]. It reads on after a mistake, to report them all.

use super::node::{Entry, Node, Value};
use crate::model::{Exception, MemberId, Mistake, Policy, RoleName, RoleRule, Team, Text};
use crate::text::words::list;
use std::collections::BTreeMap;

pub(super) const POLICY: &[&str] = &[
    "admins",
    "teams",
    "roles",
    "exceptions",
    "base_role",
    "newcomers",
    "api_newcomers",
    "per_folder_roles",
    "environments",
];
const TEAM: &[&str] = &["members", "readers", "shared_with", "planned"];
const ROLE: &[&str] = &["like", "with", "without", "members"];
const EXCEPTION: &[&str] = &["who", "role", "without", "until", "reason"];

/// The keys that lead to a node.
type Place<'a> = [&'a str];

#[derive(Default)]
pub(super) struct Reader {
    pub mistakes: Vec<Mistake>,
    pub lines: BTreeMap<Vec<String>, u32>,
}

impl Reader {
    pub fn policy(&mut self, node: &Node, above: &Place<'_>) -> Policy {
        let mut policy = Policy::default();
        for entry in self.entries(node, above, "keys such as admins and teams") {
            let (node, place) = (&entry.node, &[above, &[&entry.key]].concat());
            match &*entry.key {
                "admins" => policy.admins = Some(self.members(node, place)),
                "teams" => policy.teams = self.named(node, place, Self::team),
                "roles" => policy.roles = self.named(node, place, Self::role),
                "exceptions" => {
                    let read = items(node).iter().filter_map(|item| self.exception(item, place));
                    policy.exceptions = read.collect();
                }
                "base_role" => policy.base_role = self.name(entry),
                "newcomers" => policy.newcomers = self.name(entry),
                "api_newcomers" => policy.api_newcomers = self.name(entry),
                "per_folder_roles" => policy.per_folder_roles = self.switch(entry),
                "environments" if above.is_empty() => {
                    policy.environments = self.named(node, place, Self::policy);
                }
                "environments" => self.report(entry.line, "an environment holds no others"),
                _ => self.unknown_key(entry, POLICY),
            }
        }
        policy
    }

    fn team(&mut self, node: &Node, above: &Place<'_>) -> Team {
        let mut team = Team::default();
        for entry in self.entries(node, above, "`members:` before the team's people") {
            let (node, place) = (&entry.node, &[above, &[&entry.key]].concat());
            match &*entry.key {
                "members" => team.members = Some(self.members(node, place)),
                "readers" => team.readers = Some(self.members(node, place)),
                "shared_with" => team.shared_with = Some(self.texts(node, place)),
                "planned" => team.planned = self.switch(entry),
                _ => self.unknown_key(entry, TEAM),
            }
        }
        team
    }

    fn role(&mut self, node: &Node, above: &Place<'_>) -> RoleRule {
        let mut rule = RoleRule::default();
        for entry in self.entries(node, above, "keys such as like and members") {
            let (node, place) = (&entry.node, &[above, &[&entry.key]].concat());
            match &*entry.key {
                "like" => rule.like = self.name(entry),
                "with" => rule.with = Some(self.texts(node, place)),
                "without" => rule.without = Some(self.texts(node, place)),
                "members" => rule.members = Some(self.members(node, place)),
                _ => self.unknown_key(entry, ROLE),
            }
        }
        rule
    }

    /// Its place is named by its role, since a list has no keys.
    fn exception(&mut self, node: &Node, above: &Place<'_>) -> Option<Exception> {
        let earlier_mistakes = self.mistakes.len();
        let (mut who, mut roles, mut until, mut reason) = (None, Vec::new(), None, None);
        for entry in self.map(node, "{who: …, role: …, until: …, reason: …}") {
            match &*entry.key {
                "who" => who = Some(&entry.node),
                "role" | "without" => roles.push(entry),
                "until" => match self.name::<String>(entry)?.parse() {
                    Ok(date) => until = Some(date),
                    Err(invalid) => self.report(entry.line, format!("{invalid}")),
                },
                "reason" => reason = self.name::<Text>(entry),
                _ => self.unknown_key(entry, EXCEPTION),
            }
        }
        let (Some(who), [entry]) = (who, &roles[..]) else {
            if self.mistakes.len() == earlier_mistakes {
                self.report(node.line, "an exception needs `who`, and either `role` or `without`");
            }
            return None;
        };
        let role: RoleName = self.name(entry)?;
        let place = [above, &[&role]].concat();
        self.remember(&place, entry.line);
        let (who, withholds) = (self.members(who, &place), entry.key == "without");
        Some(Exception { who, role, withholds, until, reason: reason.unwrap_or_default() })
    }

    fn named<K: Ord + for<'a> From<&'a str>, V>(
        &mut self,
        node: &Node,
        above: &Place<'_>,
        read: fn(&mut Self, &Node, &Place<'_>) -> V,
    ) -> BTreeMap<K, V> {
        let entries = self.entries(node, above, "each name on a line of its own, with a colon");
        let read =
            |it: &Entry| (K::from(&it.key), read(self, &it.node, &[above, &[&it.key]].concat()));
        entries.iter().map(read).collect()
    }

    fn members(&mut self, node: &Node, place: &Place<'_>) -> Vec<MemberId> {
        let mut members = Vec::new();
        for item in items(node) {
            let written = match &item.value {
                Value::Text(text) => text.clone(),
                // YAML reads `group: finance@example.com`, with its space, as a map.
                Value::Map(entries)
                    if let [Entry { key, node, .. }] = &entries[..]
                        && let Value::Text(address) = &node.value =>
                {
                    format!("{key}:{address}")
                }
                _ => {
                    self.report(item.line, "expected an address, or group:ADDRESS");
                    continue;
                }
            };
            let member = Policy::member(&written);
            self.remember(&[place, &[Policy::written(&member)]].concat(), item.line);
            members.push(member);
        }
        members
    }

    fn texts<T: for<'a> From<&'a str>>(&mut self, node: &Node, place: &Place<'_>) -> Vec<T> {
        let mut texts = Vec::new();
        for item in items(node) {
            let Value::Text(text) = &item.value else {
                self.report(item.line, "expected a list of names");
                continue;
            };
            self.remember(&[place, &[text]].concat(), item.line);
            texts.push(T::from(text));
        }
        texts
    }

    fn name<T: for<'a> From<&'a str>>(&mut self, entry: &Entry) -> Option<T> {
        if let Value::Text(text) = &entry.node.value {
            return Some(T::from(text));
        }
        self.report(entry.line, format!("`{}` takes one value", entry.key));
        None
    }

    fn switch(&mut self, entry: &Entry) -> Option<bool> {
        if let Value::Switch(on) = entry.node.value {
            return Some(on);
        }
        self.report(entry.line, format!("`{}` takes true or false", entry.key));
        None
    }

    /// As [`Self::map`], and it remembers the line of each key.
    fn entries<'n>(&mut self, node: &'n Node, place: &Place<'_>, expected: &str) -> &'n [Entry] {
        let entries = self.map(node, expected);
        for entry in entries {
            self.remember(&[place, &[&entry.key]].concat(), entry.line);
        }
        entries
    }

    fn map<'n>(&mut self, node: &'n Node, expected: &str) -> &'n [Entry] {
        match &node.value {
            Value::Map(entries) => return entries,
            Value::Empty => {}
            Value::List(items) if items.is_empty() => {}
            _ => self.report(node.line, format!("expected {expected}")),
        }
        &[]
    }

    fn unknown_key(&mut self, entry: &Entry, known: &[&str]) {
        let mistake = Mistake::new(&[], format!("there is no key \"{}\" here", entry.key));
        let mut mistake = mistake.suggesting(&entry.key, known.iter().copied());
        if mistake.suggestion.is_none() {
            mistake.message += &format!(": use {}", list(known, "or"));
        }
        self.mistakes.push(Mistake { line: Some(entry.line), ..mistake });
    }

    fn report(&mut self, line: u32, message: impl Into<String>) {
        self.mistakes.push(Mistake { line: Some(line), ..Mistake::new(&[], message) });
    }

    fn remember(&mut self, place: &Place<'_>, line: u32) {
        self.lines.entry(place.iter().map(|&key| key.to_owned()).collect()).or_insert(line);
    }
}

/// One item needs no brackets.
fn items(node: &Node) -> &[Node] {
    match &node.value {
        Value::List(items) => items,
        Value::Empty => &[],
        _ => std::slice::from_ref(node),
    }
}

#[cfg(test)]
#[allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]
mod tests {
    use super::*;
    use crate::import::policy::{PolicyFile, SCHEMA};

    #[test]
    fn the_schema_has_the_keys_that_are_read_and_its_examples_are_accepted() {
        let schema: serde_json::Value = serde_json::from_str(SCHEMA).unwrap();
        let shapes = [
            ("", POLICY, "KEY"),
            ("/definitions/team", TEAM, "teams: {a: {KEY}}"),
            ("/definitions/role", ROLE, "roles: {a: {KEY}}"),
            ("/definitions/exception", EXCEPTION, "exceptions: [{KEY}]"),
        ];
        for (pointer, keys, frame) in shapes {
            let shape = schema.pointer(pointer).unwrap();
            assert_eq!(shape["additionalProperties"], false);
            let properties = shape["properties"].as_object().unwrap();
            let mut keys = keys.to_vec();
            keys.sort();
            let mut described: Vec<_> = properties.keys().collect();
            described.sort();
            assert_eq!(described, keys);
            for (key, property) in properties {
                let needed = match &**key {
                    _ if !frame.starts_with("exceptions") => "",
                    "who" => ", role: Op",
                    "role" | "without" => ", who: a@example.com",
                    _ => ", who: a@example.com, role: Op",
                };
                let text =
                    frame.replace("KEY", &format!("{key}: {}{needed}", property["examples"][0]));
                let read = PolicyFile::read(&text).unwrap_or_else(|it| panic!("{text}: {it:?}"));
                assert_ne!(read.policy, Policy::default(), "{text}");
            }
        }
        let mut own: Vec<_> = schema["definitions"]["environment"]["properties"]
            .as_object()
            .unwrap()
            .keys()
            .map(String::as_str)
            .chain(["environments"])
            .collect();
        let mut keys = POLICY.to_vec();
        own.sort();
        keys.sort();
        assert_eq!(own, keys);
    }
}
