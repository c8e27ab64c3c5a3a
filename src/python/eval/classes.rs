//! Defining classes, and making their instances.

use super::data::{Arguments, Dict, Object, Unknown, Value};
use super::{Evaluator, Flow, names::Frame, packages::Trust};
use crate::model::Dependency;
use crate::python::syntax::tree::{Class, Shape};
use rustc_hash::FxHashSet;

impl Evaluator<'_> {
    pub(super) fn define_class(&mut self, definition: &Class) -> Flow {
        let bases = self.eval_all(&definition.bases)?;
        let mut keywords = self.eval_dict(&definition.keywords, true)?;
        let metaclass = keywords.entries.shift_remove("metaclass").map(|it| it.value);
        let ancestors = self.ancestors(bases.values());
        let (cell, attributes) = (self.allocate(Dict::scope()), self.allocate(Dict::scope()));
        let mut frame = Frame::new(
            [self.frame.captured(), vec![cell, attributes]].concat(),
            self.frame.is_in_dag_file,
        );
        frame.class_scope = Some(attributes);
        self.in_frame(frame, |this| this.block(&definition.body))?;

        let fields = self.tuple(Vec::from_iter(definition.fields.iter().cloned().map(Value::Str)));
        self.write(attributes, "_annotated_", fields);
        self.write(attributes, "__name__", Value::Str(definition.name.clone()));
        let hook = self.defined_by(&ancestors, "__init_subclass__");
        let trust = ancestors.iter().map(Value::trust).max().flatten();
        let class = self.make(Object::Class { ancestors, attributes });
        self.write(cell, "__class__", class.clone());
        if let Some(hook) = hook {
            self.call(&hook, Arguments { named: keywords, ..Arguments::of([class.clone()]) })?;
        }
        if trust >= Some(Trust::Meddling) {
            self.note_outside_call(trust);
            self.hand_over([&class]);
        }
        let Some(metaclass) = metaclass.filter(|it| !it.is_outside("abc.ABCMeta")) else {
            return Ok(class);
        };
        // The metaclass may run any of its methods on the class, now or later.
        let methods = self.attributes(&metaclass).map(Value::Object);
        let given = self.within(methods.iter().chain([&class]));
        self.note_outside_call(metaclass.trust());
        self.call_back(&given)?;
        self.hand_over([&class]);
        Ok(Unknown {
            trust: Trust::Meddling,
            ..self.at.blend(Dependency::UnfollowedPython, [&class])
        }
        .into())
    }

    /// Python's order for all but contrived hierarchies: a shared base comes after all its heirs.
    fn ancestors<'v>(&self, bases: impl Iterator<Item = &'v Value>) -> Vec<Value> {
        let bases = bases.filter(|base| !base.is_outside("builtins.object"));
        let mut all = Vec::from_iter(bases.flat_map(|base| self.lineage(base)));
        let mut seen = FxHashSet::default();
        all.reverse();
        all.retain(|class| class.address().is_none_or(|at| seen.insert(at)));
        all.reverse();
        all
    }

    /// A class and its ancestors, or those of an instance's class.
    pub(super) fn lineage(&self, value: &Value) -> Vec<Value> {
        match self.object(value) {
            Some(Object::Instance { class, .. }) => self.lineage(class),
            Some(Object::Class { ancestors, .. }) => {
                self.at.spend(ancestors.len());
                [value].into_iter().chain(ancestors).cloned().collect()
            }
            _ if value.is_known() => vec![self.at.unknown(Dependency::UnfollowedPython)],
            _ if value.kind().is_none() => vec![value.clone()],
            // A base that may be one of several classes of the folder is not looked into.
            _ if self.within([value]).iter().any(|held| self.attributes(held).is_some()) => {
                let base = self.at.blend(Dependency::UnfollowedPython, [value]);
                vec![Unknown { trust: Trust::Foreign, ..base }.into()]
            }
            _ => vec![value.clone()],
        }
    }

    /// The attribute of the first class that is seen to have it.
    pub(super) fn defined_by(&self, classes: &[Value], name: &str) -> Option<Value> {
        let entry = classes
            .iter()
            .find_map(|class| self.dict_at(self.attributes(class)?)?.entries.get(name))?;
        Some(if entry.is_certain {
            entry.value.clone()
        } else {
            self.at.blend(Dependency::Condition, [&entry.value]).into()
        })
    }

    fn is_instance(&self, value: &Value) -> bool {
        matches!(self.object(value), Some(Object::Instance { .. }))
    }

    pub(super) fn has_method(&self, value: &Value, name: &str) -> bool {
        let Some(Object::Instance { class, .. }) = self.object(value) else { return false };
        let Some(Object::Class { ancestors, .. }) = self.object(class) else {
            return self.defined_by(&self.lineage(class), name).is_some();
        };
        self.at.spend(ancestors.len());
        [class].into_iter().chain(ancestors).any(|class| self.own_attribute(class, name).is_some())
    }

    pub(super) fn has_base(&self, value: &Value, dotted: &str) -> bool {
        self.is_instance(value) && self.lineage(value).iter().any(|base| base.is_outside(dotted))
    }

    /// Whether an instance may have any of these special methods.
    pub(super) fn customises(&self, instance: &Value, methods: &[&str]) -> bool {
        self.lineage(instance).iter().any(|base| !base.is_known())
            || methods.iter().any(|method| self.has_method(instance, method))
    }

    pub(super) fn is_equal_only_to_itself(&self, value: &Value) -> bool {
        match self.object(value) {
            Some(Object::Function(_) | Object::Class { .. } | Object::Module { .. }) => true,
            Some(Object::Instance { .. }) => !self.customises(value, &["__eq__"]),
            _ => false,
        }
    }

    pub(super) fn new_instance(&mut self, class: &Value) -> Value {
        let attributes = self.allocate(Dict::scope());
        self.make(Object::Instance { class: class.clone(), attributes })
    }

    pub(super) fn instantiate(&mut self, class: &Value, mut arguments: Arguments) -> Flow {
        let lineage = self.lineage(class);
        let instance = match self.defined_by(&lineage, "__new__") {
            Some(new) => self.call(
                &new,
                Arguments::of([class.clone()]).followed_by(arguments.clone(), &self.at),
            )?,
            None => self.new_instance(class),
        };
        if !self.is_instance(&instance) {
            return Ok(instance);
        }
        let is_task = |base: &Value| {
            base.trust() == Some(Trust::Harmless) || !base.is_known() && arguments.names_a_task()
        };
        let Some(operator) = lineage.iter().find(|base| is_task(base)) else {
            return self.call_method(&instance, "__init__", arguments).map(|_| instance);
        };
        // Airflow fills in an operator's arguments from `default_args`.
        let task = self.call_unfollowed(operator, &arguments)?;
        arguments.named.rest.get_or_insert(task.clone());
        self.perhaps(&mut |this| this.call_method(&instance, "__init__", arguments.clone()))?;
        Ok(task)
    }

    /// The class of a list, a string or the like.
    pub(super) fn builtin_type(&self, value: &Value) -> Option<&'static str> {
        Some(match (value, self.object(value)) {
            (Value::None, _) => "types.NoneType",
            (Value::Bool(_), _) => "builtins.bool",
            (Value::Int(_), _) => "builtins.int",
            (Value::Str(_), _) => "builtins.str",
            (_, Some(Object::Dict(_))) => "builtins.dict",
            (_, Some(Object::Seq(seq))) => match seq.shape {
                Shape::List => "builtins.list",
                Shape::Tuple => "builtins.tuple",
                Shape::Set if seq.is_frozen => "builtins.frozenset",
                Shape::Set => "builtins.set",
                Shape::Iterator => return None,
            },
            _ => return None,
        })
    }

    /// `isinstance(value, class)`
    pub(super) fn belongs_to(&self, value: &Value, class: &Value) -> Option<bool> {
        let is_builtin = |name: &str| {
            name.starts_with("builtins.") && name != "builtins.object" || name == "types.NoneType"
        };
        let lineage = match self.builtin_type(value) {
            Some("builtins.bool") => {
                vec![Value::Outside("builtins.bool".into()), Value::Outside("builtins.int".into())]
            }
            Some(name) => vec![Value::Outside(name.into())],
            None if self.is_instance(value) => self.lineage(value),
            None if value.is_known() && class.is_known() => Vec::new(),
            None => return None,
        };
        let is_plain = |class: &Value| {
            class.is_known() || matches!(class, Value::Outside(name) if is_builtin(name))
        };
        match class {
            _ if lineage.iter().any(|base| base.is_identical(class)) => Some(true),
            Value::Outside(name) if name.ends_with(".Mapping") && !self.is_instance(value) => {
                Some(self.dict(value).is_some())
            }
            _ => (class.is_known() || is_plain(class) && lineage.iter().all(is_plain))
                .then_some(false),
        }
    }
}
