//! What a list of edits leaves behind, syncs included.
//!
//! Edits apply in the order in which a plan would carry them out, whatever order they were made in.
//! Say per-folder roles are on, and the user moves `payroll.py` into `finance/` and gives Ana the
//! role `finance`, which does not exist yet:
//!
//! 1. New roles, overrides and files change, one [`Stage`] at a time, and the DAG folder is parsed
//!    after each. Here the parse creates the role `finance` and grants it the DAG.
//! 2. A role sync runs if there are new roles or the web server restarts. It lets `finance` read
//!    the Website. The result so far is [`Draft::parsed`].
//! 3. The edits that commands make come last: Ana gets `finance`. That is [`Draft::environment`].
//!
//! Without the move there is no such role at step 3, so Ana's membership is in [`Draft::refused`].

use super::{
    Declared, Refusal, Rest, Settings,
    apply::{apply, apply_all},
    dag_sync, role_sync,
};
use crate::model::{DagRights, Edit, Environment, RoleName};

/// The result of edits. It depends on what they set, and never on the order in which they were made.
#[derive(Clone, Debug)]
pub struct Draft {
    /// Those that changed something, in the order of their targets.
    pub edits: Vec<Edit>,
    /// Those that could not be made. They changed nothing.
    pub refused: Vec<(Edit, Refusal)>,
    /// What a plan must do besides: create a role before a DAG names it, revoke a grant that may linger.
    pub implied: Vec<Edit>,
    /// After the overrides, the new roles, the parse of the DAG folder and the role sync.
    /// The way from here to `environment` is all commands.
    pub parsed: Environment,
    pub environment: Environment,
    /// Whether it counts on a role sync, so that a plan must cause one.
    pub syncs_roles: bool,
    /// Whether the files change before the overrides do. They do when per-folder roles come on, or
    /// the folders that they leave would get grants on them.
    pub files_first: bool,
}

/// The kinds of edit after which the DAG folder is parsed, each time anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Roles,
    Settings,
    Files,
}

impl Stage {
    pub fn of(edit: &Edit) -> Option<Self> {
        match edit {
            Edit::CreateRole { .. } => Some(Self::Roles),
            Edit::Version { .. } | Edit::Override { .. } => Some(Self::Settings),
            _ => edit.precedes_parse().then_some(Self::Files),
        }
    }
}

impl Draft {
    /// Of edits with one target, the last counts.
    pub fn new(current: &Environment, edits: &[Edit]) -> Self {
        Self::build(current, edits, false)
    }

    /// As [`Self::new`], but it may take away a grant that its own parse has just made. A draft may
    /// not, since people would hold the grant in between, but a way back to an earlier state must.
    pub fn restoring(current: &Environment, edits: &[Edit]) -> Self {
        Self::build(current, edits, true)
    }

    /// The environment once the edits of one [`Stage`] are made and the DAG folder is parsed.
    pub fn after_stage(environment: &Environment, edits: &[Edit]) -> Environment {
        let mut draft = Self::unchanged(environment);
        draft.apply_and_parse(edits);
        draft.environment
    }

    /// The environment once the web server has started, or `sync-perm` has run.
    pub fn after_role_sync(environment: &Environment) -> Environment {
        let mut synced = environment.clone();
        role_sync::sync(&mut synced, |_| true);
        synced
    }

    fn unchanged(current: &Environment) -> Self {
        Self {
            edits: Vec::new(),
            refused: Vec::new(),
            implied: Vec::new(),
            parsed: current.clone(),
            environment: current.clone(),
            syncs_roles: false,
            files_first: false,
        }
    }

    fn build(current: &Environment, edits: &[Edit], is_restoring: bool) -> Self {
        let edits = in_order(edits);
        let (early, late) = edits.split_at(edits.partition_point(Edit::precedes_parse));
        let mut draft = Self::unchanged(current);
        draft.parse_in_stages(early);
        let environment = &mut draft.environment;
        // A new override or version restarts the web server, which syncs roles.
        let restarts =
            environment.overrides != current.overrides || environment.airflow != current.airflow;
        // Airflow 1 applies access_control, and copies User, only in a role sync.
        let copies = Settings::of(environment).catalog.behaviour.copies_user_role;
        let changes_roles = late.iter().any(|edit| match edit {
            Edit::DagGrant { role, .. } => **role == *role_sync::USER,
            edit => matches!(edit, Edit::Permission { .. }),
        });
        draft.syncs_roles = restarts
            || environment.roles.len() != current.roles.len()
            || copies && (changes_roles || !draft.edits.is_empty());
        if draft.syncs_roles {
            role_sync::sync(environment, |_| true);
        }
        draft.parsed = environment.clone();
        draft.implied.extend(revoke_what_may_linger(current, environment));
        let mut late = late.to_vec();
        late.retain(|edit| is_restoring || draft.outlasts_parse(current, edit));
        draft.apply(&late);
        if copies && changes_roles {
            role_sync::sync(&mut draft.environment, |_| true);
        }
        draft
    }

    fn parse_in_stages(&mut self, edits: &[Edit]) {
        if matches!(edits.first(), Some(Edit::Version { .. })) {
            // A preview has no plan, and so no stages.
            return self.apply_and_parse(edits);
        }
        let of_stage = |stage| -> Vec<Edit> {
            edits.iter().filter(|edit| Stage::of(edit) == Some(stage)).cloned().collect()
        };
        let mut roles = of_stage(Stage::Roles);
        let (settings, files) = (of_stage(Stage::Settings), of_stage(Stage::Files));
        // A look ahead at the settings decides the order. Refusals are recorded in their own stage.
        let mut configured = self.environment.clone();
        for edit in &settings {
            apply(&mut configured, edit).ok();
        }
        let (then, now) = (Settings::of(&self.environment), Settings::of(&configured));
        self.files_first = then.per_folder.is_none() && now.per_folder.is_some();
        if self.files_first && Declared::creates_roles(&now) {
            // Composer creates these roles only once the override is there.
            let named = files.iter().flat_map(named_roles).cloned();
            let named: Vec<_> = named.map(|role| Edit::CreateRole { role }).collect();
            self.implied = in_order(&named);
            self.implied.retain(|edit| !roles.contains(edit));
            self.implied.retain(|edit| apply(&mut configured, edit) == Ok(true));
            roles.extend(self.implied.iter().cloned());
        }
        let stages =
            if self.files_first { [roles, files, settings] } else { [roles, settings, files] };
        for edits in &stages {
            self.apply_and_parse(edits);
        }
        self.edits.retain(|edit| !self.implied.contains(edit));
        self.edits = in_order(&self.edits);
    }

    fn apply_and_parse(&mut self, edits: &[Edit]) {
        let (before, made) = (self.environment.clone(), self.edits.len());
        self.apply(edits);
        if self.edits.len() > made {
            dag_sync::sync_changed(&before, &mut self.environment);
        }
    }

    fn apply(&mut self, edits: &[Edit]) {
        for (edit, outcome) in edits.iter().zip(apply_all(&mut self.environment, edits)) {
            match outcome {
                Ok(true) => self.edits.push(edit.clone()),
                Ok(false) => {}
                Err(refusal) => self.refused.push((edit.clone(), refusal)),
            }
        }
    }

    /// Refuses to revoke by hand what a DAG asks for, if this draft makes that DAG sync.
    fn outlasts_parse(&mut self, current: &Environment, edit: &Edit) -> bool {
        let Edit::DagGrant { role, dag, right, held: false } = edit else { return true };
        let Some(parsed) = self.parsed.dags.get(dag) else { return true };
        let settings = Settings::of(&self.parsed);
        let syncs = current.dags.get(dag) != Some(parsed)
            || current.grants.get(dag) != self.parsed.grants.get(dag);
        let comes_back =
            syncs && Declared::of(parsed, &self.parsed, &settings).rights_of(role).contains(*right);
        if comes_back {
            let permission = settings.catalog.spell(*right, dag);
            self.refused
                .push((edit.clone(), Refusal::ComesBack { role: role.clone(), permission }));
        }
        !comes_back
    }
}

/// Sorted by target, with only the last edit of each.
pub fn in_order(edits: &[Edit]) -> Vec<Edit> {
    let mut keyed: Vec<_> = edits.iter().rev().map(|edit| (edit.target(), edit)).collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    keyed.dedup_by(|a, b| a.0 == b.0);
    keyed.into_iter().map(|(_, edit)| edit.clone()).collect()
}

/// The roles that an edit writes into an `access_control`.
fn named_roles(edit: &Edit) -> impl Iterator<Item = &RoleName> {
    let entries = match edit {
        Edit::AddDag { dag } => dag.access_control.entries(),
        Edit::AccessControl { value, .. } => value.entries(),
        _ => &[],
    };
    entries.iter().map(|entry| &entry.role)
}

/// Where it is unknown whether Composer takes a grant away, the plan does, so that the draft is certain.
fn revoke_what_may_linger(current: &Environment, draft: &mut Environment) -> Vec<Edit> {
    let (then, now) = (Settings::of(current), Settings::of(draft));
    let mut revocations = Vec::new();
    if draft.grants.shares(&current.grants) || now.per_folder.is_none() {
        return revocations;
    }
    let parsed = draft.grants.clone();
    for (before, after) in current.grants.differences(&parsed) {
        let (Some(before), Some(after)) = (before, after) else { continue };
        let Some(old) = current.dags.get(&after.dag) else { continue };
        let was = Declared::of(old, current, &then);
        let rest =
            draft.dags.get(&after.dag).map_or(was.rest, |dag| Declared::of(dag, draft, &now).rest);
        let mut grants = after.clone();
        for grant in &after.roles {
            let held = before.of(&grant.role).certain;
            let from_folder = held == DagRights::FOLDER
                && was.declaration(&grant.role).is_some_and(|declaration| declaration.is_folder);
            let explained = rest == Rest::Nothing || rest == Rest::NotRead && from_folder;
            let exported = draft.is_exported(&grant.role);
            if explained && exported {
                grants.revoke(&grant.role, grant.maybe & held);
                revocations.extend((grant.maybe & held).iter().map(|right| Edit::DagGrant {
                    role: grant.role.clone(),
                    dag: after.dag.clone(),
                    right,
                    held: false,
                }));
            }
        }
        draft.store_grants(grants);
    }
    revocations
}
