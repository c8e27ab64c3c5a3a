//! What lives on the heap. Only sequences and dicts ever change; the rest keep their state in one.

use super::{Arguments, Dict, Ref, Seq, Value};
use crate::python::syntax::tree::Function;
use std::rc::Rc;

#[derive(Clone)]
pub enum Object {
    Seq(Seq),
    Dict(Dict),
    Function(Closure),
    /// A callee with its first arguments: a bound method, or `functools.partial`.
    Partial(Value, Box<Arguments>),
    Module {
        attributes: Ref,
    },
    /// Its ancestors are in the order in which attributes are looked up.
    Class {
        ancestors: Vec<Value>,
        attributes: Ref,
    },
    Instance {
        class: Value,
        attributes: Ref,
    },
    /// The result of `super()` in a method of `class`.
    Super {
        class: Value,
        receiver: Value,
    },
}

#[derive(Clone)]
pub struct Closure {
    pub definition: Rc<Function>,
    /// One for each parameter.
    pub defaults: Vec<Option<Value>>,
    pub scopes: Vec<Ref>,
    pub attributes: Ref,
    pub is_in_dag_file: bool,
}

impl Object {
    /// What it costs to make or copy, in steps.
    pub fn weight(&self) -> usize {
        8 + match self {
            Self::Seq(seq) => seq.items.len(),
            Self::Dict(dict) => dict.entries.len() * 2,
            Self::Partial(_, arguments) => arguments.values().count(),
            Self::Function(closure) => closure.defaults.len(),
            Self::Class { ancestors, .. } => ancestors.len(),
            _ => 0,
        }
    }

    pub fn is_container(&self) -> bool {
        matches!(self, Self::Seq(_) | Self::Dict(_))
    }

    pub fn is_callable(&self) -> bool {
        matches!(self, Self::Function(_) | Self::Partial(..) | Self::Class { .. })
    }

    pub fn attributes(&self) -> Option<Ref> {
        match self {
            Self::Function(Closure { attributes, .. })
            | Self::Module { attributes, .. }
            | Self::Class { attributes, .. }
            | Self::Instance { attributes, .. } => Some(*attributes),
            _ => None,
        }
    }

    /// The values that code can get at through it.
    pub fn parts(&self) -> Vec<Value> {
        match self {
            Self::Seq(seq) => seq.values().cloned().collect(),
            Self::Dict(dict) => dict.values().cloned().collect(),
            Self::Partial(callee, first) => first.values().chain([callee]).cloned().collect(),
            Self::Super { receiver, .. } => vec![receiver.clone()],
            Self::Function(_) => Vec::new(),
            _ => self.attributes().map(Value::Object).into_iter().collect(),
        }
    }
}

impl From<Seq> for Object {
    fn from(seq: Seq) -> Self {
        Self::Seq(seq)
    }
}

impl From<Dict> for Object {
    fn from(dict: Dict) -> Self {
        Self::Dict(dict)
    }
}
