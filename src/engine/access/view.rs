//! The one evaluator: everything that one person can do.

use super::index::Bounds;
use super::standing::{GlobalAccess, Standing};
use super::verdict::Verdicts;
use super::{DagAccess, Engine, Question, Tally, Verdict};
use crate::catalog::{Feature, NO_DAG, Rule};
use crate::model::{ConsoleAction, DagAbility, DagRights, IamPermission};
use std::cell::OnceCell;

/// One person's access. It costs little to make, however many DAGs there are: what is about single
/// DAGs is worked out when it is first asked for.
#[derive(Clone)]
pub struct View<'e> {
    pub(super) engine: &'e Engine,
    standing: Standing,
    global: GlobalAccess,
    /// On the DAGs that none of their roles names.
    pub(in crate::engine) elsewhere: DagAccess,
    rights: OnceCell<Vec<(u32, Bounds<DagRights>)>>,
    exceptions: OnceCell<Vec<(u32, DagAccess)>>,
}

impl<'e> View<'e> {
    pub(in crate::engine) fn new(engine: &'e Engine, standing: &Standing) -> Self {
        let mut view = Self {
            engine,
            standing: standing.clone(),
            global: standing.global_access(engine),
            elsewhere: DagAccess::default(),
            rights: OnceCell::new(),
            exceptions: OnceCell::new(),
        };
        view.elsewhere = view.with_rights(Bounds::default());
        view
    }

    /// What their roles hold on each class that one of them names, in order.
    pub(super) fn rights(&self) -> &[(u32, Bounds<DagRights>)] {
        self.rights.get_or_init(|| self.standing.rights_by_class(self.engine))
    }

    /// The classes of DAGs where their access differs from [`Self::elsewhere`], in order.
    pub(super) fn exceptions(&self) -> &[(u32, DagAccess)] {
        self.exceptions.get_or_init(|| self.find_exceptions())
    }

    fn find_exceptions(&self) -> Vec<(u32, DagAccess)> {
        let mut exceptions = Vec::with_capacity(self.rights().len());
        // However many classes there are, they carry few different rights.
        let mut judged = vec![(Bounds::default(), self.elsewhere)];
        for &(class, rights) in self.rights() {
            let known = judged.iter().find(|(seen, _)| *seen == rights).map(|(_, access)| *access);
            let access = known.unwrap_or_else(|| {
                let access = self.with_rights(rights);
                judged.push((rights, access));
                access
            });
            if access != self.elsewhere {
                exceptions.push((class, access));
            }
        }
        exceptions
    }

    pub(super) fn judge(&self, rule: &Rule, rights: Bounds<DagRights>) -> Verdict {
        let terms = &self.global.terms;
        let certain = !self.engine.settings.rbac || rule.is_met(terms.certain, rights.certain);
        let in_doubt = terms.certain != terms.possible || rights.certain != rights.possible;
        let possible = !certain && in_doubt && rule.is_met(terms.possible, rights.possible);
        Verdict::from_bounds(certain, possible).and(self.global.gate)
    }

    pub(in crate::engine) fn with_rights(&self, rights: Bounds<DagRights>) -> DagAccess {
        let mut verdicts = Verdicts::default();
        for (ability, rule) in &self.engine.catalog().dag_abilities {
            verdicts.raise(*ability as u8, self.judge(rule, rights));
        }
        DagAccess(verdicts)
    }

    pub(super) fn on_class(&self, class: u32) -> DagAccess {
        let exceptions = self.exceptions();
        let found = exceptions.binary_search_by_key(&class, |(class, _)| *class).ok();
        found.and_then(|at| exceptions.get(at)).map_or(self.elsewhere, |(_, access)| *access)
    }

    /// On the DAG at this position of the environment's table.
    pub fn at(&self, position: usize) -> DagAccess {
        self.engine
            .index
            .class_of
            .get(position)
            .map_or_else(DagAccess::default, |&class| self.on_class(class))
    }

    /// Nothing is allowed on a DAG that does not exist.
    pub fn on(&self, dag: &str) -> DagAccess {
        self.engine
            .environment
            .dags
            .position(dag)
            .map_or_else(DagAccess::default, |position| self.at(position))
    }

    /// The positions of the DAGs on which `pick` accepts their access, in order.
    pub fn dags(&self, pick: impl Fn(DagAccess) -> bool) -> Vec<u32> {
        let index = &self.engine.index;
        if pick(self.elsewhere) {
            let mut picked = vec![true; index.classes.len()];
            for &(class, access) in self.exceptions() {
                if let Some(picked) = picked.get_mut(class as usize) {
                    *picked = pick(access);
                }
            }
            let is_picked = |class: u32| picked.get(class as usize) == Some(&true);
            return (0..)
                .zip(&index.class_of)
                .filter(|&(_, &class)| is_picked(class))
                .map(|(position, _)| position)
                .collect();
        }
        let mut positions = Vec::new();
        for (class, _) in self.exceptions().iter().filter(|(_, access)| pick(*access)) {
            positions
                .extend_from_slice(index.classes.get(*class as usize).map_or(&[], Vec::as_slice));
        }
        positions.sort_unstable();
        positions
    }

    /// Over every DAG.
    pub fn tally(&self, ability: DagAbility) -> Tally {
        let index = &self.engine.index;
        let mut tally = Tally::default();
        for (class, access) in self.exceptions() {
            tally.add(access.of(ability), index.classes.get(*class as usize).map_or(0, Vec::len));
        }
        tally.add(self.elsewhere.of(ability), index.class_of.len() - tally.total());
        tally
    }

    /// On a DAG that none of their roles names, such as a new one.
    pub fn on_other_dags(&self) -> DagAccess {
        self.elsewhere
    }

    /// Whether none of their roles has read or edit on any one DAG.
    pub fn has_no_dag(&self) -> Verdict {
        let Bounds { certain, possible } = self.global.terms;
        Verdict::from_bounds(certain & NO_DAG != 0, possible & NO_DAG != 0)
    }

    /// Whether they get past IAM and sign-in.
    pub fn gate(&self) -> Verdict {
        self.global.gate
    }

    pub fn iam(&self, permission: IamPermission) -> Verdict {
        self.global.iam.get(permission as u8)
    }

    pub fn feature(&self, feature: &Feature) -> Verdict {
        match feature {
            Feature::Detour(detour) => self.iam(detour.permission()),
            _ => self
                .engine
                .rule_for(feature)
                .map_or(Verdict::Deny, |rule| self.judge(rule, Bounds::default())),
        }
    }

    pub fn console(&self, action: ConsoleAction, access: DagAccess) -> Verdict {
        let (permission, ability) = action.needs();
        self.iam(permission).and(access.of(ability))
    }

    pub fn answer(&self, question: &Question) -> Verdict {
        match question {
            Question::Dag(ability, dag) => self.on(dag).of(*ability),
            Question::Console(action, dag) => self.console(*action, self.on(dag)),
            Question::Feature(feature) => self.feature(feature),
        }
    }
}
