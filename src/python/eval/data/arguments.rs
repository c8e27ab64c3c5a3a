//! The arguments of a call.

use super::{Cursor, Dict, Key, Seq, Value};
use crate::python::syntax::tree::{Name, Shape};

#[derive(Clone, Default)]
pub struct Arguments {
    pub positional: Seq,
    pub named: Dict,
}

impl Arguments {
    pub fn of(positional: impl Into<Vec<Value>>) -> Self {
        Self { positional: Seq::of(Shape::List, positional.into()), named: Dict::default() }
    }

    /// Any number of arguments, each of which may be `value`.
    pub fn unknown(value: &Value) -> Self {
        let named = Dict { rest: Some(value.clone()), ..Dict::default() };
        Self { positional: Seq::unknown(value.clone()), named }
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.positional.values().chain(self.named.values())
    }

    /// The positional arguments, if they are all known and there are no others.
    pub fn only_positional(&self) -> Option<&[Value]> {
        self.positional.in_order().filter(|_| self.named.values().next().is_none())
    }

    /// A keyword that is spelled out in the call.
    pub fn keyword(&self, name: &str) -> Option<&Value> {
        let mut entries = self.named.entries.values();
        entries
            .find(|entry| matches!(&entry.key, Value::Str(key) if &**key == name))
            .map(|it| &it.value)
    }

    /// The argument for a parameter, if there may be one.
    pub fn find(
        &self,
        position: Option<usize>,
        name: Option<&Name>,
        default: Option<&Value>,
        at: &Cursor,
    ) -> Option<Value> {
        if let Some(value) = position.and_then(|position| self.positional.items.get(position)) {
            return Some(value.clone());
        }
        let named = name.and_then(|name| self.named.get(&Key::Str(name.clone())));
        if let Some((value, true)) = named {
            return Some(value.clone());
        }
        let unplaced = position.and(self.positional.rest.as_ref());
        let possible = named.map(|(value, _)| value).into_iter().chain(unplaced).chain(default);
        possible.cloned().reduce(|a, b| at.join(&a, &b))
    }

    pub fn followed_by(mut self, later: Self, at: &Cursor) -> Self {
        self.positional.extend(later.positional, at);
        self.named.update(&later.named, at);
        self
    }

    pub fn take_first(&mut self) -> Option<Value> {
        let items = &mut self.positional.items;
        (!items.is_empty()).then(|| items.remove(0))
    }
}
