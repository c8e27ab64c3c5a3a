//! Arithmetic, concatenation and comparison.

use super::data::{Arguments, Key, Kind, Object, Seq, Value};
use super::{Evaluator, Flow};
use crate::python::syntax::tree::{Name, Operator, Relation, Shape};
use std::cmp::Ordering;

impl Evaluator<'_> {
    /// A string, or a member of an enum of strings.
    pub(super) fn text(&self, value: &Value) -> Option<Name> {
        let text = match value {
            Value::Str(text) => text.clone(),
            _ => match self.own_attribute(value, "_value_")? {
                Value::Str(text) if self.has_base(value, "builtins.str") => text,
                _ => return None,
            },
        };
        self.at.spend(text.len() / 16);
        Some(text)
    }

    /// Whether `+` gives a string, if the other side is one too.
    fn is_text(&self, value: &Value) -> bool {
        let may_be_object = value.holds().iter().any(|held| held.address().is_some());
        self.text(value).is_some() || !value.is_known() && !may_be_object
    }

    /// What a value is equal by, if that is known.
    pub(super) fn key(&self, value: &Value) -> Option<Key> {
        let simple = |value: &Value| match value {
            Value::None => Some(Key::None),
            Value::Bool(_) | Value::Int(_) => value.as_int().map(Key::Int),
            _ if let Some(text) = self.text(value) => Some(Key::Str(text)),
            Value::Object(at) if self.is_equal_only_to_itself(value) => Some(Key::Object(*at)),
            _ => None,
        };
        match self.seq(value) {
            Some(seq) if seq.shape == Shape::Tuple => {
                self.at.spend(seq.items.len());
                seq.in_order()?.iter().map(simple).collect::<Option<_>>().map(Key::Tuple)
            }
            _ => simple(value),
        }
    }

    pub(super) fn keys(&self, values: &[Value]) -> Option<Vec<Key>> {
        self.at.spend(values.len() / 4);
        values.iter().map(|value| self.key(value)).collect()
    }

    pub(super) fn operate(&mut self, left: &Value, operator: Operator, right: &Value) -> Flow {
        let result = match (left, operator, right) {
            (Value::Int(left), _, Value::Int(right)) => {
                arithmetic(*left, operator, *right).map(Value::Int)
            }
            (Value::Str(template), Operator::Modulo, _) => self.percent_format(template, right)?,
            (Value::Str(text), Operator::Multiply, Value::Int(times)) => {
                let times = usize::try_from(*times.max(&0)).unwrap_or(usize::MAX);
                self.afford(text.len().max(1).saturating_mul(times) / 16)?;
                Some(text.repeat(times).into())
            }
            _ if self.has_method(left, method_of(operator)) => {
                Some(self.call_method(left, method_of(operator), Arguments::of([right.clone()]))?)
            }
            (_, Operator::Add, _)
                if self.is_text(left)
                    && self.is_text(right)
                    && [left, right].iter().any(|it| it.is_known() || it.pattern() != "*") =>
            {
                Some(self.concatenate(&[left.clone(), right.clone()])?)
            }
            _ => self.combine(left, operator, right),
        };
        Ok(result.unwrap_or_else(|| self.derived([left, right])))
    }

    fn combine(&mut self, left: &Value, operator: Operator, right: &Value) -> Option<Value> {
        match (&*self.fetch(left)?, operator) {
            (Object::Dict(dict), Operator::Union) => {
                let mut merged = dict.clone();
                merged.update(&self.mapping(right), &self.at);
                Some(self.make(merged))
            }
            (Object::Seq(seq), Operator::Add | Operator::Union) => {
                let mut joined = Seq { basis: None, ..seq.clone() };
                joined.extend(self.items(right), &self.at);
                Some(self.sequence(
                    if operator == Operator::Add { seq.shape } else { Shape::Set },
                    joined,
                ))
            }
            _ => None,
        }
    }

    pub(super) fn relate(&self, left: &Value, relation: Relation, right: &Value) -> Option<bool> {
        match relation {
            Relation::Equal => self.equal(left, right),
            Relation::Is => self.same(left, right),
            Relation::In => self.contains(right, left),
            Relation::Less => Some(self.order(left, right)?.is_lt()),
            Relation::Greater => Some(self.order(left, right)?.is_gt()),
        }
    }

    fn equal(&self, left: &Value, right: &Value) -> Option<bool> {
        let main = Value::from("__main__");
        let is_main_check = |name: &Value, other: &Value| {
            name.kind() == Some(Kind::ModuleName) && other.is_identical(&main)
        };
        if is_main_check(left, right) || is_main_check(right, left) {
            return Some(false);
        }
        match (self.seq(left), self.seq(right)) {
            (Some(left), Some(right)) if left.shape == right.shape => {
                Some(self.keys(left.in_order()?)? == self.keys(right.in_order()?)?)
            }
            _ => Some(self.key(left)? == self.key(right)?),
        }
    }

    fn same(&self, left: &Value, right: &Value) -> Option<bool> {
        let is_unique =
            |value: &Value| matches!(value, Value::None | Value::Bool(_) | Value::Object(_));
        if left.kind() == Some(Kind::Choice) && matches!(right, Value::None) {
            return left.holds().iter().all(Value::is_known).then_some(false);
        }
        let is_decided =
            left.is_known() && right.is_known() && (is_unique(left) || is_unique(right));
        is_decided.then(|| left.is_identical(right))
    }

    fn contains(&self, container: &Value, item: &Value) -> Option<bool> {
        match self.object(container) {
            Some(Object::Dict(dict)) => match dict.get(&self.key(item)?) {
                Some((_, is_certain)) => is_certain.then_some(true),
                None => Some(false),
            },
            Some(Object::Seq(seq)) => {
                self.at.spend(seq.items.len() / 4);
                let (key, mut answer) = (self.key(item)?, seq.rest.is_none().then_some(false));
                for other in &seq.items {
                    match self.key(other) {
                        Some(other) if other == key => return Some(true),
                        Some(_) => {}
                        None => answer = None,
                    }
                }
                answer
            }
            _ => Some(self.text(container)?.contains(&*self.text(item)?)),
        }
    }

    fn order(&self, left: &Value, right: &Value) -> Option<Ordering> {
        compare(&self.key(left)?, &self.key(right)?)
    }
}

fn method_of(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "__add__",
        Operator::Divide => "__truediv__",
        Operator::Union => "__or__",
        Operator::Intersect => "__and__",
        _ => "",
    }
}

/// Python's order, for the values that have one.
pub fn compare(left: &Key, right: &Key) -> Option<Ordering> {
    match (left, right) {
        (Key::Int(left), Key::Int(right)) => Some(left.cmp(right)),
        (Key::Str(left), Key::Str(right)) => Some(left.cmp(right)),
        (Key::Tuple(left), Key::Tuple(right)) => match left.iter().zip(right).find(|(a, b)| a != b)
        {
            Some((left, right)) => compare(left, right),
            None => Some(left.len().cmp(&right.len())),
        },
        _ => None,
    }
}

fn arithmetic(left: i64, operator: Operator, right: i64) -> Option<i64> {
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::FloorDivide if right > 0 => left.checked_div_euclid(right),
        Operator::Modulo if right > 0 => left.checked_rem_euclid(right),
        _ => None,
    }
}
