//! Folds new edits, which speak of the draft, into the earlier ones, which speak of `current`.

use crate::model::Edit;
use rustc_hash::{FxHashMap, FxHashSet};

/// The earlier edits that still stand, and the new ones restated.
pub fn merge(earlier: &[Edit], mut new: Vec<Edit>) -> (Vec<Edit>, Vec<Edit>) {
    let undone: FxHashSet<Subject<'_>> = new.iter().filter_map(undoes).collect();
    let mut kept: Vec<Edit> = earlier
        .iter()
        .filter(|edit| subject(edit).is_none_or(|subject| !undone.contains(&subject)))
        .cloned()
        .collect();

    let mut origins = FxHashMap::default();
    for edit in earlier {
        if let Edit::MoveFile { from, to } = edit {
            origins.insert(to, from);
        }
    }
    let mut moved_again = FxHashMap::default();
    for edit in &mut new {
        if let Edit::MoveFile { from, to } = edit {
            moved_again.insert(from.to_string(), to.clone());
            if let Some(&origin) = origins.get(from) {
                *from = origin.clone();
            }
        }
    }

    // A DAG that the draft adds is simply added elsewhere. Unless its file holds an existing DAG too,
    // there is nothing to move, so those moves count as earlier ones, whose refusal is harmless.
    let mut added = FxHashSet::default();
    for edit in &mut kept {
        if let Edit::AddDag { dag } = edit
            && let Some(file) = &mut dag.file
            && let Some(to) = moved_again.get(file.object())
        {
            added.insert(file.object().to_owned());
            *file = file.with_object(to);
        }
    }
    let (harmless, new): (Vec<_>, Vec<_>) = new
        .into_iter()
        .partition(|edit| matches!(edit, Edit::MoveFile { from, .. } if added.contains(&**from)));
    kept.extend(harmless);
    (kept, new)
}

/// Something that edits create or delete.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject<'a> {
    User(&'a str),
    Dag(&'a str),
    NewRole(&'a str),
    DeletedRole(&'a str),
}

/// What an edit makes pointless among the earlier ones.
fn undoes(edit: &Edit) -> Option<Subject<'_>> {
    match edit {
        Edit::RemoveUser { email } => Some(Subject::User(email)),
        Edit::RemoveDag { dag } => Some(Subject::Dag(dag)),
        Edit::DeleteRole { role } => Some(Subject::NewRole(role)),
        Edit::CreateRole { role } => Some(Subject::DeletedRole(role)),
        _ => None,
    }
}

fn subject(edit: &Edit) -> Option<Subject<'_>> {
    match edit {
        Edit::AddUser { user } => Some(Subject::User(&user.email)),
        Edit::Membership { email, .. } | Edit::Active { email, .. } => Some(Subject::User(email)),
        Edit::AddDag { dag } => Some(Subject::Dag(&dag.id)),
        Edit::AccessControl { dag, .. } => Some(Subject::Dag(dag)),
        Edit::CreateRole { role } => Some(Subject::NewRole(role)),
        Edit::DeleteRole { role } => Some(Subject::DeletedRole(role)),
        _ => None,
    }
}
