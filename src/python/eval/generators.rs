//! Generators and other iterators.
//!
//! Python runs a generator bit by bit as it is read. Here it is run to its end at once, which
//! comes to the same as long as nothing that it looked at changes until it has been read.

use super::data::{Basis, Key, Object, Ref, Seq, Value};
use super::{Evaluator, Flow, Further};
use crate::python::syntax::tree::{Name, Shape};
use rustc_hash::FxHashSet;
use std::{mem, rc::Rc};

/// The one that is running.
pub struct Generator {
    /// The list of its items. Younger objects are its own.
    items: Ref,
    /// Those of its own that it has handed out.
    yielded: FxHashSet<Ref>,
    basis: Basis,
}

impl Evaluator<'_> {
    /// Gives an iterator over what `work` adds to the list that it gets.
    pub(super) fn generate(&mut self, work: impl FnOnce(&mut Self, &Value) -> Flow<()>) -> Flow {
        let items = self.allocate(Seq::of(Shape::Iterator, Vec::new()));
        let new = Generator { items, yielded: FxHashSet::default(), basis: Basis::default() };
        let outer = self.inside.generator.replace(new);
        let outcome = work(self, &Value::Object(items));
        let basis = mem::replace(&mut self.inside.generator, outer).map(|it| Rc::new(it.basis));
        self.edit_seq(items, |seq, _| seq.basis = basis);
        outcome.map(|()| Value::Object(items))
    }

    /// Gives what the reader sends back, which is not followed.
    pub(super) fn yield_from(&mut self, items: &Value) -> Value {
        let items = self.items(items);
        let yielded = self.reach(items.values(), |_| true);
        if let Some(generator) = &mut self.inside.generator {
            generator.yielded.extend(yielded.iter().filter_map(Value::address));
            let list = Value::Object(generator.items);
            self.append(&list, items);
        }
        self.derived([])
    }

    /// Notes that the running generator, if any, looks at an object or at one variable in it.
    pub(super) fn look_at(&mut self, at: Ref, name: Option<&Name>) {
        if let Some(generator) = &mut self.inside.generator
            && (at.is_older_than(generator.items) || generator.yielded.contains(&at))
            && let Some(object) = self.heap.get(at)
        {
            generator.basis.entry((at, name.cloned())).or_insert_with(|| object.clone());
        }
    }

    pub(super) fn look_into(&mut self, value: &Value) {
        let Some(at) = value.address().filter(|_| self.inside.generator.is_some()) else { return };
        let basis = self.seq(value).and_then(|seq| seq.basis.clone());
        for (at, name) in basis.iter().flat_map(|basis| basis.keys()) {
            self.look_at(*at, name.as_ref());
        }
        if self.seq(value).is_none_or(|seq| seq.shape != Shape::Iterator) {
            self.look_at(self.attributes(value).unwrap_or(at), None);
        }
    }

    /// Notes if an iterator or a view may not have the items that were worked out for it.
    pub(super) fn check_basis(&mut self, value: &Value) {
        let Some(basis) = self.seq(value).and_then(|seq| seq.basis.as_ref()) else { return };
        self.at.spend(basis.len() / 4);
        let is_as_it_was = basis.iter().all(|((at, name), then)| match (name, &**then) {
            (Some(name), Object::Dict(then)) => {
                let then = then.entries.get(&Key::Str(name.clone())).map(|entry| &entry.value);
                match (then, self.read(*at, name)) {
                    (Some(then), Some(now)) => then.is_identical(&now),
                    (then, now) => then.is_none() && now.is_none(),
                }
            }
            _ => self.heap.get(*at).is_some_and(|now| Rc::ptr_eq(now, then)),
        });
        if !is_as_it_was {
            self.effects.out_of_order.get_or_insert(self.at.line);
            self.may_read(Further::AllButDagFiles);
        }
    }
}
