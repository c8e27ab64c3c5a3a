//! The edits that findings, fixes and recipes have in common.

use super::Fix;
use crate::catalog::{Catalog, Revocation};
use crate::change::access_control::Form;
use crate::change::people::record;
use crate::engine::{Engine, Rest, SignIn, Who};
use crate::model::{
    AccessControl, Dag, DagId, DagRights, Edit, Email, Environment, Member, Role, RoleName, User,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Gives someone roles: pre-registers them if need be, and mends a record that locks them out.
pub fn enrol(engine: &Engine, email: &Email, roles: &[&str]) -> Vec<Edit> {
    let roles = roles.iter().map(|&role| RoleName::from(role));
    if let SignIn::Collision(user) = engine.sign_in(&Who::Person(email.clone())) {
        let roles = roles.chain(user.roles.iter().cloned()).collect();
        return register_again(&User { roles, ..user.clone() });
    }
    let Some(user) = record(engine, email) else {
        let user = User { roles: roles.collect(), ..User::pre_registered(email.clone()) };
        return vec![Edit::AddUser { user }];
    };
    let give = |role| Edit::Membership { email: user.email.clone(), role, held: true };
    roles.filter(|role| !user.roles.contains(role)).map(give).collect()
}

/// Replaces a record by one that a sign-in can match.
pub fn register_again(user: &User) -> Vec<Edit> {
    let again = User { username: (*user.email).into(), ..user.clone() };
    vec![Edit::RemoveUser { email: user.email.clone() }, Edit::AddUser { user: again }]
}

/// The people in a group and in the groups inside it, if all of those are listed.
pub fn members_of(environment: &Environment, group: &str) -> Option<BTreeSet<Email>> {
    let (mut people, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let mut waiting = vec![group.to_lowercase()];
    while let Some(group) = waiting.pop() {
        for member in environment.iam.groups.get(&*group)? {
            match member.member() {
                Member::Person(address) => _ = people.insert(address.into()),
                Member::Group(inner) if seen.insert(inner) => waiting.push(inner.to_lowercase()),
                _ => {}
            }
        }
    }
    Some(people)
}

/// Makes a role usable by itself, where there is no base role to pair it with.
pub fn base_permissions(engine: &Engine, role: &RoleName) -> Vec<Edit> {
    let permissions = engine.catalog().no_dags_permissions().into_iter();
    permissions.map(|permission| Edit::permission(role.clone(), permission, true)).collect()
}

pub fn by_hand(role: &RoleName, dag: &DagId, rights: DagRights, held: bool) -> Vec<Edit> {
    let edit = |right| Edit::DagGrant { role: role.clone(), dag: dag.clone(), right, held };
    rights.iter().map(edit).collect()
}

/// The rights that this release's `access_control` can give.
pub fn writable(catalog: &'static Catalog) -> DagRights {
    Form::new(&AccessControl::Absent, catalog).offered()
}

/// Sets or drops roles' entries in a DAG's `access_control`. What is dropped is revoked too, since
/// not every version's sync does that. Nothing, if the argument is not known or has no effect.
pub fn rewritten(
    engine: &Engine,
    dag: &Dag,
    changes: &[(&RoleName, Option<DagRights>)],
) -> Vec<Edit> {
    let declared = engine.declared(dag);
    let is_overruled = engine.settings().per_folder.is_some_and(|per_folder| !per_folder.merges)
        && declared.wishes.iter().any(|wish| wish.is_folder);
    if declared.rest != Rest::Nothing || is_overruled {
        return Vec::new();
    }
    let mut form = Form::new(&dag.access_control, engine.catalog());
    form.keeps_empty = true;
    for &(role, rights) in changes {
        match rights {
            Some(rights) => {
                form.add(role);
                form.set(role, rights);
            }
            None => form.remove(role),
        }
    }
    let then = engine.declared(&Dag { access_control: form.value(), ..dag.clone() });
    let mut edits = vec![Edit::AccessControl { dag: dag.id.clone(), value: form.value() }];
    for &(role, _) in changes {
        let lingers = then.others != Revocation::Wipes || **role == *Role::ADMIN;
        let is_exported = engine.environment().is_exported(role);
        if lingers && is_exported {
            edits.extend(by_hand(
                role,
                &dag.id,
                declared.rights_of(role) - then.rights_of(role),
                false,
            ));
        }
    }
    edits
}

/// As [`rewritten`], adding to what each role has there.
pub fn widened(engine: &Engine, dag: &Dag, additions: &[(&RoleName, DagRights)]) -> Vec<Edit> {
    let form = Form::new(&dag.access_control, engine.catalog());
    let changes = additions.iter().map(|&(role, rights)| (role, Some(form.rights(role) | rights)));
    rewritten(engine, dag, &changes.collect::<Vec<_>>())
}

/// The edits of as many fixes as agree with each other, and how many those are.
pub fn merged(fixes: &[&Fix]) -> (Vec<Edit>, usize) {
    let (mut chosen, mut edits, mut included) = (FxHashMap::default(), Vec::new(), 0);
    for fix in fixes {
        if fix.edits.iter().all(|edit| chosen.get(&edit.target()).is_none_or(|&own| own == edit)) {
            let new = fix.edits.iter().filter(|&edit| chosen.insert(edit.target(), edit).is_none());
            edits.extend(new.cloned());
            included += 1;
        }
    }
    (edits, included)
}

/// Each edit once.
pub fn distinct(edits: Vec<Edit>) -> Vec<Edit> {
    merged(&[&Fix { label: String::new(), edits }]).0
}
