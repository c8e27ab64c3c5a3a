//! Puts the steps in order.
//!
//! An ability needs several things at once, so giving before taking can allow what neither side
//! does, and taking first locks people out for a while. The work is therefore cut into phases that
//! only give or only take, and the engine judges each before it is chosen. Taking everything first
//! is always possible, so a choice never leads into a dead end.
//!
//! Say that a draft moves Ana from `pausers` (edit on DAGs) to `runners` (create on DAG Runs).
//! Triggering needs both permissions, so she can do it neither before nor after.
//!
//! 1. `people::join` would give her `runners` first. With both roles she could trigger: set aside.
//! 2. `people::leave` would take `pausers` first. If that costs her nothing that she has both before
//!    and after, it is chosen, and the next round chooses `people::join`.
//! 3. If it does, say because either role lets her open the UI, `people::swap` changes both roles
//!    in one command. Only if that cannot be done is she locked out for a moment, with a warning.

mod files;
mod grants;
mod people;
mod structure;
mod wait;

use super::Step;
use crate::catalog::Commands;
use crate::engine::{Draft, Engine, PlanSafety, Stage};
use crate::model::{Edit, Environment};

/// The environment after some of the steps, and what is left to do.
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

/// On Airflow 1 most steps are done by hand in the Security menu, so these come before all else.
const OPENINGS: [Phase; 2] = [structure::switch_roles_on, people::register_first_admin];

/// In the order of preference.
const PHASES: [Phase; 20] = [
    structure::create_roles,
    structure::configure_all,
    files::deploy,
    files::move_files,
    structure::sync_roles,
    |progress| grants::permissions(progress, true),
    grants::role_bindings,
    people::swap_many,
    people::register,
    people::join,
    |progress| people::activate(progress, true),
    |progress| grants::bindings(progress, true),
    |progress| grants::groups(progress, true),
    people::leave,
    |progress| grants::permissions(progress, false),
    people::delete,
    structure::delete_roles,
    |progress| people::activate(progress, false),
    // Last, since the one who runs the plan may be taking their own access away.
    |progress| grants::bindings(progress, false),
    |progress| grants::groups(progress, false),
];

/// Tried only when every phase would give someone too much, since they cost extra commands.
const DETOURS: [Phase; 4] = [
    people::strip,
    people::register_without_roles,
    |progress| structure::configure(progress, structure::switches_policy),
    |progress| structure::configure(progress, |key| !structure::switches_policy(key)),
];

/// A parse gives and takes at once, and may pass through grants that neither side has.
const PARSES: [Phase; 3] = [structure::configure_all, files::deploy, files::move_files];

/// The two ends of the plan, which every point between them is judged by.
#[derive(Clone, Copy)]
struct Ends<'e> {
    before: &'e Engine,
    after: &'e Engine,
}

/// Where a phase would lead, and whom that would give too much or too little.
#[derive(Clone)]
struct Candidate<'a> {
    next: Progress<'a>,
    safety: PlanSafety,
}

impl Candidate<'_> {
    fn harms_nobody(&self) -> bool {
        self.safety == PlanSafety::default()
    }

    fn over_grants_nobody(&self) -> bool {
        self.safety.over_granted.is_none()
    }
}

#[derive(Default)]
pub struct StepOrder {
    pub steps: Vec<Step>,
    /// Who has too much or too little on the way, because no order avoids it.
    pub safety: PlanSafety,
}

impl StepOrder {
    pub fn of(before: &Engine, after: &Engine, draft: &Draft) -> Self {
        let mut progress = Progress::start(before.environment(), draft);
        let mut all = Self::default();
        while let Some(Candidate { next, safety }) = progress.advance(Ends { before, after }) {
            progress = next;
            all.steps.append(&mut progress.steps);
            all.safety.over_granted = all.safety.over_granted.or(safety.over_granted);
            all.safety.locked_out = all.safety.locked_out.or(safety.locked_out);
        }
        all
    }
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
    fn advance(&self, ends: Ends<'_>) -> Option<Candidate<'a>> {
        let try_phase = |phase: &Phase| self.try_phase(*phase, ends);
        if let Some(opening) = OPENINGS.iter().find_map(try_phase) {
            return Some(opening);
        }
        let mut tried = Vec::new();
        for candidate in PHASES.iter().filter_map(try_phase) {
            if candidate.harms_nobody() {
                return Some(candidate);
            }
            tried.push(candidate);
        }
        let first = tried.first()?.clone();
        self.try_phase(people::swap, ends)
            .filter(Candidate::harms_nobody)
            .or_else(|| tried.into_iter().find(Candidate::over_grants_nobody))
            .or_else(|| DETOURS.iter().filter_map(try_phase).find(Candidate::over_grants_nobody))
            .or_else(|| PARSES.iter().find_map(|phase| self.try_with_suspensions(*phase, ends)))
            .or(Some(first))
    }

    /// Nothing, if the phase has nothing to do.
    fn try_phase(&self, phase: Phase, ends: Ends<'_>) -> Option<Candidate<'a>> {
        let mut next = Self { steps: Vec::new(), ..self.clone() };
        phase(&mut next);
        if next.steps.is_empty() {
            return None;
        }
        let safety = if next.environment == *next.target() {
            PlanSafety::default()
        } else {
            PlanSafety::find([ends.before, &Engine::new(next.environment.clone()), ends.after])
        };
        Some(Candidate { next, safety })
    }

    /// The phase, after taking all roles for a while from those whom it would give too much.
    fn try_with_suspensions(&self, phase: Phase, ends: Ends<'_>) -> Option<Candidate<'a>> {
        let mut start = Self { steps: Vec::new(), ..self.clone() };
        let mut suspended = Vec::new();
        loop {
            let mut candidate = start.try_phase(phase, ends)?;
            let Some(who) = &candidate.safety.over_granted else {
                candidate.next.steps.splice(..0, start.steps);
                return Some(candidate);
            };
            let roles = &self.environment.users.get(who.email()?)?.roles;
            if suspended.contains(&roles) {
                return None;
            }
            suspended.push(roles);
            start = self.clone();
            people::suspend(&mut start, &suspended);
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
