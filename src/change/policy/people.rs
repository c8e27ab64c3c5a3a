//! Joiners, movers and leavers: each person's stored roles against the intended ones.

use super::goal::Goal;
use super::intent::{Intent, Wanted, is_kept_out};
use super::{Compiled, Drift, DriftKind};
use crate::model::{Edit, Email, Role, RoleName, User};
use crate::text::words::{list, some_of};
use std::collections::BTreeSet;

/// What must change for one person.
pub(super) struct Difference<'a> {
    pub email: &'a Email,
    pub wanted: &'a Wanted,
    pub gains: Vec<&'a RoleName>,
    pub losses: Vec<&'a RoleName>,
}

pub(super) fn compare(goal: &Goal<'_>, intent: &Intent, compiled: &mut Compiled) {
    let users = &goal.engine.environment().users;
    let mut found = Vec::new();
    let (nothing, no_roles) = (Wanted::default(), BTreeSet::new());
    for user in users.iter() {
        let wanted = intent.people.get(&user.email).unwrap_or(&nothing);
        let difference = Difference::new(goal, intent, &user.email, &user.roles, wanted);
        if !difference.gains.is_empty() || !difference.losses.is_empty() {
            found.push(difference.drift(goal, difference.memberships().collect()));
        }
    }
    let mut unfit = BTreeSet::new();
    for (email, wanted) in intent.people.iter().filter(|(email, _)| !users.contains(email)) {
        let difference = Difference::new(goal, intent, email, &no_roles, wanted);
        let sign_in_suffices = difference.gains.iter().all(|role| **role == goal.newcomers)
            && !wanted.withheld.contains(&goal.newcomers);
        if sign_in_suffices {
            continue;
        }
        if email.validate().is_err() {
            unfit.insert(email);
            continue;
        }
        let mut edits = vec![Edit::AddUser { user: User::pre_registered(email.clone()) }];
        edits.extend(difference.memberships());
        found.push(difference.drift(goal, edits));
    }
    if !unfit.is_empty() {
        let names = some_of(unfit.iter(), 3);
        compiled.notes.push(format!("Left out, since Airflow cannot register them: {names}."));
    }
    found.sort_unstable_by(|a, b| a.person.cmp(&b.person));
    compiled.drift.extend(found);
}

impl<'a> Difference<'a> {
    fn new(
        goal: &Goal<'_>,
        intent: &Intent,
        email: &'a Email,
        held: &'a BTreeSet<RoleName>,
        wanted: &'a Wanted,
    ) -> Self {
        let lacking = wanted.roles.difference(held);
        let gains = lacking.filter(|role| !intent.maybe_withheld.contains(*role)).collect();
        let mut losses: Vec<_> = held
            .difference(&wanted.roles)
            .filter(|role| goal.owned.contains(*role))
            .filter(|role| !may_be_due(goal, intent, wanted, role))
            .collect();
        // Whoever passes IAM gets the newcomers' role by signing in, so holding it is no drift.
        let is_tolerated = |role: &RoleName| {
            let is_spare_base = goal.base.as_ref() == Some(role) && !wanted.roles.is_empty();
            (goal.is_newcomers_role(role) || is_spare_base) && !wanted.withheld.contains(role)
        };
        let leaves_team =
            || losses.iter().any(|role| goal.team_of(role).is_some() && !is_tolerated(role));
        let has_left = wanted.roles.is_empty()
            && !losses.is_empty()
            && (leaves_team() || is_kept_out(goal.engine, email));
        if !has_left {
            losses.retain(|role| !is_tolerated(role));
        }
        if intent.holds_back(wanted.roles.difference(held)) {
            losses.clear();
        }
        Self { email, wanted, gains, losses }
    }

    fn memberships(&self) -> impl Iterator<Item = Edit> {
        let set = |role: &RoleName, held| Edit::Membership {
            email: self.email.clone(),
            role: role.clone(),
            held,
        };
        let gains = self.gains.iter().map(move |role| set(role, true));
        gains.chain(self.losses.iter().map(move |role| set(role, false)))
    }

    fn kind(&self, goal: &Goal<'_>) -> DriftKind {
        let has_team = |roles: &[&RoleName]| roles.iter().any(|it| goal.team_of(it).is_some());
        let gains_more_than_base = self.gains.iter().any(|role| Some(*role) != goal.base.as_ref());
        if self.changed().any(|role| self.wanted.ended.contains_key(role)) {
            DriftKind::Expired
        } else if has_team(&self.losses) && has_team(&self.gains) {
            DriftKind::Mover
        } else if has_team(&self.losses) {
            DriftKind::Leaver
        } else if gains_more_than_base {
            DriftKind::Joiner
        } else if self.wanted.roles.is_empty() && is_kept_out(goal.engine, self.email) {
            DriftKind::Leaver
        } else {
            DriftKind::ByHand
        }
    }

    fn changed(&self) -> impl Iterator<Item = &'a RoleName> {
        self.gains.iter().chain(&self.losses).copied()
    }

    pub fn drift(&self, goal: &Goal<'_>, edits: Vec<Edit>) -> Drift {
        let Self { email, gains, losses, wanted } = self;
        let (gained, lost) = (list(gains, "and"), list(losses, "and"));
        let mut message = match (gains.is_empty(), losses.is_empty()) {
            (false, false) => format!("{email} holds {lost}, and should hold {gained} instead"),
            (false, true) => format!("{email} lacks {gained}"),
            (true, false) => format!("{email} holds {lost}, which the policy does not give them"),
            (true, true) => format!("{email} would get {} by signing in", goal.newcomers),
        };
        let ended = self.changed().find_map(|role| wanted.ended.get_key_value(role));
        if let Some((role, day)) = ended {
            message += &format!(": the exception for {role} ended on {day}");
        }
        message.push('.');
        let teams: BTreeSet<_> = self.changed().filter_map(|role| goal.team_of(role)).collect();
        let place: &[&str] = match (ended, teams.first(), self.changed().next()) {
            (Some((role, _)), _, _) => &["exceptions", role, email],
            (_, Some(team), _) => &["teams", team],
            (_, _, Some(role)) if **role == *Role::ADMIN => &["admins"],
            (_, _, Some(role)) => &["roles", role],
            _ => &["exceptions"],
        };
        let drift = Drift::new(self.kind(goal), place, message, edits);
        let teams = teams.into_iter().cloned().collect();
        Drift { teams, person: Some((*email).clone()), ..drift }
    }
}

/// Whether a group that was not read is a reason to leave someone a role that nothing else gives.
fn may_be_due(goal: &Goal<'_>, intent: &Intent, wanted: &Wanted, role: &RoleName) -> bool {
    if intent.maybe_given.is_empty() || wanted.withheld.contains(role) {
        return false;
    }
    if intent.maybe_given.contains(role) {
        return true;
    }
    // They may be in that group and do its work as Op: without its role they would be locked out.
    let is_wide =
        goal.engine.environment().roles.get(role).is_some_and(|it| goal.engine.is_wide(it));
    is_wide && wanted.roles.is_empty() && **role != *Role::ADMIN && !wanted.ended.contains_key(role)
}
