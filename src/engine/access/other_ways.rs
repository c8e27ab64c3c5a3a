//! Whether a request other than an ability's button has the same effect for someone.

use super::index::Bounds;
use super::{DagAccess, Question, Tally, Verdict, View};
use crate::catalog::{DagTrait, Effect, Feature, Way};
use crate::model::{DagAbility, DagRights, Schedule};

/// All about a DAG that a button or a way depends on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::engine) struct Target {
    /// Those that the person holds on it.
    pub rights: Bounds<DagRights>,
    pub waits_for_assets: Verdict,
}

pub(in crate::engine) fn waits_for_assets(schedule: Schedule) -> Verdict {
    match schedule {
        Schedule::OnAssets => Verdict::Allow,
        Schedule::NotRead | Schedule::Computed => Verdict::Unknown,
        Schedule::NotOnAssets => Verdict::Deny,
    }
}

impl Question {
    /// The console and IAM have no other ways.
    fn effect(&self) -> Option<Effect> {
        match self {
            Self::Dag(ability, _) => Some(Effect::OnDag(*ability)),
            Self::Feature(Feature::Ability(ability)) => Some(Effect::Ability(*ability)),
            Self::Console(..) | Self::Feature(_) => None,
        }
    }
}

impl<'e> View<'e> {
    /// Whether they can bring the effect about at all, with the button or without it.
    pub fn by_any_way(&self, question: &Question) -> Verdict {
        let ways = self.other_ways(question).into_iter();
        ways.map(|(_, verdict)| verdict).fold(self.answer(question), Verdict::or)
    }

    /// [`Self::by_any_way`], on the DAG at this position of the environment's table.
    pub fn by_any_way_at(&self, ability: DagAbility, position: usize) -> Verdict {
        self.target_at(position).map_or(Verdict::Deny, |target| self.judge_all(ability, target))
    }

    /// The ways that come nearer to allowed than the button does, the certain ones first.
    pub fn other_ways(&self, question: &Question) -> Vec<(&'static Way, Verdict)> {
        let Some(effect) = question.effect() else { return Vec::new() };
        let button = self.answer(question);
        let mut ways = self.ways_to(effect, question.dag().map(|dag| &**dag));
        ways.retain(|(_, verdict)| *verdict > button);
        ways.sort_by_key(|(_, verdict)| std::cmp::Reverse(*verdict));
        ways
    }

    /// Each of the catalog's ways to an effect, with its verdict.
    pub fn ways_to(&self, effect: Effect, dag: Option<&str>) -> Vec<(&'static Way, Verdict)> {
        let target = match (effect, dag) {
            (Effect::Ability(ability), _) if !self.engine.has(&Feature::Ability(ability)) => None,
            (_, None) => Some(Target::default()),
            (_, Some(dag)) => {
                self.engine.environment.dags.position(dag).and_then(|at| self.target_at(at))
            }
        };
        let judge = |way| (way, target.map_or(Verdict::Deny, |on| self.judge_way(way, on)));
        self.engine.catalog().ways_to(effect).map(judge).collect()
    }

    /// The positions of the DAGs on which [`Self::by_any_way_at`] is `verdict`, lazily.
    pub fn dags_by_any_way(
        &self,
        ability: DagAbility,
        verdict: Verdict,
    ) -> impl Iterator<Item = usize> {
        let classes = self.classes_where(move |target| self.judge_all(ability, target) == verdict);
        classes.flatten().map(|&position| position as usize)
    }

    /// [`Self::by_any_way_at`], over every DAG.
    pub fn tally_by_any_way(&self, ability: DagAbility) -> Tally {
        let index = &self.engine.index;
        // How many DAGs are each target. There are few, however many classes their roles name.
        let mut named = Vec::<(Target, usize)>::new();
        for &(class, rights) in self.rights() {
            let target = self.target_with(class, rights);
            let dags = index.classes.get(class as usize).map_or(0, Vec::len);
            match named.iter_mut().find(|(known, _)| *known == target) {
                Some((_, count)) => *count += dags,
                None => named.push((target, dags)),
            }
        }
        let mut tally = Tally::default();
        for (&waits, classes) in &index.by_waiting {
            let mut unnamed = classes.dags;
            for &(target, dags) in named.iter().filter(|(on, _)| on.waits_for_assets == waits) {
                tally.add(self.judge_all(ability, target), dags);
                unnamed -= dags;
            }
            tally.add(self.by_any_way_elsewhere(ability, waits), unnamed);
        }
        tally
    }

    /// [`Self::by_any_way_at`], on a DAG that none of their roles names.
    fn by_any_way_elsewhere(&self, ability: DagAbility, waits_for_assets: Verdict) -> Verdict {
        self.judge_all(ability, Target { waits_for_assets, ..Target::default() })
    }

    /// [`Self::by_any_way_at`], on a DAG with this schedule that none of their roles names.
    pub fn by_any_way_on_other_dag(&self, ability: DagAbility, schedule: Schedule) -> Verdict {
        self.by_any_way_elsewhere(ability, waits_for_assets(schedule))
    }

    /// The DAGs on which a way has this verdict and the button a lesser one: their positions, in
    /// groups.
    pub fn dags_opened_by(&self, way: &Way, verdict: Verdict) -> impl Iterator<Item = &'e [u32]> {
        self.classes_where(move |target| self.opens(way, target, verdict))
    }

    /// With the buttons. Nothing is allowed on a DAG that does not exist.
    pub(in crate::engine) fn on_target(&self, target: Option<Target>) -> DagAccess {
        target.map_or_else(DagAccess::default, |target| self.with_rights(target.rights))
    }

    /// Whether a way to an ability that is not about DAGs has this verdict, and the button a lesser one.
    pub(in crate::engine) fn opens_feature(&self, way: &Way, verdict: Verdict) -> bool {
        let Effect::Ability(ability) = way.effect else { return false };
        self.judge_way(way, Target::default()) == verdict
            && self.engine.has(&Feature::Ability(ability))
            && self.answer(&ability.into()) < verdict
    }

    pub(in crate::engine) fn opens(&self, way: &Way, target: Target, verdict: Verdict) -> bool {
        let Effect::OnDag(ability) = way.effect else { return false };
        self.judge_way(way, target) == verdict && self.judge_button(ability, target) < verdict
    }

    /// The DAGs of each class that passes. Classes that none of their roles names pass together.
    fn classes_where(
        &self,
        passes: impl Fn(Target) -> bool + Copy,
    ) -> impl Iterator<Item = &'e [u32]> {
        let index = &self.engine.index;
        let unnamed = index
            .by_waiting
            .iter()
            .filter(move |&(&waits_for_assets, _)| {
                passes(Target { waits_for_assets, ..Target::default() })
            })
            .flat_map(|(_, classes)| classes.numbers.iter().copied())
            .filter(|&class| self.rights_on(class).is_none());
        let named = self.rights().iter();
        named
            .filter(move |&&(class, rights)| passes(self.target_with(class, rights)))
            .map(|&(class, _)| class)
            .chain(unnamed)
            .filter_map(|class| index.classes.get(class as usize).map(Vec::as_slice))
    }

    fn rights_on(&self, class: u32) -> Option<Bounds<DagRights>> {
        let found = self.rights().binary_search_by_key(&class, |(class, _)| *class).ok()?;
        self.rights().get(found).map(|(_, rights)| *rights)
    }

    fn target(&self, class: u32) -> Target {
        self.target_with(class, self.rights_on(class).unwrap_or_default())
    }

    fn target_with(&self, class: u32, rights: Bounds<DagRights>) -> Target {
        Target {
            rights,
            waits_for_assets: (self.engine.index.waits_for_assets.get(class as usize).copied())
                .unwrap_or_default(),
        }
    }

    fn target_at(&self, position: usize) -> Option<Target> {
        self.engine.class_of(position).map(|class| self.target(class))
    }

    fn judge_button(&self, ability: DagAbility, target: Target) -> Verdict {
        let rule = self.engine.catalog().dag_rule(ability);
        rule.map_or(Verdict::Deny, |rule| self.judge(rule, target.rights))
    }

    pub(in crate::engine) fn judge_all(&self, ability: DagAbility, target: Target) -> Verdict {
        let ways = self.engine.catalog().ways_to(Effect::OnDag(ability));
        ways.map(|way| self.judge_way(way, target))
            .fold(self.judge_button(ability, target), Verdict::or)
    }

    fn judge_way(&self, way: &Way, target: Target) -> Verdict {
        let fits = match way.when {
            None => Verdict::Allow,
            Some(DagTrait::WaitsForAssets) => target.waits_for_assets,
            // No source tells which assets a DAG produces.
            Some(DagTrait::ProducesAssets) => Verdict::Unknown,
        };
        self.judge(&way.rule, target.rights).and(fits)
    }
}
