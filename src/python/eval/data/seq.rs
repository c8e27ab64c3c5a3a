//! Sequences that are known in whole or in part.

use super::{Cursor, Object, Ref, Value};
use crate::model::Dependency;
use crate::python::syntax::tree::{Name, Shape};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Objects, or single variables of a scope, as they were when they were read.
pub type Basis = FxHashMap<(Ref, Option<Name>), Rc<Object>>;

/// A list, tuple, set or iterator: known items, then perhaps any number of unknown ones.
#[derive(Clone, Default)]
pub struct Seq {
    pub shape: Shape,
    pub items: Vec<Value>,
    pub rest: Option<Value>,
    /// Whether the order came from a set, and so differs from run to run.
    pub is_shuffled: bool,
    /// Whether it is a `frozenset`.
    pub is_frozen: bool,
    /// What an iterator or a dict's view was worked out from, sooner than Python would have.
    pub basis: Option<Rc<Basis>>,
}

impl Seq {
    pub fn of(shape: Shape, items: Vec<Value>) -> Self {
        Self { shape, items, is_shuffled: shape == Shape::Set, ..Self::default() }
    }

    pub fn unknown(rest: Value) -> Self {
        Self { rest: Some(rest), ..Self::default() }
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.rest.iter().chain(&self.items)
    }

    pub fn is_mutable(&self) -> bool {
        self.shape != Shape::Tuple && !self.is_frozen
    }

    pub fn complete(&self) -> Option<&[Value]> {
        self.rest.is_none().then_some(&self.items)
    }

    pub fn has_order(&self) -> bool {
        !self.is_shuffled || self.values().nth(1).is_none()
    }

    pub fn in_order(&self) -> Option<&[Value]> {
        self.complete().filter(|_| self.has_order())
    }

    pub fn push(&mut self, item: Value, at: &Cursor) {
        match self.rest {
            None => self.items.push(item),
            Some(_) => self.open(Dependency::Condition, [&item], at),
        }
    }

    pub fn extend(&mut self, other: Self, at: &Cursor) {
        self.is_shuffled |= !other.has_order();
        match self.rest {
            None => {
                self.items.extend(other.items);
                self.rest = other.rest;
            }
            Some(_) => self.open(Dependency::Condition, other.values(), at),
        }
    }

    /// Adds an unknown number of `items`.
    pub fn open<'v>(
        &mut self,
        cause: Dependency,
        items: impl IntoIterator<Item = &'v Value>,
        at: &Cursor,
    ) {
        let items = Vec::from_iter(items);
        self.rest = Some(at.blend(cause, self.rest.iter().chain(items.iter().copied())).into());
    }

    /// Keeps what both paths agree on. Returns whether anything became less known.
    pub fn merge(&mut self, other: &Self, at: &Cursor) -> bool {
        let before = (self.items.len(), self.rest.is_some());
        let common =
            self.items.iter().zip(&other.items).take_while(|(a, b)| a.is_identical(b)).count();
        let ours = self.items.split_off(common);
        let mut differing =
            ours.iter().chain(other.items.iter().skip(common)).chain(&other.rest).peekable();
        if differing.peek().is_some() {
            self.open(Dependency::Condition, differing, at);
        }
        self.is_shuffled |= other.is_shuffled;
        before != (self.items.len(), self.rest.is_some())
    }
}
