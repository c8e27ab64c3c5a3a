//! YAML as a tree whose nodes know their lines.

use super::MOST_BYTES;
use crate::import::limits;
use crate::model::Mistake;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;
use std::fmt;

pub(super) struct Node {
    pub line: u32,
    pub value: Value,
}

pub(super) enum Value {
    Empty,
    Switch(bool),
    Text(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

pub(super) struct Entry {
    pub key: String,
    /// Of the key.
    pub line: u32,
    pub node: Node,
}

pub(super) fn parse(text: &str) -> Result<Node, Mistake> {
    if text.len() > MOST_BYTES {
        return Err(Mistake::new(&[], format!("it is over {} MB", MOST_BYTES >> 20)));
    }
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_depth: limits::NESTING },
    };
    let root = serde_saphyr::from_str_with_options(text.trim_start_matches('\u{feff}'), options);
    let root = root.map(Node::new).map_err(|error| {
        let message = error.to_string();
        // The library's message ends with the place, or with advice for programmers.
        let cause = message.split(" at line ").next().unwrap_or_default();
        let cause = cause.split(", set ").next().unwrap_or_default();
        let line = error.location().and_then(|location| location.line().try_into().ok());
        Mistake { line, ..Mistake::new(&[], format!("the YAML is broken: {cause}")) }
    })?;
    match root.value {
        // It would take every built-in role from everyone.
        Value::Empty => Err(Mistake::new(&[], "it is empty")),
        _ => Ok(root),
    }
}

fn line_of<T>(spanned: &Spanned<T>) -> u32 {
    spanned.referenced.line().try_into().unwrap_or(u32::MAX)
}

impl Node {
    fn new(spanned: Spanned<Value>) -> Self {
        Self { line: line_of(&spanned), value: spanned.value }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a list or a map")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Empty)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Empty)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Switch(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut nodes = Vec::new();
        while let Some(item) = items.next_element()? {
            nodes.push(Node::new(item));
        }
        Ok(Value::List(nodes))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key::<Spanned<String>>()? {
            let node = Node::new(map.next_value()?);
            entries.push(Entry { line: line_of(&key), key: key.value, node });
        }
        Ok(Value::Map(entries))
    }
}
