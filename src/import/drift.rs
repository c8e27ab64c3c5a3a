//! What an import adds to an environment, removes from it and changes in it, by name.

use crate::model::{Binding, Dag, Environment, Keyed, Table, User};
use crate::text::words::{config_key, list, number};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportDrift {
    /// Only the kinds of thing that differ.
    pub differences: Vec<Difference>,
    /// Each kind of thing of which most goes, such as `8 of 10 people`. That is more often a wrong
    /// file than a real change, so the user has to confirm it.
    pub large_removals: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// Such as `People`.
    pub subject: String,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub changed: Vec<String>,
}

impl Difference {
    /// Each way to differ that has any names, with its word.
    pub fn lists(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        let all = [("added", &self.added), ("removed", &self.removed), ("changed", &self.changed)];
        all.into_iter().filter(|(_, names)| !names.is_empty()).map(|(how, names)| (how, &names[..]))
    }

    /// `People: 1 added, 2 changed`
    pub fn summary(&self) -> String {
        let counts = self.lists().map(|(how, names)| format!("{} {how}", number(names.len())));
        format!("{}: {}", self.subject, counts.collect::<Vec<_>>().join(", "))
    }

    fn named(subject: &str) -> Self {
        Self { subject: subject.to_owned(), ..Self::default() }
    }

    /// `changed` gives the name of a row that differs, with what differs in it.
    fn of_rows<T: Keyed + PartialEq>(
        subject: &str,
        [before, after]: [&Table<T>; 2],
        changed: impl Fn(&T, &T) -> String,
    ) -> Self {
        let mut difference = Self::named(subject);
        for pair in before.differences(after) {
            match pair {
                (Some(old), Some(new)) => difference.changed.push(changed(old, new)),
                (Some(old), None) => difference.removed.push(old.key().to_owned()),
                (None, Some(new)) => difference.added.push(new.key().to_owned()),
                (None, None) => {}
            }
        }
        difference
    }

    fn of_sets(subject: &str, [before, after]: &[BTreeSet<String>; 2]) -> Self {
        Self {
            added: after.difference(before).cloned().collect(),
            removed: before.difference(after).cloned().collect(),
            ..Self::named(subject)
        }
    }
}

impl ImportDrift {
    pub fn between(before: &Environment, after: &Environment) -> Self {
        let both = [before, after];
        let people = Difference::of_rows("People", both.map(|side| &side.users), changed_user);
        let roles = both.map(|side| &side.roles);
        let roles = Difference::of_rows("Roles", roles, |role, _| role.name.to_string());
        let dags = Difference::of_rows("DAGs", both.map(|side| &side.dags), changed_dag);
        let mut grants = Difference::named("Grants on DAGs");
        let differing = before.grants.differences(&after.grants);
        grants
            .changed
            .extend(differing.filter_map(|(old, new)| Some(old.or(new)?.dag.to_string())));

        let mut drift = Self::default();
        drift.weigh("people", people.removed.len(), before.users.len());
        drift.weigh("DAGs", dags.removed.len(), before.dags.len());
        drift.weigh_roles(before, after);
        drift.differences = vec![settings(before, after), people, roles, dags, grants];
        for (subject, noun, sides) in [
            ("Role bindings", "role bindings", both.map(role_bindings)),
            ("IAM grants", "IAM grants", both.map(iam_grants)),
            ("Group members", "group members", both.map(group_members)),
        ] {
            let difference = Difference::of_sets(subject, &sides);
            let [known, _] = sides;
            drift.weigh(noun, difference.removed.len(), known.len());
            drift.differences.push(difference);
        }
        drift.differences.retain(|difference| difference.lists().next().is_some());
        drift
    }

    fn weigh(&mut self, noun: &str, removed: usize, all: usize) {
        if removed > 1 && removed * 2 > all {
            self.large_removals.push(format!("{} of {} {noun}", number(removed), number(all)));
        }
    }

    /// Only exported roles count, as assumed ones give way to the first export.
    fn weigh_roles(&mut self, before: &Environment, after: &Environment) {
        let custom = before.roles.iter().map(|role| &role.name);
        let built_in = &crate::catalog::Catalog::of(before.release).roles;
        let is_built_in = |name: &str| built_in.iter().any(|role| *role.name == *name);
        let custom = custom.filter(|name| before.is_exported(name) && !is_built_in(name));
        self.weigh_each("custom roles", custom.map(|name| !after.roles.contains(name)));

        let people = before.users.join(&after.users).filter_map(|(old, new)| old.zip(new));
        let held = people.flat_map(|(old, new)| old.roles.iter().map(|it| !new.roles.contains(it)));
        self.weigh_each("role memberships", held);

        let granted = before.grants.iter().flat_map(|old| {
            let now = after.grants.get(&old.dag).map_or(&[][..], |new| &new.roles);
            let kept: BTreeSet<_> = now.iter().map(|grant| &grant.role).collect();
            let exported = old.roles.iter().filter(|grant| before.is_exported(&grant.role));
            exported.map(move |grant| !kept.contains(&grant.role))
        });
        self.weigh_each("grants on DAGs", granted);
    }

    fn weigh_each(&mut self, noun: &str, are_removed: impl Iterator<Item = bool>) {
        let (mut removed, mut all) = (0, 0);
        for is_removed in are_removed {
            removed += usize::from(is_removed);
            all += 1;
        }
        self.weigh(noun, removed, all);
    }
}

/// `ana@example.com (gains Op; loses Viewer)`
fn changed_user(old: &User, new: &User) -> String {
    let mut changes = Vec::new();
    for (verb, roles, others) in [("gains", new, old), ("loses", old, new)] {
        let roles = list(roles.roles.difference(&others.roles), "and");
        if !roles.is_empty() {
            changes.push(format!("{verb} {roles}"));
        }
    }
    if old.inactive != new.inactive {
        changes.push(if new.inactive { "now inactive" } else { "now active" }.to_owned());
    }
    if changes.is_empty() {
        changes.push("name or username".to_owned());
    }
    format!("{} ({})", new.email, changes.join("; "))
}

fn changed_dag(old: &Dag, new: &Dag) -> String {
    match &new.file {
        Some(file) if old.file != new.file => format!("{} (now in {file})", new.id),
        _ => new.id.to_string(),
    }
}

fn settings(before: &Environment, after: &Environment) -> Difference {
    let mut settings = Difference::named("Settings");
    if before.airflow != after.airflow {
        settings.changed.push(format!("Airflow {} (was {})", after.airflow, before.airflow));
    }
    for (key, new) in &after.overrides {
        let setting = format!("{} = {new}", config_key(key));
        match before.overrides.get(key) {
            None => settings.added.push(setting),
            Some(old) if old != new => settings.changed.push(format!("{setting} (was {old})")),
            Some(_) => {}
        }
    }
    let gone = before.overrides.keys().filter(|key| !after.overrides.contains_key(*key));
    settings.removed.extend(gone.map(|key| config_key(key)));
    settings
}

fn role_bindings(environment: &Environment) -> BTreeSet<String> {
    let bindings = environment.role_bindings.iter();
    bindings
        .flat_map(|it| it.members.iter().map(|member| format!("{} for {member}", it.role)))
        .collect()
}

fn iam_grants(environment: &Environment) -> BTreeSet<String> {
    let grant = |Binding { scope, role, member, condition }: &Binding| {
        let condition = condition.as_ref().map(|it| format!(", if {}", it.title));
        format!("{role} for {member} ({}{})", scope.name(), condition.unwrap_or_default())
    };
    environment.iam.bindings.iter().map(grant).collect()
}

fn group_members(environment: &Environment) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for (group, members) in &environment.iam.groups {
        let real = members.iter().filter(|member| !super::part::is_placeholder(member));
        all.extend(real.map(|member| format!("{member} in {group}")));
    }
    all
}
