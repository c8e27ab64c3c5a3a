//! The outside functions that are followed here, since a model in Python cannot express them.

use super::data::{Arguments, Dict, Object, Seq, Value};
use super::{Evaluator, Flow, operators::compare};
use crate::model::Dependency;
use crate::python::syntax::tree::Shape;

/// The rest of a longer `range` is unknown.
const MAX_RANGE: usize = 100_000;

impl Evaluator<'_> {
    pub(super) fn call_outside(&mut self, dotted: &str, arguments: Arguments) -> Flow {
        let followed = match dotted.split_once('.') {
            Some(("builtins", name)) => self.builtin(name, &arguments)?,
            Some(("_evaluator", name)) => self.primitive(name, &arguments)?,
            _ => self.library_function(dotted, &arguments)?,
        };
        followed
            .map_or_else(|| self.call_unfollowed(&Value::Outside(dotted.into()), &arguments), Ok)
    }

    fn builtin(&mut self, name: &str, arguments: &Arguments) -> Flow<Option<Value>> {
        let shape = match name {
            "list" => Some(Shape::List),
            "tuple" => Some(Shape::Tuple),
            "set" | "frozenset" => Some(Shape::Set),
            _ => None,
        };
        Ok(match (name, arguments.only_positional()) {
            (_, Some(source @ ([] | [_]))) if let Some(shape) = shape => {
                let items = source.first().map(|it| self.items(it)).unwrap_or_default();
                Some(self.sequence(shape, Seq { is_frozen: name == "frozenset", ..items }))
            }
            ("dict", _) => {
                let dict = self.make(Dict::default());
                self.update_dict(&dict, arguments)?;
                Some(dict)
            }
            ("str", Some([value])) => Some(self.stringify(value)?),
            ("int", Some([value])) => {
                value.as_int().or_else(|| self.text(value)?.parse().ok()).map(Value::Int)
            }
            ("bool", Some([value])) => self.truth(value).map(Value::Bool),
            ("len", Some([value])) => {
                Some(self.length(value).map_or_else(|| self.computed([value]), Value::Int))
            }
            ("range", Some(bounds)) => range(bounds).map(|numbers| self.range(numbers)),
            ("next", Some([iterator, default @ ..])) => self.next_item(iterator, default.first()),
            ("sorted", Some([items])) => Some(self.sorted(items)),
            ("globals", Some([])) => Some(Value::Object(self.frame.globals())),
            ("locals" | "vars", Some([])) => Some(Value::Object(self.frame.locals())),
            _ => self.reflection(name, arguments)?,
        })
    }

    fn reflection(&mut self, name: &str, arguments: &Arguments) -> Flow<Option<Value>> {
        Ok(match (name, arguments.only_positional()) {
            ("vars", Some([owner])) => self.attributes(owner).map(Value::Object),
            ("type", Some([value])) => Some(match (self.object(value), self.builtin_type(value)) {
                (Some(Object::Instance { class, .. }), _) => class.clone(),
                (_, Some(class)) => Value::Outside(class.into()),
                _ => self.derived([value]),
            }),
            ("callable", Some([value])) if value.is_known() => Some(Value::Bool(
                self.object(value).is_some_and(Object::is_callable)
                    || self.has_method(value, "__call__"),
            )),
            ("isinstance", Some([value, classes])) => {
                let classes = self
                    .seq(classes)
                    .map_or(vec![classes.clone()], |it| it.values().cloned().collect());
                let answers =
                    Vec::from_iter(classes.iter().map(|class| self.belongs_to(value, class)));
                let is_any = answers.contains(&Some(true));
                Some(if is_any || !answers.contains(&None) {
                    Value::Bool(is_any)
                } else {
                    self.computed([value])
                })
            }
            ("hasattr", Some([owner, Value::Str(name)])) => {
                match self.find_attribute(owner, name)? {
                    Some((_, false)) => None,
                    found => Some(Value::Bool(found.is_some())),
                }
            }
            ("getattr", Some([owner, name, default @ ..])) => {
                Some(self.get_attribute(owner, name, default.first())?)
            }
            ("setattr", Some([owner, Value::Str(name), value])) => {
                Some(self.set_attribute(owner, name, value.clone()).map(|()| Value::None)?)
            }
            ("object.__setattr__", Some([owner, Value::Str(name), value])) => {
                Some(self.set_plainly(owner, name, value.clone()).map(|()| Value::None)?)
            }
            ("setattr" | "object.__setattr__", Some([owner, name, value])) => {
                match self.object(owner) {
                    Some(&Object::Module { attributes }) => {
                        self.set_item(&Value::Object(attributes), name.clone(), value.clone())
                    }
                    _ => self.hand_over([owner, value]),
                }
                Some(Value::None)
            }
            ("object.__new__", _) => {
                arguments.positional.items.first().map(|class| self.new_instance(class))
            }
            ("object.__init__" | "object.__init_subclass__", _) => Some(Value::None),
            ("object", Some([])) => Some(self.new_instance(&self.outside("abc.ABC"))),
            ("super", Some([])) => {
                let (class, receiver) =
                    (self.load(&"__class__".into())?, self.frame.first_argument.clone());
                receiver.map(|receiver| self.super_of(class, receiver))
            }
            ("super", Some([class, receiver])) => {
                Some(self.super_of(class.clone(), receiver.clone()))
            }
            // `str.lower(text)`
            _ if let Some(("str" | "list" | "set" | "frozenset" | "tuple" | "dict", method)) =
                name.split_once('.') =>
            {
                let mut arguments = arguments.clone();
                let owner = arguments.take_first().filter(|owner| self.attributes(owner).is_none());
                owner.map(|owner| self.call_method(&owner, method, arguments)).transpose()?
            }
            _ => None,
        })
    }

    fn library_function(&mut self, dotted: &str, arguments: &Arguments) -> Flow<Option<Value>> {
        Ok(match (dotted, arguments.only_positional()) {
            ("copy.copy", Some([value])) => Some(self.copy(value)),
            ("copy.deepcopy", Some([value])) => Some(self.deep_copy(value)),
            ("importlib.import_module", Some([name])) => Some(self.module_named(name)?),
            ("collections.defaultdict", Some([factory])) => {
                Some(self.make(Dict { factory: Some(factory.clone()), ..Dict::default() }))
            }
            ("functools.partial", _) => {
                let mut first = arguments.clone();
                first.take_first().map(|callee| self.make(Object::Partial(callee, first.into())))
            }
            _ => None,
        })
    }

    fn super_of(&mut self, class: Value, receiver: Value) -> Value {
        if receiver.is_known() && class.is_known() {
            self.make(Object::Super { class, receiver })
        } else {
            self.derived([&receiver])
        }
    }

    fn get_attribute(&mut self, owner: &Value, name: &Value, default: Option<&Value>) -> Flow {
        let Some(text) = self.text(name) else {
            let tables = self
                .lineage(owner)
                .iter()
                .chain([owner])
                .filter_map(|it| self.attributes(it))
                .map(Value::Object)
                .collect::<Vec<_>>();
            self.may_raise();
            return Ok(self.derived([name, owner].into_iter().chain(&tables).chain(default)));
        };
        let Some(default) = default else { return self.attribute(owner, &text) };
        Ok(match self.find_attribute(owner, &text)? {
            Some((value, true)) => value,
            Some((value, false)) => self.at.join(&value, default),
            None => default.clone(),
        })
    }

    fn length(&self, value: &Value) -> Option<i64> {
        let length = match self.object(value) {
            Some(Object::Seq(seq)) => seq.complete()?.len(),
            Some(Object::Dict(dict)) => {
                self.at.spend(dict.entries.len() / 16);
                dict.is_complete().then_some(dict.entries.len())?
            }
            _ => self.text(value)?.chars().count(),
        };
        length.try_into().ok()
    }

    fn range(&mut self, mut numbers: impl Iterator<Item = i64>) -> Value {
        let items = numbers.by_ref().take(MAX_RANGE).map(Value::Int).collect();
        let rest = numbers.next().map(|_| self.at.unknown(Dependency::UnfollowedPython));
        self.make(Seq { rest, ..Seq::of(Shape::Tuple, items) })
    }

    fn next_item(&mut self, iterator: &Value, default: Option<&Value>) -> Option<Value> {
        if self.seq(iterator)?.values().next().is_none() {
            return Some(default.cloned().unwrap_or_else(|| self.error()));
        }
        self.pop(iterator.address()?, &Value::Int(0)).or_else(|| {
            let items = self.items(iterator);
            Some(self.derived(items.values().chain(default)))
        })
    }

    /// Items that cannot be compared here come in no known order.
    fn sorted(&mut self, items: &Value) -> Value {
        let mut seq = self.items(items);
        self.at.spend(seq.items.len() * 4);
        seq.items.sort_by_cached_key(|item| self.key(item));
        let keys = seq.complete().and_then(|items| self.keys(items));
        seq.is_shuffled =
            !keys.is_some_and(|keys| keys.is_sorted_by(|a, b| compare(a, b).is_some()));
        self.make(seq)
    }
}

fn range(bounds: &[Value]) -> Option<impl Iterator<Item = i64> + use<>> {
    let (start, stop, step) = match *bounds.iter().map(Value::as_int).collect::<Option<Vec<_>>>()? {
        [stop] => (0, stop, 1),
        [start, stop] => (start, stop, 1),
        [start, stop, step] if step != 0 => (start, stop, step),
        _ => return None,
    };
    let numbers = std::iter::successors(Some(start), move |number| number.checked_add(step));
    Some(numbers.take_while(move |&number| if step > 0 { number < stop } else { number > stop }))
}
