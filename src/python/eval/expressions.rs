//! Expressions.

use super::data::{Arguments, Dict, Kind, Object, Seq, Value};
use super::{
    Evaluator, Flow, Interruption,
    packages::{self, Trust},
    paths::ended,
};
use crate::model::Limit;
use crate::python::syntax::tree::{Call, Comparison, DictItem, Expr, Shape};

impl Evaluator<'_> {
    pub(super) fn eval(&mut self, expr: &Expr) -> Flow {
        let value = self.nested(|this| this.expression(expr))?;
        self.check_basis(&value);
        if !self.is_model(self.frame.globals()) {
            self.look_into(&value);
            let may_fail = match &value {
                Value::Outside(name) => packages::may_be_missing(name),
                _ => value.trust() > Some(Trust::Harmless),
            };
            // What is not worked out may raise an error, as `os.environ[name]` does.
            if may_fail && !matches!(expr, Expr::Name(_) | Expr::Opaque(_)) {
                self.may_raise();
            }
        }
        Ok(value)
    }

    pub(super) fn eval_each<const N: usize>(&mut self, exprs: &[Expr; N]) -> Flow<[Value; N]> {
        let mut values = [const { Value::None }; N];
        for (value, expr) in values.iter_mut().zip(exprs) {
            *value = self.eval(expr)?;
        }
        Ok(values)
    }

    fn expression(&mut self, expr: &Expr) -> Flow {
        match expr {
            Expr::None => Ok(Value::None),
            Expr::Bool(truth) => Ok(Value::Bool(*truth)),
            Expr::Int(number) => Ok(Value::Int(*number)),
            Expr::Str(text) => Ok(Value::Str(text.clone())),
            Expr::Joined(pieces) => {
                self.eval_all(pieces).and_then(|it| self.interpolate(&it.items))
            }
            Expr::Formatted(parts) => {
                self.eval_each(parts).map(|[it, spec]| self.formatted(&it, &spec))
            }
            Expr::Name(name) => self.load(name),
            Expr::Attribute(owner, name) => {
                self.eval(owner).and_then(|it| self.attribute(&it, name))
            }
            Expr::Subscript(parts) => {
                self.eval_each(parts).and_then(|[it, key]| self.item(&it, &key))
            }
            Expr::Slice(parts) => self.eval_each(parts).map(|parts| self.slice(&parts)),
            Expr::Sequence(shape, items) => {
                self.eval_all(items).map(|it| self.sequence(*shape, it))
            }
            Expr::Dict(items) => self.eval_dict(items, false).map(|dict| self.make(dict)),
            Expr::Starred(value) => self.eval(value),
            Expr::Comprehension(it) => self.comprehension(it),
            Expr::Chain(first, rest) => {
                rest.iter().try_fold(self.eval(first)?, |left, (operator, right)| {
                    self.eval(right).and_then(|right| self.operate(&left, *operator, &right))
                })
            }
            Expr::Compare(first, rest) => self.comparisons(first, rest),
            Expr::Not(operand) => self.eval(operand).map(|it| match self.truth(&it) {
                Some(truth) => Value::Bool(!truth),
                None => self.derived([&it]),
            }),
            Expr::And(operands) => self.first_that_is(false, operands),
            Expr::Or(operands) => self.first_that_is(true, operands),
            Expr::Conditional(parts) => {
                let [test, yes, no] = &**parts;
                let truth = self.test(test)?;
                self.branch(truth, &mut |this, holds| this.eval(if holds { yes } else { no }))
            }
            Expr::Named(parts) => {
                let [target, value] = &**parts;
                let value = self.eval(value)?;
                let outside = self.frame.scopes.len() - self.frame.comprehensions;
                let comprehensions = self.frame.scopes.split_off(outside);
                let outcome = self.assign(target, value.clone());
                self.frame.scopes.extend(comprehensions);
                outcome.map(|()| value)
            }
            Expr::Call(call) => self.eval_call(call),
            Expr::Function(definition) => self.define_function(definition),
            Expr::Class(definition) => self.define_class(definition),
            Expr::Import(module, name) => self.import(module, name.as_ref()),
            Expr::YieldFrom(items) => self.eval(items).map(|items| self.yield_from(&items)),
            Expr::Opaque(parts) => self.eval_all(parts).map(|parts| self.derived(parts.values())),
            Expr::TooDeep => Err(Interruption::Limit(Limit::TooDeep)),
        }
    }

    /// Expands `*items`.
    pub(super) fn eval_all(&mut self, exprs: &[Expr]) -> Flow<Seq> {
        let mut all = Seq::default();
        for expr in exprs {
            let value = self.eval(expr)?;
            match expr {
                Expr::Starred(_) => all.extend(self.items(&value), &self.at),
                _ => all.push(value, &self.at),
            }
        }
        Ok(all)
    }

    pub(super) fn eval_dict(&mut self, items: &[DictItem], are_keywords: bool) -> Flow<Dict> {
        // A keyword that is given twice is an error, so an unknown one is never one of the others.
        let mut dict = Dict { is_scope: are_keywords, ..Dict::default() };
        let line = self.at.line;
        for item in items {
            self.reach_line(item.line);
            let key = item.key.as_ref().map(|key| self.eval(key)).transpose()?;
            let value = self.eval(&item.value)?;
            match key {
                Some(key) => self.insertion(key, value)(&mut dict, &self.at),
                None => dict.update(&self.mapping(&value), &self.at),
            }
        }
        self.at.line = line;
        Ok(Dict { is_scope: false, ..dict })
    }

    fn eval_call(&mut self, call: &Call) -> Flow {
        let (callee, method) = match &call.callee {
            Expr::Attribute(owner, name) => (self.eval(owner)?, Some(name)),
            callee => (self.eval(callee)?, None),
        };
        let positional = self.eval_all(&call.positional)?;
        let mut arguments = Arguments { positional, named: self.eval_dict(&call.named, true)? };
        if !arguments.positional.has_order() {
            arguments.positional = Seq::unknown(self.any_item(&arguments.positional));
        }
        self.reach_line(call.line);
        match method {
            Some(name) => self.call_method(&callee, name, arguments),
            None => self.call(&callee, arguments),
        }
    }

    pub(super) fn test(&mut self, expr: &Expr) -> Flow<Option<bool>> {
        // `unknown and False` has an unknown value, but a known truth.
        let (decisive, operands) = match expr {
            Expr::And(operands) => (false, operands),
            Expr::Or(operands) => (true, operands),
            _ => return self.eval(expr).map(|value| self.truth(&value)),
        };
        let mut truth = Some(!decisive);
        self.short_circuit(operands, &mut |this, operand| {
            let own = this.nested(|this| this.test(operand))?;
            truth = if own == Some(!decisive) { truth } else { own };
            Ok(own.map(|own| own == decisive))
        })?;
        Ok(truth)
    }

    /// `or` gives the first operand that is true, and `and` the first that is false.
    fn first_that_is(&mut self, decisive: bool, operands: &[Expr]) -> Flow {
        let (mut result, mut left) = (None, operands.len());
        self.short_circuit(operands, &mut |this, operand| {
            let value = this.eval(operand)?;
            left -= 1;
            let stops =
                if left == 0 { Some(true) } else { this.truth(&value).map(|it| it == decisive) };
            if stops != Some(false) {
                result = Some(this.at.join(result.as_ref().unwrap_or(&value), &value));
            }
            Ok(stops)
        })?;
        Ok(result.unwrap_or(Value::None))
    }

    /// Visits operands until `stops_at` says to stop, or both ways where it cannot say.
    fn short_circuit(
        &mut self,
        operands: &[Expr],
        stops_at: &mut dyn FnMut(&mut Self, &Expr) -> Flow<Option<bool>>,
    ) -> Flow<()> {
        let mut done = None;
        for operand in operands {
            match ended(stops_at(self, operand))? {
                None => return self.resume(done),
                Some(None) => _ = self.aside(&mut done, &mut |_| Ok(()))?,
                Some(Some(true)) => break,
                Some(Some(false)) => {}
            }
        }
        self.park(&mut done);
        self.resume(done)
    }

    fn comparisons(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Flow {
        let (mut left, mut result) = (self.eval(first)?, Value::Bool(true));
        for ((relation, expected), right) in rest {
            let right = self.eval(right)?;
            match self.relate(&left, *relation, &right) {
                Some(holds) if holds != *expected => return Ok(Value::Bool(false)),
                Some(_) => {}
                None => result = self.derived([&left, &right]),
            }
            left = right;
        }
        Ok(result)
    }

    pub(super) fn truth(&self, value: &Value) -> Option<bool> {
        match value {
            Value::None => Some(false),
            Value::Bool(_) | Value::Int(_) => value.as_int().map(|number| number != 0),
            Value::Str(text) => Some(!text.is_empty()),
            Value::Outside(_) => None,
            Value::Unknown(it) if it.kind == Kind::Choice => it
                .holds
                .iter()
                .map(|option| self.truth(option))
                .reduce(|a, b| a.filter(|_| a == b))?,
            Value::Unknown(_) if value.pattern().contains(|it| it != '*') => Some(true),
            Value::Unknown(_) => None,
            Value::Object(_) => match self.object(value)? {
                Object::Seq(seq) if seq.shape == Shape::Iterator || !seq.items.is_empty() => {
                    Some(true)
                }
                Object::Seq(seq) => seq.rest.is_none().then_some(false),
                Object::Dict(dict) if dict.entries.values().any(|it| it.is_certain) => Some(true),
                Object::Dict(dict) => dict.is_complete().then_some(false),
                Object::Instance { .. } => {
                    let is_plain = !self.customises(value, &["__bool__", "__len__"]);
                    (is_plain
                        || self.is_dag(value)
                        || self.own_attribute(value, "_path_").is_some())
                    .then_some(true)
                }
                _ => Some(true),
            },
        }
    }
}
