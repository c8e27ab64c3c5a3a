//! The names in a policy that this environment does not have.

use super::goal::{Effect, Goal, Roster};
use crate::change::people::record;
use crate::engine::EntryPoint;
use crate::model::{Email, Member, MemberId, Mistake, Policy, RoleName, Team, fold_case};
use std::collections::BTreeSet;

pub(super) fn mistakes(goal: &Goal<'_>) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    mistakes.extend(per_folder(goal));
    if mistakes.is_empty() {
        mistakes.extend(starting_roles(goal));
    }
    for (name, team) in &goal.policy.teams {
        mistakes.extend(team_name(goal, name, team));
        for role in team.shared_with.iter().flatten() {
            mistakes.extend(missing_role(goal, &["teams", name, "shared_with", role], role));
        }
    }
    for (name, rule) in &goal.policy.roles {
        if !rule.is_definition() {
            mistakes.extend(missing_role(goal, &["roles", name], name));
        }
    }
    let groups = goal.engine.environment().group_names();
    for roster in goal.rosters() {
        // An exception that has ended may outlive its role and its people.
        if matches!(roster.effect, Effect::EndedOn(_)) {
            continue;
        }
        if roster.place.first() == Some(&"exceptions") {
            mistakes.extend(missing_role(goal, &roster.place, &roster.role));
        }
        mistakes.extend(roster.members.iter().filter_map(|it| member(goal, &groups, &roster, it)));
    }
    mistakes
}

fn per_folder(goal: &Goal<'_>) -> Option<Mistake> {
    let has_teams = !goal.policy.teams.is_empty();
    if goal.per_folder == Some(false) && has_teams {
        return Some(Mistake::new(&["per_folder_roles"], "teams need per-folder roles"));
    }
    if goal.per_folder == Some(true) && goal.settings.per_folder.is_none() {
        let (airflow, base) =
            (goal.engine.environment().airflow, goal.settings.composer.no_dags_role);
        let message = format!(
            "Composer has no per-folder roles on Airflow {airflow}, and so no teams and no {base}: use `roles` and `newcomers`"
        );
        return Some(Mistake::new(
            &[if has_teams { "teams" } else { "per_folder_roles" }],
            message,
        ));
    }
    None
}

fn starting_roles(goal: &Goal<'_>) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    if let Some(base) = goal.base.as_ref().filter(|_| !goal.policy.teams.is_empty()) {
        mistakes.extend(missing_role(goal, &["base_role"], base));
    }
    let ui_key = if goal.policy.newcomers.is_some() { "newcomers" } else { "base_role" };
    let api_key = if goal.policy.api_newcomers.is_some() { "api_newcomers" } else { ui_key };
    for &entry in goal.settings.entry_points() {
        let (key, role) = match entry {
            EntryPoint::Ui => (ui_key, &goal.newcomers),
            EntryPoint::Rest => (api_key, &goal.api_newcomers),
        };
        // If it is the registration role already, a finding says that it is missing.
        if goal.settings.registration(entry).role != *role {
            mistakes.extend(missing_role(goal, &[key], role));
        }
    }
    mistakes.dedup();
    mistakes
}

pub(super) fn missing_role(goal: &Goal<'_>, place: &[&str], role: &str) -> Option<Mistake> {
    if goal.has_role(role) {
        return None;
    }
    let stored = goal.engine.environment().roles.iter().map(|role| &*role.name);
    let known = stored.chain(goal.owned.iter().map(|role| &**role).filter(|it| goal.has_role(it)));
    let known = known.chain([goal.settings.composer.no_dags_role]).filter(|known| *known != role);
    Some(Mistake::new(place, format!("there is no role \"{role}\"")).suggesting(role, known))
}

fn team_name(goal: &Goal<'_>, name: &RoleName, team: &Team) -> Option<Mistake> {
    let mistake = |message: String| Mistake::new(&["teams", name], message);
    let environment = goal.engine.environment();
    if let Err(invalid) = name.validate() {
        return Some(mistake(invalid.to_string()));
    }
    if name.contains('/') {
        let folder = name.trim_start_matches("dags/").split('/').next().unwrap_or_default();
        let message =
            format!("\"{name}\" is a path, and a team is one folder directly below dags/");
        return Some(mistake(message).suggesting(folder, goal.folders.keys().copied()));
    }
    if goal.settings.is_built_in(name) || goal.base.as_ref() == Some(name) {
        return Some(mistake(format!("{name} is a role of its own: rename the folder")));
    }
    if !team.readers().is_empty() {
        let role = Team::readers_role(name);
        if let Err(invalid) = role.validate() {
            return Some(mistake(format!("its readers need a role, and {invalid}")));
        }
        if goal.folders.contains_key(&*role) {
            return Some(mistake(format!("its readers would get the DAGs of dags/{role}")));
        }
    }
    let is_there = goal.folders.contains_key(&**name) || environment.roles.contains(name);
    let knows_folders =
        || !environment.dags.is_empty() && environment.dags.iter().all(|dag| dag.file.is_some());
    if is_there || team.planned == Some(true) || !knows_folders() {
        return None;
    }
    let free = goal.folders.keys().copied().filter(|it| !goal.policy.teams.contains_key(*it));
    let mut missing = mistake(format!("no DAG is in a folder \"{name}\"")).suggesting(name, free);
    if missing.suggestion.is_none() {
        missing.message += ": if one is to come, add `planned: true`";
    }
    Some(missing)
}

fn member(
    goal: &Goal<'_>,
    groups: &BTreeSet<String>,
    roster: &Roster<'_>,
    member: &MemberId,
) -> Option<Mistake> {
    let written = Policy::written(member);
    let mistake = |message| Mistake::new(&[&roster.place[..], &[written]].concat(), message);
    match member.member() {
        Member::Person(address) => {
            let email = Email::from(address);
            let has_record = || record(goal.engine, &email).is_some();
            // A group that was registered as a user has a record, which only an exception can mean.
            let is_exception = roster.place.first() == Some(&"exceptions");
            if groups.contains(&*fold_case(address)) && !(is_exception && has_record()) {
                let suggestion = Some(format!("group:{address}"));
                return Some(Mistake { suggestion, ..mistake(format!("{address} is a group")) });
            }
            let invalid = email.validate().err().filter(|_| !has_record())?;
            Some(mistake(invalid.to_string()))
        }
        Member::Group(_) => Some(mistake(member.validate().err()?.to_string())),
        _ => {
            let message = format!("\"{written}\" is neither a person nor a group");
            let (kind, address) = written.split_once(':').unwrap_or_default();
            let mut mistake = mistake(message).suggesting(kind, ["group", "user"]);
            mistake.suggestion = mistake.suggestion.map(|kind| format!("{kind}:{address}"));
            Some(mistake)
        }
    }
}
