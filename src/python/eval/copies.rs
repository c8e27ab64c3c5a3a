//! `copy.copy` and `copy.deepcopy`.

use super::Evaluator;
use super::data::{Dict, Object, Ref, Unknown, Value};
use rustc_hash::FxHashMap;

type Copies = FxHashMap<Ref, Ref>;

impl Evaluator<'_> {
    pub(super) fn copy(&mut self, value: &Value) -> Value {
        match self.object(value).filter(|_| self.is_copied(value)).cloned() {
            Some(Object::Instance { class, attributes }) => {
                let attributes =
                    self.allocate(self.dict_at(attributes).cloned().unwrap_or_default());
                self.make(Object::Instance { class, attributes })
            }
            Some(Object::Dict(dict)) => self.make(Dict { is_scope: false, ..dict }),
            Some(object) => self.make(object),
            None if value.kind().is_some() => self.derived([value]),
            None => value.clone(),
        }
    }

    pub(super) fn deep_copy(&mut self, value: &Value) -> Value {
        let mut copies = Copies::default();
        for original in
            self.reach([value], |it| it.is_container() || matches!(it, Object::Instance { .. }))
        {
            let object = self.object(&original).filter(|_| self.is_copied(&original)).cloned();
            copies.extend(original.address().zip(object.map(|object| self.allocate(object))));
        }
        let relink = |value: &mut Value| *value = copied(value, &copies);
        for &copy in copies.values() {
            match self.heap.get_mut(copy, &self.at) {
                Some(Object::Seq(seq)) => {
                    seq.items.iter_mut().chain(&mut seq.rest).for_each(relink)
                }
                Some(Object::Dict(dict)) => {
                    dict.entries
                        .values_mut()
                        .map(|it| &mut it.value)
                        .chain(&mut dict.rest)
                        .for_each(relink);
                }
                Some(Object::Instance { attributes, .. }) => {
                    *attributes = *copies.get(attributes).unwrap_or(attributes)
                }
                _ => {}
            }
        }
        copied(value, &copies)
    }

    /// Functions, classes and the members of enums are their own copies.
    fn is_copied(&self, value: &Value) -> bool {
        match self.object(value) {
            Some(Object::Instance { .. }) => self.own_attribute(value, "_value_").is_none(),
            object => object.is_some_and(Object::is_container),
        }
    }
}

fn copied(value: &Value, copies: &Copies) -> Value {
    match value {
        Value::Object(at) => Value::Object(*copies.get(at).unwrap_or(at)),
        Value::Unknown(unknown) => {
            let holds = unknown.holds.iter().map(|held| copied(held, copies)).collect();
            Unknown { holds, pattern: unknown.pattern.clone(), ..**unknown }.into()
        }
        _ => value.clone(),
    }
}
