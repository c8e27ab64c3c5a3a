//! Values, known and unknown. None nests: whatever holds others lives on the heap.

use super::Ref;
use crate::model::Dependency;
use crate::python::{
    eval::packages::{self, Trust},
    syntax::tree::Name,
};
use std::{cell::Cell, rc::Rc};

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    Str(Name),
    /// Something from outside the folder, by its dotted name.
    Outside(Name),
    Object(Ref),
    Unknown(Rc<Unknown>),
}

#[derive(Clone)]
pub struct Unknown {
    /// 0 if it arose while another file was imported.
    pub line: u32,
    pub cause: Dependency,
    pub trust: Trust,
    pub kind: Kind,
    /// The objects and outside names that it may be, or may contain.
    pub holds: Vec<Value>,
    /// The known parts of a string, with `*` for the others.
    pub pattern: Option<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Anything,
    /// Exactly one of the things that it holds.
    Choice,
    /// `__name__`, which is never `"__main__"`.
    ModuleName,
}

impl Value {
    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown(_) | Self::Outside(_))
    }

    pub fn is_identical(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Str(a), Self::Str(b)) | (Self::Outside(a), Self::Outside(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Unknown(a), Self::Unknown(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub fn outside_name(&self) -> Option<&str> {
        if let Self::Outside(name) = self { Some(name) } else { None }
    }

    pub fn is_outside(&self, dotted: &str) -> bool {
        self.outside_name() == Some(dotted)
    }

    pub fn address(&self) -> Option<Ref> {
        if let Self::Object(at) = self { Some(*at) } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Bool(truth) => Some((*truth).into()),
            _ => None,
        }
    }

    pub fn holds(&self) -> &[Self] {
        match self {
            Self::Unknown(unknown) => &unknown.holds,
            Self::Object(_) | Self::Outside(_) => std::slice::from_ref(self),
            _ => &[],
        }
    }

    /// Whether it is exactly one of the things that it holds.
    pub fn is_listed(&self) -> bool {
        matches!(self, Self::Object(_) | Self::Outside(_)) || self.kind() == Some(Kind::Choice)
    }

    pub fn kind(&self) -> Option<Kind> {
        if let Self::Unknown(unknown) = self { Some(unknown.kind) } else { None }
    }

    pub fn pattern(&self) -> &str {
        match self {
            Self::Str(text) => text,
            Self::Unknown(unknown) => unknown.pattern.as_deref().unwrap_or("*"),
            _ => "*",
        }
    }

    pub fn trust(&self) -> Option<Trust> {
        match self {
            Self::Unknown(unknown) => Some(unknown.trust),
            Self::Outside(name) => Some(packages::trust(name)),
            _ => None,
        }
    }

    /// Where and why it is not known.
    pub fn origin(&self) -> Option<(u32, Dependency)> {
        match self {
            Self::Unknown(unknown) => Some((unknown.line, unknown.cause)),
            Self::Outside(name) => Some((0, packages::cause(name))),
            _ => None,
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Str(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Str(text.into())
    }
}

impl From<Unknown> for Value {
    fn from(unknown: Unknown) -> Self {
        Self::Unknown(Rc::new(unknown))
    }
}

/// How far the evaluator has come. Unknown values are made here, since they carry its line.
#[derive(Default)]
pub struct Cursor {
    pub line: u32,
    steps: Cell<usize>,
}

impl Cursor {
    pub fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get().saturating_add(steps));
    }

    pub fn spent(&self) -> usize {
        self.steps.get()
    }

    pub fn unknown(&self, cause: Dependency) -> Value {
        self.blend(cause, []).into()
    }

    pub fn module_name(&self) -> Value {
        Unknown { kind: Kind::ModuleName, ..self.blend(Dependency::ModuleName, []) }.into()
    }

    /// An unknown that may be or contain any of `parts`. The first unknown one names the cause.
    pub fn blend<'v>(
        &self,
        cause: Dependency,
        parts: impl IntoIterator<Item = &'v Value>,
    ) -> Unknown {
        let (mut origin, mut trust, mut holds) = (None, None, Vec::new());
        for part in parts {
            origin = origin.or_else(|| part.origin());
            trust = trust.max(part.trust());
            holds.extend_from_slice(part.holds());
            self.spend(1 + part.holds().len());
        }
        holds.sort_by(|a, b| order(a).cmp(&order(b)));
        holds.dedup_by(|a, b| a.is_identical(b));
        let (line, cause) = origin.unwrap_or((0, cause));
        let line = if line == 0 { self.line } else { line };
        let trust = trust.unwrap_or(Trust::Inert);
        Unknown { line, cause, trust, kind: Kind::Anything, holds, pattern: None }
    }

    /// The value after two paths meet.
    pub fn join(&self, ours: &Value, theirs: &Value) -> Value {
        if ours.is_identical(theirs) {
            return ours.clone();
        }
        let kind =
            if ours.is_listed() && theirs.is_listed() { Kind::Choice } else { Kind::Anything };
        let pattern = common_ends(ours.pattern(), theirs.pattern());
        Unknown { kind, pattern, ..self.blend(Dependency::Condition, [ours, theirs]) }.into()
    }
}

/// `sales_*_daily` for `sales_eu_daily` and `sales_us_daily`.
fn common_ends(ours: &str, theirs: &str) -> Option<Name> {
    let same = |(a, b): &(char, char)| a == b && *a != '*';
    let start: String = ours.chars().zip(theirs.chars()).take_while(same).map(|it| it.0).collect();
    let [ours, theirs] =
        [ours.get(start.len()..)?, theirs.get(start.len()..)?].map(|it| it.chars().rev());
    let end: Vec<char> = ours.zip(theirs).take_while(same).map(|it| it.0).collect();
    let is_any = start.is_empty() && end.is_empty();
    if is_any {
        None
    } else {
        Some(format!("{start}*{}", String::from_iter(end.iter().rev())).into())
    }
}

fn order(held: &Value) -> (Option<Ref>, &str) {
    (held.address(), if let Value::Outside(name) = held { name } else { "" })
}
