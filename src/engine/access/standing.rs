//! What one person holds, before any question is asked.

use super::index::{Bounds, IndexedRole};
use super::verdict::Verdicts;
use super::{Engine, Verdict};
use crate::catalog::{NO_DAG, TermSet};
use crate::model::{DagRights, IamPermission};

/// All that a person's access depends on. People with the same standing get the same answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Standing {
    pub iam: Verdicts,
    pub sign_in: Verdict,
    /// Each role's number in the index, and whether they hold it for certain.
    pub roles: Vec<(u32, Verdict)>,
}

/// All that it depends on but for rights on single DAGs. People of many teams share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::engine) struct GlobalAccess {
    pub iam: Verdicts,
    /// IAM and sign-in together.
    pub gate: Verdict,
    pub terms: Bounds<TermSet>,
}

impl Standing {
    fn indexed_roles<'e>(
        &self,
        engine: &'e Engine,
    ) -> impl Iterator<Item = (&'e IndexedRole, Verdict)> {
        let roles = self.roles.iter();
        roles.filter_map(|&(number, held)| Some((engine.index.roles.get(number as usize)?, held)))
    }

    pub fn global_access(&self, engine: &Engine) -> GlobalAccess {
        let (mut terms, mut on_some_dag) = (Bounds::default(), Bounds::default());
        for (role, held) in self.indexed_roles(engine) {
            terms = terms.or(role.terms.through(held));
            on_some_dag = on_some_dag.or(role.on_some_dag.through(held));
        }
        if !on_some_dag.possible.meets(DagRights::FOLDER) {
            terms.certain |= NO_DAG;
        }
        if !on_some_dag.certain.meets(DagRights::FOLDER) {
            terms.possible |= NO_DAG;
        }
        let gate = self.iam.get(IamPermission::GetEnvironment as u8).and(self.sign_in);
        GlobalAccess { iam: self.iam, gate, terms }
    }

    /// Visits what each of their roles holds, or may, on each class. A class may come several times.
    pub fn each_grant(&self, engine: &Engine, mut visit: impl FnMut(u32, Bounds<DagRights>)) {
        for (role, held) in self.indexed_roles(engine) {
            for &(class, rights) in &role.classes {
                visit(class, rights.through(held));
            }
        }
        let doubted_from = self.indexed_roles(engine).map(|(role, _)| role.doubted_from).min();
        let Some(doubted_from) = doubted_from else { return };
        let anything = Bounds { certain: DagRights::NONE, possible: engine.catalog().dag_rights };
        for &(class, doubt) in &engine.index.doubtful {
            if doubt >= doubted_from {
                visit(class, anything);
            }
        }
    }

    /// The union of their roles' rights on each class that one of them names, in order.
    pub fn rights_by_class(&self, engine: &Engine) -> Vec<(u32, Bounds<DagRights>)> {
        let named = self.indexed_roles(engine).map(|(role, _)| role.classes.len()).sum();
        let mut all = Vec::with_capacity(named);
        self.each_grant(engine, |class, rights| all.push((class, rights)));
        // A stable sort merges runs that are already in order, as these are.
        all.sort_by_key(|(class, _)| *class);
        all.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 = kept.1.or(next.1);
            }
            same
        });
        all
    }
}
