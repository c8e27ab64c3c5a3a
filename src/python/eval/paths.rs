//! Paths through the program: where they part, jump and meet again.

use super::data::{Heap, Unknown, Value};
use super::{Evaluator, Flow, Interruption, packages::Trust};
use crate::model::Dependency;
use std::mem;

#[derive(Clone, Copy)]
pub enum Jump {
    Return,
    Break,
    Continue,
    Raise,
}

/// The merged heaps of the paths that made each kind of jump.
#[derive(Default)]
pub struct Exits {
    returned: Option<Heap>,
    broke: Option<Heap>,
    continued: Option<Heap>,
    raised: Option<Heap>,
}

impl Exits {
    pub fn by(&mut self, jump: Jump) -> &mut Option<Heap> {
        match jump {
            Jump::Return => &mut self.returned,
            Jump::Break => &mut self.broke,
            Jump::Continue => &mut self.continued,
            Jump::Raise => &mut self.raised,
        }
    }
}

pub type Work<'w, 'a, T = ()> = &'w mut dyn FnMut(&mut Evaluator<'a>) -> Flow<T>;

/// The outcome of a path, or `None` if it jumped.
pub fn ended<T>(outcome: Flow<T>) -> Flow<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Interruption::Jumped) => Ok(None),
        Err(limit) => Err(limit),
    }
}

impl<'a> Evaluator<'a> {
    /// Ends the current path, and adds it to those that wait at one place.
    pub(super) fn park(&mut self, waiting: &mut Option<Heap>) {
        let heap = mem::take(&mut self.heap);
        match waiting {
            Some(others) => _ = others.merge(&heap, &self.at),
            None => *waiting = Some(heap),
        }
    }

    pub(super) fn resume(&mut self, waiting: Option<Heap>) -> Flow<()> {
        self.heap = waiting.ok_or(Interruption::Jumped)?;
        Ok(())
    }

    /// Follows `work` on a path of its own, which then waits. The current path is as it was.
    pub(super) fn aside<T>(
        &mut self,
        waiting: &mut Option<Heap>,
        work: Work<'_, 'a, T>,
    ) -> Flow<Option<T>> {
        let (before, line) = (self.heap.fork(&self.at), self.at.line);
        let outcome = ended(self.inside(|it| &mut it.branches, work))?;
        self.at.line = line;
        if outcome.is_some() {
            self.park(waiting);
        }
        self.heap = before;
        Ok(outcome)
    }

    /// Follows what may or may not happen, and goes on from both. Its errors may have been caught.
    pub(super) fn perhaps<T>(&mut self, work: Work<'_, 'a, T>) -> Flow<Option<T>> {
        let (outer, mut after) = (self.exits.by(Jump::Raise).take(), None);
        let outcome = self.aside(&mut after, work);
        let raised = mem::replace(self.exits.by(Jump::Raise), outer);
        for other in after.iter().chain(&raised) {
            self.heap.merge(other, &self.at);
        }
        outcome
    }

    /// Follows one path for each of `options`, and goes on from all of them.
    pub(super) fn for_any<T>(
        &mut self,
        options: &[T],
        work: &mut dyn FnMut(&mut Self, &T) -> Flow,
    ) -> Flow {
        let (mut waiting, mut joined) = (None, None);
        for option in options {
            if let Some(value) =
                self.aside(&mut waiting, &mut |this| this.nested(|this| work(this, option)))?
            {
                joined = Some(self.at.join(joined.as_ref().unwrap_or(&value), &value));
            }
        }
        self.resume(waiting)?;
        Ok(joined.unwrap_or(Value::None))
    }

    /// Follows the side that `truth` picks, or both.
    pub(super) fn branch(
        &mut self,
        truth: Option<bool>,
        side: &mut dyn FnMut(&mut Self, bool) -> Flow,
    ) -> Flow {
        match truth {
            Some(truth) => side(self, truth),
            None => self.for_any(&[true, false], &mut |this, truth| side(this, *truth)),
        }
    }

    /// Follows `work` any number of times: until a round leaves all that is older than the loop
    /// as unknown as it was. What the rounds so far have made stands for what later ones would.
    pub(super) fn repeat(&mut self, work: Work<'_, 'a>) -> Flow<()> {
        let (start, mut is_first) = (self.next, true);
        loop {
            self.afford(1)?;
            let mut after = None;
            self.aside(&mut after, work)?;
            let Some(after) = after else { return Ok(()) };
            let weakened = self.heap.merge(&after, &self.at);
            if !is_first && !weakened.iter().any(|object| object.is_older_than(start)) {
                return Ok(());
            }
            is_first = false;
        }
    }

    pub(super) fn jump<T>(&mut self, jump: Jump) -> Flow<T> {
        let mut waiting = self.exits.by(jump).take();
        self.park(&mut waiting);
        *self.exits.by(jump) = waiting;
        Err(Interruption::Jumped)
    }

    /// Notes that an exception is possible here. Outside `try`, the file is taken to load.
    pub(super) fn may_raise(&mut self) {
        self.effects.may_raise = true;
        if self.inside.try_blocks > 0 {
            let here = self.heap.fork(&self.at);
            _ = self.jump::<()>(Jump::Raise);
            self.heap = here;
        }
    }

    /// Python seems to raise an error here, such as `NameError`. As that may come of something that
    /// is not modelled, the path goes on too, with a value of which nothing is known.
    pub(super) fn error(&mut self) -> Value {
        self.may_raise();
        if self.inside.try_blocks + self.inside.branches == 0 {
            self.effects.error.get_or_insert(self.at.line);
        }
        Unknown { trust: Trust::Foreign, ..self.at.blend(Dependency::UnfollowedPython, []) }.into()
    }

    /// Follows `work`, and goes on both from its end and from wherever it made this jump.
    pub(super) fn until(&mut self, jump: Jump, work: Work<'_, 'a>) -> Flow<()> {
        let outer = self.exits.by(jump).take();
        let outcome = ended(work(self))?;
        let mut jumped = mem::replace(self.exits.by(jump), outer);
        if outcome.is_some() {
            self.park(&mut jumped);
        }
        self.resume(jumped)
    }

    /// Follows `cleanup` on every way out of `work`.
    pub(super) fn finally(&mut self, work: Work<'_, 'a>, cleanup: Work<'_, 'a>) -> Flow<()> {
        let outer = mem::take(&mut self.exits);
        let normal = ended(work(self))?.map(|()| mem::take(&mut self.heap));
        let mut inner = mem::replace(&mut self.exits, outer);
        for jump in [Jump::Return, Jump::Break, Jump::Continue, Jump::Raise] {
            if self.resume(inner.by(jump).take()).is_ok() {
                ended(cleanup(self).and_then(|()| self.jump::<()>(jump)))?;
            }
        }
        self.resume(normal)?;
        cleanup(self)
    }
}
