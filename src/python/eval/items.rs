//! Reading and storing the items of sequences and dicts.

use super::data::{Arguments, Cursor, Dict, Entry, Kind, Object, Ref, Seq, Value};
use super::{Evaluator, Flow, GLOBALS, paths::Jump};
use crate::model::Dependency;
use crate::python::syntax::tree::{Relation, Shape};
use rustc_hash::FxHashSet;

impl Evaluator<'_> {
    pub(super) fn sequence(&mut self, shape: Shape, mut seq: Seq) -> Value {
        seq.shape = shape;
        if shape == Shape::Set {
            let (mut seen, mut unsure) = (FxHashSet::default(), Vec::new());
            seq.items.retain(|item| match self.key(item) {
                Some(key) => seen.insert(key),
                None => {
                    unsure.push(item.clone());
                    false
                }
            });
            if !unsure.is_empty() {
                seq.open(Dependency::UnfollowedPython, &unsure, &self.at);
            }
            seq.is_shuffled = true;
        }
        self.make(seq)
    }

    pub(super) fn append(&mut self, list: &Value, items: Seq) {
        if let Some(at) = list.address() {
            let is_shuffled = self.outlives_round(at);
            self.edit_seq(at, |seq, at| {
                seq.extend(items, at);
                seq.is_shuffled |= is_shuffled;
            });
        }
    }

    /// Makes an edit that may add keys. Those that a loop over a set adds come in no known order.
    pub(super) fn add_to_dict<T>(
        &mut self,
        at: Ref,
        edit: impl FnOnce(&mut Dict, &Cursor) -> T,
    ) -> Option<T> {
        let is_shuffled = self.outlives_round(at);
        let unknown_names = |this: &Self| this.dict_at(at).filter(|it| it.is_scope)?.rest.clone();
        let before = unknown_names(self).unwrap_or_default();
        let outcome = self.edit_dict(at, |dict, at| {
            dict.is_shuffled |= is_shuffled;
            edit(dict, at)
        });
        // A computed name may be that of a variable, unless it was made up for a DAG.
        if let Some(new) = unknown_names(self).filter(|it| !it.is_identical(&before))
            && !new.holds().iter().any(|held| self.is_dag(held))
        {
            self.blur_data(at, &new);
        }
        outcome
    }

    /// What `**value` gives.
    pub(super) fn mapping(&mut self, value: &Value) -> Dict {
        let mut options = value.holds().iter().map(|option| self.dict(option).cloned());
        let merged = options.next().flatten().filter(|_| value.is_listed()).and_then(|first| {
            options.try_fold(first, |mut all, option| {
                self.at.spend(all.entries.len());
                all.merge(&option?, &self.at);
                Some(all)
            })
        });
        let dict =
            merged.unwrap_or_else(|| Dict { rest: Some(self.derived([value])), ..Dict::default() });
        self.at.spend(dict.entries.len());
        Dict { is_scope: false, ..dict }
    }

    /// A dict's keys, values or pairs. Those that may be missing come last, as unknown.
    pub(super) fn view(
        &mut self,
        dict: &Value,
        item: fn(&mut Self, Value, Value) -> Value,
    ) -> Option<Seq> {
        let Object::Dict(dict) = &*self.fetch(dict)? else { return None };
        let mut seq = Seq {
            rest: dict.rest.clone(),
            is_shuffled: dict.is_shuffled || !dict.is_complete(),
            ..Seq::default()
        };
        for entry in dict.entries.values() {
            let item = item(self, entry.key.clone(), entry.value.clone());
            if entry.is_certain {
                seq.items.push(item);
            } else {
                seq.open(Dependency::Condition, [&item], &self.at);
            }
        }
        Some(seq)
    }

    /// The change that `dict[key] = value` makes.
    pub(super) fn insertion(
        &self,
        key: Value,
        value: Value,
    ) -> impl FnOnce(&mut Dict, &Cursor) + use<> {
        let known = self.key(&key);
        move |dict, at| match known {
            Some(known) => {
                dict.insert(known, Entry { key, value, is_certain: true, line: at.line }, at)
            }
            None => dict.insert_anywhere(&key, &value, at),
        }
    }

    pub(super) fn set_item(&mut self, container: &Value, key: Value, value: Value) {
        match (container.address(), self.object(container)) {
            (Some(at), Some(Object::Dict(dict))) => {
                // Over a set or a directory, either of two rounds may be the later one.
                let earlier = self.key(&key).and_then(|key| dict.entries.get(&key));
                let value = match earlier.filter(|_| self.outlives_round(at)) {
                    Some(earlier) => self.at.join(&earlier.value, &value),
                    None => value,
                };
                if at == GLOBALS {
                    self.may_be_dag(&value);
                }
                self.add_to_dict(at, self.insertion(key, value));
            }
            (Some(at), Some(Object::Seq(seq))) if let Some(index) = position(seq, &key) => {
                self.edit_seq(at, |seq, _| seq.items.get_mut(index).map(|item| *item = value));
            }
            (_, Some(Object::Instance { .. })) => self.hand_over([container, &value]),
            _ => self.change_unknown(container, [&value]),
        }
    }

    pub(super) fn set_pair(&mut self, dict: &Value, pair: &Value) {
        let pair = self.items(pair);
        match pair.in_order() {
            Some([key, value]) => self.set_item(dict, key.clone(), value.clone()),
            _ => self.set_item(dict, self.any_item(&pair), self.any_item(&pair)),
        }
    }

    pub(super) fn item(&mut self, container: &Value, key: &Value) -> Flow {
        if container.kind() == Some(Kind::Choice) {
            return self.for_any(container.holds(), &mut |this, option| this.item(option, key));
        }
        let found = match self.object(container) {
            Some(Object::Dict(_)) => return self.dict_item(container, key),
            Some(Object::Seq(seq)) => match position(seq, key) {
                Some(index) => seq.items.get(index).cloned(),
                None => {
                    let picked = self.pick(key, seq.values());
                    self.may_raise();
                    Some(picked)
                }
            },
            Some(Object::Class { .. }) => match self.own_attribute(container, "__members__") {
                Some(members) => return self.nested(|this| this.item(&members, key)),
                // A generic class with its type arguments.
                None => Some(container.clone()),
            },
            _ if self.has_method(container, "__getitem__") => {
                return self.call_method(container, "__getitem__", Arguments::of([key.clone()]));
            }
            _ if container.is_outside("sys.modules") => return self.module_named(key),
            _ if self.text(container).is_some() || self.members(container).is_some() => {
                let seq = self.items(container);
                position(&seq, key).and_then(|index| seq.items.get(index).cloned())
            }
            _ => None,
        };
        Ok(found.unwrap_or_else(|| self.derived([container, key])))
    }

    fn dict_item(&mut self, container: &Value, key: &Value) -> Flow {
        if let Some(factory) = self.dict(container).and_then(|dict| dict.factory.clone())
            && self.relate(key, Relation::In, container) != Some(true)
        {
            let default = self.call(&factory, Arguments::default())?;
            return self.call_method(
                container,
                "setdefault",
                Arguments::of([key.clone(), default]),
            );
        }
        let Some(known) = self.key(key) else {
            self.may_raise();
            let values = self.view(container, |_, _, value| value).unwrap_or_default();
            return Ok(self.pick(key, values.values()));
        };
        match self.dict(container).and_then(|dict| dict.get(&known)) {
            Some((value, true)) => Ok(value.clone()),
            Some((value, false)) => {
                let value = value.clone();
                self.may_raise();
                Ok(value)
            }
            None if self.inside.try_blocks > 0 => self.jump(Jump::Raise),
            None => Ok(self.error()),
        }
    }

    pub(super) fn slice(&mut self, parts: &[Value; 4]) -> Value {
        let [whole, start, stop, step] = parts;
        let mut sliced = || {
            let shape = self.seq(whole).map(|seq| seq.shape);
            let seq = (shape.is_some() || self.text(whole).is_some()).then(|| self.items(whole))?;
            let items = seq.in_order()?;
            let length = i64::try_from(items.len()).ok()?;
            let bound = |value: &Value, default: i64| {
                let at = if let Value::None = value { default } else { value.as_int()? };
                usize::try_from((if at < 0 { at + length } else { at }).clamp(0, length)).ok()
            };
            let part = items
                .get(bound(start, 0)?..bound(stop, length)?)
                .unwrap_or_default()
                .iter()
                .cloned();
            let part: Vec<_> = match (start, stop, step) {
                (_, _, Value::None) => part.collect(),
                (Value::None, Value::None, Value::Int(-1)) => part.rev().collect(),
                _ => return None,
            };
            match shape {
                Some(shape) => Some(self.make(Seq::of(shape, part))),
                None => self.interpolate(&part).ok(),
            }
        };
        sliced().unwrap_or_else(|| self.derived(parts))
    }
}

/// Where an index points among the known items.
pub fn position(seq: &Seq, index: &Value) -> Option<usize> {
    let index = index.as_int().filter(|_| seq.has_order())?;
    let distance = usize::try_from(index.unsigned_abs()).ok()?;
    let position = if index < 0 { seq.complete()?.len().checked_sub(distance)? } else { distance };
    (position < seq.items.len()).then_some(position)
}
