//! Drafts what an access review has revoked.

use super::{ChangeError, people, role_bindings};
use crate::engine::{Engine, Refusal, Verdict, Who};
use crate::model::{Edit, Email, Environment, RevokedRole, RoleName};
use crate::text::words::some_of;
use crate::workspace::Workspace;
use std::collections::{BTreeMap, BTreeSet};

/// Whether someone holds a revoked role, or would get it at their next sign-in.
pub fn still_held(engine: &Engine, revoked: &RevokedRole) -> bool {
    let who = Who::Person(revoked.email.clone());
    engine.view(&who).gate() != Verdict::Deny
        && engine.roles_of(&who).iter().any(|(role, _)| **role == revoked.role)
}

/// The workspace with the revocations in its draft, and on record for the next report.
pub fn draft(workspace: &Workspace, revoked: &[RevokedRole]) -> Result<Workspace, ChangeError> {
    if revoked.is_empty() {
        return Ok(workspace.clone());
    }
    let engine = Engine::new(workspace.draft().environment.clone());
    let mut by_person = BTreeMap::<&Email, BTreeSet<&RoleName>>::new();
    for RevokedRole { email, role } in revoked {
        // Someone who has gone since the review has nothing left to lose.
        let email = engine.find_person(email).map_or(email, |person| &person.email);
        for role in roles_named(role, workspace.current())? {
            by_person.entry(email).or_default().insert(role);
        }
    }
    let mut edits: Vec<Edit> = Vec::new();
    let mut on_record: BTreeSet<RevokedRole> = workspace.revoked().iter().cloned().collect();
    for (email, roles) in by_person {
        if engine.find_person(email).is_some() {
            edits.extend(take(&engine, email, &roles));
        }
        on_record.extend(
            roles.into_iter().map(|role| RevokedRole { email: email.clone(), role: role.clone() }),
        );
    }
    Ok(workspace.edit(edits)?.with_revoked(on_record.into_iter().collect()))
}

/// One role, or several that a reviewer has typed with commas.
fn roles_named<'e>(
    cell: &RoleName,
    environment: &'e Environment,
) -> Result<Vec<&'e RoleName>, Refusal> {
    let named = |name: &str| environment.roles.get(name.trim()).map(|role| &role.name);
    let several = || cell.split([',', ';']).map(named).collect();
    named(cell).map(|role| vec![role]).or_else(several).ok_or_else(|| Refusal::NoRole(cell.clone()))
}

/// Says which revocations on record an environment does not keep, if any.
pub fn not_kept(workspace: &Workspace, engine: &Engine) -> Option<String> {
    let held = workspace.revoked().iter().filter(|revoked| still_held(engine, revoked));
    let held: Vec<_> = held.map(|it| format!("{} from {}", it.role, it.email)).collect();
    let advice = "If a policy or a group gives it, take them out of the group, or add a `without` exception.";
    (!held.is_empty()).then(|| {
        format!(
            "An access review revoked {}, but that is not so here. {advice}",
            some_of(held.iter(), 5)
        )
    })
}

/// Someone who is left with no role gets Public, as when they are offboarded.
fn take(engine: &Engine, email: &Email, roles: &BTreeSet<&RoleName>) -> Vec<Edit> {
    let held = engine.roles_of(&Who::Person(email.clone())).into_iter().map(|(role, _)| role);
    let (taken, kept): (Vec<&RoleName>, Vec<&RoleName>) =
        held.partition(|role| roles.contains(role));
    let [taken, kept] =
        [&taken, &kept].map(|roles| Vec::from_iter(roles.iter().map(|role| &***role)));
    match people::record(engine, email) {
        _ if role_bindings::are_in_use(engine) => {
            let unbind =
                |role: &&str| role_bindings::unbind(engine.environment(), email, Some(role));
            taken.iter().flat_map(unbind).collect()
        }
        _ if taken.is_empty() => Vec::new(),
        _ if kept.is_empty() => people::leave_only_public(engine, email),
        Some(user) => people::replace_roles(user, &taken, &[]),
        None => people::register(email, &kept),
    }
}
