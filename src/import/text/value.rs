//! A JSON or YAML value. It takes a fraction of the memory of `serde_json`'s, whose every object is
//! a tree, and it keeps the order of keys.

use crate::import::limits;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Number;
use std::{fmt, rc::Rc};

/// How the error of a list with more than [`limits::ITEMS`] begins.
pub const TOO_LONG: &str = "too many items";

#[derive(Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Number),
    String(Box<str>),
    Array(Box<[Value]>),
    /// The rows of a table share their keys, and so do the like items of a list.
    Object(Box<[(Rc<str>, Value)]>),
}

impl Value {
    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(_))
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// Takes the other's copy of each key that it has in the same place.
    fn share_keys(&mut self, other: &Self) {
        match (self, other) {
            (Self::Object(ours), Self::Object(theirs)) => {
                for ((key, value), (their_key, their_value)) in ours.iter_mut().zip(theirs) {
                    if key == their_key {
                        key.clone_from(their_key);
                        value.share_keys(their_value);
                    }
                }
            }
            (Self::Array(ours), Self::Array(theirs)) => {
                for (item, their_item) in ours.iter_mut().zip(theirs) {
                    item.share_keys(their_item);
                }
            }
            _ => {}
        }
    }
}

/// Adds an item to a list, unless that is full.
pub fn push(items: &mut Vec<Value>, mut item: Value) -> Result<(), &'static str> {
    if items.len() >= limits::ITEMS {
        return Err(TOO_LONG);
    }
    if let Some(last) = items.last() {
        item.share_keys(last);
    }
    items.push(item);
    Ok(())
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Number(value.into()))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Number(value.into()))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Value, E> {
        Ok(Number::from_f64(value).map_or(Value::Null, Value::Number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        Ok(Value::String(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::with_capacity(1);
        while let Some(item) = list.next_element()? {
            push(&mut items, item).map_err(Error::custom)?;
        }
        Ok(Value::Array(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut fields = Vec::with_capacity(1);
        while let Some(field) = map.next_entry()? {
            fields.push(field);
        }
        Ok(Value::Object(fields.into()))
    }
}
