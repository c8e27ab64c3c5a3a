//! The one evaluator: everything that one person can do.

use super::index::{Bounds, IndexedRole};
use super::verdict::Verdicts;
use super::{DagAccess, Engine, Question, Tally, Verdict};
use crate::catalog::{Feature, NO_DAG, Rule, TermSet};
use crate::model::{ConsoleAction, DagAbility, DagRights, IamPermission};

/// All that a person's access depends on. People with the same standing get the same answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Standing {
    pub iam: Verdicts,
    pub sign_in: Verdict,
    /// Each role's number in the index, and whether they hold it for certain.
    pub roles: Vec<(u32, Verdict)>,
}

impl Standing {
    fn indexed_roles<'e>(
        &self,
        engine: &'e Engine,
    ) -> impl Iterator<Item = (&'e IndexedRole, Verdict)> + Clone {
        let roles = self.roles.iter();
        roles.filter_map(|&(number, held)| Some((engine.index.roles.get(number as usize)?, held)))
    }
}

/// Views of one engine with the same key agree on every feature.
pub(in crate::engine) type FeatureKey = (Verdicts, Verdict, TermSet, TermSet);

/// One person's access. It costs little to make, however many DAGs there are.
#[derive(Clone)]
pub struct View<'e> {
    pub(super) engine: &'e Engine,
    iam: Verdicts,
    /// IAM and sign-in together.
    gate: Verdict,
    terms: Bounds<TermSet>,
    /// What their roles hold on each class that one of them names, in order.
    pub(super) rights: Vec<(u32, Bounds<DagRights>)>,
    /// On the DAGs that none of their roles names.
    pub(in crate::engine) elsewhere: DagAccess,
    /// The classes of DAGs where it differs from that, in order.
    pub(in crate::engine) exceptions: Vec<(u32, DagAccess)>,
}

impl<'e> View<'e> {
    pub(in crate::engine) fn new(engine: &'e Engine, standing: &Standing) -> Self {
        let mut view = Self::without_exceptions(engine, standing);
        // However many classes there are, they carry few different rights.
        let mut judged = vec![(Bounds::default(), view.elsewhere)];
        let by_class = rights_by_class(engine, standing.indexed_roles(engine));
        for &(class, rights) in &by_class {
            let known = judged.iter().find(|(seen, _)| *seen == rights).map(|(_, access)| *access);
            let access = known.unwrap_or_else(|| {
                let access = view.with_rights(rights);
                judged.push((rights, access));
                access
            });
            if access != view.elsewhere {
                view.exceptions.push((class, access));
            }
        }
        view.rights = by_class;
        match view.has_no_dag() {
            Verdict::Allow => {
                view.terms.certain |= NO_DAG;
                view.terms.possible |= NO_DAG;
            }
            Verdict::Unknown => view.terms.possible |= NO_DAG,
            Verdict::Deny => {}
        }
        view
    }

    /// Right only about features, and the DAGs that none of their roles names.
    pub(in crate::engine) fn without_exceptions(engine: &'e Engine, standing: &Standing) -> Self {
        let gate = standing.iam.get(IamPermission::GetEnvironment as u8).and(standing.sign_in);
        let roles = standing.indexed_roles(engine);
        let terms =
            roles.fold(Bounds::default(), |all, (role, held)| all.or(role.terms.through(held)));
        let (iam, elsewhere) = (standing.iam, DagAccess::default());
        let view = Self {
            engine,
            iam,
            gate,
            terms,
            rights: Vec::new(),
            elsewhere,
            exceptions: Vec::new(),
        };
        Self { elsewhere: view.with_rights(Bounds::default()), ..view }
    }

    pub(super) fn judge(&self, rule: &Rule, rights: Bounds<DagRights>) -> Verdict {
        let certain = !self.engine.settings.rbac || rule.is_met(self.terms.certain, rights.certain);
        let in_doubt =
            self.terms.certain != self.terms.possible || rights.certain != rights.possible;
        let possible = !certain && in_doubt && rule.is_met(self.terms.possible, rights.possible);
        Verdict::from_bounds(certain, possible).and(self.gate)
    }

    fn with_rights(&self, rights: Bounds<DagRights>) -> DagAccess {
        let mut verdicts = Verdicts::default();
        for (ability, rule) in &self.engine.catalog().dag_abilities {
            verdicts.raise(*ability as u8, self.judge(rule, rights));
        }
        DagAccess(verdicts)
    }

    pub(in crate::engine) fn on_class(&self, class: u32) -> DagAccess {
        let found = self.exceptions.binary_search_by_key(&class, |(class, _)| *class).ok();
        found.and_then(|at| self.exceptions.get(at)).map_or(self.elsewhere, |(_, access)| *access)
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
            for &(class, access) in &self.exceptions {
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
        for (class, _) in self.exceptions.iter().filter(|(_, access)| pick(*access)) {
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
        for (class, access) in &self.exceptions {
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
        let lacks = |bound: fn(&Bounds<DagRights>) -> DagRights| {
            !self.rights.iter().any(|(_, rights)| bound(rights).meets(DagRights::FOLDER))
        };
        Verdict::from_bounds(lacks(|rights| rights.possible), lacks(|rights| rights.certain))
    }

    /// Whether they get past IAM and sign-in.
    pub fn gate(&self) -> Verdict {
        self.gate
    }

    pub fn iam(&self, permission: IamPermission) -> Verdict {
        self.iam.get(permission as u8)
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

    pub(in crate::engine) fn feature_key(&self) -> FeatureKey {
        (self.iam, self.gate, self.terms.certain & !NO_DAG, self.terms.possible & !NO_DAG)
    }
}

/// The union of the roles' rights on each class that one of them names, in order.
fn rights_by_class<'e>(
    engine: &Engine,
    roles: impl Iterator<Item = (&'e IndexedRole, Verdict)> + Clone,
) -> Vec<(u32, Bounds<DagRights>)> {
    let mut all = Vec::new();
    for (role, held) in roles.clone() {
        all.extend(role.classes.iter().map(|&(class, rights)| (class, rights.through(held))));
    }
    if let Some(doubted_from) = roles.map(|(role, _)| role.doubted_from).min() {
        let anything = Bounds { certain: DagRights::NONE, possible: engine.catalog().dag_rights };
        all.extend(
            engine
                .index
                .doubtful
                .iter()
                .filter(|(_, doubt)| *doubt >= doubted_from)
                .map(|&(class, _)| (class, anything)),
        );
    }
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
