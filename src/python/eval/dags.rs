//! DAG objects, and the unseen code that may make or change them.

use super::data::{Arguments, Dict, Entry, Key, Kind, Object, Value};
use super::{Evaluator, Flow, Further, GLOBALS, REGISTERED_DAGS, names::STARRED, packages::Trust};
use crate::model::DagRight;
use crate::python::{folder::BUCKET, loader::Adoption, syntax::tree::Shape};

impl Evaluator<'_> {
    /// The model of `DAG` gives each one a line.
    pub(super) fn is_dag(&self, value: &Value) -> bool {
        matches!(self.object(value), Some(Object::Instance { .. }))
            && self.own_attribute(value, "_line_").is_some()
    }

    pub(super) fn all_dags(&self) -> Vec<Value> {
        let objects = self.heap.addresses().map(Value::Object).inspect(|_| self.at.spend(1));
        objects.filter(|object| self.is_dag(object)).collect()
    }

    /// Makes a DAG count though no global holds it. It is entered under its id too, which is
    /// certain if every path registers some DAG with that id.
    pub(super) fn register(&mut self, dag: &Value, is_certain: bool) {
        let Some(at) = dag.address().filter(|_| self.is_dag(dag)) else { return };
        // Nothing may ever read a generator this far.
        let is_certain = is_certain && self.inside.generator.is_none();
        let id =
            self.own_attribute(dag, "_id_").and_then(|id| self.key(&id)).filter(|_| is_certain);
        let entry = Entry { key: Value::None, value: dag.clone(), is_certain, line: 0 };
        self.edit_dict(REGISTERED_DAGS, |registered, cursor| {
            for key in id.into_iter().chain([Key::Object(at)]) {
                registered.insert(key, entry.clone(), cursor);
            }
        });
    }

    /// What a DAG keeps of the `access_control` among `keywords`.
    pub(super) fn adopt(&mut self, keywords: &Dict) -> Value {
        let key = "access_control".into();
        let given = keywords.get_or(&key, &Value::None, &self.at);
        let line = keywords.entries.get(&key).map(|entry| entry.line).filter(|&line| line > 0);
        if self.adoption == Adoption::Keeps || !given.is_listed() {
            return given;
        }
        let line = line.unwrap_or(self.at.line);
        let options =
            Vec::from_iter(given.holds().iter().map(|option| self.adopt_roles(option, line)));
        options.into_iter().reduce(|a, b| self.at.join(&a, &b)).unwrap_or(given)
    }

    fn adopt_roles(&mut self, given: &Value, line: u32) -> Value {
        let Some(mut roles) = self.dict(given).cloned() else { return given.clone() };
        for role in roles.entries.values_mut() {
            role.line = if role.line == 0 { line } else { role.line };
            role.value = self.adopt_actions(&role.value);
        }
        self.make(Dict { factory: None, ..roles })
    }

    fn adopt_actions(&mut self, actions: &Value) -> Value {
        let as_set = |this: &mut Self, actions: &Value| {
            let items = this.items(actions);
            this.sequence(Shape::Set, items)
        };
        let dags = DagRight::DAGS;
        match (self.adoption, self.fetch(actions).as_deref()) {
            (Adoption::Copies, Some(Object::Seq(_))) => as_set(self, actions),
            (Adoption::Copies, _) => self.copy(actions),
            (_, Some(Object::Seq(seq))) if seq.is_mutable() => {
                let mut nested = Dict { was_flat: true, ..Dict::default() };
                nested.set(&dags.into(), as_set(self, actions));
                self.make(nested)
            }
            (Adoption::NestsAndCopies, Some(Object::Dict(nested))) => {
                if let Some((on_dags, true)) = nested.get(dags) {
                    let copy = as_set(self, on_dags);
                    self.set_item(actions, dags.into(), copy);
                }
                actions.clone()
            }
            _ => actions.clone(),
        }
    }

    /// Notes a line that this release would refuse.
    pub(super) fn misfit(&mut self, why: &'static str) {
        self.effects.misfit.get_or_insert((self.at.line, why));
    }

    pub(super) fn note_outside_call(&mut self, trust: Option<Trust>) {
        self.may_read(Further::AllButDagFiles);
        if trust == Some(Trust::Foreign) {
            self.effects.outside_call.get_or_insert(self.at.line);
        }
    }

    /// Outside code is taken to define no DAGs, unless the call itself speaks of them.
    pub(super) fn note_foreign_call(
        &mut self,
        callee: &Value,
        arguments: &Arguments,
        given: &[Value],
    ) {
        self.note_outside_call(callee.trust());
        self.note_name(callee, callee.outside_name().unwrap_or_default());
        let is_globals = |it: &Value| self.attributes(it).or(it.address()) == Some(GLOBALS);
        let has_setting = |name: &str| {
            let in_dict = |it| self.dict(it).is_some_and(|it| it.entries.contains_key(name));
            arguments.keyword(name).is_some() || given.iter().any(in_dict)
        };
        let is_named = arguments.keyword("dag_id").is_some() && self.inside.dag_blocks == 0;
        if given.iter().any(is_globals) || has_setting("access_control") || is_named {
            self.effects.dag_factory.get_or_insert(self.at.line);
        }
    }

    /// Notes a foreign function with a name such as `create_dag`, `DagBuilder` or `load_dags`.
    pub(super) fn note_name(&mut self, callee: &Value, dotted: &str) {
        let name = dotted.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        let endings = ["dag", "dags", "dagbuilder", "dagfactory", "daggenerator"];
        let is_like_factory = endings.iter().any(|it| name.replace('_', "").ends_with(it));
        if is_like_factory && callee.trust() == Some(Trust::Foreign) && self.inside.dag_blocks == 0
        {
            self.effects.dag_factory.get_or_insert(self.at.line);
        }
    }

    /// Notes that an unknown is used as a DAG is, and returns whether it could be one.
    pub(super) fn may_be_dag(&mut self, value: &Value) -> bool {
        let Value::Unknown(unknown) = value else { return false };
        let mut dags = self.within([value]);
        dags.retain(|it| self.is_dag(it));
        if unknown.kind != Kind::Choice {
            dags.iter().for_each(|dag| self.register(dag, false));
        }
        let is_foreign = unknown.trust == Trust::Foreign && self.inside.dag_blocks == 0;
        if is_foreign && self.inside.callbacks == 0 {
            self.effects.dag_factory.get_or_insert(unknown.line.max(1));
        }
        is_foreign || !dags.is_empty()
    }

    /// Imports a file, makes a DAG, and hands it to all that may be a cluster policy's hook.
    /// Returns whether access to it may have changed.
    pub(super) fn try_policy(&mut self, path: &str) -> Flow<bool> {
        let dotted = path.trim_start_matches(BUCKET).trim_end_matches(".py").replace('/', ".");
        let dotted = dotted.trim_start_matches('.').trim_end_matches(".__init__");
        self.run_module(dotted, path, Vec::new())?;
        let module = self.module(dotted)?;
        let dag = self.call(&self.outside("_evaluator.any_dag"), Arguments::default())?;
        let id = self.attribute(&dag, "dag_id")?;
        let globals = self.attributes(&module).and_then(|it| self.dict_at(it)).cloned();
        let mut hooks = Vec::new();
        for entry in globals.iter().flat_map(|globals| globals.entries.values()) {
            let name = entry.key.pattern();
            let is_hook = ["dag_policy", "task_policy", "policy", STARRED].contains(&name);
            if is_hook || self.own_attribute(&entry.value, "_is_hook_").is_some() {
                hooks.push(entry.value.clone());
            } else if let Some(Object::Class { attributes, .. }) = self.object(&entry.value) {
                hooks.extend(
                    ["dag_policy", "task_policy"]
                        .iter()
                        .filter_map(|it| self.read(*attributes, it)),
                );
            }
        }
        for hook in &hooks {
            self.perhaps(&mut |this| this.call(hook, Arguments::unknown(&dag)))?;
        }
        // A DAG's id and folder decide who sees it too.
        let is_untouched = matches!(self.attribute(&dag, "access_control")?, Value::None)
            && self.attribute(&dag, "dag_id")?.is_identical(&id)
            && ["fileloc", "relative_fileloc"]
                .iter()
                .all(|it| self.own_attribute(&dag, it).is_none());
        Ok(!is_untouched || self.effects.lost_track.or(self.effects.out_of_order).is_some())
    }
}
