//! Drafts what an access review has revoked.

use super::{ChangeError, people};
use crate::engine::{Engine, Refusal, Verdict, Who};
use crate::model::{Edit, Email, RevokedRole, RoleName};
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
        let person = engine.find_person(email).ok_or_else(|| Refusal::NoUser(email.clone()))?;
        if !workspace.current().roles.contains(role) {
            return Err(Refusal::NoRole(role.clone()).into());
        }
        by_person.entry(&person.email).or_default().insert(role);
    }
    let mut edits: Vec<Edit> = Vec::new();
    let mut on_record: BTreeSet<RevokedRole> = workspace.revoked().iter().cloned().collect();
    for (email, roles) in by_person {
        edits.extend(take(&engine, email, &roles));
        on_record.extend(
            roles.into_iter().map(|role| RevokedRole { email: email.clone(), role: role.clone() }),
        );
    }
    Ok(workspace.edit(edits)?.with_revoked(on_record.into_iter().collect()))
}

/// Someone who is left with no role gets Public, as when they are offboarded.
fn take(engine: &Engine, email: &Email, roles: &BTreeSet<&RoleName>) -> Vec<Edit> {
    let held = engine.roles_of(&Who::Person(email.clone())).into_iter().map(|(role, _)| role);
    let (taken, kept): (Vec<&RoleName>, Vec<&RoleName>) =
        held.partition(|role| roles.contains(role));
    let [taken, kept] =
        [&taken, &kept].map(|roles| Vec::from_iter(roles.iter().map(|role| &***role)));
    match people::record(engine, email) {
        _ if taken.is_empty() => Vec::new(),
        _ if kept.is_empty() => people::leave_only_public(engine, email),
        Some(user) => people::replace_roles(user, &taken, &[]),
        None => people::register(email, &kept),
    }
}
