//! YAML as PyYAML reads it, and so JSON too. Floats, dates and tagged values are unknown.

use super::Evaluator;
use super::data::{Dict, Seq, Value};
use crate::model::Dependency;
use crate::python::syntax::tree::Shape;
use rustc_hash::FxHashMap;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

/// A list or a mapping that has not ended yet.
#[derive(Default)]
struct Open {
    anchor: usize,
    is_tagged: bool,
    items: Vec<Value>,
}

impl Evaluator<'_> {
    /// dag-factory also expands `$NAME`, and builds objects from keys such as `__type__`.
    pub(super) fn load_yaml(&mut self, text: &str, for_dag_factory: bool) -> Option<Value> {
        self.at.spend(text.len() / 4);
        let (mut open, mut anchors) = (vec![Open::default()], FxHashMap::default());
        for event in Parser::new_from_str(text) {
            let (anchor, value) = match event.ok()?.0 {
                Event::SequenceStart { anchor_id, tag, .. }
                | Event::MappingStart { anchor_id, tag, .. } => {
                    open.push(Open {
                        anchor: anchor_id,
                        is_tagged: tag.is_some(),
                        items: Vec::new(),
                    });
                    continue;
                }
                end @ (Event::SequenceEnd { .. } | Event::MappingEnd { .. }) => {
                    let Open { anchor, is_tagged, items } = open.pop()?;
                    let is_object =
                        for_dag_factory && items.iter().any(|it| it.pattern().starts_with("__"));
                    let value = match end {
                        _ if is_tagged || is_object => None,
                        Event::SequenceEnd { .. } => Some(self.make(Seq::of(Shape::List, items))),
                        _ => Some(self.yaml_mapping(&items)),
                    };
                    (anchor, value)
                }
                Event::Scalar { value, style, anchor_id, tag, .. } => match style {
                    _ if tag.is_some() || for_dag_factory && value.contains('$') => {
                        (anchor_id, None)
                    }
                    ScalarStyle::Plain { .. } => (anchor_id, plain_scalar(&value)),
                    _ => (anchor_id, Some((*value).into())),
                },
                Event::Alias { anchor_id, .. } => (0, anchors.get(&anchor_id).cloned()),
                _ => continue,
            };
            let value = value.unwrap_or_else(|| self.at.unknown(Dependency::FileAtRunTime));
            anchors.insert(anchor, value.clone());
            open.last_mut()?.items.push(value);
        }
        let mut documents = open.pop()?.items;
        if documents.len() > 1 { None } else { Some(documents.pop().unwrap_or_default()) }
    }

    /// Keys and values take turns in `items`. A mapping's own keys win over those of `<<`.
    fn yaml_mapping(&mut self, items: &[Value]) -> Value {
        let (mut merged, mut own) = (Dict::default(), Dict::default());
        for [key, value] in items.as_chunks().0 {
            if key.pattern() != "<<" {
                self.insertion(key.clone(), value.clone())(&mut own, &self.at);
                continue;
            }
            let sources = self.seq(value).map_or(vec![value.clone()], |list| list.items.clone());
            for source in sources.iter().rev() {
                merged.update(&self.mapping(source), &self.at);
            }
        }
        merged.update(&own, &self.at);
        self.make(merged)
    }
}

/// PyYAML follows YAML 1.1, in which `no` is false and `010` is eight.
fn plain_scalar(text: &str) -> Option<Value> {
    let may_be_number = text.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it))
        && text.chars().all(|it| it.is_ascii_hexdigit() || "+-._: xoTtZinNI".contains(it));
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::None,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Value::Bool(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
            Value::Bool(false)
        }
        _ if may_be_number => {
            Value::Int(text.parse().ok().filter(|it: &i64| it.to_string() == text)?)
        }
        _ => text.into(),
    })
}
