//! What a DAG asks for: its `access_control`, after Composer's per-folder policy.
//!
//! Take `finance/close.py` with `access_control={"audit": {"can_read"}}`, and per-folder roles on.
//! It declares two grants: read for `audit`, and read and edit for `finance`, its folder. As it
//! carries a map, a sync wipes the `others`: a grant that someone gave `ml` by hand goes. Its `rest`
//! is nothing. Had the map come from a Variable, only the folder's grant would be declared, the
//! rest would be computed, and a sync would leave every other role's grant unknown.

use super::{Settings, role_sync};
use crate::catalog::{Catalog, Revocation, Spelling};
use crate::model::{
    AccessControl, AccessEntry, Actions, Dag, DagRight, DagRights, Environment, RoleName, Text,
};

#[derive(Clone, Debug)]
pub struct Declared {
    /// In the order in which a sync grants them.
    pub declarations: Vec<DeclaredGrant>,
    /// What a sync does to the grants that no declaration names.
    pub others: Revocation,
    /// What else it may ask for.
    pub rest: Rest,
    /// Whether the DAG is known to carry a map, even an empty one.
    is_map: bool,
    catalog: &'static Catalog,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    Nothing,
    /// No source was given. The stored grants show what it may hold.
    NotRead,
    /// It is decided at run time.
    Computed,
}

/// What one role is to hold.
#[derive(Clone, Debug)]
pub struct DeclaredGrant {
    pub role: RoleName,
    /// The valid rights that `access_control` names.
    pub written: DagRights,
    /// Whether it is the folder's role, which also gets [`DagRights::FOLDER`].
    pub is_folder: bool,
    pub line: Option<u32>,
    /// What stops the sync here, with the rights that it has granted by then.
    pub fault: Option<(Fault, DagRights)>,
}

/// A mistake in `access_control` that shows as an import error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the role does not exist")]
    MissingRole,
    #[error("{action} is not an action on {resource} in this version")]
    InvalidAction { action: Text, resource: Text },
    #[error("{0:?} is not a resource that access_control takes")]
    InvalidResource(Text),
    #[error("the nested form needs Airflow 2.10 or later")]
    NestedForm,
    #[error("the folder's own role needs a \"DAGs\" key in the nested form")]
    NoDagsKey,
}

impl DeclaredGrant {
    pub fn rights(&self) -> DagRights {
        if self.is_folder { self.written | DagRights::FOLDER } else { self.written }
    }

    fn read(entry: &AccessEntry, catalog: &Catalog) -> Self {
        let mut declaration = Self {
            role: entry.role.clone(),
            written: DagRights::NONE,
            is_folder: false,
            line: entry.line,
            fault: None,
        };
        if entry.actions.is_nested() && !catalog.behaviour.takes_nested {
            return Self { fault: Some((Fault::NestedForm, DagRights::NONE)), ..declaration };
        }
        for (resource, actions) in entry.actions.by_resource() {
            let granted = declaration.written;
            if ![DagRight::DAGS, DagRight::DAG_RUNS].contains(&resource) {
                declaration.fault.get_or_insert((Fault::InvalidResource(resource.into()), granted));
            }
            for action in actions {
                match right_named(action, resource, catalog) {
                    Some(right) => declaration.written = declaration.written | right.into(),
                    None => {
                        let fault = Fault::InvalidAction {
                            action: action.clone(),
                            resource: resource.into(),
                        };
                        declaration.fault.get_or_insert((fault, granted));
                    }
                }
            }
        }
        declaration
    }
}

/// The right that `access_control` means by an action, if this release accepts it.
pub fn right_named(action: &str, resource: &str, catalog: &Catalog) -> Option<DagRight> {
    let behaviour = catalog.behaviour;
    catalog.dag_rights.iter().filter(|right| right.resource() == resource).find(|&right| {
        action == behaviour.spelling.action(right)
            || behaviour.takes_old_actions && action == Spelling::Bare.action(right)
    })
}

/// Rights as `access_control` spells them in this release: flat unless they need the nested form.
pub fn actions_for(rights: DagRights, catalog: &Catalog) -> Actions {
    let on = |resource: &str| -> Vec<Text> {
        let rights = rights.iter().filter(|right| right.resource() == resource);
        rights.map(|right| catalog.behaviour.spelling.action(right).into()).collect()
    };
    if rights.iter().any(DagRight::is_on_runs) {
        Actions::Nested(
            [DagRight::DAGS, DagRight::DAG_RUNS]
                .map(|resource| (resource.into(), on(resource)))
                .into(),
        )
    } else {
        Actions::Flat(on(DagRight::DAGS))
    }
}

impl Declared {
    pub fn of(dag: &Dag, environment: &Environment, settings: &Settings) -> Self {
        let folder = dag.file.as_ref().and_then(|file| settings.folder_role(file));
        let merges = settings.per_folder.is_none_or(|per_folder| per_folder.merges);
        let source =
            if folder.is_some() && !merges { &AccessControl::Absent } else { &dag.access_control };
        let mut declarations: Vec<_> = source
            .entries()
            .iter()
            .map(|entry| DeclaredGrant::read(entry, settings.catalog))
            .collect();
        if !Self::creates_roles(settings) {
            for declaration in declarations
                .iter_mut()
                .filter(|declaration| !environment.roles.contains(&declaration.role))
            {
                declaration.fault = Some((Fault::MissingRole, DagRights::NONE));
            }
        }
        if let Some(folder) = folder {
            add_folder(&mut declarations, folder, source, settings);
        }
        let unplaced = settings.per_folder.is_some() && dag.file.is_none();
        let is_under_policy = environment.cluster_policy.is_some() && !dag.is_final;
        let rest = match source {
            _ if unplaced || !dag.also_in.is_empty() || is_under_policy => Rest::Computed,
            AccessControl::Computed { .. } => Rest::Computed,
            AccessControl::NotRead => Rest::NotRead,
            AccessControl::Absent | AccessControl::Map(_) => Rest::Nothing,
        };
        let behaviour = settings.catalog.behaviour;
        let is_map = !declarations.is_empty()
            || behaviour.empty_is_a_map && matches!(source, AccessControl::Map(_));
        let others = match settings.per_folder.map_or(Revocation::Keeps, |on| on.at_top_level) {
            _ if is_map || behaviour.absent_wipes => Revocation::Wipes,
            Revocation::Keeps if rest != Rest::Nothing => Revocation::Unknown,
            revocation => revocation,
        };
        Self { declarations, others, rest, is_map, catalog: settings.catalog }
    }

    /// Whether a parse creates every role that `access_control` names.
    pub fn creates_roles(settings: &Settings) -> bool {
        settings.per_folder.is_some_and(|per_folder| per_folder.merges)
    }

    pub fn declaration(&self, role: &str) -> Option<&DeclaredGrant> {
        self.declarations.iter().find(|declaration| *declaration.role == *role)
    }

    /// The rights that it is known to ask for, for one role.
    pub fn rights_of(&self, role: &str) -> DagRights {
        self.declaration(role).map_or(DagRights::NONE, DeclaredGrant::rights)
    }

    /// A right that Airflow 1 copied from User has User's origin.
    pub fn origin(&self, role: &str, right: DagRight) -> Origin {
        match self.declaration(role) {
            Some(declaration) if declaration.is_folder && DagRights::FOLDER.contains(right) => {
                Origin::Folder
            }
            Some(declaration) if declaration.written.contains(right) => {
                Origin::AccessControl { line: declaration.line }
            }
            _ if role_sync::follows_user(role, self.catalog) => self.origin(role_sync::USER, right),
            _ if self.rest == Rest::Nothing => Origin::ByHand,
            _ => Origin::Unread,
        }
    }

    /// Whether Airflow would store the same map, and so see no reason to sync.
    pub(in crate::engine) fn is_same(&self, other: &Self) -> bool {
        // A role that has since been created changes nothing in the DAG.
        let mistake = |declaration: &DeclaredGrant| {
            declaration.fault.clone().filter(|(fault, _)| *fault != Fault::MissingRole)
        };
        let matched = |ours: &DeclaredGrant| {
            other.declaration(&ours.role).is_some_and(|theirs| {
                ours.rights() == theirs.rights() && mistake(ours) == mistake(theirs)
            })
        };
        (self.rest, self.is_map, self.declarations.len())
            == (other.rest, other.is_map, other.declarations.len())
            && self.declarations.iter().all(matched)
    }
}

fn add_folder(
    declarations: &mut Vec<DeclaredGrant>,
    folder: &str,
    source: &AccessControl,
    settings: &Settings,
) {
    let Some((declaration, entry)) = declarations
        .iter_mut()
        .zip(source.entries())
        .find(|(declaration, _)| *declaration.role == *folder)
    else {
        declarations.push(DeclaredGrant {
            role: folder.into(),
            written: DagRights::NONE,
            is_folder: true,
            line: None,
            fault: None,
        });
        return;
    };
    declaration.is_folder = true;
    let resources = entry.actions.by_resource();
    let position = |key: &str| resources.iter().position(|(resource, _)| *resource == key);
    let dags_key = position(DagRight::DAGS);
    // The folder's rights join the "DAGs" key, so a fault in a later key comes after them.
    if let Some((Fault::InvalidAction { resource, .. } | Fault::InvalidResource(resource), granted)) =
        &mut declaration.fault
        && dags_key.is_some()
        && dags_key < position(resource)
    {
        *granted = *granted | DagRights::FOLDER;
    }
    if dags_key.is_none() && settings.per_folder.is_some_and(|per_folder| per_folder.needs_dags_key)
    {
        declaration.fault = Some((Fault::NoDagsKey, DagRights::NONE));
    }
}

/// Why a role holds a right on a DAG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Folder,
    AccessControl {
        line: Option<u32>,
    },
    /// The DAG does not ask for it: it was made by hand, or an earlier version left it behind.
    ByHand,
    /// The DAG's `access_control` was not read, so it may come from there.
    Unread,
}
