//! A large change as a table: each team, before and after.

use super::Review;
use super::headcount::{is_reached, moves};
use crate::catalog::Feature;
use crate::engine::{DagChange, Engine, Group, Tally, Verdict, Who};
use crate::model::{Ability, DagAbility, Detour, Role};
use crate::text::words::{count, list, number, some_of};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Up to this many people, the sentences say it better.
const MOST_WITHOUT_A_TABLE: usize = 10;

/// The people of one team for whom something changes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TeamChange {
    /// The folder whose role they hold. Those in no team go by their roles.
    pub name: String,
    pub is_team: bool,
    pub people: usize,
    pub view: BeforeAndAfter,
    pub trigger: BeforeAndAfter,
    /// What any of them gain or lose for certain, besides DAGs and menu entries.
    gained: BTreeSet<Feature>,
    lost: BTreeSet<Feature>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BeforeAndAfter {
    pub before: DagRange,
    pub after: DagRange,
    /// How many people gain some DAG, or may.
    gainers: usize,
    losers: usize,
}

impl BeforeAndAfter {
    pub fn has_changed(&self) -> bool {
        self.before != self.after || self.gainers + self.losers > 0
    }

    /// " (lost by 2 people)", where the ranges happen to match.
    pub fn hidden_change(&self) -> String {
        let mut clauses = Vec::new();
        for (word, people) in [("gained", self.gainers), ("lost", self.losers)] {
            if people > 0 && self.before == self.after {
                clauses.push(format!("{word} by {}", count(people, "person")));
            }
        }
        if clauses.is_empty() { String::new() } else { format!(" ({})", clauses.join(", ")) }
    }
}

/// How many DAGs each of some people has for certain, and the most that are unknown for any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DagRange {
    least: usize,
    most: usize,
    pub unknown: usize,
}

impl Default for DagRange {
    fn default() -> Self {
        Self { least: usize::MAX, most: 0, unknown: 0 }
    }
}

impl DagRange {
    fn include(&mut self, tally: Tally) {
        self.least = self.least.min(tally.allowed);
        self.most = self.most.max(tally.allowed);
        self.unknown = self.unknown.max(tally.unknown);
    }
}

/// "46", "46–68" or "46 (3 unknown)"
impl fmt::Display for DagRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.least < self.most {
            write!(f, "{}–", number(self.least))?;
        }
        f.write_str(&number(self.most))?;
        if self.unknown > 0 {
            write!(f, " ({} unknown)", number(self.unknown))?;
        }
        Ok(())
    }
}

/// "250 → 46"
impl fmt::Display for BeforeAndAfter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} → {}{}", self.before, self.after, self.hidden_change())
    }
}

impl TeamChange {
    /// "Can no longer read connections, or do 5 other things"
    pub fn besides_dags(&self) -> String {
        let mut clauses = Vec::new();
        for (start, conjunction, features) in
            [("Can now", "and", &self.gained), ("Can no longer", "or", &self.lost)]
        {
            let gravest = features.iter().find(|feature| gives_control(feature));
            let Some(first) = gravest.or(features.first()) else { continue };
            let deeds = match features.len() {
                1 | 2 => list(features.iter().map(Feature::verb), conjunction),
                all => format!("{}, {conjunction} do {} other things", first.verb(), all - 1),
            };
            clauses.push(format!("{start} {deeds}"));
        }
        clauses.join(". ")
    }

    fn include(&mut self, group: &Group) {
        self.people += group.people.len();
        for (column, ability) in
            [(&mut self.view, DagAbility::View), (&mut self.trigger, DagAbility::Trigger)]
        {
            let [before, after] = group.tallies(ability);
            column.before.include(before);
            column.after.include(after);
            for (people, is_gain) in [(&mut column.gainers, true), (&mut column.losers, false)] {
                let moved =
                    |it: &DagChange| moves(it.before.of(ability), it.after.of(ability), is_gain);
                if group.dags.iter().any(|change| moved(change) != Verdict::Deny) {
                    *people += group.people.len();
                }
            }
        }
        for change in
            group.features.iter().filter(|change| !matches!(change.feature, Feature::Menu(_)))
        {
            for (features, is_gain) in [(&mut self.gained, true), (&mut self.lost, false)] {
                if moves(change.before, change.after, is_gain) == Verdict::Allow {
                    features.insert(change.feature.clone());
                }
            }
        }
    }
}

impl Review {
    /// Whether it reaches so many people that it should open with [`Self::by_team`].
    pub fn is_large(&self) -> bool {
        self.reached().map(|(group, _)| group.people.len()).sum::<usize>() > MOST_WITHOUT_A_TABLE
    }

    /// Teams first, by name. Someone in several teams counts in the first.
    pub fn by_team(&self, before: &Engine, after: &Engine) -> Vec<TeamChange> {
        let mut folders = before.environment().folders();
        folders.extend(after.environment().folders());
        let mut rows = BTreeMap::<_, TeamChange>::new();
        for (group, someone) in self.reached() {
            let [old, new] = [before, after].map(|engine| role_names(engine, someone));
            let team = new.iter().chain(&old).find(|role| folders.contains(**role));
            let (is_team, name) = match team {
                _ if old.contains(&Role::ADMIN) || new.contains(&Role::ADMIN) => {
                    (false, "Admins".to_owned())
                }
                Some(team) => (true, (*team).to_owned()),
                None if new.is_empty() => (false, "Others, with no role".to_owned()),
                None => (false, format!("Others, with {}", some_of(new.iter(), 2))),
            };
            let key = (!is_team, name.clone());
            let row = rows.entry(key).or_insert_with(|| TeamChange {
                name,
                is_team,
                ..TeamChange::default()
            });
            row.include(group);
        }
        rows.into_values().collect()
    }

    /// The groups of named people for whom more than menu entries change, each with one of them.
    pub fn reached(&self) -> impl Iterator<Item = (&Group, &Who)> {
        self.diff.groups.iter().filter_map(|group| {
            let someone = group.people.first().filter(|who| who.email().is_some())?;
            let changes = is_reached(group, true).or(is_reached(group, false)) != Verdict::Deny;
            changes.then_some((group, someone))
        })
    }
}

/// Whoever can change roles, or go around them, can get everything else.
pub fn gives_control(feature: &Feature) -> bool {
    match feature {
        Feature::Ability(ability) => matches!(ability, Ability::ManageUsers | Ability::ManageRoles),
        Feature::Detour(detour) => *detour != Detour::ReadBucket,
        Feature::Menu(_) => false,
    }
}

pub fn role_names<'e>(engine: &'e Engine, who: &Who) -> Vec<&'e str> {
    engine.roles_of(who).into_iter().map(|(role, _)| &**role).collect()
}
