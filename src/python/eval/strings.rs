//! The methods of strings. Each gives `None` for a call that it does not follow.

use super::data::{Arguments, Seq, Value};
use super::{Evaluator, Flow};
use crate::python::syntax::tree::{Name, Shape};

impl Evaluator<'_> {
    pub(super) fn string_method(
        &mut self,
        text: &Name,
        name: &str,
        arguments: &Arguments,
    ) -> Flow<Option<Value>> {
        self.afford(text.len() / 16)?;
        if name == "format" {
            return self.format(text, arguments);
        }
        let Some(given) = arguments.only_positional() else { return Ok(None) };
        let given =
            Vec::from_iter(given.iter().map(|it| self.text(it).map_or(it.clone(), Value::Str)));
        let list = |this: &mut Self, parts: Vec<&str>| {
            this.make(Seq::of(Shape::List, parts.into_iter().map(Value::from).collect()))
        };
        Ok(Some(match (name, given.as_slice()) {
            ("join", [items]) => self.join(text, items)?,
            ("replace", [Value::Str(old), Value::Str(new)]) => {
                self.afford(text.matches(&**old).count().saturating_mul(new.len()) / 16)?;
                text.replace(&**old, new).into()
            }
            ("split", []) => list(self, text.split_whitespace().collect()),
            ("split", [Value::Str(at)]) => list(self, text.split(&**at).collect()),
            ("rpartition", [Value::Str(at)]) => self.tuple(
                text.rsplit_once(&**at)
                    .map_or(["", "", text], |(a, b)| [a, at, b])
                    .map(Value::from),
            ),
            ("startswith" | "endswith", [options])
                if let Some(options) = self.seq(options).and_then(Seq::complete) =>
            {
                let test = |option: &Value| with_text(text, name, &self.text(option)?)?.as_int();
                let Some(answers) = options.iter().map(test).collect::<Option<Vec<_>>>() else {
                    return Ok(None);
                };
                Value::Bool(answers.contains(&1))
            }
            (_, [Value::Str(other)]) => return Ok(with_text(text, name, other)),
            (_, []) => return Ok(alone(text, name)),
            _ => return Ok(None),
        }))
    }

    fn join(&mut self, separator: &Name, items: &Value) -> Flow {
        let seq = self.items(items);
        let Some(items) = seq.in_order() else { return Ok(self.computed([&self.any_item(&seq)])) };
        let pieces = items.iter().flat_map(|item| [Value::Str(separator.clone()), item.clone()]);
        self.concatenate(&Vec::from_iter(pieces.skip(1)))
    }
}

fn alone(text: &str, name: &str) -> Option<Value> {
    Some(match name {
        "lower" => text.to_lowercase().into(),
        "upper" => text.to_uppercase().into(),
        "strip" => text.trim().into(),
        "lstrip" => text.trim_start().into(),
        "rstrip" => text.trim_end().into(),
        _ => return None,
    })
}

fn with_text(text: &str, name: &str, other: &str) -> Option<Value> {
    let is_listed = |letter| other.contains(letter);
    Some(match name {
        "startswith" => Value::Bool(text.starts_with(other)),
        "endswith" => Value::Bool(text.ends_with(other)),
        "removeprefix" => text.strip_prefix(other).unwrap_or(text).into(),
        "removesuffix" => text.strip_suffix(other).unwrap_or(text).into(),
        _ if other.len() > 100 => return None,
        "strip" => text.trim_matches(is_listed).into(),
        "lstrip" => text.trim_start_matches(is_listed).into(),
        "rstrip" => text.trim_end_matches(is_listed).into(),
        _ => return None,
    })
}
