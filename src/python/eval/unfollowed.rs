//! Code that cannot be seen, and what it may do to the objects that it gets.

use super::data::{Arguments, Dict, Key, Object, Ref, Seq, Unknown, Value};
use super::{
    Evaluator, Flow, Further,
    packages::{self, Trust},
};
use crate::model::Dependency;
use rustc_hash::FxHashSet;

/// Attributes of the models that unseen code is taken to leave alone.
const FIXED: [&str; 6] = ["_id_", "_line_", "_name_", "_value_", "_path_", "_annotated_"];

impl Arguments {
    /// Only operators and task groups take these.
    pub fn names_a_task(&self) -> bool {
        self.keyword("task_id").or(self.keyword("group_id")).is_some()
    }
}

impl Evaluator<'_> {
    /// An unknown that is made from `parts`, and may be or contain any of them.
    pub(super) fn derived<'v>(&self, parts: impl IntoIterator<Item = &'v Value>) -> Value {
        self.at.blend(Dependency::UnfollowedPython, parts).into()
    }

    /// A task, a logger or the like.
    pub(super) fn harmless(&self) -> Value {
        Unknown { trust: Trust::Harmless, ..self.at.blend(Dependency::UnfollowedPython, []) }.into()
    }

    /// An unknown string, number or truth.
    pub(super) fn computed<'v>(&self, parts: impl IntoIterator<Item = &'v Value>) -> Value {
        let (line, cause) =
            self.derived(parts).origin().unwrap_or((0, Dependency::UnfollowedPython));
        Unknown { line, ..self.at.blend(cause, []) }.into()
    }

    /// The objects that `values` may be, and those inside each that `opens`.
    pub(super) fn reach<'v>(
        &self,
        values: impl IntoIterator<Item = &'v Value>,
        opens: fn(&Object) -> bool,
    ) -> Vec<Value> {
        let mut waiting = Vec::from_iter(values.into_iter().cloned());
        let (mut reached, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(value) = waiting.pop() {
            self.at.spend(1 + value.holds().len());
            for held in value.holds() {
                let Some(at) = held.address().filter(|&at| seen.insert(at)) else { continue };
                if let Some(object) = self.object(held).filter(|it| !self.is_model(at) && opens(it))
                {
                    waiting.extend(object.parts());
                }
                reached.push(held.clone());
            }
        }
        reached
    }

    /// The objects that `values` may be, or have among their items.
    pub(super) fn within<'v>(&self, values: impl IntoIterator<Item = &'v Value>) -> Vec<Value> {
        self.reach(values, Object::is_container)
    }

    /// The lists, sets and dicts within `values` were changed in an unknown way.
    pub(super) fn spoil<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) {
        let values = Vec::from_iter(values);
        let cause = values
            .iter()
            .find_map(|value| value.origin())
            .map_or(Dependency::UnfollowedPython, |(_, cause)| cause);
        self.forget(&self.within(values), cause);
    }

    /// Unseen code got hold of `values`, and may change all that they lead to.
    pub(super) fn hand_over<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) {
        let reached = self.reach(values, |_| true);
        self.forget(&reached, Dependency::OutsideCode);
        reached.iter().for_each(|object| self.register(object, false));
    }

    /// `values` were stored in an unknown container.
    pub(super) fn change_unknown<'v>(
        &mut self,
        container: &Value,
        values: impl IntoIterator<Item = &'v Value>,
    ) {
        self.spoil([container]);
        if container.trust() != Some(Trust::Harmless) {
            self.hand_over(values);
        }
    }

    fn forget(&mut self, objects: &[Value], cause: Dependency) {
        let anything = Value::from(self.at.blend(cause, objects));
        for at in objects.iter().filter_map(Value::address) {
            match self.heap.get(at).map(|object| &**object) {
                Some(Object::Seq(seq)) if seq.is_mutable() => {
                    self.edit_seq(at, |seq, _| {
                        *seq = Seq { shape: seq.shape, ..Seq::unknown(anything.clone()) }
                    });
                }
                Some(Object::Dict(dict)) if dict.is_scope => {
                    self.blur_data(at, &anything);
                    self.edit_dict(at, |scope, _| scope.rest = Some(anything.clone()));
                }
                Some(Object::Dict(_)) => {
                    self.edit_dict(at, |dict, _| {
                        *dict = Dict { rest: Some(anything.clone()), ..Dict::default() }
                    });
                }
                _ => {}
            }
        }
    }

    /// The variables that hold plain data may have been replaced. Functions, classes, instances
    /// and imports are taken to stay.
    pub(super) fn blur_data(&mut self, scope: Ref, because: &Value) {
        let Some((line, cause)) = because.origin() else { return };
        let entries = self.dict_at(scope).into_iter().flat_map(|scope| &scope.entries);
        let data = Vec::from_iter(entries.filter_map(|(key, entry)| {
            let Key::Str(name) = key else { return None };
            let is_data = self
                .object(&entry.value)
                .map_or(!matches!(entry.value, Value::Outside(_)), Object::is_container);
            self.at.spend(1);
            (is_data
                && !name.starts_with(['<'])
                && !name.ends_with("__")
                && !FIXED.contains(&&**name))
            .then(|| name.clone())
        }));
        let here = std::mem::replace(&mut self.at.line, line);
        data.iter().for_each(|name| self.blur(scope, name, cause));
        self.at.line = here;
    }

    /// Calls an unknown, which may be one of the `possible` objects or may wrap one.
    pub(super) fn call_one_of(
        &mut self,
        possible: &[Value],
        callee: &Value,
        arguments: &Arguments,
    ) -> Flow {
        // What is called is not among its own arguments.
        let holds = self.at.blend(Dependency::UnfollowedPython, arguments.values()).holds;
        let parts = [callee].into_iter().chain(arguments.values());
        let given = Unknown { holds, ..self.at.blend(Dependency::UnfollowedPython, parts) }.into();
        let mut results = vec![self.call_unfollowed(callee, arguments)?];
        for option in possible.iter().flat_map(Value::holds) {
            if self.object(option).is_some_and(Object::is_callable) {
                results.extend(
                    self.perhaps(&mut |this| this.call(option, Arguments::unknown(&given)))?,
                );
            }
        }
        Ok(match results.as_slice() {
            [only] => only.clone(),
            _ => self.derived(&results),
        })
    }

    pub(super) fn call_unfollowed(&mut self, callee: &Value, arguments: &Arguments) -> Flow {
        if let Some(dag) = arguments.keyword("dag") {
            self.may_be_dag(dag);
        }
        let trust = callee.trust().filter(|_| !arguments.names_a_task()).unwrap_or(Trust::Harmless);
        let names = Vec::from_iter(callee.holds().iter().filter_map(Value::outside_name));
        let is_like_dag = |name: &&str| name.ends_with("DAG") || name.ends_with(".dag");
        if trust == Trust::Inert
            && (names.iter().any(is_like_dag) || arguments.keyword("access_control").is_some())
        {
            // Airflow has other ways to a DAG than the modelled ones, such as `SerializedDAG`.
            return self.call_unfollowed(&Value::Outside("unmodelled.DAG".into()), arguments);
        }
        if trust > Trust::Harmless || !names.iter().all(|name| packages::only_logs(name)) {
            self.may_raise();
        }
        if trust == Trust::Harmless {
            let result = self.at.blend(Dependency::UnfollowedPython, [callee]);
            return Ok(Unknown { trust, holds: Vec::new(), ..result }.into());
        }
        match names.iter().map(|name| packages::may_read(name)).max().unwrap_or_default() {
            Further::Everything => self.lose_track(),
            further => self.may_read(further),
        }
        self.note_paths(arguments, names.iter().any(|name| packages::lists_files(name)));
        // In `json.loads(Variable.get(…))`, the argument says more about the cause.
        let result = self.derived(arguments.values().chain([callee]));
        let given = self.within(arguments.values());
        if trust == Trust::Inert {
            // Airflow calls functions only when tasks run.
            if !names.iter().all(|name| name.starts_with("airflow.")) {
                self.call_back(&given)?;
            }
            return Ok(result);
        }
        if trust == Trust::Foreign {
            self.note_foreign_call(callee, arguments, &given);
        }
        self.call_back(&given)?;
        self.hand_over(arguments.values().chain([callee]));
        self.may_raise();
        Ok(result)
    }

    /// Unseen code may call the functions that it gets, any number of times.
    pub(super) fn call_back(&mut self, given: &[Value]) -> Flow<()> {
        let is_data = |it: &&Value| !self.object(it).is_some_and(Object::is_callable);
        let anything =
            Value::from(self.at.blend(Dependency::OutsideCode, given.iter().filter(is_data)));
        for function in given {
            let is_running = function.address().is_some_and(|at| self.calls.contains(&at));
            if matches!(self.object(function), Some(Object::Function(_) | Object::Partial(..)))
                && !is_running
            {
                self.repeat(&mut |this| {
                    let call = &mut |this: &mut Self| {
                        let result = this.call(function, Arguments::unknown(&anything))?;
                        this.hand_over([&result]);
                        Ok(())
                    };
                    this.inside(|it| &mut it.callbacks, |this| this.perhaps(call).map(drop))
                })?;
            }
        }
        Ok(())
    }
}
