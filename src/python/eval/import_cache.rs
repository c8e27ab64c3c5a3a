//! Follows a shared module once for all the DAG files that import it.
//!
//! An import makes objects in a region of their own. If that region is as it was when the same
//! import was last followed, so is the result. A file that changes an imported object gets a
//! copy, and from then on follows its imports by itself.

use super::data::{Ref, Region};
use super::{
    Effects, Evaluator, Flow, Interruption, MODULES,
    paths::{Jump, Work},
};
use crate::python::limits::MAX_STEPS;
use rustc_hash::FxHashMap;
use std::mem;

/// Steps bound memory. Imports past these are followed again for each file.
const MAX_KEPT_STEPS: usize = 2 * MAX_STEPS;

#[derive(Default)]
pub struct ImportCache {
    outcomes: FxHashMap<Start, (Flow<Snapshot>, Effects)>,
    steps: usize,
}

/// All that the outcome of an import depends on.
#[derive(PartialEq, Eq, Hash)]
struct Start {
    stamp: usize,
    next: Ref,
    search_path: Vec<Option<String>>,
    module: String,
}

#[derive(Clone)]
pub struct Snapshot {
    pub region: Region,
    pub next: Ref,
}

impl Snapshot {
    pub fn empty() -> Self {
        Self { region: Region::default(), next: MODULES }
    }
}

impl<'a> Evaluator<'a> {
    /// Follows `import`, or takes what it did for an earlier file.
    pub(super) fn once(&mut self, module: &str, import: Work<'_, 'a>) -> Flow<()> {
        if self.next.is_imported {
            return import(self);
        }
        let (next, search_path) =
            (self.next_elsewhere, self.directories(&self.outside("sys.path")));
        let start = self.heap.imported.stamp.map(|stamp| Start {
            stamp,
            next,
            search_path,
            module: module.into(),
        });
        let (outcome, effects) =
            match start.as_ref().and_then(|start| self.cache.outcomes.get(start)) {
                Some(kept) => kept.clone(),
                None => self.follow_and_keep(start, import),
            };
        self.take_over(&effects);
        match outcome {
            Ok(snapshot) => {
                (self.heap.imported, self.next_elsewhere) = (snapshot.region, snapshot.next);
                Ok(())
            }
            Err(Interruption::Jumped) => self.jump(Jump::Raise),
            Err(limit) => Err(limit),
        }
    }

    /// What an import did counts as done at the line that imports it.
    fn take_over(&mut self, theirs: &Effects) {
        if let Some((_, why)) = theirs.misfit {
            self.misfit(why);
        }
        if theirs.error.is_some() {
            self.error();
        }
        if theirs.may_raise {
            self.may_raise();
        }
        let (ours, here) = (&mut self.effects, Some(self.at.line));
        ours.out_of_order = ours.out_of_order.or(theirs.out_of_order.and(here));
        ours.lost_track = ours.lost_track.or(theirs.lost_track.and(here));
        ours.dag_factory = ours.dag_factory.or(theirs.dag_factory.and(here));
        ours.inputs.add(&theirs.inputs);
    }

    fn follow_and_keep(
        &mut self,
        start: Option<Start>,
        import: Work<'_, 'a>,
    ) -> (Flow<Snapshot>, Effects) {
        let (steps, before) = (self.at.spent(), self.heap.fork(&self.at));
        self.heap.own.stamp = Some(0);
        let (mut outcome, effects) = self.apart(import);
        let steps = self.at.spent() - steps;
        self.steps_of_imports += steps;
        let holds_for_any_file = match &outcome {
            Ok(_) => self.heap.own.stamp.take().is_some(),
            Err(Interruption::Jumped) => true,
            Err(Interruption::Limit(_)) => steps > MAX_STEPS / 2,
        };
        match outcome {
            Ok(_) => self.heap.imported = before.imported,
            Err(_) => self.heap = before,
        }
        let has_room = outcome.is_err() || self.cache.steps < MAX_KEPT_STEPS;
        if let Some(start) = start.filter(|_| holds_for_any_file && has_room) {
            if let Ok(snapshot) = &mut outcome {
                snapshot.region.stamp = Some(self.cache.outcomes.len() + 1);
                self.cache.steps += steps;
            }
            self.cache.outcomes.insert(start, (outcome.clone(), effects.clone()));
        }
        (outcome, effects)
    }

    /// Follows `work` in the imported region, blind to where the DAG file stands.
    pub(super) fn apart(&mut self, work: Work<'_, 'a>) -> (Flow<Snapshot>, Effects) {
        let (line, effects) = (mem::take(&mut self.at.line), mem::take(&mut self.effects));
        let (inside, exits) = (mem::take(&mut self.inside), mem::take(&mut self.exits));
        mem::swap(&mut self.next, &mut self.next_elsewhere);
        let outcome =
            work(self).map(|()| Snapshot { region: self.heap.imported.clone(), next: self.next });
        mem::swap(&mut self.next, &mut self.next_elsewhere);
        (self.at.line, self.inside, self.exits) = (line, inside, exits);
        (outcome, mem::replace(&mut self.effects, effects))
    }
}
