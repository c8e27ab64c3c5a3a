//! What brought a change of access about, worked out from the two environments.

use crate::engine::{DagSet, Diff, Engine, SignIn, Who};
use crate::model::{Dag, DagFile, DagId, RoleName, Text};
use crate::present::words::{capitalized, list, some_of};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt;

/// What changed about the people, and about the DAGs, as clauses. Both can count at once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cause {
    person: Option<Text>,
    dags: Option<Text>,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clauses: Vec<&str> =
            self.person.iter().chain(&self.dags).map(|clause| &**clause).collect();
        match clauses.join("; ") {
            clauses if clauses.is_empty() => f.write_str("Grants on other DAGs changed"),
            clauses => f.write_str(&clauses),
        }
    }
}

/// What changed for one group of people, whatever the DAG.
pub(super) struct PersonCause<'e> {
    clause: Option<Text>,
    /// Their roles on either side.
    roles: Vec<&'e RoleName>,
}

impl PersonCause<'_> {
    pub fn cause(&self) -> Cause {
        Cause { person: self.clause.clone(), dags: None }
    }
}

struct CellCause {
    clause: Text,
    /// The roles whose grants on these DAGs changed. Missing if it matters to everyone.
    roles: Option<FxHashSet<RoleName>>,
}

pub(super) struct Causes<'e> {
    before: &'e Engine,
    after: &'e Engine,
    /// A change so wide that it explains everything.
    sweeping: Option<Text>,
    changed_roles: FxHashSet<&'e RoleName>,
    cells: FxHashMap<u32, CellCause>,
}

impl<'e> Causes<'e> {
    pub fn new(before: &'e Engine, after: &'e Engine) -> Self {
        let (old, new) = (before.environment(), after.environment());
        let sweeping = if (old.airflow, old.release) != (new.airflow, new.release) {
            Some(format!("Airflow {} replaces {}", new.airflow, old.airflow))
        } else {
            (before.settings().rbac != after.settings().rbac)
                .then(|| format!("Access control is switched {}", on_or_off(after.settings().rbac)))
        };
        let changed_roles = old
            .roles
            .differences(&new.roles)
            .filter_map(|(old, new)| old.and(new))
            .map(|role| &role.name)
            .collect();
        Self {
            before,
            after,
            sweeping: sweeping.map(Text::from),
            changed_roles,
            cells: FxHashMap::default(),
        }
    }

    pub fn of_person(&self, who: &Who) -> PersonCause<'e> {
        let [old, new] = [self.before, self.after].map(|engine| {
            engine.roles_of(who).into_iter().map(|(role, _)| role).collect::<Vec<_>>()
        });
        let only = |these: &[&'e RoleName], those: &[&RoleName]| {
            these.iter().copied().filter(|role| !those.contains(role)).collect::<Vec<_>>()
        };
        let (given, taken) = (only(&new, &old), only(&old, &new));
        let edited: Vec<_> = old
            .iter()
            .filter(|role| new.contains(role) && self.changed_roles.contains(*role))
            .collect();
        let iam_changed = self.before.iam_verdicts(who) != self.after.iam_verdicts(who);
        let account = account_clause(self.before.sign_in(who), self.after.sign_in(who));
        let membership = account.is_none();
        let clauses = [
            iam_changed.then(|| "their IAM access changed".to_owned()),
            account,
            (membership && !given.is_empty())
                .then(|| format!("they are given {}", some_of(given.iter(), 3))),
            (membership && !taken.is_empty())
                .then(|| format!("they lose {}", some_of(taken.iter(), 3))),
            (!edited.is_empty())
                .then(|| format!("the permissions of {} changed", some_of(edited.iter(), 3))),
        ];
        let clause =
            Some(list(clauses.into_iter().flatten(), "and")).filter(|clause| !clause.is_empty());
        PersonCause {
            clause: self.sweeping.clone().or(clause.map(|clause| capitalized(&clause).into())),
            roles: [old, given].concat(),
        }
    }

    pub fn of_dags(&mut self, person: &PersonCause<'_>, dags: &DagSet, diff: &Diff) -> Cause {
        let (&DagSet::Cell(number), None) = (dags, &self.sweeping) else { return person.cause() };
        let Some(dag) = diff.cell(number).first() else { return person.cause() };
        let cell =
            self.cells.entry(number).or_insert_with(|| cell_cause(dag, self.before, self.after));
        let matters = cell
            .roles
            .as_ref()
            .is_none_or(|changed| person.roles.iter().any(|role| changed.contains(*role)));
        Cause { dags: matters.then(|| cell.clause.clone()), ..person.cause() }
    }
}

fn account_clause(old: SignIn<'_>, new: SignIn<'_>) -> Option<String> {
    use SignIn::*;
    Some(match (old, new) {
        (Registers(old), Registers(new)) if old.role == new.role => return None,
        (Registers(_) | MissingRole(..), Registers(new)) => {
            format!("a first sign-in now gives {}", new.role)
        }
        (Registers(_), MissingRole(new, _)) => {
            format!("the registration role {} does not exist", new.role)
        }
        (Inactive(_), Returning(_) | PreRegistered(_)) => "they are reactivated".to_owned(),
        (Returning(_) | PreRegistered(_), Inactive(_)) => "they are deactivated".to_owned(),
        (Collision(_) | Registers(_) | MissingRole(..), PreRegistered(_)) => {
            "they are pre-registered".to_owned()
        }
        (Registers(_) | MissingRole(..), Returning(_)) => "they have signed in".to_owned(),
        (_, Registers(new)) => format!("their user is deleted, so they come back as {}", new.role),
        (_, MissingRole(..)) if old.user().is_some() => "their user is deleted".to_owned(),
        (_, Collision(_)) if !matches!(old, Collision(_)) => {
            "their record locks them out".to_owned()
        }
        _ => return None,
    })
}

fn cell_cause(id: &DagId, before: &Engine, after: &Engine) -> CellCause {
    let (old, new) = match [before, after].map(|engine| engine.environment().dags.get(id)) {
        [Some(old), Some(new)] => (old, new),
        [None, _] => return CellCause { clause: "DAGs are added".into(), roles: None },
        [_, None] => return CellCause { clause: "DAGs are removed".into(), roles: None },
    };
    let directory = |dag: &'_ Dag| match dag.file.as_ref().map_or("", DagFile::directory) {
        "" => "the top level".to_owned(),
        directory => format!("dags/{directory}"),
    };
    let [was_on, is_on] = [before, after].map(|engine| engine.settings().per_folder.is_some());
    let clause = if directory(old) != directory(new) {
        format!("Moved from {} to {}", directory(old), directory(new))
    } else if !old.access_control.same_value(&new.access_control) {
        "access_control changed".to_owned()
    } else if was_on != is_on {
        format!("Per-folder roles are switched {}", on_or_off(is_on))
    } else {
        "Grants on DAGs changed".to_owned()
    };
    let [had, has] = [before, after].map(|engine| engine.environment().grants_on(id));
    let roles = had
        .roles
        .iter()
        .chain(&has.roles)
        .map(|grant| &grant.role)
        .filter(|role| had.of(role) != has.of(role));
    CellCause {
        clause: clause.into(),
        roles: (had.doubt == has.doubt).then(|| roles.cloned().collect()),
    }
}

fn on_or_off(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}
