//! Puts the steps in order.
//!
//! An ability needs several things at once, so giving before taking can allow what neither side
//! does, and taking first locks people out for a while. The work is therefore cut into phases that
//! only give or only take, and the engine judges each before it is chosen. Taking everything first
//! is always open, so a choice never leads into a dead end.

mod files;
mod grants;
mod people;
mod structure;
mod wait;

use super::Step;
use crate::catalog::Commands;
use crate::engine::{Draft, Engine, PlanSafety, Stage};
use crate::model::{Edit, Environment};

/// A point on the way.
#[derive(Clone)]
struct Progress<'a> {
    draft: &'a Draft,
    commands: Commands,
    environment: Environment,
    /// New users and changes to users are not among them: the two tables of users show those.
    pending: Vec<Edit>,
    /// The steps of the latest phase.
    steps: Vec<Step>,
}

/// Does its share of what is left, if that can be done yet.
type Phase = fn(&mut Progress<'_>);

/// In the order of preference.
const PHASES: [Phase; 17] = [
    structure::create_roles,
    structure::configure_all,
    files::deploy,
    files::move_files,
    structure::sync_roles,
    |progress| grants::permissions(progress, true),
    people::swap_many,
    people::register,
    people::join,
    |progress| people::activate(progress, true),
    |progress| grants::bindings(progress, true),
    people::leave,
    |progress| grants::permissions(progress, false),
    people::delete,
    structure::delete_roles,
    |progress| people::activate(progress, false),
    // Last, since the one who runs the plan may be taking their own access away.
    |progress| grants::bindings(progress, false),
];

/// These cost extra commands.
const DETOURS: [Phase; 4] = [
    people::strip,
    people::register_without_roles,
    |progress| structure::configure(progress, structure::switches_policy),
    |progress| structure::configure(progress, |key| !structure::switches_policy(key)),
];

/// A parse gives and takes at once, and may pass through grants that neither side has.
const PARSES: [Phase; 3] = [structure::configure_all, files::deploy, files::move_files];

/// Before and after.
type Sides<'e> = [&'e Engine; 2];

/// The steps, and whom they fail because no order would do.
pub fn steps(before: &Engine, after: &Engine, draft: &Draft) -> (Vec<Step>, PlanSafety) {
    let mut progress = Progress::start(before.environment(), draft);
    let (mut steps, mut all) = (Vec::new(), PlanSafety::default());
    while let Some((next, strays)) = progress.advance([before, after]) {
        progress = next;
        steps.append(&mut progress.steps);
        all = PlanSafety { above: all.above.or(strays.above), below: all.below.or(strays.below) };
    }
    (steps, all)
}

impl<'a> Progress<'a> {
    fn start(current: &Environment, draft: &'a Draft) -> Self {
        let edits = draft.implied.iter().chain(&draft.edits);
        let mut pending = structure::roles_to_create_early(current, draft);
        pending.extend(edits.filter(|edit| grants::is_pending(edit, draft)).cloned());
        Self {
            draft,
            commands: Commands::of(current.airflow),
            environment: current.clone(),
            pending,
            steps: Vec::new(),
        }
    }

    /// The first phase that harms nobody, else one that only interrupts, else any.
    fn advance(&self, sides: Sides<'_>) -> Option<(Self, PlanSafety)> {
        let judged = |phase: &Phase| self.judged(*phase, sides);
        let mut tried = Vec::new();
        for candidate in PHASES.iter().filter_map(judged) {
            if candidate.1 == PlanSafety::default() {
                return Some(candidate);
            }
            tried.push(candidate);
        }
        let is_safe = |(_, strays): &(Self, PlanSafety)| strays.above.is_none();
        let first = tried.first()?.clone();
        self.judged(people::swap, sides)
            .filter(|(_, strays)| *strays == PlanSafety::default())
            .or_else(|| tried.into_iter().find(is_safe))
            .or_else(|| DETOURS.iter().filter_map(judged).find(is_safe))
            .or_else(|| PARSES.iter().find_map(|phase| self.shielded(*phase, sides)))
            .or(Some(first))
    }

    /// Where a phase leads, if it has anything to do, and whom that fails.
    fn judged(&self, phase: Phase, [before, after]: Sides<'_>) -> Option<(Self, PlanSafety)> {
        let mut next = Self { steps: Vec::new(), ..self.clone() };
        phase(&mut next);
        if next.steps.is_empty() {
            return None;
        }
        let strays = match next.environment == *next.target() {
            true => PlanSafety::default(),
            false => PlanSafety::find([before, &Engine::new(next.environment.clone()), after]),
        };
        Some((next, strays))
    }

    /// The phase, once those whom it would give too much are without their roles for a while.
    fn shielded(&self, phase: Phase, sides: Sides<'_>) -> Option<(Self, PlanSafety)> {
        let (mut start, mut held) = (self.clone(), Vec::new());
        start.steps.clear();
        loop {
            let (mut next, strays) = start.judged(phase, sides)?;
            let Some(who) = &strays.above else {
                next.steps.splice(..0, start.steps);
                return Some((next, strays));
            };
            let roles = &self.environment.users.get(who.email()?)?.roles;
            if held.contains(&roles) {
                return None;
            }
            held.push(roles);
            start = self.clone();
            people::suspend(&mut start, &held);
        }
    }

    fn target(&self) -> &'a Environment {
        &self.draft.environment
    }

    fn awaits(&self, stage: Stage) -> bool {
        self.pending.iter().any(|edit| Stage::of(edit) == Some(stage))
    }

    /// Whether no parse of the DAG folder is still to come.
    fn is_parsed(&self) -> bool {
        !self.pending.iter().any(Edit::precedes_parse)
    }

    /// Removes the pending edits that `pick` chooses, and returns them.
    fn take(&mut self, pick: &dyn Fn(&Self, &Edit) -> bool) -> Vec<Edit> {
        let (taken, left) = self.pending.iter().cloned().partition(|edit| pick(self, edit));
        self.pending = left;
        taken
    }
}
