//! Moves people, and newcomers, from one base role to another.

use super::settings::register_as;
use crate::catalog::Composer;
use crate::engine::{Engine, EntryPoint, Settings};
use crate::model::{Edit, Permission, Role, User};

/// Replaces a role, for its members and for newcomers, with a copy that lacks one permission.
pub fn replace_with_copy(
    engine: &Engine,
    base: &Role,
    copy: &str,
    without: &Permission,
) -> Vec<Edit> {
    let (environment, settings) = (engine.environment(), engine.settings());
    let mut edits = Vec::new();
    if !environment.roles.contains(copy) {
        edits.push(Edit::CreateRole { role: copy.into() });
        let kept =
            base.permissions.iter().filter(|held| *held != without && !Composer::manages(held));
        edits.extend(kept.map(|held| Edit::permission(copy.into(), held.clone(), true)));
    }
    for user in environment.users.iter().filter(|user| user.roles.contains(&base.name)) {
        edits.extend(swap(user, &base.name, copy));
    }
    for &entry in settings.entry_points() {
        if settings.registration(entry).role == base.name {
            edits.extend(register_at(settings, entry, copy));
        }
    }
    edits
}

pub fn swap(user: &User, old: &str, new: &str) -> Vec<Edit> {
    let set =
        |role: &str, held| Edit::Membership { email: user.email.clone(), role: role.into(), held };
    vec![set(new, true), set(old, false)]
}

/// As [`register_as`], for one entry point alone.
pub fn register_at(settings: &Settings, entry: EntryPoint, role: &str) -> Vec<Edit> {
    let rest_key = settings.composer.rest_key;
    let is_for_rest =
        |edit: &Edit| matches!(edit, Edit::Override { key, .. } if Some(&**key) == rest_key);
    let mut edits = register_as(settings, role);
    edits.retain(|edit| rest_key.is_none() || is_for_rest(edit) == (entry == EntryPoint::Rest));
    edits
}
