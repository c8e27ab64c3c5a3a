//! Loops and comprehensions.

use super::{
    Evaluator, Flow,
    data::{Dict, Object, Ref, Seq, Value},
    paths::{Jump, Work, ended},
};
use crate::model::Dependency;
use crate::python::syntax::tree::{Clause, Comprehension, Expr, For, Shape, Stmt};
use std::mem;

/// After so many rounds, a `while` loop is taken to go on for an unknown number of them.
const MAX_EXACT_ROUNDS: usize = 10_000;

type Round<'w, 'a> = &'w mut dyn FnMut(&mut Evaluator<'a>, Value) -> Flow<()>;

impl<'a> Evaluator<'a> {
    /// What iterating over a value gives.
    pub(super) fn items(&mut self, value: &Value) -> Seq {
        let seq = match self.object(value) {
            Some(Object::Seq(seq)) => Some(seq.clone()),
            Some(Object::Dict(_)) => self.view(value, |_, key, _| key),
            _ if let Some(members) = self.members(value) => Some(members.clone()),
            _ => self.text(value).map(|text| {
                Seq::of(Shape::List, text.chars().map(|it| it.to_string().into()).collect())
            }),
        };
        let seq = seq.unwrap_or_else(|| Seq::unknown(self.derived([value])));
        self.at.spend(seq.items.len());
        if let (Shape::Iterator, Some(at)) = (seq.shape, value.address()) {
            // How much of it is used up is not followed.
            let left = Seq::unknown(self.any_item(&seq));
            self.edit_seq(at, |iterator, _| *iterator = left);
        }
        Seq { shape: Shape::List, ..seq }
    }

    /// The members of an enum, or the fields of a named tuple.
    pub(super) fn members(&self, value: &Value) -> Option<&Seq> {
        self.seq(&self.own_attribute(value, "_items_")?)
    }

    /// Whether an object is older than the current round of a loop over a set, so that what the
    /// rounds add to it comes in no known order.
    pub(super) fn outlives_round(&self, object: Ref) -> bool {
        let first = self.inside.round_over_set;
        first.is_some_and(|first| object.is_imported != first.is_imported || object < first)
    }

    pub(super) fn any_item(&self, seq: &Seq) -> Value {
        self.at
            .blend(
                if seq.has_order() { Dependency::UnfollowedPython } else { Dependency::SetOrder },
                seq.values(),
            )
            .into()
    }

    /// Follows `round` for each item. A list is read as it goes, since the loop may change it.
    pub(super) fn each(&mut self, over: &Value, round: Round<'_, 'a>) -> Flow<()> {
        let list = match self.seq(over) {
            Some(Seq { shape: Shape::List | Shape::Tuple, .. }) => over.clone(),
            _ => {
                let items = self.items(over);
                self.make(items)
            }
        };
        let has_order = self.seq(&list).is_some_and(Seq::has_order);
        let mut round = |this: &mut Self, item| {
            let outer = this.inside.round_over_set;
            this.inside.round_over_set = if has_order { outer } else { Some(this.next) };
            let outcome = this.afford(1).and_then(|()| round(this, item));
            this.inside.round_over_set = outer;
            outcome
        };
        let mut position = 0;
        while let Some(item) = self.seq(&list).and_then(|seq| seq.items.get(position).cloned()) {
            round(self, item)?;
            position += 1;
        }
        let rest = |this: &Self| this.seq(&list).and_then(|seq| seq.rest.clone());
        match rest(self) {
            Some(first) => {
                self.repeat(&mut |this| round(this, rest(this).unwrap_or(first.clone())))
            }
            None => Ok(()),
        }
    }

    pub(super) fn for_loop(&mut self, it: &For) -> Flow<()> {
        let mut over = self.eval(&it.over)?;
        let shuffled = self.seq(&over).filter(|seq| !seq.has_order());
        // Over a set, no round may count on which came before it, or on being reached.
        let carried = if shuffled.is_some() { &*it.assigns } else { &[] };
        if let Some(seq) = shuffled.filter(|_| it.may_leave) {
            over = self.any_item(seq);
        }
        let forget = |this: &mut Self| {
            carried
                .iter()
                .for_each(|name| this.blur(this.frame.scope_of(name), name, Dependency::SetOrder));
        };
        self.breakable(&it.otherwise, &mut |this| {
            this.each(&over, &mut |this, item| {
                forget(this);
                this.assign(&it.target, item)?;
                this.until(Jump::Continue, &mut |this| this.block(&it.body))
            })?;
            forget(this);
            Ok(())
        })
    }

    pub(super) fn while_loop(
        &mut self,
        test: &Expr,
        body: &[Stmt],
        otherwise: &[Stmt],
    ) -> Flow<()> {
        self.breakable(otherwise, &mut |this| {
            let mut finished = None;
            // Returns whether all paths are still together.
            let mut round = |this: &mut Self| {
                let truth = this.test(test)?;
                if truth != Some(true) {
                    this.aside(&mut finished, &mut |_| Ok(()))?;
                }
                if truth == Some(false) {
                    this.resume(None)?;
                }
                this.until(Jump::Continue, &mut |this| this.block(body))?;
                Ok(truth.is_some() && this.exits.by(Jump::Break).is_none())
            };
            let mut is_exact = Some(true);
            for _ in 0..MAX_EXACT_ROUNDS {
                is_exact = ended(round(this))?;
                if is_exact != Some(true) {
                    break;
                }
            }
            if is_exact.is_some() {
                this.repeat(&mut |this| round(this).map(drop))?;
            }
            this.resume(finished)
        })
    }

    /// Follows `rounds`, and then the `else` block on the paths that did not `break`.
    fn breakable(&mut self, otherwise: &[Stmt], rounds: Work<'_, 'a>) -> Flow<()> {
        let outer = self.exits.by(Jump::Break).take();
        let outcome = ended(rounds(self))?;
        let mut done = mem::replace(self.exits.by(Jump::Break), outer);
        if outcome.is_some() && ended(self.block(otherwise))?.is_some() {
            self.park(&mut done);
        }
        self.resume(done)
    }

    pub(super) fn comprehension(&mut self, it: &Comprehension) -> Flow {
        let result =
            if it.shape.is_some() { self.make(Seq::default()) } else { self.make(Dict::default()) };
        let scope = self.allocate(Dict::scope());
        self.frame.scopes.push(scope);
        let outcome = self.clauses(&it.clauses, &it.element, &result);
        self.frame.scopes.pop();
        outcome?;
        Ok(match it.shape {
            None | Some(Shape::List) => result,
            Some(shape) => {
                let items = self.items(&result);
                self.sequence(shape, items)
            }
        })
    }

    fn clauses(&mut self, clauses: &[Clause], element: &Expr, result: &Value) -> Flow<()> {
        self.nested(|this| match clauses.split_first() {
            Some((Clause::For { target, over }, inner)) => {
                let over = this.eval(over)?;
                this.each(&over, &mut |this, item| {
                    this.assign(target, item)?;
                    this.clauses(inner, element, result)
                })
            }
            Some((Clause::If(test), inner)) => {
                let truth = this.test(test)?;
                let side = &mut |this: &mut Self, holds| {
                    if holds {
                        this.clauses(inner, element, result)?;
                    }
                    Ok(Value::None)
                };
                this.branch(truth, side).map(drop)
            }
            None => {
                let item = this.eval(element)?;
                match this.dict(result) {
                    Some(_) => this.set_pair(result, &item),
                    None => this.append(result, Seq::of(Shape::List, vec![item])),
                }
                Ok(())
            }
        })
    }
}
