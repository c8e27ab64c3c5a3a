//! Defining and calling functions.

use super::data::{Arguments, Closure, Dict, Kind, Object, Ref, Seq, Value};
use super::{Evaluator, Flow, Further, names::Frame, paths::Jump, statements::RESULT};
use crate::python::limits::MAX_STEPS_FOR_TASKS;
use crate::python::syntax::tree::{Function, Passing, Shape};
use std::{mem, rc::Rc};

/// The methods that change a list, set or dict.
#[rustfmt::skip]
const MUTATORS: [&str; 20] = [
    "__delitem__", "__ior__", "__setitem__", "add", "append", "clear", "difference_update", "discard",
    "extend", "insert", "intersection_update", "move_to_end", "pop", "popitem", "remove", "reverse",
    "setdefault", "sort", "symmetric_difference_update", "update",
];

impl Evaluator<'_> {
    pub(super) fn define_function(&mut self, definition: &Rc<Function>) -> Flow {
        let defaults = definition.parameters.iter().map(|parameter| {
            parameter.default.as_ref().map(|default| self.eval(default)).transpose()
        });
        let closure = Closure {
            defaults: defaults.collect::<Flow<_>>()?,
            definition: definition.clone(),
            scopes: self.frame.captured(),
            attributes: self.allocate(Dict::scope()),
            is_in_dag_file: self.frame.is_in_dag_file,
        };
        Ok(self.make(Object::Function(closure)))
    }

    pub(super) fn call(&mut self, callee: &Value, arguments: Arguments) -> Flow {
        self.nested(|this| match (callee, this.fetch(callee).as_deref()) {
            (Value::Object(at), Some(Object::Function(closure))) => {
                this.call_function(*at, closure, arguments)
            }
            (_, Some(Object::Partial(callee, first))) => {
                this.call(callee, first.clone().followed_by(arguments, &this.at))
            }
            (_, Some(Object::Class { .. })) => this.instantiate(callee, arguments),
            (_, Some(Object::Instance { .. })) => this.call_method(callee, "__call__", arguments),
            (Value::Outside(name), _) => this.call_outside(name, arguments),
            _ if callee.kind() == Some(Kind::Choice) => this
                .for_any(callee.holds(), &mut |this, option| this.call(option, arguments.clone())),
            (Value::Unknown(_), _) => {
                let possible = this.within([callee]);
                this.call_one_of(&possible, callee, &arguments)
            }
            _ => Ok(this.error()),
        })
    }

    pub(super) fn call_method(&mut self, owner: &Value, name: &str, arguments: Arguments) -> Flow {
        let followed = match (owner, self.object(owner)) {
            (Value::Object(at), Some(Object::Seq(_))) => self.seq_method(*at, name, &arguments),
            (Value::Object(at), Some(Object::Dict(_))) => {
                self.dict_method(*at, name, &arguments)?
            }
            (Value::Str(text), _) => self.string_method(text, name, &arguments)?,
            (Value::Int(_) | Value::Bool(_), _) => None,
            _ if owner.kind() == Some(Kind::Choice) => {
                return self.for_any(owner.holds(), &mut |this, it| {
                    this.call_method(it, name, arguments.clone())
                });
            }
            (Value::Unknown(_), _) => {
                let possible = self.possible_attributes(owner, name)?;
                if MUTATORS.contains(&name) {
                    self.change_unknown(owner, arguments.values());
                }
                self.note_name(owner, name);
                return self.call_one_of(&possible, owner, &arguments);
            }
            _ => {
                return self
                    .attribute(owner, name)
                    .and_then(|method| self.call(&method, arguments));
            }
        };
        Ok(followed.unwrap_or_else(|| {
            let parts = || [owner].into_iter().chain(arguments.values());
            if MUTATORS.contains(&name) {
                self.spoil(parts());
            }
            self.may_raise();
            self.derived(parts())
        }))
    }

    pub(super) fn bind(&mut self, callee: Value, first: &Value) -> Value {
        self.make(Object::Partial(callee, Arguments::of([first.clone()]).into()))
    }

    fn call_function(&mut self, at: Ref, closure: &Closure, arguments: Arguments) -> Flow {
        let definition = &closure.definition;
        if !closure.is_in_dag_file && self.only_builds_tasks(closure, &arguments) {
            self.may_read(Further::AllButDagFiles);
            self.may_raise();
            return Ok(self.harmless());
        }
        // Recursion on unknown values would never end, and two levels have shown what it does.
        let levels = self.calls.iter().filter(|&&caller| caller == at).count();
        if levels >= 2 && arguments.values().any(|argument| argument.kind().is_some()) {
            self.spoil(arguments.values());
            return Ok(self.derived(arguments.values()));
        }
        let first_argument = arguments.positional.items.first().cloned();
        let Some(variables) = self.parameters(closure, arguments.clone()) else {
            // A model may lack a parameter that the real function has.
            if self.is_of_models(closure) {
                return self.call_unfollowed(&Value::Outside("unmodelled".into()), &arguments);
            }
            return Ok(self.error());
        };
        let mut frame = Frame::new(Vec::new(), closure.is_in_dag_file);
        frame.first_argument = first_argument;
        let run = |this: &mut Self| {
            let scope = this.allocate(variables);
            frame.scopes = [&closure.scopes[..], &[scope]].concat();
            this.in_frame(frame, |this| {
                this.until(Jump::Return, &mut |this| {
                    this.block(&definition.body).map(|()| this.write(scope, RESULT, Value::None))
                })?;
                Ok(this.read(scope, RESULT).unwrap_or_default())
            })
        };
        self.calls.push(at);
        let result = if definition.is_generator {
            self.generate(|this, _| run(this).map(drop))
        } else {
            run(self)
        };
        self.calls.pop();
        result
    }

    fn is_of_models(&self, closure: &Closure) -> bool {
        closure.scopes.first().is_some_and(|globals| self.is_model(*globals))
    }

    /// Whether a helper that is called inside a DAG's block, in a file that is taking long, can be
    /// passed over: it gets no DAG, and no module so far makes one or names `access_control`.
    fn only_builds_tasks(&self, closure: &Closure, arguments: &Arguments) -> bool {
        let is_plain = |path: &str| {
            let outline = self.folder.files.get(path).and_then(|source| source.outline().ok());
            outline.is_some_and(|it| {
                it.access_control_line.is_none() && (path == self.path || !it.makes_dags)
            })
        };
        let mut modules = self.effects.inputs.files.iter().filter(|path| path.ends_with(".py"));
        self.inside.dag_blocks > 0
            && !closure.definition.name.starts_with("__")
            && self.at.spent() - self.steps_of_imports > MAX_STEPS_FOR_TASKS
            && !self.is_of_models(closure)
            && !arguments.values().any(|argument| self.is_dag(argument))
            && is_plain(self.path)
            && modules.all(|path| is_plain(path))
    }

    /// The variables that a call starts with, unless the arguments do not fit.
    fn parameters(&mut self, closure: &Closure, mut arguments: Arguments) -> Option<Dict> {
        let (mut variables, mut placed) = (Dict::scope(), 0);
        // With room for the result.
        variables.entries.reserve(closure.defaults.len() + 1);
        for (parameter, default) in closure.definition.parameters.iter().zip(&closure.defaults) {
            let value = match parameter.passing {
                Passing::OtherPositions => {
                    let items = arguments.positional.items.iter().skip(placed).cloned().collect();
                    let rest = arguments.positional.rest.clone();
                    placed = usize::MAX;
                    self.make(Seq { rest, ..Seq::of(Shape::Tuple, items) })
                }
                Passing::OtherNames => self.make(mem::take(&mut arguments.named)),
                passing => {
                    let position = (passing != Passing::Name).then_some(placed);
                    let name = (passing != Passing::Position).then_some(&parameter.name);
                    let value = arguments.find(position, name, default.as_ref(), &self.at)?;
                    placed += usize::from(position.is_some());
                    if let Some(name) = name {
                        self.at.spend(arguments.named.entries.len() / 16);
                        arguments.named.entries.shift_remove(&**name);
                    }
                    value
                }
            };
            variables.set(&parameter.name, value);
        }
        let is_left_over = arguments.positional.items.len() > placed
            || arguments.named.entries.values().any(|entry| entry.is_certain);
        if is_left_over { None } else { Some(variables) }
    }
}
