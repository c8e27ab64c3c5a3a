//! What holds for any action on any draft.

use crate::random;
use fastrand::Rng;
use rolecall::model::{Edit, Environment};
use rolecall::workspace::{Consequences, Standing, Workspace};

/// The edit that a user would make to undo this one, where the page offers one.
fn inverse(edit: &Edit, before: &Environment) -> Option<Edit> {
    Some(match edit.clone() {
        Edit::Override { key, .. } => {
            Edit::Override { value: before.overrides.get(&key).cloned(), key }
        }
        Edit::Version { .. } => Edit::Version { airflow: before.airflow, release: before.release },
        Edit::CreateRole { role } => Edit::DeleteRole { role },
        Edit::AddDag { dag } => Edit::RemoveDag { dag: dag.id },
        Edit::AddUser { user } => Edit::RemoveUser { email: user.email },
        Edit::MoveFile { from, to } => Edit::MoveFile { from: to, to: from },
        Edit::AccessControl { dag, .. } => {
            Edit::AccessControl { value: before.dags.get(&dag)?.access_control.clone(), dag }
        }
        Edit::Permission { role, permission, held } => {
            Edit::Permission { role, permission, held: !held }
        }
        Edit::Membership { email, role, held } => Edit::Membership { email, role, held: !held },
        Edit::Active { email, active } => Edit::Active { email, active: !active },
        Edit::IamBinding { binding, held } => Edit::IamBinding { binding, held: !held },
        _ => return None,
    })
}

/// Every third builds on an earlier edit, or takes away what one needs.
fn any_action(rng: &mut Rng, workspace: &Workspace) -> Option<Vec<Edit>> {
    let draft = &workspace.draft().environment;
    if rng.u8(..3) > 0 {
        return random::edit(rng, draft);
    }
    let someone = random::pick(rng, draft.users.iter())?.email.clone();
    let edit = match random::pick(rng, workspace.all_edits())? {
        Edit::CreateRole { role } => Edit::Membership { email: someone, role, held: true },
        Edit::AddUser { user } => Edit::Active { email: user.email, active: false },
        Edit::Membership { email, .. } if rng.bool() => Edit::RemoveUser { email },
        Edit::Active { email, .. } => Edit::RemoveUser { email },
        Edit::Membership { role, .. } | Edit::Permission { role, .. } => Edit::DeleteRole { role },
        Edit::DagGrant { dag, .. } | Edit::AccessControl { dag, .. } => Edit::RemoveDag { dag },
        _ => return None,
    };
    Some(vec![edit])
}

/// Calls `check` with a draft, an action on it that changed it, and the result.
fn for_each_action(mut check: impl FnMut(u64, &Workspace, &[Edit], &Workspace)) {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut before = Workspace::new(random::environment(rng));
        for _ in 0..25 {
            let action = any_action(rng, &before).unwrap_or_default();
            let Ok(after) = before.edit(action.clone()) else { continue };
            if after.entries() != before.entries() {
                check(seed, &before, &action, &after);
            }
            before = after;
        }
    }
}

#[test]
fn an_action_followed_by_its_inverse_restores_the_workspace() {
    let mut restored = 0;
    for_each_action(|seed, before, action, after| {
        let was = &before.draft().environment;
        let waiting = before.entries().iter().filter(|entry| entry.standing != Standing::Applies);
        // Taking up a waiting edit has no inverse: deleting the role that it waited for cancels it.
        if waiting.clone().any(|entry| !after.entries().contains(entry)) {
            return;
        }
        let Some(back) = action.iter().map(|edit| inverse(edit, was)).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        if after.draft().environment == *was {
            return;
        }
        // Airflow may not allow the way back, as when a role's permissions are only assumed.
        let Ok(undone) = after.edit(back) else { return };
        let is_rebirth =
            matches!(action, [Edit::CreateRole { role }] if before.current().roles.contains(role));
        if !is_rebirth {
            assert_eq!(undone.edits(), before.edits(), "seed {seed}: {action:?}");
            assert_eq!(undone.stalled(), before.stalled(), "seed {seed}: {action:?}");
            assert_eq!(undone.entries().len(), before.entries().len(), "seed {seed}: {action:?}");
            assert_eq!(undone.draft().environment, *was, "seed {seed}: {action:?}");
            restored += 1;
        }
    });
    assert!(restored > 1000, "{restored}");
}

#[test]
fn reverting_an_edit_and_previewing_a_version_leave_the_other_edits() {
    for_each_action(|seed, _, _, workspace| {
        let rng = &mut Rng::with_seed(seed + workspace.entries().len() as u64);
        let mut others = workspace.all_edits();
        let release = rng.choice(rolecall::model::Release::ALL).unwrap();
        let preview = Edit::Version { airflow: release.version(), release };
        let end = inverse(&preview, workspace.current());
        let ended = workspace.edit([preview]).unwrap().edit(end).unwrap();
        assert_eq!(ended.entries(), workspace.entries(), "seed {seed}");
        if !others.is_empty() {
            let reverted = others.remove(rng.usize(..others.len()));
            assert_eq!(
                workspace.revert(|edit| *edit == reverted).all_edits(),
                others,
                "seed {seed}"
            );
        }
    });
}

#[test]
fn no_action_removes_an_edit_or_a_fact_unannounced() {
    let mut announced = 0;
    for_each_action(|seed, before, action, after| {
        assert_eq!(after.current(), before.current(), "seed {seed}");
        let (mut removed, mut stalled) = (0, 0);
        for old in before.entries() {
            let is_addressed = action.iter().any(|new| addresses(new, &old.edit));
            match after.entries().iter().find(|new| new.edit.target() == old.edit.target()) {
                None if !is_addressed => removed += 1,
                Some(new) if is_stalled(&new.standing) && !is_stalled(&old.standing) => {
                    stalled += 1
                }
                _ => {}
            }
        }
        let said = Consequences::between(before, after);
        assert_eq!(
            (said.cancelled, said.stalled.len()),
            (removed, stalled),
            "seed {seed}: {action:?}"
        );
        announced += removed + stalled;
    });
    assert!(announced > 20, "{announced}");
}

fn is_stalled(standing: &Standing) -> bool {
    matches!(standing, Standing::Stalled(_))
}

/// Whether the new edit is about the very thing that the old one did.
fn addresses(new: &Edit, old: &Edit) -> bool {
    match (new, old) {
        (Edit::DeleteRole { role }, Edit::CreateRole { role: other })
        | (Edit::CreateRole { role }, Edit::DeleteRole { role: other }) => role == other,
        (Edit::RemoveUser { email }, Edit::AddUser { user }) => *email == user.email,
        (Edit::RemoveDag { dag }, Edit::AddDag { dag: added }) => *dag == added.id,
        (Edit::MoveFile { from, .. }, Edit::MoveFile { to, .. }) if from == to => true,
        _ => new.target() == old.target(),
    }
}
