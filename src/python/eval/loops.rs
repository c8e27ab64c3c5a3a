//! Loops and comprehensions.

use super::data::{Dict, Object, Ref, Seq, Value};
use super::{
    Evaluator, Flow,
    paths::{Jump, Work, ended},
};
use crate::model::Dependency;
use crate::python::syntax::tree::{Clause, Comprehension, Expr, For, Shape, Stmt};
use std::mem;

type Round<'w, 'a> = &'w mut dyn FnMut(&mut Evaluator<'a>, Value) -> Flow<()>;

impl<'a> Evaluator<'a> {
    /// What iterating over a value gives.
    pub(super) fn items(&mut self, value: &Value) -> Seq {
        self.look_into(value);
        if self.has_method(value, "__iter__") {
            self.lose_track();
        }
        let seq = match self.object(value) {
            Some(Object::Seq(seq)) => Some(seq.clone()),
            Some(Object::Dict(_)) => self.view(value, |_, key, _| key),
            _ if let Some(members) = self.members(value) => Some(members.clone()),
            _ => self.text(value).map(|text| {
                Seq::of(Shape::List, text.chars().map(|it| it.to_string().into()).collect())
            }),
        };
        let seq = seq.unwrap_or_else(|| {
            self.may_raise();
            Seq::unknown(self.derived([value]))
        });
        self.at.spend(seq.items.len());
        if let (Shape::Iterator, Some(at)) = (seq.shape, value.address()) {
            // How much of it is used up is not followed.
            let left = Seq {
                shape: seq.shape,
                basis: seq.basis.clone(),
                ..Seq::unknown(self.any_item(&seq))
            };
            self.edit_seq(at, |iterator, _| *iterator = left);
        }
        Seq { shape: Shape::List, basis: None, ..seq }
    }

    /// The members of an enum, or the fields of a named tuple.
    pub(super) fn members(&self, value: &Value) -> Option<&Seq> {
        self.seq(&self.own_attribute(value, "_items_")?)
    }

    /// Whether an object is older than the current round of a loop over a set, so that what the
    /// rounds add to it comes in no known order.
    pub(super) fn outlives_round(&self, object: Ref) -> bool {
        self.inside.round_over_set.is_some_and(|first| object.is_older_than(first))
    }

    pub(super) fn any_item(&self, seq: &Seq) -> Value {
        let cause =
            if seq.has_order() { Dependency::UnfollowedPython } else { Dependency::SetOrder };
        self.at.blend(cause, seq.values()).into()
    }

    /// Follows `round` for each item. A list is read as it goes, since the loop may change it.
    pub(super) fn each(&mut self, over: &Value, round: Round<'_, 'a>) -> Flow<()> {
        self.look_into(over);
        let is_iterator = self.seq(over).is_some_and(|seq| seq.shape == Shape::Iterator);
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
            if is_iterator {
                this.check_basis(over);
            }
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

    /// The number of rounds is not followed.
    pub(super) fn while_loop(
        &mut self,
        test: &Expr,
        body: &[Stmt],
        otherwise: &[Stmt],
    ) -> Flow<()> {
        self.breakable(otherwise, &mut |this| {
            let mut finished = None;
            this.repeat(&mut |this| {
                let truth = this.test(test)?;
                if truth != Some(true) {
                    this.aside(&mut finished, &mut |_| Ok(()))?;
                }
                if truth == Some(false) {
                    this.resume(None)?;
                }
                this.until(Jump::Continue, &mut |this| this.block(body))
            })?;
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
        let fill = |this: &mut Self, result: &Value| {
            let scope = this.allocate(Dict::scope());
            this.frame.scopes.push(scope);
            this.frame.comprehensions += 1;
            let outcome = this.clauses(&it.clauses, &it.element, result);
            this.frame.comprehensions -= 1;
            this.frame.scopes.pop();
            outcome
        };
        let result = match it.shape {
            Some(Shape::Iterator) => return self.generate(fill),
            Some(_) => self.make(Seq::default()),
            None => self.make(Dict::default()),
        };
        fill(self, &result)?;
        if it.shape != Some(Shape::Set) {
            return Ok(result);
        }
        let items = self.items(&result);
        Ok(self.sequence(Shape::Set, items))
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
