//! The Teams screen: a policy's lists, and who is out of step with each.

use super::choices;
use crate::change::policy::{Compiled, Drift, compile};
use crate::change::teams::Roster;
use crate::engine::Engine;
use crate::model::{Date, Exception, Member, MemberId, Mistake, Policy, Role, RoleName, fold_case};
use crate::text::label::Tone;
use crate::text::query::{Choice, Query};
use crate::text::words::{capitalized, count, number, some_of};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// A policy, held against one environment.
#[derive(Clone, Debug, Default)]
pub struct Board {
    /// With this environment's own values in place.
    pub policy: Policy,
    /// Empty while the policy has mistakes.
    pub compiled: Compiled,
    pub mistakes: Vec<String>,
    /// The admins, then the teams, then the other roles.
    pub rows: Vec<Row>,
}

/// A role whose holders the policy lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub role: RoleName,
    pub members: Roster,
    /// Only a team has readers and a folder.
    pub readers: Option<Roster>,
    pub dags: Option<usize>,
    /// Positions in [`Compiled::drift`].
    pub drift: Vec<usize>,
}

impl Board {
    pub fn new(shared: &Policy, engine: &Engine, today: Date) -> Self {
        let address = &engine.environment().address;
        let policy = shared.for_environment(address).unwrap_or_else(|_| shared.clone());
        let mut board = Self { policy, ..Self::default() };
        match compile(shared, engine, today) {
            Ok(compiled) => board.compiled = compiled,
            Err(mistakes) => board.mistakes = mistakes.iter().map(describe).collect(),
        }
        board.rows = board.list_rows(engine);
        board
    }

    fn list_rows(&self, engine: &Engine) -> Vec<Row> {
        let mut dags = BTreeMap::<&str, usize>::new();
        for folder in engine.environment().dags.iter().filter_map(|dag| dag.folder()) {
            *dags.entry(folder).or_default() += 1;
        }
        let mut drift = BTreeMap::<&str, Vec<usize>>::new();
        for (at, each) in self.compiled.drift.iter().enumerate() {
            for role in roles_of(each) {
                drift.entry(role).or_default().push(at);
            }
        }
        let row = |role: &str, members| Row {
            role: role.into(),
            members,
            readers: None,
            dags: None,
            drift: drift.get(role).cloned().unwrap_or_default(),
        };
        let mut rows = vec![row(Role::ADMIN, Roster::Admins)];
        for team in self.policy.teams.keys() {
            rows.push(Row {
                readers: Some(Roster::Readers(team.clone())),
                dags: Some(dags.get(&**team).copied().unwrap_or(0)),
                ..row(team, Roster::Members(team.clone()))
            });
        }
        rows.extend(self.policy.roles.keys().map(|role| row(role, Roster::Holders(role.clone()))));
        rows
    }

    pub fn listed(&self, roster: &Roster) -> &[MemberId] {
        roster.of(&self.policy).unwrap_or_default()
    }

    /// The positions of the rows that a search finds, by role or by member.
    pub fn find(&self, query: &Query) -> Vec<usize> {
        let matches = |row: &Row| {
            let rosters = [&row.members].into_iter().chain(&row.readers);
            let members = rosters.flat_map(|roster| self.listed(roster)).map(|member| &**member);
            query.is_empty() || query.matches(&members.chain([&*row.role]).collect::<Vec<_>>())
        };
        self.rows.iter().enumerate().filter(|(_, row)| matches(row)).map(|(at, _)| at).collect()
    }

    /// How many people a list stands for: `41`, or `41 or more` if one of its groups is not listed.
    pub fn headcount(&self, engine: &Engine, roster: &Roster) -> String {
        let (mut people, mut is_complete) = (FxHashSet::default(), true);
        for member in self.listed(roster) {
            match member.member() {
                Member::Person(address) => _ = people.insert(fold_case(address).into_owned()),
                Member::Group(group) => {
                    let members = engine.group_members(group);
                    is_complete &= members.unlisted.is_empty();
                    people.extend(members.people.iter().map(|email| fold_case(email).into_owned()));
                }
                _ => is_complete = false,
            }
        }
        number(people.len()) + if is_complete { "" } else { " or more" }
    }

    /// The line under the heading.
    pub fn summary(&self) -> String {
        let (teams, exceptions) = (self.policy.teams.len(), self.policy.exceptions.len());
        format!(
            "Who belongs where: {} and {}.",
            count(teams, "team"),
            count(exceptions, "exception")
        )
    }
}

/// The roles under whose rows a drift is listed.
fn roles_of(drift: &Drift) -> Vec<&str> {
    let mut roles: Vec<&str> = drift.teams.iter().map(|team| &**team).collect();
    match &drift.place[..] {
        [key, ..] if key == "admins" => roles.push(Role::ADMIN),
        [key, role, ..] if key == "roles" => roles.push(role),
        _ => {}
    }
    roles
}

fn describe(mistake: &Mistake) -> String {
    format!("{}: {mistake}", capitalized(&mistake.place.join(" › ")))
}

/// How a list shows one of its members.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub address: String,
    pub is_group: bool,
    /// A group stands out, and more so if its members are not listed.
    pub tone: Tone,
}

impl Entry {
    pub fn new(engine: &Engine, member: &MemberId) -> Self {
        let Member::Group(group) = member.member() else {
            return Self {
                address: Policy::written(member).into(),
                is_group: false,
                tone: Tone::Neutral,
            };
        };
        let is_listed = engine.environment().iam.groups.contains_key(&*fold_case(group));
        let tone = if is_listed { Tone::Accent } else { Tone::Warn };
        Self { address: group.into(), is_group: true, tone }
    }

    /// Without the domain, for a narrow column.
    pub fn short(&self) -> String {
        self.text().split('@').next().unwrap_or_default().to_owned()
    }

    pub fn text(&self) -> String {
        if self.is_group { format!("group:{}", self.address) } else { self.address.clone() }
    }
}

/// The groups, then the people.
pub fn member_choices(engine: &Engine) -> Vec<Choice> {
    [choices::groups(engine), choices::people(engine)].concat()
}

/// The folders that are no team's yet.
pub fn free_folders(engine: &Engine, policy: &Policy) -> Vec<Choice> {
    let mut folders = choices::folders(engine);
    folders.retain(|folder| !policy.teams.contains_key(folder.value.as_str()));
    folders
}

/// "sam@example.com holds Viewer until 2027-03-31"
pub fn exception_sentence(exception: &Exception) -> String {
    let who = some_of(exception.who.iter().map(Policy::written), 2);
    let verb = match (exception.withholds, exception.who.len()) {
        (false, 1) => "holds",
        (false, _) => "hold",
        (true, 1) => "does not get",
        (true, _) => "do not get",
    };
    let until = exception.until.map(|day| format!(" until {day}")).unwrap_or_default();
    format!("{who} {verb} {}{until}", exception.role)
}
