//! Variables, and the scopes that they live in.

use super::data::{Ref, Value};
use super::{Evaluator, Flow, GLOBALS, packages};
use crate::model::Dependency;
use crate::python::syntax::tree::Name;
use std::mem;

/// The variable that stands for the outside modules that a scope imported `*` from.
pub const STARRED: &str = "<starred>";

/// The state of one module, function or class body.
#[derive(Default)]
pub struct Frame {
    /// From the module's globals inwards.
    pub scopes: Vec<Ref>,
    /// The scopes of names declared `global` or `nonlocal`.
    pub declared: Vec<(Name, Ref)>,
    /// A class's own scope, which its methods do not see.
    pub class_scope: Option<Ref>,
    pub is_in_dag_file: bool,
    pub first_argument: Option<Value>,
    /// How many of the innermost scopes are those of comprehensions.
    pub comprehensions: usize,
}

impl Frame {
    pub fn new(scopes: Vec<Ref>, is_in_dag_file: bool) -> Self {
        Self { scopes, is_in_dag_file, ..Self::default() }
    }

    pub fn globals(&self) -> Ref {
        self.scopes.first().copied().unwrap_or(GLOBALS)
    }

    pub fn locals(&self) -> Ref {
        self.scopes.last().copied().unwrap_or(GLOBALS)
    }

    /// The scopes that a function defined here can see.
    pub fn captured(&self) -> Vec<Ref> {
        self.scopes.iter().copied().filter(|&scope| Some(scope) != self.class_scope).collect()
    }

    fn declared_scope(&self, name: &Name) -> Option<Ref> {
        self.declared.iter().find(|(declared, _)| declared == name).map(|(_, scope)| *scope)
    }

    pub fn scope_of(&self, name: &Name) -> Ref {
        self.declared_scope(name).unwrap_or(self.locals())
    }
}

impl Evaluator<'_> {
    pub(super) fn in_frame<T>(
        &mut self,
        frame: Frame,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let (outer, line) = (mem::replace(&mut self.frame, frame), self.at.line);
        let outcome = self.nested(work);
        self.frame = outer;
        // A DAG file's own line is worth more to an error than that of its caller.
        if outcome.is_ok() || self.at.line == 0 {
            self.at.line = line;
        }
        outcome
    }

    pub(super) fn load(&mut self, name: &Name) -> Flow {
        let declared = self.frame.declared_scope(name);
        self.at.spend(self.frame.declared.len() / 8);
        let mut scopes = declared.iter().chain(self.frame.scopes.iter().rev());
        let has_it =
            |at: &&Ref| self.dict_at(**at).is_some_and(|it| it.entries.contains_key(&**name));
        let scope = scopes.find(has_it).copied().unwrap_or(self.frame.globals());
        self.look_at(scope, Some(name));
        let entry = self.dict_at(scope).and_then(|scope| scope.entries.get(&**name));
        match entry.map(|entry| (entry.value.clone(), entry.is_certain)) {
            Some((value, true)) => Ok(value),
            Some((value, false)) => {
                self.may_raise();
                Ok(self.at.join(&value, &self.unassigned(name).unwrap_or(value.clone())))
            }
            None => Ok(self.unassigned(name).unwrap_or_else(|| self.error())),
        }
    }

    /// What a name means that no statement has assigned.
    fn unassigned(&self, name: &str) -> Option<Value> {
        let globals = self.frame.globals();
        if packages::is_builtin(name) {
            Some(self.outside(&format!("builtins.{name}")))
        } else if let Some(rest) = &self.dict_at(globals)?.rest {
            Some(rest.clone())
        } else {
            let module = self.read(globals, STARRED)?;
            let module = if let Value::Outside(module) = &module { module } else { STARRED };
            Some(self.outside(&format!("{module}.{name}")))
        }
    }

    pub(super) fn store(&mut self, name: &Name, value: Value) {
        self.look_at(self.frame.scope_of(name), Some(name));
        self.write(self.frame.scope_of(name), name.clone(), value);
    }

    pub(super) fn declare(&mut self, names: &[Name], is_global: bool) {
        for name in names {
            let mut enclosing = self.frame.scopes.iter().rev().skip(1).copied();
            let owner = enclosing.find(|&scope| !is_global && self.read(scope, name).is_some());
            self.frame.declared.push((name.clone(), owner.unwrap_or(self.frame.globals())));
        }
        self.at.spend(names.len());
    }

    /// Makes a variable unknown, if it is set.
    pub(super) fn blur(&mut self, scope: Ref, name: &Name, cause: Dependency) {
        self.edit_dict(scope, |variables, at| {
            if let Some(entry) = variables.entries.get_mut(&**name) {
                entry.value = at.blend(cause, [&entry.value]).into();
            }
        });
    }
}
