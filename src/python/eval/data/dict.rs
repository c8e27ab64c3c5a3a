//! Dicts that are known in whole or in part. Variables and attributes are kept in them too.

use super::{Cursor, Ref, Value};
use crate::model::Dependency;
use crate::python::syntax::tree::Name;
use indexmap::{Equivalent, IndexMap};
use rustc_hash::FxBuildHasher;
use std::hash::{Hash, Hasher};

/// Known keys, and perhaps unknown ones whose values `rest` stands for.
#[derive(Clone, Default)]
pub struct Dict {
    pub entries: IndexMap<Key, Entry, FxBuildHasher>,
    pub rest: Option<Value>,
    /// Variables. A computed name is taken to be a new one, as in `globals()[dag_id] = dag`.
    pub is_scope: bool,
    /// Whether the order of its keys came from a set.
    pub is_shuffled: bool,
    /// Whether a DAG made it, from a role's actions in the flat form.
    pub was_flat: bool,
    /// Of a `defaultdict`.
    pub factory: Option<Value>,
}

/// What a value is equal by.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    None,
    Int(i64),
    Str(Name),
    Tuple(Vec<Key>),
    Object(Ref),
}

#[derive(Clone)]
pub struct Entry {
    pub key: Value,
    pub value: Value,
    /// False if only some paths set it.
    pub is_certain: bool,
    /// 0 if the DAG file did not set it.
    pub line: u32,
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::Str(name.into())
    }
}

/// A string's hash is that of its text, so that a name can be looked up without making a key.
impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::None => {}
            Self::Int(number) => number.hash(state),
            Self::Str(text) => text.hash(state),
            Self::Tuple(items) => items.hash(state),
            Self::Object(at) => at.hash(state),
        }
    }
}

impl Equivalent<Key> for str {
    fn equivalent(&self, key: &Key) -> bool {
        matches!(key, Key::Str(text) if **text == *self)
    }
}

impl Dict {
    pub fn scope() -> Self {
        Self { is_scope: true, ..Self::default() }
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.rest.iter().chain(self.entries.values().flat_map(|entry| [&entry.key, &entry.value]))
    }

    pub fn is_complete(&self) -> bool {
        self.rest.is_none() && self.entries.values().all(|entry| entry.is_certain)
    }

    /// The value that a key may have, and whether it is certain to be there.
    pub fn get<K: Hash + Equivalent<Key> + ?Sized>(&self, key: &K) -> Option<(&Value, bool)> {
        let entry = self.entries.get(key).map(|entry| (&entry.value, entry.is_certain));
        entry.or(self.rest.as_ref().map(|rest| (rest, false)))
    }

    pub fn get_or(&self, key: &Key, default: &Value, at: &Cursor) -> Value {
        match self.get(key) {
            Some((value, true)) => value.clone(),
            Some((value, false)) => at.join(value, default),
            None => default.clone(),
        }
    }

    pub fn set(&mut self, name: &Name, value: Value) {
        let entry = Entry { key: Value::Str(name.clone()), value, is_certain: true, line: 0 };
        self.entries.insert(Key::Str(name.clone()), entry);
    }

    pub fn insert(&mut self, key: Key, mut entry: Entry, at: &Cursor) {
        if let Some((old, was_certain)) = self.get(&key).filter(|_| !entry.is_certain) {
            (entry.value, entry.is_certain) = (at.join(old, &entry.value), was_certain);
        }
        self.entries.insert(key, entry);
    }

    /// Stores `value` under a key that may be any of ours, or a new one.
    pub fn insert_anywhere(&mut self, key: &Value, value: &Value, at: &Cursor) {
        for entry in self.entries.values_mut().filter(|_| !self.is_scope) {
            entry.value = at.blend(Dependency::UnfollowedPython, [key, &entry.value, value]).into();
        }
        self.rest = Some(
            at.blend(Dependency::UnfollowedPython, self.rest.iter().chain([key, value])).into(),
        );
    }

    pub fn update(&mut self, other: &Self, at: &Cursor) {
        at.spend(other.entries.len() * 2);
        self.is_shuffled |= other.is_shuffled;
        if let Some(rest) = &other.rest {
            self.insert_anywhere(rest, rest, at);
        }
        for (key, entry) in &other.entries {
            self.insert(key.clone(), entry.clone(), at);
        }
    }

    /// Keeps what both paths agree on. Returns whether anything became less known.
    pub fn merge(&mut self, other: &Self, at: &Cursor) -> bool {
        let mut weakened = self.rest.is_none() && other.rest.is_some();
        self.is_shuffled |= other.is_shuffled;
        let their_rest = other.rest.as_ref().filter(|_| !other.is_scope);
        for (key, ours) in &mut self.entries {
            let known = |it: &Entry| (it.is_certain, it.value.kind(), it.value.pattern().len());
            let before = known(ours);
            let theirs = other.entries.get(key);
            ours.is_certain &= theirs.is_some_and(|theirs| theirs.is_certain);
            if let Some(value) = theirs.map(|theirs| &theirs.value).or(their_rest) {
                ours.value = at.join(&ours.value, value);
            }
            weakened |= before != known(ours);
        }
        for (key, theirs) in &other.entries {
            if !self.entries.contains_key(key) {
                let our_rest = self.rest.as_ref().filter(|_| !self.is_scope);
                let value = at.join(our_rest.unwrap_or(&theirs.value), &theirs.value);
                self.entries
                    .insert(key.clone(), Entry { value, is_certain: false, ..theirs.clone() });
                // Each round of a loop makes new objects, so keys that are objects never run out.
                weakened |= !matches!(key, Key::Object(_));
            }
        }
        if other.rest.is_some() {
            self.rest =
                Some(at.blend(Dependency::Condition, self.rest.iter().chain(&other.rest)).into());
        }
        weakened
    }
}
