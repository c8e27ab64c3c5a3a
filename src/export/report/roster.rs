//! Who is reviewed with which team.

use crate::check::Privilege;
use crate::engine::{Engine, Person, Verdict};
use crate::model::{Member, RoleName, fold_case};
use crate::text::words::capitalized;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const NO_TEAM: &str = "Everyone else";

/// One person, as one team's reviewer sees them.
#[derive(Clone)]
pub struct Entry<'e> {
    pub person: &'e Person,
    pub roles: Vec<&'e RoleName>,
    /// What revoking this row takes away. Each of a person's roles is under review on one row.
    pub under_review: Vec<&'e RoleName>,
    /// The groups that list them directly, the smallest first.
    pub groups: Vec<&'e str>,
    pub privileges: Vec<String>,
}

/// A team is the holders of a folder's role. Someone who holds none goes with their smallest group.
pub fn rosters(engine: &Engine) -> Vec<(&str, Vec<Entry<'_>>)> {
    let folders = engine.environment().folders();
    let is_team =
        |role: &RoleName| folders.contains(&**role) && !engine.settings().is_built_in(role);
    let is_base = |role: &RoleName| **role == *engine.settings().composer.no_dags_role;
    let groups = direct_groups(engine);
    let mut rosters = BTreeMap::<(bool, &str), Vec<Entry<'_>>>::new();
    for (person, privileges) in
        engine.ask_everyone(|view| Privilege::ALL.map(|each| (each, each.of(view))))
    {
        let roles: Vec<&RoleName> =
            engine.roles_of(&person.who()).into_iter().map(|(role, _)| role).collect();
        let (teams, mut others): (Vec<&RoleName>, Vec<_>) =
            roles.iter().partition(|role| is_team(role));
        let groups = groups.get(&*fold_case(&person.email)).cloned().unwrap_or_default();
        let privileges =
            privileges.into_iter().filter_map(|(each, verdict)| words(each, verdict)).collect();
        let entry = Entry { person, roles, under_review: Vec::new(), groups, privileges };
        if teams.is_empty() {
            let group = entry.groups.first().copied();
            let roster = rosters.entry((group.is_none(), group.unwrap_or(NO_TEAM))).or_default();
            roster.push(Entry { under_review: others, ..entry });
            continue;
        }
        // One team must not take away the base role that another team's role needs.
        others.retain(|role| teams.len() == 1 || !is_base(role));
        for team in teams {
            let under_review = [vec![team], std::mem::take(&mut others)].concat();
            rosters.entry((false, team)).or_default().push(Entry { under_review, ..entry.clone() });
        }
    }
    rosters.into_iter().map(|((_, team), entries)| (team, entries)).collect()
}

fn words(privilege: Privilege, verdict: Verdict) -> Option<String> {
    match verdict {
        Verdict::Allow => Some(capitalized(privilege.verb())),
        Verdict::Unknown => Some(format!("Unknown: {}", privilege.verb())),
        Verdict::Deny => None,
    }
}

/// By the address in lower case.
fn direct_groups(engine: &Engine) -> FxHashMap<String, Vec<&str>> {
    let mut groups = Vec::from_iter(&engine.environment().iam.groups);
    groups.sort_by_key(|(_, members)| members.len());
    let mut by_person = FxHashMap::<String, Vec<&str>>::default();
    for (group, members) in groups {
        for member in members {
            if let Member::Person(address) = member.member() {
                by_person.entry(fold_case(address).into_owned()).or_default().push(group);
            }
        }
    }
    by_person
}
