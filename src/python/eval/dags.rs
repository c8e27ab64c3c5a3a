//! DAG objects, and the unseen calls that are suspected of making some.

use super::{
    Evaluator, GLOBALS, REGISTERED_DAGS,
    data::{Arguments, Dict, Entry, Key, Kind, Object, Unknown, Value},
    packages::Trust,
};
use crate::model::DagRight;
use crate::python::{loader::Adoption, syntax::tree::Shape};

/// A call of foreign code.
pub struct Suspect {
    pub line: u32,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// Its result went on to serve as a name, a setting or the like.
    Cleared,
    Open,
    /// Its name or its use speaks of a DAG.
    Likely,
}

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
        let id =
            self.own_attribute(dag, "_dag_id").and_then(|id| self.key(&id)).filter(|_| is_certain);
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
                if let Some((on_dags, true)) = nested.get(&dags.into()) {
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

    /// Foreign code may define DAGs, unless it decorates a function or serves a DAG that exists.
    pub(super) fn suspect(&mut self, callee: &Value, given: &[Value], result: Unknown) -> Value {
        if let Value::Outside(name) = callee {
            self.suspect_by_name(callee, name);
        }
        let decorates =
            matches!(given, [only] if self.object(only).is_some_and(Object::is_callable));
        let is_aside =
            self.inside.dag_blocks + self.inside.possible_calls > 0 || self.next.is_imported;
        if given.iter().any(|it| it.address() == Some(GLOBALS)) {
            self.suspects.push(Suspect { line: self.at.line, standing: Standing::Likely });
        } else if !decorates && !is_aside && !given.iter().any(|it| self.is_dag(it)) {
            self.suspects.push(Suspect { line: self.at.line, standing: Standing::Open });
            return Unknown { kind: Kind::Suspect(self.suspects.len() - 1), ..result }.into();
        }
        result.into()
    }

    pub(super) fn suspect_by_name(&mut self, callee: &Value, name: &str) {
        let name = name.to_ascii_lowercase();
        let is_like_factory = name.ends_with("dag") || name.ends_with("dags");
        if is_like_factory && callee.trust() == Some(Trust::Foreign) && self.inside.dag_blocks == 0
        {
            self.suspects.push(Suspect { line: self.at.line, standing: Standing::Likely });
        }
    }

    /// Notes that an unknown is used as a DAG is, and returns whether it could be one.
    pub(super) fn may_be_dag(&mut self, value: &Value) -> bool {
        let Value::Unknown(unknown) = value else { return false };
        let mut dags = self.within([value]);
        dags.retain(|it| self.is_dag(it));
        dags.iter().for_each(|dag| self.register(dag, false));
        let is_foreign = unknown.trust == Trust::Foreign && self.inside.dag_blocks == 0;
        if is_foreign && self.inside.possible_calls == 0 {
            let line = if unknown.line == 0 { self.at.line } else { unknown.line };
            self.suspects.push(Suspect { line, standing: Standing::Likely });
        }
        is_foreign || !dags.is_empty()
    }

    pub(super) fn used_as_data(&mut self, value: &Value) {
        if let Some(Kind::Suspect(place)) = value.kind()
            && let Some(suspect) = self.suspects.get_mut(place)
        {
            suspect.standing = Standing::Cleared;
        }
    }

    pub(super) fn note_uses(&mut self, callee: &Value, arguments: &Arguments) {
        if let Some(dag) = arguments.keyword("dag") {
            self.may_be_dag(dag);
        }
        if !self.suspects.is_empty() {
            let containers =
                self.within(arguments.values()).into_iter().filter_map(|it| self.fetch(&it));
            let inner =
                Vec::from_iter(containers.filter(|it| it.is_container()).flat_map(|it| it.parts()));
            inner
                .iter()
                .chain(arguments.values())
                .chain([callee])
                .for_each(|it| self.used_as_data(it));
        }
    }
}
