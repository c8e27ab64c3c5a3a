//! A first policy from the event log: each person in the teams whose DAGs they worked on.
//!
//! Views are not logged, so Admins, Viewers and those who hold a team's role already stay as they
//! are. Only Op and User, which open every DAG, are replaced.

use super::compile;
use crate::engine::{Cohort, Draft, Engine, Verdict, Who};
use crate::model::{
    Ability, DagAbility, Date, Email, Exception, MemberId, Mistake, Policy, Role, RoleName,
    RoleRule, Team, UsedAbility, User,
};
use crate::review::UsedAccess;
use std::collections::{BTreeMap, BTreeSet};

/// What no team gives: the ability, a role for it alone, and its resource.
const SMALL_ROLES: [(Ability, &str, &str); 3] = [
    (Ability::EditConnections, "edit_connections", "Connections"),
    (Ability::EditVariables, "edit_variables", "Variables"),
    (Ability::EditPools, "edit_pools", "Pools"),
];

#[derive(Clone, Debug)]
pub struct ProposedPolicy {
    pub policy: Policy,
    /// Of all that people can do with DAGs today, counted by person, DAG and ability.
    pub percent_removed: usize,
    /// It lists a loss only if keeping someone's roles does not prevent that.
    pub used: UsedAccess,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum NoProposal {
    #[error("no event log has been imported")]
    NoLog,
    #[error("the teams that the log suggests do not fit this environment")]
    Mistakes(Vec<Mistake>),
}

impl ProposedPolicy {
    pub fn summary(&self) -> String {
        let (percent, used) = (self.percent_removed, self.used.summary().unwrap_or_default());
        format!(
            "This policy removes {percent}% of today's access to DAGs. {used} So ask who reads other teams' DAGs, and add them as readers."
        )
    }
}

pub fn policy_from_usage(engine: &Engine, today: Date) -> Result<ProposedPolicy, NoProposal> {
    if engine.environment().usage.periods.is_empty() {
        return Err(NoProposal::NoLog);
    }
    let teams = teams(engine);
    // Whoever would still lose something gets User back, and if that is not enough, all they had.
    let mut kept = BTreeMap::<Email, BTreeSet<RoleName>>::new();
    let mut trial = Trial::new(engine, teams.clone(), today)?;
    for keeps_all in [false, true] {
        if trial.used.lost.is_empty() {
            break;
        }
        let users = &engine.environment().users;
        for user in trial.used.lost.iter().filter_map(|lost| users.get(&lost.email)) {
            let is_wide = user.roles.contains("Op") || user.roles.contains("User");
            let roles =
                if is_wide && !keeps_all { ["User".into()].into() } else { user.roles.clone() };
            kept.insert(user.email.clone(), roles);
        }
        trial = Trial::new(engine, with_exceptions(teams.clone(), &kept), today)?;
    }
    let (before, after) = (access(engine), access(&trial.after));
    let percent_removed = before.saturating_sub(after) * 100 / before.max(1);
    Ok(ProposedPolicy {
        policy: trial.policy,
        percent_removed: percent_removed as usize,
        used: trial.used,
    })
}

/// A policy, and what it leaves.
struct Trial {
    policy: Policy,
    after: Engine,
    used: UsedAccess,
}

impl Trial {
    fn new(engine: &Engine, policy: Policy, today: Date) -> Result<Self, NoProposal> {
        let edits = compile(&policy, engine, today).map_err(NoProposal::Mistakes)?.edits();
        let after = Engine::new(Draft::new(engine.environment(), &edits).environment);
        Ok(Self { used: UsedAccess::between(engine, &after), policy, after })
    }
}

fn member(user: &User) -> MemberId {
    MemberId::person(&user.email)
}

fn teams(engine: &Engine) -> Policy {
    let environment = engine.environment();
    let mut policy = Policy { admins: Some(Vec::new()), ..Policy::default() };
    for folder in environment.folders() {
        let name = RoleName::from(folder);
        if name.validate().is_ok() && !engine.settings().is_built_in(folder) {
            policy.teams.insert(name, Team { members: Some(Vec::new()), ..Team::default() });
        }
    }
    for user in environment.users.iter().filter(|user| user.email.validate().is_ok()) {
        let is_admin = user.roles.contains(Role::ADMIN);
        if is_admin {
            policy.admins.get_or_insert_default().push(member(user));
        }
        if user.roles.contains("Viewer") {
            let viewers = policy.roles.entry("Viewer".into()).or_default();
            viewers.members.get_or_insert_default().push(member(user));
        }
        let mut folders: BTreeSet<&str> = user.roles.iter().map(|role| &**role).collect();
        let uses = if is_admin { &[] } else { environment.usage.of(user) };
        if !uses.is_empty() {
            let view = engine.view(&Who::Person(user.email.clone()));
            for deed in uses {
                // A row shows an attempt, which must not earn access that they lack today.
                match (deed.ability, &deed.dag) {
                    (UsedAbility::OnDag(ability), Some(dag))
                        if view.on(dag).of(ability) == Verdict::Allow =>
                    {
                        let file = environment.dags.get(dag).and_then(|dag| dag.file.as_ref());
                        folders.extend(file.and_then(|file| file.folder()));
                    }
                    (UsedAbility::Elsewhere(ability), _)
                        if view.answer(&ability.into()) == Verdict::Allow =>
                    {
                        give_small_role(&mut policy, ability, user);
                    }
                    _ => {}
                }
            }
        }
        for folder in folders {
            if let Some(team) = policy.teams.get_mut(folder) {
                team.members.get_or_insert_default().push(member(user));
            }
        }
    }
    policy
}

fn give_small_role(policy: &mut Policy, ability: Ability, user: &User) {
    let Some((_, name, resource)) = SMALL_ROLES.iter().find(|(own, ..)| *own == ability) else {
        return;
    };
    let role = policy.roles.entry((*name).into()).or_insert_with(|| RoleRule {
        with: Some(vec![format!("all on {resource}").into(), "can_read on Website".into()]),
        ..RoleRule::default()
    });
    role.members.get_or_insert_default().push(member(user));
}

fn with_exceptions(mut policy: Policy, kept: &BTreeMap<Email, BTreeSet<RoleName>>) -> Policy {
    let mut holders = BTreeMap::<&RoleName, Vec<MemberId>>::new();
    for (email, roles) in kept.iter().filter(|(email, _)| email.validate().is_ok()) {
        for role in roles.iter().filter(|role| !policy.teams.contains_key(*role)) {
            holders.entry(role).or_default().push(MemberId::person(email));
        }
    }
    for (role, who) in holders {
        let reason = "Used something that no team gives".into();
        let exception =
            Exception { who, role: role.clone(), withholds: false, until: None, reason };
        policy.exceptions.push(exception);
    }
    policy
}

/// How many things people can do with DAGs, or may be able to.
fn access(engine: &Engine) -> u64 {
    let of_cohort = |cohort: &Cohort| {
        let person = engine.people().get(*cohort.members.first()?)?;
        let view = engine.view(&person.who());
        let tallies = DagAbility::ALL.map(|ability| view.tally(ability));
        let each: usize = tallies.iter().map(|tally| tally.allowed + tally.unknown).sum();
        Some(each as u64 * cohort.members.len() as u64)
    };
    engine.cohorts().iter().filter_map(of_cohort).sum()
}
