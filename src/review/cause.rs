//! What brought a change of access about, worked out from the two environments.

use crate::engine::{DagSet, Diff, Engine, SignIn, Who};
use crate::model::{Dag, DagFile, DagId, Grant, Held, RoleName, Text};
use crate::text::words::{capitalized, list, some_of};
use rustc_hash::FxHashSet;
use std::fmt;

/// What changed about the people, and about the DAGs, as clauses. Both can count at once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShiftCause {
    person: Option<Text>,
    dags: Option<Text>,
}

impl fmt::Display for ShiftCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.dags, &self.person) {
            (Some(dags), Some(person)) => write!(f, "{dags}, and {person}"),
            (Some(dags), None) => f.write_str(dags),
            (None, Some(person)) => f.write_str(&capitalized(person)),
            (None, None) => f.write_str("Grants on other DAGs changed"),
        }
    }
}

/// What changed for one group of people, whatever the DAG.
pub(super) struct PersonCause<'e> {
    clause: Option<Text>,
    /// Their roles on the side that has more.
    roles: Vec<&'e RoleName>,
}

impl PersonCause<'_> {
    pub fn cause(&self) -> ShiftCause {
        ShiftCause { person: self.clause.clone(), dags: None }
    }
}

struct CellCause {
    clause: Text,
    /// The roles whose grants on these DAGs changed. Missing if it matters to everyone.
    roles: Option<FxHashSet<RoleName>>,
}

/// Finds the causes of gains, or of losses: taking a role away explains no gain.
pub(super) struct Causes<'e> {
    before: &'e Engine,
    after: &'e Engine,
    of_gains: bool,
    /// A change so wide that it explains everything.
    sweeping: Option<Text>,
    changed_roles: FxHashSet<&'e RoleName>,
    /// By cell. One whose DAGs and grants stayed has none, and the list is empty if all did.
    cells: Vec<Option<CellCause>>,
}

/// The side that has less of what changed, then the side that has more.
fn less_and_more<T>([before, after]: [T; 2], of_gains: bool) -> [T; 2] {
    if of_gains { [before, after] } else { [after, before] }
}

impl<'e> Causes<'e> {
    pub fn new(diff: &Diff, before: &'e Engine, after: &'e Engine, of_gains: bool) -> Self {
        let (old, new) = (before.environment(), after.environment());
        let sweeping = if (old.airflow, old.release) != (new.airflow, new.release) {
            Some(format!("Airflow {} replaces {}", new.airflow, old.airflow))
        } else {
            (before.settings().rbac != after.settings().rbac)
                .then(|| format!("access control is switched {}", on_or_off(after.settings().rbac)))
        };
        let [less, more] = less_and_more([&old.roles, &new.roles], of_gains);
        let changed_roles = less.differences(more).filter_map(|(less, more)| {
            let (less, more) = less.zip(more)?;
            let has_more =
                less.basis != more.basis || !more.permissions.is_subset(&less.permissions);
            has_more.then_some(&more.name)
        });
        let cells = match sweeping {
            Some(_) => Vec::new(),
            None => cell_causes(diff, before, after, of_gains),
        };
        Self {
            before,
            after,
            of_gains,
            sweeping: sweeping.map(Text::from),
            changed_roles: changed_roles.collect(),
            cells,
        }
    }

    pub fn of_person(&self, who: &Who) -> PersonCause<'e> {
        let (old, new) = (self.before.admission(who), self.after.admission(who));
        let sides = less_and_more([&old, &new], self.of_gains);
        let [less, more]: [Vec<&RoleName>; 2] =
            sides.map(|side| side.roles.iter().map(|(role, _)| *role).collect());
        let (kept, extra): (Vec<_>, Vec<_>) = more.iter().partition(|role| less.contains(role));
        let edited: Vec<&RoleName> =
            kept.into_iter().filter(|role| self.changed_roles.contains(role)).collect();
        let [less_iam, more_iam] = sides.map(|side| side.iam);
        let has_more_iam = more_iam.iter().zip(less_iam).any(|(more, less)| *more > less);
        let membership = || {
            let verb = if self.of_gains { "are given" } else { "lose" };
            (!extra.is_empty()).then(|| format!("they {verb} {}", some_of(extra.iter(), 3)))
        };
        let clauses = [
            has_more_iam.then(|| "their IAM access changed".to_owned()),
            account_clause(old.sign_in, new.sign_in).or_else(membership),
            (!edited.is_empty())
                .then(|| format!("the permissions of {} changed", some_of(edited.iter(), 3))),
        ];
        let clause = list(clauses.into_iter().flatten(), "and");
        PersonCause {
            clause: self.sweeping.clone().or((!clause.is_empty()).then(|| clause.into())),
            roles: more,
        }
    }

    /// Splits DAGs into runs that changed for one cause, for these people.
    pub fn of_dags(&self, person: &PersonCause<'_>, dags: &DagSet) -> Vec<(ShiftCause, DagSet)> {
        let cells = match dags {
            DagSet::Cells(cells) if !self.cells.is_empty() => cells,
            _ => return vec![(person.cause(), dags.clone())],
        };
        let mut by_clause = Vec::<(Option<&Text>, Vec<u32>)>::new();
        for &cell in cells.iter() {
            let clause = self.clause_of(cell, person);
            match by_clause.last_mut().filter(|(last, _)| *last == clause) {
                Some((_, cells)) => cells.push(cell),
                None => by_clause.push((clause, vec![cell])),
            }
        }
        let part = |(clause, cells): (Option<&Text>, Vec<u32>)| {
            (ShiftCause { dags: clause.cloned(), ..person.cause() }, DagSet::Cells(cells.into()))
        };
        by_clause.into_iter().map(part).collect()
    }

    /// What changed about a cell, if it matters to these people.
    fn clause_of(&self, cell: u32, person: &PersonCause<'_>) -> Option<&Text> {
        let CellCause { clause, roles } = self.cells.get(cell as usize)?.as_ref()?;
        match roles {
            Some(changed) if !person.roles.iter().any(|role| changed.contains(*role)) => None,
            _ => Some(clause),
        }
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
        (Collision(_) | Registers(_) | RegistersBound | MissingRole(..), PreRegistered(_)) => {
            "they are pre-registered".to_owned()
        }
        (Registers(_) | RegistersBound | MissingRole(..), Returning(_)) => {
            "they have signed in".to_owned()
        }
        (RegistersBound, Registers(new)) => format!("a first sign-in now gives {}", new.role),
        (_, Registers(new)) => format!("their user is deleted, so they come back as {}", new.role),
        (_, MissingRole(..) | RegistersBound) if old.user().is_some() => {
            "their user is deleted".to_owned()
        }
        (_, Collision(_)) if !matches!(old, Collision(_)) => {
            "their record locks them out".to_owned()
        }
        _ => return None,
    })
}

fn cell_causes(
    diff: &Diff,
    before: &Engine,
    after: &Engine,
    of_gains: bool,
) -> Vec<Option<CellCause>> {
    let (old, new) = (before.environment(), after.environment());
    let mut changed = FxHashSet::<&DagId>::default();
    for (old, new) in old.dags.differences(&new.dags) {
        changed.extend(old.or(new).map(|dag| &dag.id));
    }
    for (old, new) in old.grants.differences(&new.grants) {
        changed.extend(old.or(new).map(|grants| &grants.dag));
    }
    if changed.is_empty() {
        return Vec::new();
    }
    let cause = |dag| changed.contains(dag).then(|| cell_cause(dag, before, after, of_gains));
    diff.samples().map(cause).collect()
}

fn cell_cause(id: &DagId, before: &Engine, after: &Engine, of_gains: bool) -> CellCause {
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
    let [less, more] =
        less_and_more([before, after], of_gains).map(|engine| engine.environment().grants_on(id));
    let has_more = |grant: &&Grant| {
        let Held { certain: rights, maybe } = less.of(&grant.role);
        !((grant.rights - rights) | (grant.maybe - rights - maybe)).is_empty()
    };
    let roles = more.roles.iter().filter(has_more).map(|grant| grant.role.clone());
    CellCause { clause: clause.into(), roles: (more.doubt <= less.doubt).then(|| roles.collect()) }
}

fn on_or_off(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}
