//! Who is to hold which role, once groups are expanded and exceptions applied.

use super::goal::{Effect, Goal, Roster};
use super::{Drift, DriftKind};
use crate::change::people::record;
use crate::engine::{Engine, Verdict, Who};
use crate::model::{
    Date, Email, IamPermission, Member, MemberId, Policy, Role, RoleName, closest, fold_case,
};
use crate::text::words::some_of;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(super) struct Intent {
    /// By the e-mail column of their record, or by their address if they have none.
    pub people: FxHashMap<Email, Wanted>,
    /// The roles that someone is to hold.
    pub given: BTreeSet<RoleName>,
    /// The roles that a group whose members were not read may give to anyone.
    pub maybe_given: BTreeSet<RoleName>,
    /// Those that such a group may withhold from anyone.
    pub maybe_withheld: BTreeSet<RoleName>,
    unread: BTreeMap<MemberId, Drift>,
}

#[derive(Default)]
pub(super) struct Wanted {
    pub roles: BTreeSet<RoleName>,
    pub withheld: BTreeSet<RoleName>,
    /// The roles of their exceptions that have ended, with the last day.
    pub ended: BTreeMap<RoleName, Date>,
}

/// Whom a member of a policy stands for.
#[derive(Default)]
pub(super) struct Expansion {
    /// As in [`Intent::people`].
    pub people: BTreeSet<Email>,
    /// What may hold further people.
    pub unread: BTreeSet<MemberId>,
}

impl Expansion {
    pub fn of(engine: &Engine, member: &MemberId) -> Self {
        let key = |address: &Email| match record(engine, address) {
            Some(user) => user.email.clone(),
            None if address.is_workforce_identity() => address.clone(),
            None => Email::from(&*fold_case(address)),
        };
        match member.member() {
            Member::Person(address) => {
                Self { people: [key(&address.into())].into(), ..Self::default() }
            }
            Member::Group(group) => {
                let found = engine.group_members(group);
                let lists = &engine.environment().iam.groups;
                let inside = found.groups.iter().filter_map(|it| lists.get(&**it)).flatten();
                let open_ended =
                    inside.filter(|it| matches!(it.member(), Member::Domain(_) | Member::Everyone));
                let unread = found.unlisted.iter().chain(open_ended).cloned().collect();
                Self { people: found.people.iter().map(key).collect(), unread }
            }
            _ => Self::default(),
        }
    }
}

impl Intent {
    pub fn new(goal: &Goal<'_>) -> Self {
        let mut intent = Self::default();
        let mut expansions = FxHashMap::<&MemberId, Expansion>::default();
        for roster in goal.rosters() {
            for member in roster.members {
                let expansion =
                    expansions.entry(member).or_insert_with(|| Expansion::of(goal.engine, member));
                intent.add(&roster, &expansion.people);
                if !expansion.unread.is_empty() {
                    intent.add_unread(goal, &roster, member, &expansion.unread);
                }
            }
        }
        let needs_base = |roles: &BTreeSet<RoleName>| {
            goal.base.clone().filter(|_| roles.iter().any(|role| goal.team_of(role).is_some()))
        };
        for Wanted { roles, withheld, .. } in intent.people.values_mut() {
            roles.retain(|role| !withheld.contains(role));
            roles.extend(needs_base(roles).filter(|base| !withheld.contains(base)));
            intent.given.extend(roles.iter().cloned());
        }
        intent.maybe_given.extend(needs_base(&intent.maybe_given));
        intent
    }

    fn add(&mut self, roster: &Roster<'_>, people: &BTreeSet<Email>) {
        for email in people {
            let (wanted, role) =
                (self.people.entry(email.clone()).or_default(), roster.role.clone());
            match roster.effect {
                Effect::Gives => _ = wanted.roles.insert(role),
                Effect::Withholds => _ = wanted.withheld.insert(role),
                Effect::EndedOn(day) => _ = wanted.ended.insert(role, day),
            }
        }
    }

    fn add_unread(
        &mut self,
        goal: &Goal<'_>,
        roster: &Roster<'_>,
        member: &MemberId,
        unread: &BTreeSet<MemberId>,
    ) {
        match roster.effect {
            Effect::Gives => _ = self.maybe_given.insert(roster.role.clone()),
            Effect::Withholds => _ = self.maybe_withheld.insert(roster.role.clone()),
            Effect::EndedOn(_) => return,
        }
        let drift = self.unread.entry(member.clone()).or_insert_with(|| {
            let place = [&roster.place[..], &[Policy::written(member)]].concat();
            let message = unread_message(goal.engine, member, unread);
            Drift::new(DriftKind::Unknown, &place, message, Vec::new())
        });
        if let Some(team) = goal.team_of(&roster.role).filter(|it| drift.teams.last() != Some(it)) {
            drift.teams.push(team.clone());
        }
    }

    /// One for each group of the policy that was not read in full.
    pub fn unknowns(&self) -> impl Iterator<Item = Drift> {
        self.unread.values().cloned()
    }

    /// Whether an unread group keeps someone from a role that they lack. They then lose nothing either.
    pub fn holds_back<'a>(&self, mut lacking: impl Iterator<Item = &'a RoleName>) -> bool {
        lacking.any(|role| self.maybe_withheld.contains(role))
    }

    /// Whether someone who can sign in holds Admin afterwards, or may.
    pub fn leaves_an_admin(&self, goal: &Goal<'_>) -> bool {
        let can_enter = |email: &Email| {
            let sign_in = goal.engine.sign_in(&Who::Person(email.clone()));
            let is_locked_out = sign_in.user().is_some() && sign_in.verdict() == Verdict::Deny;
            !is_locked_out && !is_kept_out(goal.engine, email)
        };
        let mut admins = self.people.iter().filter(|(_, it)| it.roles.contains(Role::ADMIN));
        let gets_it = |email: &Email| {
            let held = goal.engine.roles_of(&Who::Person(email.clone()));
            !self.maybe_withheld.contains(Role::ADMIN)
                || held.iter().any(|(role, _)| ***role == *Role::ADMIN)
        };
        admins.any(|(email, _)| can_enter(email) && gets_it(email))
            || self.maybe_given.contains(Role::ADMIN)
            || *goal.newcomers == *Role::ADMIN && !goal.uses_bindings()
    }
}

fn unread_message(engine: &Engine, group: &MemberId, unread: &BTreeSet<MemberId>) -> String {
    let outcome = "so nobody who may be in it loses a role";
    if !unread.contains(group) {
        let inner = some_of(unread.iter(), 3);
        return format!("{group} holds {inner}, whose members were not read, {outcome}.");
    }
    let listed = engine.environment().iam.groups.keys().map(|address| &**address);
    let advice = match closest(group.trim_start_matches("group:"), listed) {
        Some(address) => format!("Did you mean group:{address}?"),
        None => "Collect them, and import again.".to_owned(),
    };
    format!("The members of {group} were not read, {outcome}. {advice}")
}

/// Whether IAM is known not to let them reach Airflow.
pub(super) fn is_kept_out(engine: &Engine, email: &Email) -> bool {
    let verdicts = engine.iam_verdicts(&Who::Person(email.clone()));
    let mut held = IamPermission::ALL.into_iter().zip(verdicts);
    held.any(|held| held == (IamPermission::GetEnvironment, Verdict::Deny))
}
