//! Reading and setting attributes.

use super::data::{Arguments, Kind, Object, Ref, Value};
use super::packages::Trust;
use super::{Evaluator, Flow, MODELS};

/// Attributes that lead to objects which the code was never given.
const BACK_DOORS: [&str; 5] =
    ["__globals__", "__subclasses__", "f_globals", "f_locals", "get_objects"];

/// An attribute's value, and whether it is certain to exist.
type Found = Option<(Value, bool)>;

impl Evaluator<'_> {
    pub(super) fn attributes(&self, owner: &Value) -> Option<Ref> {
        self.object(owner)?.attributes()
    }

    pub(super) fn own_attribute(&self, owner: &Value, name: &str) -> Option<Value> {
        self.read(self.attributes(owner)?, name)
    }

    pub(super) fn attribute(&mut self, owner: &Value, name: &str) -> Flow {
        let Some((value, is_certain)) = self.find_attribute(owner, name)? else {
            // A package may have other parts among the installed ones.
            let package =
                self.own_attribute(owner, "__path__").and(self.own_attribute(owner, "__name__"));
            return match package {
                Some(Value::Str(package)) => self.module(&format!("{package}.{name}")),
                _ => Ok(self.error()),
            };
        };
        if !is_certain
            && owner.trust() != Some(Trust::Harmless)
            && !matches!(owner, Value::Outside(_))
        {
            self.may_raise();
        }
        Ok(value)
    }

    pub(super) fn find_attribute(&mut self, owner: &Value, name: &str) -> Flow<Found> {
        let unsure = |value| Ok(Some((value, false)));
        if BACK_DOORS.contains(&name) {
            self.lose_track();
        }
        let object = self.fetch(owner);
        let own = self.attributes(owner).and_then(|table| self.dict_at(table)?.get(name));
        let own = own.map(|(value, is_certain)| (value.clone(), is_certain));
        match (owner, object.as_deref()) {
            (Value::Outside(dotted), _) => {
                let value = self.outside(&format!("{dotted}.{name}"));
                Ok(Some((value.clone(), value.is_known())))
            }
            _ if owner.kind() == Some(Kind::Choice) => unsure(
                self.for_any(owner.holds(), &mut |this, option| this.attribute(option, name))?,
            ),
            (Value::Unknown(_), _) => {
                let possible = self.possible_attributes(owner, name)?;
                unsure(self.derived([owner].into_iter().chain(&possible)))
            }
            _ if name == "__dict__" => {
                Ok(self.attributes(owner).map(|table| (Value::Object(table), true)))
            }
            (_, Some(Object::Instance { class, .. })) if name == "__class__" => {
                Ok(Some((class.clone(), true)))
            }
            (_, Some(Object::Instance { .. })) => self.instance_attribute(owner, name, own),
            (_, Some(Object::Class { .. })) if name == "__mro__" => {
                Ok(Some((self.tuple(self.lineage(owner)), true)))
            }
            (_, Some(Object::Class { .. })) => self.inherited(&self.lineage(owner), owner, name),
            (_, Some(Object::Super { class, receiver })) => {
                let lineage = self.lineage(receiver).into_iter();
                let later =
                    Vec::from_iter(lineage.skip_while(|base| !base.is_identical(class)).skip(1));
                self.inherited(&later, receiver, name)
            }
            _ if own.is_some() => Ok(own),
            (_, Some(Object::Function(closure))) if name == "__name__" => {
                Ok(Some((Value::Str(closure.definition.name.clone()), true)))
            }
            _ if name.starts_with("__") => unsure(self.derived([owner])),
            _ if self.own_attribute(owner, "__getattr__").is_some() => {
                unsure(self.call_method(owner, "__getattr__", Arguments::of([name.into()]))?)
            }
            (Value::None, _) | (_, Some(Object::Module { .. } | Object::Function(_))) => Ok(None),
            _ => match self.builtin_type(owner) {
                Some(class) => {
                    unsure(self.bind(Value::Outside(format!("{class}.{name}").into()), owner))
                }
                None => unsure(self.derived([owner])),
            },
        }
    }

    fn instance_attribute(&mut self, instance: &Value, name: &str, own: Found) -> Flow<Found> {
        let lineage = self.lineage(instance);
        let defined = self.defined_by(&lineage, name);
        let is_set = self.own_attribute(instance, name).is_some();
        let is_method = defined.as_ref().is_some_and(|it| self.is_method(it));
        if !is_method && self.defined_by(&lineage, "__getattribute__").is_some() {
            let usual = own.map(|(value, _)| value).or(defined);
            return Ok(Some((self.derived(&usual), false)));
        }
        let own = own.filter(|_| match &defined {
            Some(defined) if self.has_method(defined, "__set__") => false,
            // Unseen code is taken not to replace methods.
            Some(_) => is_set || !is_method,
            None => is_set || !name.starts_with("__"),
        });
        if let Some((value, true)) = own {
            return Ok(Some((value, true)));
        }
        let mut found = self.inherited(&lineage, instance, name)?;
        if found.is_none() && self.has_method(instance, "__getattr__") {
            found = Some((
                self.call_method(instance, "__getattr__", Arguments::of([name.into()]))?,
                false,
            ));
        }
        Ok(match (own, found) {
            (Some((own, _)), Some((found, is_certain))) => {
                Some((self.at.join(&own, &found), is_certain))
            }
            (own, found) => own.or(found),
        })
    }

    pub(super) fn is_method(&self, value: &Value) -> bool {
        matches!(self.object(value), Some(Object::Function(_))) || self.has_method(value, "__get__")
    }

    /// Whether it is a plain `property`, and of no subclass.
    fn is_property(&self, value: &Value) -> bool {
        let Some(Object::Instance { class, .. }) = self.object(value) else { return false };
        class.address().is_some_and(|at| self.is_model(at))
            && self.own_attribute(class, "_is_property_").is_some()
    }

    /// Looks through `classes`, and binds what it finds to `receiver`: an instance or a class.
    fn inherited(&mut self, classes: &[Value], receiver: &Value, name: &str) -> Flow<Found> {
        let (instance, class) = match self.object(receiver) {
            Some(Object::Instance { class, .. }) => (receiver.clone(), class.clone()),
            _ => (Value::None, receiver.clone()),
        };
        let is_of_tuples = name.starts_with("__") || matches!(name, "count" | "index");
        let may_have_it = |base: &&Value| {
            !base.is_known() && (is_of_tuples || !base.is_outside("builtins.tuple"))
        };
        let outside = classes.iter().filter(may_have_it).max_by_key(|base| base.trust());
        let may_be_function =
            |this: &Self, value: &Value| value.holds().iter().any(|it| this.is_method(it));
        Ok(match (self.defined_by(classes, name), outside) {
            // What the model's `__get__` does, without following it: every DAG has properties.
            (Some(property), _) if instance.address().is_some() && self.is_property(&property) => {
                Some((self.call_method(&property, "fget", Arguments::of([instance]))?, true))
            }
            (Some(descriptor), _) if self.has_method(&descriptor, "__get__") => Some((
                self.call_method(&descriptor, "__get__", Arguments::of([instance, class]))?,
                true,
            )),
            (Some(method), _) if instance.address().is_some() && may_be_function(self, &method) => {
                // An unseen decorator may have made it a property.
                let bound = self.bind(method.clone(), &instance);
                Some((if method.is_known() { bound } else { self.derived([&bound]) }, true))
            }
            (Some(value), _) => Some((value, true)),
            (None, _) if name == "__new__" => {
                Some((Value::Outside("builtins.object.__new__".into()), true))
            }
            (None, _)
                if name == "__setattr__" || outside.is_none() && name.starts_with("__init") =>
            {
                Some((
                    self.bind(Value::Outside(format!("builtins.object.{name}").into()), receiver),
                    true,
                ))
            }
            (None, _) if let Some(text) = self.text(receiver) => {
                self.find_attribute(&Value::Str(text), name)?
            }
            (None, Some(base)) if base.is_outside("airflow.RestOfDag") => {
                Some((self.harmless(), false))
            }
            (None, Some(base)) => Some((self.derived([base, receiver]), false)),
            (None, None) if name.starts_with("__") => Some((self.derived([receiver]), false)),
            (None, None) => None,
        })
    }

    /// The objects that an unknown may be. Any DAG can be reached through its tasks.
    fn possible_owners(&self, unknown: &Value, name: &str) -> Vec<Value> {
        let mut owners = self.within([unknown]);
        owners.retain(|owner| self.attributes(owner).is_some());
        if name.ends_with("access_control") && !owners.iter().any(|owner| self.is_dag(owner)) {
            owners.extend(self.all_dags());
        }
        owners
    }

    pub(super) fn possible_attributes(&mut self, unknown: &Value, name: &str) -> Flow<Vec<Value>> {
        let mut possible = Vec::new();
        for owner in self.possible_owners(unknown, name) {
            let found =
                self.perhaps(&mut |this| this.nested(|this| this.find_attribute(&owner, name)))?;
            possible.extend(found.flatten().map(|(value, _)| value));
        }
        Ok(possible)
    }

    pub(super) fn set_attribute(&mut self, owner: &Value, name: &str, value: Value) -> Flow<()> {
        let set_on = |this: &mut Self, owner: &Value| {
            this.nested(|this| this.set_attribute(owner, name, value.clone())).map(|()| Value::None)
        };
        if !owner.is_known() && owner.trust() != Some(Trust::Harmless) {
            // It may be the file's own module.
            self.register(&value, false);
        }
        match owner {
            Value::Outside(dotted) => {
                let dotted = format!("{dotted}.{name}");
                if self.read(MODELS, &dotted).is_some() {
                    self.write(MODELS, dotted, value);
                } else {
                    self.call_back(&[value])?;
                }
            }
            _ if owner.kind() == Some(Kind::Choice) => {
                _ = self.for_any(owner.holds(), &mut { set_on })?
            }
            Value::Unknown(_) => {
                for owner in self.possible_owners(owner, name) {
                    self.perhaps(&mut |this| set_on(this, &owner))?;
                }
                if owner.trust() == Some(Trust::Foreign) {
                    self.hand_over([&value]);
                }
            }
            _ if self.has_method(owner, "__setattr__") => {
                self.call_method(owner, "__setattr__", Arguments::of([name.into(), value]))?;
            }
            _ => self.set_plainly(owner, name, value)?,
        }
        Ok(())
    }

    /// `object.__setattr__`
    pub(super) fn set_plainly(&mut self, owner: &Value, name: &str, value: Value) -> Flow<()> {
        let defined =
            self.has_method(owner, name).then(|| self.defined_by(&self.lineage(owner), name));
        match (defined.flatten(), self.attributes(owner)) {
            (Some(descriptor), _) if self.has_method(&descriptor, "__set__") => {
                self.call_method(&descriptor, "__set__", Arguments::of([owner.clone(), value]))?;
            }
            (_, Some(table)) => self.set_item(&Value::Object(table), name.into(), value),
            (_, None) => self.hand_over([&value]),
        }
        Ok(())
    }
}
