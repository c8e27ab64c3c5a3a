//! Making, reading and changing objects.

use super::Evaluator;
use super::data::{Cursor, Dict, Object, Ref, Seq, Value};
use crate::python::syntax::tree::{Name, Shape};
use std::rc::Rc;

impl Evaluator<'_> {
    pub(super) fn allocate(&mut self, object: impl Into<Object>) -> Ref {
        let (at, object) = (self.next, object.into());
        self.next.index += 1;
        self.at.spend(object.weight());
        self.heap.put(at, object, &self.at);
        at
    }

    pub(super) fn make(&mut self, object: impl Into<Object>) -> Value {
        Value::Object(self.allocate(object))
    }

    pub(super) fn tuple(&mut self, items: impl Into<Vec<Value>>) -> Value {
        self.make(Seq::of(Shape::Tuple, items.into()))
    }

    pub(super) fn object(&self, value: &Value) -> Option<&Object> {
        Some(self.heap.get(value.address()?)?)
    }

    /// The object as it is now, without borrowing the evaluator.
    pub(super) fn fetch(&self, value: &Value) -> Option<Rc<Object>> {
        self.heap.get(value.address()?).cloned()
    }

    pub(super) fn seq(&self, value: &Value) -> Option<&Seq> {
        if let Object::Seq(seq) = self.object(value)? { Some(seq) } else { None }
    }

    pub(super) fn dict(&self, value: &Value) -> Option<&Dict> {
        self.dict_at(value.address()?)
    }

    pub(super) fn dict_at(&self, at: Ref) -> Option<&Dict> {
        if let Object::Dict(dict) = &**self.heap.get(at)? { Some(dict) } else { None }
    }

    pub(super) fn edit_seq<T>(
        &mut self,
        at: Ref,
        edit: impl FnOnce(&mut Seq, &Cursor) -> T,
    ) -> Option<T> {
        let Object::Seq(seq) = self.heap.get_mut(at, &self.at)? else { return None };
        Some(edit(seq, &self.at))
    }

    pub(super) fn edit_dict<T>(
        &mut self,
        at: Ref,
        edit: impl FnOnce(&mut Dict, &Cursor) -> T,
    ) -> Option<T> {
        let Object::Dict(dict) = self.heap.get_mut(at, &self.at)? else { return None };
        Some(edit(dict, &self.at))
    }

    /// A variable or attribute that some path has set.
    pub(super) fn read(&self, table: Ref, name: &str) -> Option<Value> {
        Some(self.dict_at(table)?.entries.get(name)?.value.clone())
    }

    pub(super) fn write(&mut self, table: Ref, name: impl Into<Name>, value: Value) {
        self.edit_dict(table, |dict, _| dict.set(&name.into(), value));
    }
}
