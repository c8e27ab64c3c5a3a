//! Folds new edits, which speak of the draft, into the earlier ones, which speak of `current`.

use super::{Entry, Standing, Workspace, entry::edits_of, subject::Subject};
use crate::engine::{Draft, Refusal, Settings, in_order, restored_to};
use crate::model::{Edit, Environment, RoleName, Target};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub struct Merged {
    /// The earlier edits that stay. Some may have the target of a new one.
    pub earlier: Vec<Entry>,
    /// Restated to speak of `current`, one for each target.
    pub new: Vec<Edit>,
}

pub fn merge(workspace: &Workspace, new: Vec<Edit>) -> Result<Merged, Refusal> {
    refuse_second_creation(workspace, &new)?;
    let mut merged = Merged { earlier: workspace.entries.to_vec(), new };
    merged.split_off_deleted_roles();
    merged.cancel(workspace);
    merged.follow_moves(workspace);
    merged.empty_reborn_roles(workspace)?;
    merged.new = in_order(&merged.new);
    Ok(merged)
}

/// A second edit that adds a DAG or a user has the first one's target, and would replace it.
fn refuse_second_creation(workspace: &Workspace, new: &[Edit]) -> Result<(), Refusal> {
    let deleted: FxHashSet<_> = new.iter().filter_map(Subject::deleted_by).collect();
    let added: FxHashSet<_> = workspace.edits().iter().filter_map(Subject::created_by).collect();
    let is_taken = |subject| added.contains(&subject) && !deleted.contains(&subject);
    for edit in new {
        match edit {
            Edit::AddDag { dag } if is_taken(Subject::Dag(&dag.id)) => {
                return Err(Refusal::DagExists(dag.id.clone()));
            }
            Edit::AddUser { user } if is_taken(Subject::User(&user.email)) => {
                return Err(Refusal::UserExists(user.email.clone()));
            }
            _ => {}
        }
    }
    Ok(())
}

impl Merged {
    /// Someone pre-registered with a role that is now deleted stays. The role becomes an edit of its own.
    fn split_off_deleted_roles(&mut self) {
        let deleted: FxHashSet<_> = self.new.iter().filter_map(Subject::deleted_by).collect();
        let mut memberships = Vec::new();
        for Entry { edit, action, .. } in &mut self.earlier {
            let Edit::AddUser { user } = edit else { continue };
            for role in user.roles.extract_if(.., |role| deleted.contains(&Subject::Role(role))) {
                let edit = Edit::Membership { email: user.email.clone(), role, held: true };
                memberships.push(Entry::new(edit, action.clone()));
            }
        }
        let set: FxHashSet<_> = self.earlier.iter().map(|entry| entry.edit.target()).collect();
        memberships.retain(|entry| !set.contains(&entry.edit.target()));
        self.earlier.extend(memberships);
    }

    /// Deleting what the draft created cancels its creation and its changes. The changes of what
    /// really exists stay, in case the deletion is reverted, until something new takes its name.
    fn cancel(&mut self, workspace: &Workspace) {
        let deleted: FxHashSet<_> = self.new.iter().filter_map(Subject::deleted_by).collect();
        let created: FxHashSet<_> = self.new.iter().filter_map(Subject::created_by).collect();
        let deleted_earlier: FxHashSet<_> =
            workspace.edits().iter().filter_map(Subject::deleted_by).collect();
        let is_gone =
            |subject: Subject<'_>| deleted.contains(&subject) && !subject.is_in(&workspace.current);
        let is_replaced = |subject: Subject<'_>| {
            created.contains(&subject)
                && (deleted.contains(&subject) || deleted_earlier.contains(&subject))
        };
        let is_cancelled = |edit: &Edit| {
            if let Some(subject) = Subject::created_by(edit) {
                return deleted.contains(&subject);
            }
            Subject::changed_by(edit).any(|subject| match (edit, subject) {
                // Airflow keeps the grants on an id for the next DAG that has it.
                (Edit::DagGrant { .. }, Subject::Dag(_)) => is_gone(subject),
                _ => is_gone(subject) || is_replaced(subject),
            })
        };
        self.earlier.retain(|entry| !is_cancelled(&entry.edit));
    }

    /// A move starts from the file's path in `current`. A DAG that the draft adds is added elsewhere.
    fn follow_moves(&mut self, workspace: &Workspace) {
        let moves: FxHashMap<_, _> = self.new.iter().filter_map(as_move).collect();
        if moves.is_empty() {
            return;
        }
        let mut added = FxHashSet::default();
        let mut only_new = FxHashSet::default();
        for entry in self.earlier.iter_mut().filter(|entry| entry.standing == Standing::Applies) {
            if let Edit::AddDag { dag } = &mut entry.edit
                && let Some(file) = &mut dag.file
                && let Some((&from, to)) = moves.get_key_value(file.object())
            {
                added.insert(dag.id.clone());
                only_new.insert(from.to_owned());
                *file = file.with_object(to);
            }
        }
        for dag in workspace.draft.environment.dags.iter().filter(|dag| !added.contains(&dag.id)) {
            for file in dag.file.iter().chain(&dag.also_in) {
                only_new.remove(file.object());
            }
        }
        // A file that is not in the bucket yet needs no move.
        self.new.retain(|edit| as_move(edit).is_none_or(|(from, _)| !only_new.contains(from)));

        let earlier_moves = workspace.edits().iter().filter_map(as_move);
        let origins: FxHashMap<_, _> = earlier_moves.map(|(from, to)| (to, from)).collect();
        for edit in &mut self.new {
            if let Edit::MoveFile { from, .. } = edit
                && let Some(&origin) = origins.get(&**from)
            {
                *from = origin.into();
            }
        }
    }

    /// A new role with the name of one that the draft deletes is that role, kept and emptied.
    fn empty_reborn_roles(&mut self, workspace: &Workspace) -> Result<(), Refusal> {
        let made: FxHashSet<_> = workspace.edits().iter().map(Edit::target).collect();
        let mut reborn = BTreeSet::new();
        for edit in &self.new {
            if let Edit::CreateRole { role } = edit
                && made.contains(&Target::DeletedRole(role))
            {
                reborn.insert(role.clone());
            }
        }
        if reborn.is_empty() {
            return Ok(());
        }
        self.earlier.retain(
            |entry| !matches!(&entry.edit, Edit::DeleteRole { role } if reborn.contains(role)),
        );
        let kept = Draft::new(&workspace.current, &edits_of(&self.earlier)).environment;
        let mut edits = Vec::new();
        for role in &reborn {
            edits.extend(emptying(role, &kept)?);
        }
        // What the new role is given comes later, and so counts.
        edits.append(&mut self.new);
        self.new = edits;
        Ok(())
    }
}

fn as_move(edit: &Edit) -> Option<(&str, &str)> {
    match edit {
        Edit::MoveFile { from, to } => Some((from, to)),
        _ => None,
    }
}

/// The edits that leave a role as a new one would be.
fn emptying(name: &RoleName, environment: &Environment) -> Result<Vec<Edit>, Refusal> {
    let role = environment.roles.get(name).filter(|_| environment.is_exported(name));
    let role = role.ok_or_else(|| Refusal::NotExported(name.clone()))?;
    let restored = restored_to(name, environment, &Settings::of(environment));
    let mut edits = Vec::new();
    for permission in role.permissions.difference(&restored) {
        edits.push(Edit::permission(name.clone(), permission.clone(), false));
    }
    for grants in environment.grants.iter() {
        for right in grants.of(name).possible().iter() {
            let (role, dag) = (name.clone(), grants.dag.clone());
            edits.push(Edit::DagGrant { role, dag, right, held: false });
        }
    }
    for user in environment.users.iter().filter(|user| user.roles.contains(name)) {
        edits.push(Edit::Membership { email: user.email.clone(), role: name.clone(), held: false });
    }
    Ok(edits)
}
