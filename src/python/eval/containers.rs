//! The methods of lists, sets and dicts. Each gives `None` for a call that it does not follow.

use super::data::{Arguments, Basis, Dict, Entry, Kind, Ref, Seq, Value};
use super::{Evaluator, Flow, GLOBALS, items::position};
use crate::model::Dependency;
use crate::python::syntax::tree::Shape;

impl Evaluator<'_> {
    pub(super) fn seq_method(
        &mut self,
        at: Ref,
        name: &str,
        arguments: &Arguments,
    ) -> Option<Value> {
        let this = Value::Object(at);
        let one = |item: &Value| Seq::of(Shape::List, vec![item.clone()]);
        let added = match (name, arguments.only_positional()) {
            ("copy", Some([])) => return Some(self.copy(&this)),
            ("append" | "add", Some([item])) => one(item),
            ("extend" | "update", Some([items])) => self.items(items),
            ("clear", Some([])) => {
                self.edit_seq(at, |seq, _| *seq = Seq::of(seq.shape, Vec::new()));
                return Some(Value::None);
            }
            ("insert", Some([index, item])) => {
                let index = position(self.seq(&this)?, index)?;
                self.edit_seq(at, |seq, _| seq.items.insert(index, item.clone()));
                return Some(Value::None);
            }
            _ => return None,
        };
        self.append(&this, added);
        if let Some(set) = self.seq(&this).filter(|seq| seq.shape == Shape::Set).cloned() {
            let distinct = self.sequence(Shape::Set, set);
            let distinct = self.seq(&distinct)?.clone();
            self.edit_seq(at, |set, _| *set = distinct);
        }
        Some(Value::None)
    }

    pub(super) fn pop(&mut self, list: Ref, index: &Value) -> Option<Value> {
        self.edit_seq(list, |seq, at| {
            at.spend(seq.items.len() / 16);
            position(seq, index).map(|index| seq.items.remove(index))
        })?
    }

    pub(super) fn dict_method(
        &mut self,
        at: Ref,
        name: &str,
        arguments: &Arguments,
    ) -> Flow<Option<Value>> {
        let this = Value::Object(at);
        let view = match (name, arguments.only_positional()) {
            ("keys", Some([])) => self.view(&this, |_, key, _| key),
            ("values", Some([])) => self.view(&this, |_, _, value| value),
            ("items", Some([])) => self.view(&this, |this, key, value| this.tuple([key, value])),
            ("copy", Some([])) => return Ok(Some(self.copy(&this))),
            ("get", Some([key])) => return Ok(self.get(&this, key, &Value::None)),
            ("get", Some([key, default])) => return Ok(self.get(&this, key, default)),
            ("pop", Some([key])) => {
                return self.item(&this, key).map(|it| self.remove(at, key).map(|()| it));
            }
            ("pop", Some([key, default])) => {
                return Ok(self
                    .get(&this, key, default)
                    .filter(|_| self.remove(at, key).is_some()));
            }
            ("setdefault", Some([key, default])) => return Ok(self.set_default(at, key, default)),
            ("setdefault", Some([key])) => return Ok(self.set_default(at, key, &Value::None)),
            ("update", _) => return self.update_dict(&this, arguments).map(|()| Some(Value::None)),
            ("clear", Some([])) => {
                self.edit_dict(at, |dict, _| (dict.entries, dict.rest) = Default::default());
                return Ok(Some(Value::None));
            }
            _ => None,
        };
        let basis = self.fetch(&this).map(|dict| Basis::from_iter([((at, None), dict)]).into());
        Ok(view.map(|view| self.make(Seq { basis, ..view })))
    }

    fn get(&mut self, dict: &Value, key: &Value, default: &Value) -> Option<Value> {
        if let Some(key) = self.key(key) {
            return Some(self.dict(dict)?.get_or(&key, default, &self.at));
        }
        let values = self.view(dict, |_, _, value| value)?;
        Some(self.pick(key, values.values().chain([default])))
    }

    fn remove(&mut self, dict: Ref, key: &Value) -> Option<()> {
        let key = self.key(key)?;
        self.edit_dict(dict, |dict, at| {
            at.spend(dict.entries.len() / 16);
            dict.entries.shift_remove(&key);
        })
    }

    fn set_default(&mut self, dict: Ref, key: &Value, default: &Value) -> Option<Value> {
        let known = self.key(key)?;
        self.add_to_dict(dict, |dict, at| {
            let value = dict.get_or(&known, default, at);
            let line = dict.entries.get(&known).map_or(at.line, |entry| entry.line);
            dict.insert(
                known,
                Entry { key: key.clone(), value: value.clone(), is_certain: true, line },
                at,
            );
            value
        })
    }

    /// Takes the arguments of `dict(…)`.
    pub(super) fn update_dict(&mut self, dict: &Value, arguments: &Arguments) -> Flow<()> {
        let apply = |this: &mut Self, other: &Dict| {
            dict.address().and_then(|at| this.add_to_dict(at, |dict, at| dict.update(other, at)));
        };
        for source in arguments.positional.values() {
            if dict.address() == Some(GLOBALS) {
                self.may_be_dag(source);
            }
            if self.seq(source).is_some() {
                self.each(source, &mut |this, pair| {
                    this.set_pair(dict, &pair);
                    Ok(())
                })?;
            } else {
                let other = self.mapping(source);
                apply(self, &other);
            }
        }
        apply(self, &arguments.named);
        Ok(())
    }

    /// One of `values`, picked by an unknown key. They may all be the same, or each be an object
    /// that can be followed by itself.
    pub(super) fn pick<'v>(&self, key: &Value, values: impl Iterator<Item = &'v Value>) -> Value {
        let values = Vec::from_iter(values);
        if let Some(first) =
            values.first().filter(|first| values.iter().all(|it| it.is_identical(first)))
        {
            return (*first).clone();
        }
        let mut picked = self.at.blend(Dependency::UnfollowedPython, values.iter().copied());
        (picked.line, picked.cause) = key.origin().unwrap_or((picked.line, picked.cause));
        if !values.is_empty() && values.iter().all(|value| value.is_listed()) {
            picked.kind = Kind::Choice;
        }
        picked.into()
    }
}
